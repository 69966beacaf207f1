/* The frame benchmark: whole frames of a whole track in view, from the edit to the last pixel. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/scene.h"
#include "bench/whole/town.h"
#include "gpu/headless.h"
#include "render/image/offscreen.h"
#include "render/scene.h"

enum { WIDTH = 1280, HEIGHT = 720, SMALL = 100000, LARGE = 10000000, MAX_SIZES = 4 };
enum { STATIC, EDIT, TURN, STILL_METHODS, CHECKED_PLACES = 64 };
enum { ROADS = 5000 };
#define NUDGE 0.05      /* how far a knot moves, in typical widths */
#define TURN_ANGLE 0.01 /* radians that the camera turns, there and back */
#define STILL_SECONDS 4.0
#define ROADS_SECONDS 2.0
#define ANIMATE_SECONDS 1.0
#define MAX_SIZE_RATIO 3.0
#define MAX_EDIT_RATIO 1.1
#define MAX_ROAD_KILOBYTES 32

static const size_t usual_sizes[] = {SMALL, LARGE};
static const size_t full_sizes[MAX_SIZES] = {SMALL, 10000, 1000000, LARGE};

typedef struct stage {
    bench_scene source;   /* of a town, only its size and the mesh options */
    const char *workload; /* a town's profile; otherwise NULL */
    trk_track *track;
    trk_meshed *meshed;
    scene *world;
    const offscreen *target;
    camera cam;
    double nudge, turn; /* each changes sign when used, so that all stays where it is */
} stage;

static bool run_static(void *opaque, trk_error *error) {
    stage *state = opaque;
    bool drawn = trk_meshed_update(state->meshed, error) && scene_upload(state->world, error) &&
                 scene_draw(state->world, &state->cam, &(scene_look){0}, error);
    glFinish();
    return drawn;
}

static bool run_edit(void *opaque, trk_error *error) {
    stage *state = opaque;
    size_t index = trk_track_describe(state->track).path_count / 2;
    trk_path_desc path = trk_path_describe(trk_track_path(state->track, index));
    trk_knot knot = path.knots[path.knot_count / 2];
    state->nudge = -state->nudge;
    knot.position.x += state->nudge;
    return trk_track_splice(state->track, index, path.knot_count / 2, 1, &knot, 1, NULL, error) &&
           run_static(state, error);
}

static bool run_turn(void *opaque, trk_error *error) {
    stage *state = opaque;
    state->turn = -state->turn;
    state->cam.yaw += state->turn;
    return run_static(state, error);
}

static bool run_animate(void *opaque, trk_error *error) {
    stage *state = opaque;
    trk_knot *knots = state->source.knots;
    size_t count = state->source.path.knot_count;
    state->nudge = -state->nudge;
    for (size_t i = 0; i < count; i++)
        knots[i].position.x += state->nudge;
    return trk_track_splice(state->track, 0, 0, count, knots, count, NULL, error) &&
           run_static(state, error);
}

/* The track's colours are darker than the ground's, even in shadow, in at least their red. */
static bool shows_track(const image *picture, screen_point place) {
    enum { REACH = 2 /* pixels */, DARK = 128 };
    if (place.x < REACH || place.y < REACH || place.x >= WIDTH - REACH || place.y >= HEIGHT - REACH)
        return false;
    for (int y = -REACH; y <= REACH; y++)
        for (int x = -REACH; x <= REACH; x++)
            if (image_pixel(picture, (int)place.x + x, (int)place.y + y)[0] < DARK)
                return true;
    return false;
}

/* The last frame must show the track, in its left lane or, as with rails, at its edge. */
static bool check(void *opaque, trk_error *error) {
    const stage *state = opaque;
    image picture;
    if (!gpu_driver_take_error(state->target->driver, "drawing", error) ||
        !offscreen_read(state->target, &picture, error))
        return false;
    int shown = 0;
    size_t path_count = trk_meshed_describe(state->meshed).path_count;
    for (int i = 0; i < CHECKED_PLACES; i++) {
        const trk_mesh *mesh =
            trk_meshed_mesh(state->meshed, (size_t)i * path_count / CHECKED_PLACES);
        double s = trk_mesh_describe(mesh).length * (i + 0.5) / CHECKED_PLACES;
        trk_sample here = trk_mesh_sample(mesh, s);
        screen_point edge;
        screen_point lane;
        shown += camera_project(&state->cam, trk_mesh_place(mesh, s, here.width_left), &edge) &&
                 camera_project(&state->cam, trk_mesh_place(mesh, s, here.width_left / 2), &lane) &&
                 (shows_track(&picture, edge) || shows_track(&picture, lane));
    }
    free(picture.pixels);
    /* Some places show a marking or an underside. */
    return shown > CHECKED_PLACES / 2 ||
           FAIL(error, TRK_ERROR_INPUT, "the frame shows the track at only %d of %d places", shown,
                CHECKED_PLACES);
}

static bool show_track(stage *state, const gpu_strategy *strategy, trk_error *error) {
    trk_meshed_desc desc = {.mesh = state->source.mesh};
    state->meshed = trk_meshed_create(state->track, &desc, error);
    state->world = state->meshed ? scene_create(state->target->driver, strategy, error) : NULL;
    if (!state->world || !scene_set_track(state->world, state->meshed, error))
        return false;
    state->nudge = NUDGE * trk_mesh_describe(trk_meshed_mesh(state->meshed, 0)).typical_width;
    state->turn = TURN_ANGLE;
    state->cam = camera_make(CAMERA_ORBIT, state->target->port);
    scene_fit(state->world, &state->cam);
    return true;
}

static bool open_stage(stage *state, const bench_options *options, size_t size,
                       const gpu_strategy *strategy, trk_error *error) {
    if (!bench_scene_create(&state->source, options, size, error))
        return false;
    trk_path_details details = {.profile = state->source.mesh.profile};
    state->track = trk_track_create(NULL, error);
    return state->track &&
           trk_track_insert_path(state->track, 0, &state->source.path, &details, error) &&
           show_track(state, strategy, error);
}

static bool open_town(stage *state, const bench_options *options, size_t roads,
                      trk_profile_kind profile, const gpu_strategy *strategy, trk_error *error) {
    state->source = (bench_scene){.mesh = options->mesh, .size = roads};
    state->workload = trk_profile_name(profile);
    state->track = trk_track_create(NULL, error);
    return state->track &&
           bench_add_roads(state->track, roads, &(trk_path_details){.profile.kind = profile},
                           error) &&
           show_track(state, strategy, error);
}

static void close_stage(stage *state) {
    scene_destroy(state->world);
    trk_meshed_destroy(state->meshed);
    trk_track_destroy(state->track);
    bench_scene_free(&state->source);
}

static bench_method describe_method(const bench_run *run, stage *state, const char *name,
                                    bench_step *step) {
    return (bench_method){.result = {.benchmark = "frame",
                                     .method = name,
                                     .workload = state->workload,
                                     .scene = state->workload ? NULL : run->options.scene,
                                     .size = state->source.size,
                                     .threads = trk_meshed_describe(state->meshed).threads,
                                     .unit = "ms/frame"},
                          .work = 1,
                          .state = state,
                          .run = step,
                          .check = check};
}

/* The figures are of a frame that follows one of its own kind. */
static bool add_result(bench_run *run, bench_method *method, trk_error *error) {
    const stage *state = method->state;
    for (int i = 0; i < 2; i++)
        if (!method->run(method->state, error))
            return false;
    scene_stats stats = scene_statistics(state->world);
    const bench_figure figures[] = {{"chunks_drawn", (double)stats.chunks_drawn},
                                    {"triangles_drawn", (double)stats.triangles_drawn},
                                    {"draw_calls", (double)stats.draw_calls},
                                    {"bytes_sent", (double)stats.bytes_sent},
                                    {"drawing_mb", (double)scene_memory(state->world) / 1e6}};
    memcpy(method->result.figures, figures, sizeof figures);
    bench_add_result(&run->results, &method->result);
    return true;
}

static bool measure_quietly(bench_run *run, bench_method *methods, size_t count, double seconds,
                            trk_error *error) {
    gpu_driver *driver = ((const stage *)methods->state)->target->driver;
    gpu_driver_set_quiet(driver, true);
    bool done = bench_measure(run, methods, count, seconds, error);
    gpu_driver_set_quiet(driver, false);
    for (size_t i = 0; done && i < count; i++)
        done = add_result(run, &methods[i], error);
    return done;
}

static void describe_still(const bench_run *run, stage *state, bench_method *methods) {
    methods[STATIC] = describe_method(run, state, "static", run_static);
    methods[EDIT] = describe_method(run, state, "edit", run_edit);
    methods[TURN] = describe_method(run, state, "turn", run_turn);
}

static void add_ratios(bench_results *results, const bench_method *methods, size_t sizes) {
    for (int kind = STATIC; sizes > 1 && kind <= TURN; kind += TURN - STATIC) {
        const bench_result *first = &methods[kind].result;
        const bench_result *last = &methods[(sizes - 1) * STILL_METHODS + (size_t)kind].result;
        bench_add_ratio(results, "frame", last->timing.p50 / first->timing.p50, BENCH_AT_MOST,
                        MAX_SIZE_RATIO, "%s: %zu / %zu vertices", first->method, last->size,
                        first->size);
    }
    for (const bench_method *set = methods; sizes--; set += STILL_METHODS)
        bench_add_ratio(results, "frame",
                        set[EDIT].result.timing.p50 / set[STATIC].result.timing.p50, BENCH_AT_MOST,
                        MAX_EDIT_RATIO, "%zu vertices: edit / static", set->result.size);
}

/* Animation comes last, on its own: it leaves a ring's other regions stale, and the next edits
 * would pay to refresh them. */
static bool measure_stages(bench_run *run, stage *stages, size_t count, trk_error *error) {
    if (count == 0)
        return true;
    bench_method still[MAX_SIZES * STILL_METHODS];
    bench_method moving[MAX_SIZES];
    for (size_t i = 0; i < count; i++) {
        describe_still(run, &stages[i], still + i * STILL_METHODS);
        moving[i] = describe_method(run, &stages[i], "animate", run_animate);
    }
    bench_progress(run, "still frames, dragging a knot, and turning the camera");
    if (!measure_quietly(run, still, count * STILL_METHODS, STILL_SECONDS, error))
        return false;
    add_ratios(&run->results, still, count);
    bench_progress(run, "moving every knot");
    return measure_quietly(run, moving, count, ANIMATE_SECONDS, error);
}

static bool measure_town(bench_run *run, const offscreen *target, trk_profile_kind profile,
                         const gpu_strategy *strategy, trk_error *error) {
    size_t roads = run->options.size ? run->options.size : ROADS;
    bench_progress(run, "%zu roads with the profile %s", roads, trk_profile_name(profile));
    stage town = {.target = target};
    bench_method methods[STILL_METHODS];
    bool done = open_town(&town, &run->options, roads, profile, strategy, error);
    if (done)
        describe_still(run, &town, methods);
    done = done && measure_quietly(run, methods, STILL_METHODS, ROADS_SECONDS, error);
    if (done) {
        size_t bytes = trk_meshed_describe(town.meshed).memory + scene_memory(town.world);
        bench_add_ratio(&run->results, "frame", (double)bytes / 1000 / (double)roads,
                        roads >= ROADS ? BENCH_AT_MOST : BENCH_NO_TARGET, MAX_ROAD_KILOBYTES,
                        "%s: kB meshed and drawn / road", town.workload);
    }
    close_stage(&town);
    return done;
}

static bool measure_sizes(bench_run *run, const offscreen *target, const gpu_strategy *strategy,
                          trk_error *error) {
    const bench_options *options = &run->options;
    const size_t *sizes = options->full ? full_sizes : usual_sizes;
    size_t count = options->full ? COUNT_OF(full_sizes) : COUNT_OF(usual_sizes);
    if (options->size || options->track) {
        sizes = &options->size;
        count = 1;
    }
    stage stages[MAX_SIZES] = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        stages[i].target = target;
        done = open_stage(&stages[i], options, sizes[i], strategy, error);
    }
    done = done && measure_stages(run, stages, count, error);
    for (size_t i = 0; i < count; i++)
        close_stage(&stages[i]);
    return done;
}

static bool measure_groups(bench_run *run, const offscreen *target, const gpu_strategy *strategy,
                           trk_error *error) {
    if (bench_wants_group(&run->options, "sizes", true) &&
        !measure_sizes(run, target, strategy, error))
        return false;
    return !bench_wants_group(&run->options, "roads", run->options.full && !run->options.size) ||
           (measure_town(run, target, TRK_PROFILE_RIBBON, strategy, error) &&
            measure_town(run, target, TRK_PROFILE_ROAD, strategy, error));
}

bool bench_frame(bench_run *run, trk_error *error) {
    const char *named = run->options.strategy;
    const gpu_strategy *strategy = named ? gpu_strategy_find(named, error) : NULL;
    gpu_headless_desc desc = {0};
    gpu_headless headless;
    if ((named && !strategy) || !gpu_headless_choose(&desc, run->options.device, error) ||
        !gpu_headless_open(&headless, &desc, error))
        return false;
    gpu_driver *driver = &headless.driver;
    bench_machine *machine = &run->results.machine;
    snprintf(machine->gl_renderer, sizeof machine->gl_renderer, "%s", driver->renderer);
    offscreen target;
    bool done = offscreen_open(&target, driver, WIDTH, HEIGHT, error) &&
                measure_groups(run, &target, strategy, error);
    if (done)
        bench_add_note(&run->results, "frame", "Drawn at %dx%d by %s%s.", WIDTH, HEIGHT,
                       driver->renderer,
                       driver->software ? ", which is software: these are not a GPU's times" : "");
    offscreen_close(&target);
    gpu_headless_close(&headless);
    return done;
}
