/* What a scene holds, and the order in which a frame is drawn. */
#include "render/scene.h"

#include <stdlib.h>

#include "base/fail.h"
#include "platform/clock.h"
#include "render/detail/sunlight.h"
#include "render/ground/drawn_land.h"
#include "render/objects/models.h"
#include "render/overlay/lines.h"
#include "render/overlay/marks.h"
#include "render/track/passes.h"

/* The floor is at z = 0 unless the track's lowest point is below it, or more than this share of
 * the track's size above it, as with heights above sea level. */
static const double MAX_FLOOR_GAP = 0.05;
static const double ROOM_REACHES = 2;    /* for normals, and for tubes that are wider than most */
static const double MODEL_REACH = 40;    /* metres: of a tree or a building, with its shadow */
static const double FIT_MAX_STEP = 0.05; /* of the track's size; past it, its box fits better */
static const double SEE_THROUGH_OPACITY = 0.45;

/* What is less than this far under a surface is not hidden by it. */
static const double HIDING_UNITS = 3, HIDING_WIDTHS = 0.05;

enum { FIT_SAMPLES = 1000 };

/* Of all paths together. */
typedef struct track_extent {
    box3 bounds;
    double floor;
    box3 props;         /* round where their models stand */
    double props_reach; /* the most metres from a road that one of those takes up */
    double length;
    double width;    /* the greatest of their typical widths */
    double overhang; /* and of their profiles' overhangs */
} track_extent;

#define NO_EXTENT ((track_extent){.props = EMPTY_BOX3})

/* What the lists of everything beside the track hold. All but the first are as of the last view. */
typedef enum scenery_state {
    SCENERY_STALE, /* the track, the landscape or the view has changed since they were made */
    SCENERY_PLAIN,
    SCENERY_FULL,
    SCENERY_MAP
} scenery_state;

struct scene {
    gpu_driver *driver;
    const gpu_strategy *chosen; /* NULL to suit the track */
    scene_frame frame;
    drawn_track track;
    track_extent extent;
    material_textures textures;
    ground_picture picture;
    drawn_laps laps;
    int32_t band_path; /* its id, or -1 */
    drawn_land land;
    model_library models;
    model_batch props, cars; /* the first has the woods too */
    stroke_list pins, marks;
    stroke_group pin_stems, pin_heads;
    scenery_state scenery;
    size_t unreported_bytes;
    scene_stats stats;
    trk_error notice;
};

static track_extent measure(const drawn_track *track) {
    track_extent all = {.bounds = EMPTY_BOX3, .props = EMPTY_BOX3};
    for (size_t id = 0; id < track->id_count; id++) {
        const mesh_summary *path = &track->paths[id].summary;
        if (!path->info.chunk_count)
            continue;
        all.bounds = box_union(all.bounds, path->bounds);
        all.props = box_union(all.props, track->paths[id].props.bounds);
        all.props_reach = greater(all.props_reach, track->paths[id].props.reach);
        all.length += path->info.length;
        all.width = greater(all.width, path->info.typical_width);
        all.overhang = greater(all.overhang, path->overhang);
    }
    if (box_is_empty(all.bounds))
        return NO_EXTENT;
    double low = all.bounds.min.z;
    double gap =
        greater(MAX_FLOOR_GAP * v3_distance(all.bounds.min, all.bounds.max), 4 * all.width);
    all.floor = low < 0 || low > gap ? low : 0;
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
    if (scene_set_track(world, NULL, error) && frame_open(&world->frame, driver, error))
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
    scene_set_landscape(world, NULL);
    model_batch_free(&world->props);
    model_batch_free(&world->cars);
    model_library_free(&world->models);
    strokes_free(&world->pins);
    strokes_free(&world->marks);
    frame_close(&world->frame);
    free(world);
}

bool scene_set_strategy(scene *world, const gpu_strategy *strategy, trk_error *error) {
    if (strategy && !gpu_strategy_check(strategy, world->driver, error))
        return false;
    world->chosen = strategy;
    gpu_stream_desc desc = suitable_stream(world, world->track.meshed);
    return drawn_track_set_stream(&world->track, &desc, error);
}

const gpu_strategy *scene_strategy(const scene *world) {
    return gpu_stream_describe(world->track.stream).strategy;
}

static bool follow_track(scene *world, trk_error *error) {
    drawn_track *track = &world->track;
    uint64_t revision = track->followed_revision;
    if (!drawn_track_follow(track, error))
        return false;
    if (track->followed_revision != revision) {
        world->extent = measure(track);
        world->scenery = SCENERY_STALE;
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
    world->extent = NO_EXTENT;
    world->band_path = -1;
    world->scenery = SCENERY_STALE;
    if (opened && follow_track(world, error))
        return true;
    drawn_track_clear(&world->track);
    return false;
}

void scene_set_landscape(scene *world, landscape *land) {
    drawn_land_set(&world->land, land, &world->unreported_bytes);
    world->scenery = SCENERY_STALE;
}

const trk_ground *scene_land(const scene *world) {
    return world->land.parts.ground;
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

/* ---- A frame --------------------------------------------------------------------------------- */

static bool shows_land(const scene_frame *frame) {
    return !box_is_empty(frame->desc.land);
}

static bool list_pins(scene *world, trk_error *error) {
    const drawn_track *track = &world->track;
    const camera *cam = world->frame.desc.cam;
    strokes_begin(&world->pins, world->frame.anchor);
    for (size_t id = 0; id < track->id_count; id++)
        props_add_pins(&world->pins, &track->paths[id].props, cam);
    world->pin_stems = strokes_end_group(&world->pins);
    for (size_t id = 0; world->pin_stems.count && id < track->id_count; id++)
        props_add_heads(&world->pins, &track->paths[id].props, cam);
    world->pin_heads = strokes_end_group(&world->pins);
    return strokes_send(&world->pins, &world->frame, error);
}

/* The woods leave the land beside the road to the track's own props. */
static bool list_models(scene *world, const model_view *view) {
    model_batch_clear(&world->props);
    for (size_t id = 0; id < world->track.id_count; id++) {
        const model_list *own = &world->track.paths[id].props.models;
        for (size_t i = 0; i < own->count; i++)
            if (!model_batch_add(&world->props, view, &own->items[i]))
                return false;
    }
    const landscape_info *land = &world->land.parts;
    bool has_woods = shows_land(view->frame) && view->frame->desc.is_full;
    for (size_t i = 0; has_woods && i < land->tree_count; i++)
        if (land->trees[i].clearance > world->extent.props_reach &&
            !model_batch_add(&world->props, view, &land->trees[i]))
            return false;
    return true;
}

static bool list_scenery(scene *world, const model_view *view, trk_error *error) {
    scene_frame *frame = &world->frame;
    scenery_state wanted = frame->desc.is_map    ? SCENERY_MAP
                           : frame->desc.is_full ? SCENERY_FULL
                                                 : SCENERY_PLAIN;
    if (world->scenery == wanted)
        return true;
    bool listed = list_pins(world, error) && (list_models(world, view) || fail_memory(error)) &&
                  model_batch_send(&world->props, view, error) &&
                  (!shows_land(frame) || drawn_land_list(&world->land, frame, view->sides, error));
    world->scenery = listed ? wanted : SCENERY_STALE;
    return listed;
}

static bool list_cars(scene *world, const model_view *view, const scene_look *look,
                      trk_error *error) {
    model_batch_clear(&world->cars);
    for (size_t i = 0; i < look->car_count; i++) {
        const scene_car *car = &look->cars[i];
        placed_model model = {TRK_MODEL_CAR, car->position, .scale = (float)car->scale, car->ink};
        v3_to_floats(car->forward, model.forward);
        v3_to_floats(car->up, model.up);
        if (!car_is_disc(car, view->frame->desc.cam) &&
            !model_batch_add(&world->cars, view, &model))
            return fail_memory(error);
    }
    return model_batch_send(&world->cars, view, error);
}

/* Sends all that the draws will need, apart from the marks. */
static bool prepare(scene *world, const scene_look *look, trk_error *error) {
    scene_frame *frame = &world->frame;
    const camera *cam = frame->desc.cam;
    list_view view = {
        .sides = frustum_of(cam, frame->desc.bounds.min.z),
        .anchor = frame->anchor,
        .fine = look->wireframe || look->normals || look->sections || look->colour_by,
        .edge_on = cam->mode == CAMERA_SIDE,
        .points = look->normals,
        .tint_rebuilt = look->tint_rebuilt,
    };
    if (!drawn_track_is_listed_for(&world->track, &view)) {
        world->scenery = SCENERY_STALE;
        world->laps.is_listed = false;
    }
    model_view models = {&world->models, frame, &view.sides,
                         look->is_map ? NULL : scene_land(world)};
    return drawn_track_prepare(&world->track, &view, look->colour_by, &frame->bytes_sent,
                               &world->stats.vertex_bytes_sent, error) &&
           list_scenery(world, &models, error) && list_cars(world, &models, look, error) &&
           drawn_laps_prepare(&world->laps, frame, cam, error);
}

/* All that is solid, apart from the track and the cars. The plain quality has its land in the
 * backdrop. */
static void draw_scenery(scene *world) {
    scene_frame *frame = &world->frame;
    model_batch_draw(&world->props, &world->models, frame);
    if (!frame->desc.is_map)
        drawn_land_draw_supports(&world->land, frame);
    if (shows_land(frame) && frame->desc.is_full)
        drawn_land_draw(&world->land, frame);
}

static void draw_track(scene *world, const scene_look *look, const pass_options *options) {
    scene_frame *frame = &world->frame;
    drawn_track *track = &world->track;
    /* These stand in for a surface that is too thin to see, and must never cover it. */
    glDepthMask(GL_FALSE);
    if (look->colour_by)
        pass_draw(frame, track, PASS_HAIRLINE_CASING, options);
    else if (shows_land(frame) && !track->has_many_paths)
        pass_draw(frame, track, PASS_HAIRLINE_VERGE, options);
    pass_draw(frame, track, PASS_HAIRLINE, options);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_BLEND);
    if (options->band_path >= 0)
        drawn_laps_draw_band(&world->laps, frame);

    /* Unblended: a surface that is see-through shows the ground, and not its own underside. */
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    pass_draw(frame, track, PASS_SURFACE, options);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    if (look->wireframe)
        pass_draw(frame, track, PASS_WIREFRAME, options);
    if (look->normals)
        pass_draw(frame, track, PASS_NORMALS, options);
    drawn_laps_draw_lines(&world->laps, frame, world->extent.width);
    props_draw(&world->pins, frame, world->pin_stems, world->pin_heads, world->extent.width);
}

static bool draw_marks(scene *world, const scene_look *look, trk_error *error) {
    const camera *cam = world->frame.desc.cam;
    strokes_begin(&world->marks, world->frame.anchor);
    for (size_t i = look->car_count; i-- > 0;)
        if (car_is_disc(&look->cars[i], cam) && !scene_hides(world, cam, look->cars[i].position))
            marks_add_disc(&world->marks, look->cars[i].position, look->cars[i].ink);
    marks shown = {look->highlight, look->miss, world->extent.overhang};
    return marks_draw(&shown, &world->marks, &world->frame, error);
}

static bool draw_all(scene *world, const scene_look *look, trk_error *error) {
    scene_frame *frame = &world->frame;
    pass_options options = {.sections = look->sections,
                            .opacity = look->see_through ? SEE_THROUGH_OPACITY : 1,
                            .band_path = look->colour_by ? -1 : world->band_path,
                            .band_length = world->laps.band.count};
    mirror_bind_texture(&world->laps.band_colours, GL_RGBA8, UNIT_BAND);
    bind_texture(UNIT_MATERIALS, GL_TEXTURE_2D_ARRAY, world->textures.texture);
    while (frame_next_shadow_map(frame)) {
        draw_scenery(world);
        model_batch_draw(&world->cars, &world->models, frame);
        pass_draw(frame, &world->track, PASS_SURFACE, &options);
    }
    frame_begin_backdrop(frame);
    if (shows_land(frame) && !frame->desc.is_full)
        drawn_land_draw(&world->land, frame);
    frame_begin_layer(frame);
    draw_scenery(world);
    draw_track(world, look, &options);
    bool drawn = draw_marks(world, look, error);
    /* Last, so that the pick and the lines of laps lie under them. */
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    model_batch_draw(&world->cars, &world->models, frame);
    return frame_end(frame, error) && drawn;
}

/* The side view is there to read heights by, so no hill may stand in it. */
static frame_desc describe_frame(const scene *world, const camera *cam, const scene_look *look) {
    const track_extent *extent = &world->extent;
    const trk_ground_info *land = &world->land.info;
    bool has_land = world->land.land && !look->is_map;
    frame_desc desc = {cam,
                       .land = EMPTY_BOX3,
                       .level = has_land ? land->level : extent->floor,
                       .is_full = look->quality == QUALITY_FULL,
                       .is_map = look->is_map,
                       .picture = &world->picture};
    /* A bare ribbon that lies on the land has no shadow worth a software renderer's time. */
    bool is_bare = has_land && !land->support_count && extent->overhang == 0 &&
                   box_is_empty(extent->props) && !look->car_count;
    desc.has_shadows = !look->is_map && (desc.is_full || !is_bare);
    double margin = ROOM_REACHES * (extent->width + extent->overhang);
    desc.bounds = box_union(box_grown(extent->bounds, margin, margin),
                            box_grown(extent->props, MODEL_REACH, MODEL_REACH));
    double lowest = has_land ? land->min.z : extent->floor;
    desc.bounds = box_with(desc.bounds, shadow_on_level(desc.bounds.max, lowest));
    desc.bounds.min.z = lesser(desc.bounds.min.z, lowest);
    if (has_land && cam->mode != CAMERA_SIDE) {
        desc.land = (box3){land->min, land->max};
        desc.land_colour = material_colour(land->land.material);
    }
    return desc;
}

static void count_frame(scene *world) {
    const drawn_track *track = &world->track;
    const scene_frame *frame = &world->frame;
    scene_stats *stats = &world->stats;
    stats->bytes_sent += frame->bytes_sent;
    stats->draw_calls = frame->draw_count;
    stats->chunks_drawn = track->chunks_in_view;
    stats->triangles_drawn = 0;
    for (list_kind list = LIST_SOLID; list <= LIST_TWO_SIDED_PATCHES; list++)
        stats->triangles_drawn += track->indices[list].count / 3;
    stats->land_triangles_drawn = shows_land(frame) ? world->land.listed.count / 3 : 0;
    stats->colour_range = track->colour_range;
}

bool scene_draw(scene *world, const camera *cam, const scene_look *look, trk_error *error) {
    const viewport *port = &cam->viewport;
    if (port->pixel_width <= 0 || port->pixel_height <= 0 || port->width <= 0 || port->height <= 0)
        return true;
    if (drawn_track_needs_upload(&world->track) && !scene_upload(world, error))
        return false;
    camera scaled = camera_in_line_units(cam);
    frame_desc desc = describe_frame(world, &scaled, look);
    bool drawn = frame_begin(&world->frame, &desc, error) && prepare(world, look, error) &&
                 draw_all(world, look, error);
    count_frame(world);
    return drawn && gpu_driver_check(world->driver, "drawing the track", error);
}

/* ---- Questions ------------------------------------------------------------------------------- */

/* The ray starts just over the point, or over the land if the point is under that. Land that is
 * seen from underneath is not drawn, and so hides nothing. */
bool scene_hides(const scene *world, const camera *cam, trk_vec3 point) {
    camera_view view = camera_resolve(cam);
    const trk_ground *ground = shows_land(&world->frame) ? scene_land(world) : NULL;
    if (ground)
        point.z = greater(point.z, trk_ground_height(ground, point.x, point.y, NULL));
    point.z += HIDING_UNITS * camera_scale_at(cam, point) + HIDING_WIDTHS * world->extent.width;
    trk_vec3 back = view.orthographic ? v3_scale(view.forward, -1) : v3_sub(view.eye, point);
    double reach = view.orthographic ? INFINITY : v3_length(back);
    ray from_anchor = {v3_sub(point, world->frame.anchor), v3_unit(back)};
    if (model_batch_blocks(&world->props, &world->models, from_anchor, reach))
        return true;
    trk_hit hit;
    if (world->track.meshed && trk_meshed_pick_ray(world->track.meshed, point, back, &hit) &&
        v3_distance(hit.point, point) < reach)
        return true;
    return ground && view.eye.z > trk_ground_height(ground, view.eye.x, view.eye.y, NULL) &&
           trk_ground_cast(ground, point, back, &hit.point) &&
           v3_distance(hit.point, point) < reach;
}

/* Samples the centre lines `step` apart, with the floor under each sample. Returns their number. */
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
            points[count++] = (trk_vec3){here.position.x, here.position.y, world->extent.floor};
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
    /* Every place on a centre line is within half a step of a sample, and so is the floor under it.
     */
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
    return world->extent.floor;
}
