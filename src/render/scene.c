/* What a scene holds, and the order in which a frame is drawn. */
#include "render/scene.h"

#include <stdlib.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "render/overlay/lines.h"
#include "render/overlay/marks.h"
#include "render/track/passes.h"

/* The ground is at z = 0 unless the track's lowest point is below it, or more than this share of
 * the track's size above it, as with heights above sea level. */
static const double MAX_GROUND_GAP = 0.05;
static const double FLAT_WIDTHS = 0.01; /* a track that rises less than this hides its shadow */
static const double ROOM_REACHES = 2;   /* for normals, and for tubes that are wider than most */
static const double MAX_POSTS = 400;
static const double FIT_MAX_STEP = 0.05; /* of the track's size; past it, its box fits better */
static const double SEE_THROUGH_OPACITY = 0.45;

/* What is less than this far under a surface is not hidden by it. */
static const double HIDING_UNITS = 3, HIDING_WIDTHS = 0.05;

enum { FIT_SAMPLES = 1000 };

/* Of all paths together. */
typedef struct track_extent {
    box3 bounds;
    double ground;
    double length;
    double width;    /* the greatest of their typical widths */
    double overhang; /* and of their profiles' overhangs */
} track_extent;

struct scene {
    gpu_driver *driver;
    const gpu_strategy *chosen; /* NULL to suit the track */
    frame canvas;
    drawn_track track;
    track_extent extent;
    material_textures textures;
    ground_picture picture;
    drawn_laps laps;
    int32_t band_path; /* its id, or -1 */
    stroke_list posts, marks;
    stroke_group post_strokes, prop_pins, prop_heads; /* all in `posts` */
    bool has_posts;                                   /* for the track and the view as they are */
    size_t unreported_bytes;
    scene_stats stats;
    trk_error notice;
};

static track_extent measure(const drawn_track *track) {
    track_extent all = {.bounds = EMPTY_BOX3};
    for (size_t id = 0; id < track->id_count; id++) {
        const mesh_summary *path = &track->paths[id].summary;
        if (!path->info.chunk_count)
            continue;
        all.bounds = box_union(all.bounds, path->bounds);
        all.length += path->info.length;
        all.width = greater(all.width, path->info.typical_width);
        all.overhang = greater(all.overhang, path->overhang);
    }
    if (box_is_empty(all.bounds))
        return (track_extent){0};
    double low = all.bounds.min.z;
    double gap =
        greater(MAX_GROUND_GAP * v3_distance(all.bounds.min, all.bounds.max), 4 * all.width);
    all.ground = low < 0 || low > gap ? low : 0;
    return all;
}

/* Many paths get the smaller vertices. And a ring's three copies pay where much of the buffer
 * changes in each frame, which one path of many never does. */
static gpu_stream_desc suitable_stream(const scene *world, const trk_meshed *meshed) {
    if (!meshed || trk_meshed_describe(meshed).path_count <= MANY_PATHS)
        return (gpu_stream_desc){.strategy = world->chosen};
    return (gpu_stream_desc){.strategy = world->chosen ? world->chosen
                                                       : gpu_strategy_find("sub-data", NULL),
                             .layout = TRK_LAYOUT_PACKED};
}

scene *scene_create(gpu_driver *driver, const gpu_strategy *strategy, trk_error *error) {
    scene *world = calloc(1, sizeof *world);
    if (!world) {
        fail_memory(error);
        return NULL;
    }
    world->driver = driver;
    world->chosen = strategy;
    if (scene_set_track(world, NULL, error) && frame_open(&world->canvas, error))
        return world;
    scene_destroy(world);
    return NULL;
}

void scene_destroy(scene *world) {
    if (!world)
        return;
    drawn_track_close(&world->track);
    material_textures_free(&world->textures);
    scene_set_picture(world, NULL, NULL, NULL);
    drawn_laps_free(&world->laps);
    strokes_free(&world->posts);
    strokes_free(&world->marks);
    frame_close(&world->canvas);
    free(world);
}

bool scene_set_strategy(scene *world, const gpu_strategy *strategy, trk_error *error) {
    if (strategy && !gpu_strategy_check(strategy, world->driver, error))
        return false;
    world->chosen = strategy;
    world->track.is_uploaded = false;
    gpu_stream_desc desc = suitable_stream(world, world->track.meshed);
    return gpu_stream_configure(world->track.stream, &desc, error);
}

const gpu_strategy *scene_strategy(const scene *world) {
    return gpu_stream_describe(world->track.stream).strategy;
}

static bool follow_track(scene *world, trk_error *error) {
    drawn_track *track = &world->track;
    uint64_t revision = track->revision;
    if (!drawn_track_follow(track, error))
        return false;
    if (track->revision != revision) {
        world->extent = measure(track);
        world->has_posts = false;
    }
    world->stats.chunk_count = track->meshed ? trk_meshed_describe(track->meshed).chunk_count : 0;
    return true;
}

bool scene_set_track(scene *world, const trk_meshed *meshed, trk_error *error) {
    drawn_track fresh = {0};
    gpu_stream_desc stream = suitable_stream(world, meshed);
    bool opened = drawn_track_open(&fresh, meshed, world->driver, &stream, error);
    drawn_track_close(opened ? &world->track : &fresh);
    if (opened)
        world->track = fresh;
    material_textures_free(&world->textures);
    world->extent = (track_extent){0};
    world->band_path = -1;
    world->has_posts = false;
    if (opened && follow_track(world, error))
        return true;
    drawn_track_clear(&world->track);
    return false;
}

bool scene_set_laps(scene *world, const shown_laps *laps, trk_error *error) {
    const trk_meshed *meshed = world->track.meshed;
    bool has_band = laps && laps->band_count > 1 && meshed &&
                    laps->band_path < trk_meshed_describe(meshed).path_count;
    world->band_path = -1;
    if (!drawn_laps_set(&world->laps, laps ? laps : &(shown_laps){0},
                        has_band ? trk_meshed_mesh(meshed, laps->band_path) : NULL, error))
        return false;
    if (has_band)
        world->band_path = (int32_t)trk_meshed_id(meshed, laps->band_path);
    return true;
}

bool scene_set_picture(scene *world, const trk_picture *place, const char *file, trk_error *error) {
    return ground_picture_set(&world->picture, place, file, &world->unreported_bytes, error);
}

bool scene_picture_size(const scene *world, int *width, int *height) {
    *width = world->picture.width;
    *height = world->picture.height;
    return world->picture.file != NULL;
}

bool scene_upload(scene *world, trk_error *error) {
    double start = clock_seconds();
    drawn_track *track = &world->track;
    drawn_track_next_upload(track);
    if (!follow_track(world, error) || !drawn_track_upload(track, error))
        return false;
    material_textures_load(&world->textures, track->profiles.textures,
                           track->profiles.texture_count, &world->unreported_bytes, &world->notice);
    scene_stats *stats = &world->stats;
    stats->vertex_bytes_sent = gpu_stream_stats(track->stream).bytes;
    stats->bytes_sent = stats->vertex_bytes_sent + world->unreported_bytes;
    world->unreported_bytes = 0;
    stats->chunks_rebuilt = track->changed_count;
    stats->upload_seconds = clock_seconds() - start;
    return true;
}

static bool shows_height(const track_extent *extent, const camera *cam) {
    return cam->mode != CAMERA_TOP &&
           extent->bounds.max.z - extent->ground > FLAT_WIDTHS * extent->width;
}

static bool list_posts(scene *world, const camera *cam, trk_error *error) {
    if (world->has_posts)
        return true;
    const track_extent *extent = &world->extent;
    strokes_begin(&world->posts, world->canvas.anchor);
    for (size_t id = 0; shows_height(extent, cam) && id < world->track.id_count; id++)
        posts_add(&world->posts, world->track.meshed, (uint32_t)id, &world->track.paths[id].summary,
                  cam, extent->length / MAX_POSTS, extent->ground);
    world->post_strokes = strokes_end_group(&world->posts);
    for (size_t id = 0; id < world->track.id_count; id++)
        props_add_pins(&world->posts, &world->track.paths[id].props, cam);
    world->prop_pins = strokes_end_group(&world->posts);
    for (size_t id = 0; world->prop_pins.count && id < world->track.id_count; id++)
        props_add_heads(&world->posts, &world->track.paths[id].props, cam);
    world->prop_heads = strokes_end_group(&world->posts);
    world->has_posts = strokes_send(&world->posts, &world->canvas, error);
    return world->has_posts;
}

/* Sends all that the draws will need. */
static bool prepare(scene *world, const camera *cam, const scene_look *look, trk_error *error) {
    frame *canvas = &world->canvas;
    list_view view = {
        .sides = frustum_of(cam),
        .anchor = canvas->anchor,
        .ground = world->extent.ground,
        .fine = look->wireframe || look->normals || look->sections || look->colour_by,
        .edge_on = cam->mode == CAMERA_SIDE,
        .points = look->normals,
        .tint_rebuilt = look->tint_rebuilt,
    };
    if (!list_views_equal(&view, &world->track.view))
        world->has_posts = world->laps.is_listed = false;
    return drawn_track_prepare(&world->track, &view, look->colour_by, &canvas->bytes_sent,
                               &world->stats.vertex_bytes_sent, error) &&
           list_posts(world, cam, error) && drawn_laps_prepare(&world->laps, canvas, cam, error);
}

static void draw_track(scene *world, const camera *cam, const scene_look *look) {
    frame *canvas = &world->canvas;
    drawn_track *track = &world->track;
    pass_options options = {.sections = look->sections,
                            .opacity = look->see_through ? SEE_THROUGH_OPACITY : 1,
                            .band_path = look->colour_by ? -1 : world->band_path,
                            .band_length = world->laps.band.count};
    mirror_bind_texture(&world->laps.band_colours, GL_RGBA8, BAND_UNIT);
    glActiveTexture(GL_TEXTURE0 + MATERIAL_UNIT);
    glBindTexture(GL_TEXTURE_2D_ARRAY, world->textures.texture);

    /* Unblended, so that shadows are no darker where they overlap. */
    if (shows_height(&world->extent, cam) && cam->mode != CAMERA_SIDE &&
        camera_resolve(cam).eye.z > world->extent.ground) {
        pass_draw(canvas, track, PASS_SHADOW, &options);
        pass_draw(canvas, track, PASS_SPINE_SHADOW, &options);
    }
    if (look->colour_by)
        pass_draw(canvas, track, PASS_SPINE_CASING, &options);
    pass_draw(canvas, track, PASS_SPINE, &options);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_BLEND);
    if (options.band_path >= 0)
        drawn_laps_draw_band(&world->laps, canvas);

    /* Unblended too: a surface that is see-through shows the ground, and not its own underside. */
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    pass_draw(canvas, track, PASS_SURFACE, &options);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    if (look->wireframe)
        pass_draw(canvas, track, PASS_WIREFRAME, &options);
    if (look->normals)
        pass_draw(canvas, track, PASS_NORMALS, &options);
    strokes_draw(&world->posts, canvas, world->post_strokes, posts_style(world->extent.width));
    drawn_laps_draw_lines(&world->laps, canvas, world->extent.width);
    props_draw(&world->posts, canvas, world->prop_pins, world->prop_heads, world->extent.width);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

static bool draw_layer(scene *world, const camera *cam, const scene_look *look, trk_error *error) {
    if (!prepare(world, cam, look, error))
        return false;
    draw_track(world, cam, look);
    /* The driving surface of a tube is inside it, so the pick shows through everything. */
    marks shown = {look->highlight, look->miss, look->markers, look->marker_count};
    return marks_draw(&shown, &world->marks, &world->canvas, cam, error);
}

bool scene_draw(scene *world, const camera *cam, const scene_look *look, trk_error *error) {
    const viewport *port = &cam->viewport;
    if (port->pixel_width <= 0 || port->pixel_height <= 0 || port->width <= 0 || port->height <= 0)
        return true;
    const trk_meshed *meshed = world->track.meshed;
    bool lags = meshed && trk_meshed_describe(meshed).revision != world->track.revision;
    if ((lags || !world->track.is_uploaded) && !scene_upload(world, error))
        return false;
    camera scaled = camera_in_line_units(cam);
    const track_extent *extent = &world->extent;
    double margin = ROOM_REACHES * (extent->width + extent->overhang);
    box3 room = box_grown(extent->bounds, margin, margin);
    room.min.z = lesser(room.min.z, extent->ground);
    frame *canvas = &world->canvas;
    if (!frame_begin(canvas, &scaled, room, extent->ground, &world->picture, error))
        return false;
    bool drawn = draw_layer(world, &scaled, look, error);
    frame_end(canvas, &world->picture);

    const drawn_track *track = &world->track;
    scene_stats *stats = &world->stats;
    stats->bytes_sent += canvas->bytes_sent;
    stats->draw_calls = canvas->draw_count;
    stats->chunks_drawn = track->chunks_in_view;
    stats->triangles_drawn = 0;
    for (list_kind list = LIST_SOLID; list <= LIST_TWO_SIDED_PATCHES; list++)
        stats->triangles_drawn += track->indices[list].count / 3;
    stats->colour_range = track->colour_range;
    return drawn && gpu_driver_check(world->driver, "drawing the track", error);
}

bool scene_hides(const scene *world, const camera *cam, trk_vec3 point) {
    camera_view view = camera_resolve(cam);
    trk_vec3 back = view.orthographic ? v3_scale(view.forward, -1) : v3_sub(view.eye, point);
    double reach = view.orthographic ? INFINITY : v3_length(back);
    trk_vec3 from = point;
    from.z += HIDING_UNITS * camera_scale_at(cam, point) + HIDING_WIDTHS * world->extent.width;
    trk_hit hit;
    return world->track.meshed && trk_meshed_pick_ray(world->track.meshed, from, back, &hit) &&
           v3_distance(hit.point, from) < reach;
}

/* Samples the centre lines `step` apart, with the shadow of each sample. Returns their number. */
static size_t sample_track(const scene *world, double step, trk_vec3 *points, double *reach) {
    size_t count = 0;
    for (size_t id = 0; id < world->track.id_count; id++) {
        const mesh_summary *path = &world->track.paths[id].summary;
        double steps = ceil(path->info.length / step);
        for (size_t n = 0; n < (size_t)steps; n++) {
            trk_sample here =
                trk_mesh_sample(path->mesh, ((double)n + 0.5) / steps * path->info.length);
            if (isnan(here.s))
                break;
            points[count++] = here.position;
            points[count++] = (trk_vec3){here.position.x, here.position.y, world->extent.ground};
            *reach = greater(*reach, greater(here.width_left, here.width_right));
        }
    }
    return count;
}

void scene_fit(const scene *world, camera *cam) {
    const track_extent *extent = &world->extent;
    box3 bounds = box_grown(extent->bounds, extent->overhang, extent->overhang);
    if (!(extent->length > 0)) {
        box3 rest =
            box_union(drawn_laps_bounds(&world->laps), ground_picture_bounds(&world->picture));
        camera_fit(cam, box_is_empty(rest) ? bounds : rest);
        return;
    }
    /* Every place on a centre line is within half a step of a sample, and so is its shadow. */
    double step = extent->length / FIT_SAMPLES;
    size_t most = 2 * (FIT_SAMPLES + 2 * world->track.id_count);
    bool sparse = step > FIT_MAX_STEP * v3_distance(extent->bounds.min, extent->bounds.max);
    trk_vec3 *points = sparse ? NULL : malloc(most * sizeof *points);
    if (!points) {
        camera_fit(cam, bounds);
        return;
    }
    double reach = 0;
    size_t count = sample_track(world, step, points, &reach);
    camera_fit_points(cam, bounds, points, count, reach + extent->overhang + step / 2);
    free(points);
}

const char *scene_take_notice(scene *world) {
    bool has_notice = world->notice.status != TRK_OK;
    world->notice.status = TRK_OK;
    return has_notice ? world->notice.message : NULL;
}

size_t scene_memory(const scene *world) {
    return drawn_track_memory(&world->track);
}

scene_stats scene_statistics(const scene *world) {
    return world->stats;
}

box3 scene_bounds(const scene *world) {
    return world->extent.bounds;
}

double scene_ground(const scene *world) {
    return world->extent.ground;
}
