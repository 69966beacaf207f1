/* The scene's drawables, and the order in which a frame is drawn. */
#include "render/scene.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "platform/clock.h"
#include "render/drawable.h"
#include "render/overlay.h"

/* The ground is at z = 0 unless the track's lowest point is below it, or more than this share of
 * the track's size above it, as with heights above sea level. */
static const double MAX_GROUND_GAP = 0.05;
static const double FLAT_WIDTHS = 0.01; /* a track that rises less than this hides its shadow */
static const double ROOM_REACHES = 2;   /* for normals, and for tubes that are wider than most */
static const double MAX_POSTS = 400;
static const double FIT_MAX_STEP = 0.05; /* of the track's size; past it, its box fits better */

enum { FIT_SAMPLES = 1000 };

struct scene {
    gpu_driver *driver;
    const gpu_strategy *strategy;
    frame canvas;
    pen tool;
    drawable *drawables;
    size_t drawable_count;
    trace line;
    box bounds;
    double ground;
    double length;   /* of all paths */
    double width;    /* the greatest of their typical widths */
    double overhang; /* and of their profiles' overhangs */
    scene_stats stats;
};

static box grown(box bounds, double margin) {
    trk_vec3 all = {margin, margin, margin};
    return (box){v3_sub(bounds.min, all), v3_add(bounds.max, all)};
}

static void remove_drawables(scene *world) {
    for (size_t i = 0; i < world->drawable_count; i++)
        drawable_close(&world->drawables[i]);
    free(world->drawables);
    world->drawables = NULL;
    world->drawable_count = 0;
}

static void take_stock(scene *world) {
    box bounds = {0};
    world->length = world->width = world->overhang = 0;
    world->stats.chunk_count = 0;
    for (size_t i = 0; i < world->drawable_count; i++) {
        const survey *map = &world->drawables[i].map;
        if (!map->info.chunk_count)
            continue;
        if (!world->stats.chunk_count)
            bounds = map->bounds;
        bounds = box_union(bounds, map->bounds);
        world->drawables[i].start = world->length;
        world->length += map->info.length;
        world->width = greater(world->width, map->info.typical_width);
        world->overhang = greater(world->overhang, map->overhang);
        world->stats.chunk_count += map->info.chunk_count;
    }
    double gap = greater(MAX_GROUND_GAP * v3_distance(bounds.min, bounds.max), 4 * world->width);
    world->ground = bounds.min.z < 0 || bounds.min.z > gap ? bounds.min.z : 0;
    world->bounds = bounds;
}

scene *scene_create(gpu_driver *driver, const gpu_strategy *strategy, trk_error *error) {
    scene *world = calloc(1, sizeof *world);
    if (!world) {
        fail_memory(error);
        return NULL;
    }
    world->driver = driver;
    pen_open(&world->tool, &world->canvas);
    if (scene_set_strategy(world, strategy, error) && frame_open(&world->canvas, error))
        return world;
    scene_destroy(world);
    return NULL;
}

void scene_destroy(scene *world) {
    if (!world)
        return;
    remove_drawables(world);
    pen_close(&world->tool);
    frame_close(&world->canvas);
    free(world->line.points);
    free(world);
}

bool scene_set_strategy(scene *world, const gpu_strategy *strategy, trk_error *error) {
    if (!strategy)
        strategy = gpu_strategy_default(world->driver);
    if (!gpu_strategy_check(strategy, world->driver, error))
        return false;
    for (size_t i = 0; i < world->drawable_count; i++) {
        gpu_stream_desc desc = gpu_stream_describe(world->drawables[i].stream);
        desc.strategy = strategy;
        if (!gpu_stream_configure(world->drawables[i].stream, &desc, error))
            return false;
    }
    world->strategy = strategy;
    return true;
}

const gpu_strategy *scene_strategy(const scene *world) {
    return world->strategy;
}

static bool add_drawables(scene *world, const trk_track *track, trk_mesh *const *meshes,
                          trk_error *error) {
    size_t count = track ? trk_track_describe(track).path_count : 0;
    if (!count)
        return true;
    world->drawables = calloc(count, sizeof *world->drawables);
    if (!world->drawables)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        drawable *shape = &world->drawables[world->drawable_count++];
        shape->profile = trk_track_details(track, i).profile.kind;
        shape->closed = trk_path_describe(trk_track_path(track, i)).closed;
        gpu_stream_desc desc = {.mesh = meshes[i], .strategy = world->strategy};
        if (!drawable_open(shape, world->driver, &desc, error))
            return false;
    }
    return true;
}

bool scene_set_track(scene *world, const trk_track *track, trk_mesh *const *meshes,
                     trk_error *error) {
    remove_drawables(world);
    bool added = add_drawables(world, track, meshes, error);
    if (!added)
        remove_drawables(world);
    take_stock(world);
    return added;
}

bool scene_set_lap(scene *world, const lap *line, size_t channel, trk_error *error) {
    return trace_set(&world->line, line, channel, error);
}

bool scene_upload(scene *world, trk_error *error) {
    double start = clock_seconds();
    world->stats.bytes_sent = world->stats.chunks_rebuilt = 0;
    for (size_t i = 0; i < world->drawable_count; i++) {
        drawable *shape = &world->drawables[i];
        if (!drawable_upload(shape, error))
            return false;
        world->stats.bytes_sent += gpu_stream_stats(shape->stream).bytes;
        world->stats.chunks_rebuilt += shape->map.changed_count;
    }
    take_stock(world);
    world->stats.upload_seconds = clock_seconds() - start;
    return true;
}

static bool prepare_drawables(scene *world, draw_context *context, trk_error *error) {
    quantity kind = context->look->colour_by;
    value_tally tally = VALUE_TALLY_EMPTY;
    world->stats.chunks_drawn = world->stats.triangles_drawn = 0;
    for (size_t i = 0; i < world->drawable_count; i++) {
        drawable *shape = &world->drawables[i];
        if (kind && shape->map.info.chunk_count &&
            !values_update(&shape->values, &shape->map, kind, &tally, error))
            return false;
        if (!drawable_prepare(shape, context, error))
            return false;
        world->stats.chunks_drawn += shape->draws.chunk_count;
        world->stats.triangles_drawn += shape->draws.lists[LIST_SURFACE].count / 3;
    }
    context->colour_range = world->stats.colour_range = values_range(&tally, kind);
    return true;
}

static void draw_pass(const scene *world, const draw_context *context, pass kind) {
    for (size_t i = 0; i < world->drawable_count; i++)
        drawable_draw(&world->drawables[i], context, kind);
}

static void draw_layer(scene *world, const draw_context *context) {
    const scene_look *look = context->look;
    pen *tool = &world->tool;
    bool show_height = context->cam->mode != CAMERA_TOP &&
                       world->bounds.max.z - world->ground > FLAT_WIDTHS * world->width;

    /* Unblended, so that shadows are no darker where they overlap. */
    if (show_height && tool->eye.z > world->ground) {
        draw_pass(world, context, PASS_SHADOW);
        draw_pass(world, context, PASS_SPINE_SHADOW);
    }
    if (look->colour_by)
        draw_pass(world, context, PASS_SPINE_CASING);
    draw_pass(world, context, PASS_SPINE);

    glEnable(GL_DEPTH_TEST);
    draw_pass(world, context, PASS_SURFACE);
    glDepthMask(GL_FALSE);
    if (look->wireframe)
        draw_pass(world, context, PASS_WIREFRAME);
    if (look->normals)
        draw_pass(world, context, PASS_NORMALS);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (size_t i = 0; show_height && i < world->drawable_count; i++)
        overlay_drop_lines(tool, &world->drawables[i].map, world->length / MAX_POSTS,
                           world->ground);
    overlay_trace(tool, &world->line, world->width);
    glDepthMask(GL_TRUE);

    /* The driving surface of a tube is inside it, so the pick shows through everything. */
    glDisable(GL_DEPTH_TEST);
    if (look->highlight)
        overlay_highlight(tool, look->highlight);
    if (look->miss)
        overlay_miss(tool, *look->miss);
}

bool scene_draw(scene *world, const camera *cam, const scene_look *look, trk_error *error) {
    const viewport *port = &cam->viewport;
    if (port->pixel_width <= 0 || port->pixel_height <= 0 || port->width <= 0 || port->height <= 0)
        return true;
    draw_context context = {&world->canvas, cam, look, .ground = world->ground,
                            .length = world->length};
    box room = grown(world->bounds, ROOM_REACHES * (world->width + world->overhang));
    room.min.z = lesser(room.min.z, world->ground);
    if (!prepare_drawables(world, &context, error) ||
        !frame_begin(&world->canvas, cam, room, world->ground, error))
        return false;
    pen_begin(&world->tool, cam);
    draw_layer(world, &context);
    frame_end(&world->canvas);
    if (world->tool.out_of_memory)
        return fail_memory(error);
    return gpu_driver_check(world->driver, "drawing the track", error);
}

void scene_fit(const scene *world, camera *cam) {
    box bounds = grown(world->bounds, world->overhang);
    /* Every place on a centre line is within half a step of a sample, and so is its shadow. */
    double step = world->length / FIT_SAMPLES;
    size_t most = 2 * (FIT_SAMPLES + 2 * world->drawable_count);
    bool sparse = step > FIT_MAX_STEP * v3_distance(world->bounds.min, world->bounds.max);
    trk_vec3 *points = step > 0 && !sparse ? malloc(most * sizeof *points) : NULL;
    if (!points) {
        camera_fit(cam, bounds);
        return;
    }
    size_t count = 0;
    double reach = 0;
    for (size_t i = 0; i < world->drawable_count; i++) {
        const drawable *shape = &world->drawables[i];
        double steps = ceil(shape->map.info.length / step);
        for (size_t n = 0; n < (size_t)steps; n++) {
            double s = ((double)n + 0.5) / steps * shape->map.info.length;
            trk_sample here = trk_mesh_sample(shape->map.mesh, s);
            if (isnan(here.s))
                break;
            points[count++] = here.position;
            points[count++] = (trk_vec3){here.position.x, here.position.y, world->ground};
            reach = greater(reach, greater(here.width_left, here.width_right));
        }
    }
    camera_fit_points(cam, bounds, points, count, reach + world->overhang + step / 2);
    free(points);
}

scene_stats scene_statistics(const scene *world) {
    return world->stats;
}

box scene_bounds(const scene *world) {
    return world->bounds;
}

double scene_ground(const scene *world) {
    return world->ground;
}
