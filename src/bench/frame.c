/* The frame benchmark: whole frames of a whole track in view, from the edit to the last pixel. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/scene.h"
#include "gpu/headless.h"
#include "render/image/offscreen.h"
#include "render/scene.h"

enum { WIDTH = 1280, HEIGHT = 720, SMALL = 100000, LARGE = 10000000, MAX_SIZES = 4 };
enum { STATIC, EDIT, STILL_METHODS, CHECKED_PLACES = 64 };
#define NUDGE 0.05 /* how far a knot moves, in typical widths */
#define STILL_SECONDS 4.0
#define ANIMATE_SECONDS 1.0
#define MAX_SIZE_RATIO 3.0
#define MAX_EDIT_RATIO 1.1

static const size_t usual_sizes[] = {SMALL, LARGE};
static const size_t full_sizes[MAX_SIZES] = {SMALL, 10000, 1000000, LARGE};

typedef struct stage {
    bench_scene source;
    trk_track *track;
    trk_meshed *meshed;
    const trk_mesh *mesh;
    scene *world;
    const offscreen *target;
    camera cam;
    double nudge; /* changes sign with every edit, so that the track stays where it is */
} stage;

static bool run_static(void *opaque, trk_error *error) {
    stage *state = opaque;
    bool drawn = trk_meshed_update(state->meshed, error) && scene_upload(state->world, error) &&
                 scene_draw(state->world, &state->cam, &(scene_look){0}, error);
    glFinish();
    return drawn;
}

static bool move_and_draw(stage *state, size_t first, size_t count, trk_error *error) {
    trk_knot *knots = state->source.knots + first;
    state->nudge = -state->nudge;
    for (size_t i = 0; i < count; i++)
        knots[i].position.x += state->nudge;
    return trk_track_splice(state->track, 0, first, count, knots, count, NULL, error) &&
           run_static(state, error);
}

static bool run_edit(void *opaque, trk_error *error) {
    stage *state = opaque;
    return move_and_draw(state, state->source.path.knot_count / 2, 1, error);
}

static bool run_animate(void *opaque, trk_error *error) {
    stage *state = opaque;
    return move_and_draw(state, 0, state->source.path.knot_count, error);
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
    if (!offscreen_read(state->target, &picture, error))
        return false;
    int shown = 0;
    for (int i = 0; i < CHECKED_PLACES; i++) {
        double s = trk_mesh_describe(state->mesh).length * (i + 0.5) / CHECKED_PLACES;
        trk_sample here = trk_mesh_sample(state->mesh, s);
        screen_point edge;
        screen_point lane;
        shown +=
            camera_project(&state->cam, trk_mesh_place(state->mesh, s, here.width_left), &edge) &&
            camera_project(&state->cam, trk_mesh_place(state->mesh, s, here.width_left / 2),
                           &lane) &&
            (shows_track(&picture, edge) || shows_track(&picture, lane));
    }
    free(picture.pixels);
    /* Some places show a marking or an underside. */
    return shown > CHECKED_PLACES / 2 ||
           FAIL(error, TRK_ERROR_INPUT, "the frame shows the track at only %d of %d places", shown,
                CHECKED_PLACES);
}

static bool open_stage(stage *state, const bench_options *options, size_t size,
                       const gpu_strategy *strategy, trk_error *error) {
    if (!bench_scene_create(&state->source, options, size, error))
        return false;
    trk_path_details details = {.profile = state->source.mesh.profile};
    state->track = trk_track_create(NULL, error);
    if (!state->track ||
        !trk_track_insert_path(state->track, 0, &state->source.path, &details, error))
        return false;
    state->meshed =
        trk_meshed_create(state->track, &(trk_meshed_desc){.mesh = state->source.mesh}, error);
    state->world = state->meshed ? scene_create(state->target->driver, strategy, error) : NULL;
    if (!state->world || !scene_set_track(state->world, state->meshed, error))
        return false;
    state->mesh = trk_meshed_mesh(state->meshed, 0);
    state->nudge = NUDGE * trk_mesh_describe(state->mesh).typical_width;
    state->cam = camera_make(CAMERA_ORBIT, state->target->port);
    scene_fit(state->world, &state->cam);
    return true;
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
                                     .scene = run->options.scene,
                                     .size = state->source.size,
                                     .threads = trk_mesh_describe(state->mesh).threads,
                                     .unit = "ms/frame"},
                          .work = 1,
                          .state = state,
                          .run = step,
                          .check = check};
}

static void add_result(bench_run *run, bench_method *method) {
    scene_stats stats = scene_statistics(((const stage *)method->state)->world);
    method->result.figures[0] = (bench_figure){"chunks_drawn", (double)stats.chunks_drawn};
    method->result.figures[1] = (bench_figure){"triangles_drawn", (double)stats.triangles_drawn};
    bench_add_result(&run->results, &method->result);
}

static void add_ratios(bench_results *results, const bench_method *methods, size_t sizes) {
    const bench_result *first = &methods[STATIC].result;
    const bench_result *last = &methods[(sizes - 1) * STILL_METHODS + STATIC].result;
    if (sizes > 1)
        bench_add_ratio(results, "frame", last->timing.p50 / first->timing.p50, BENCH_AT_MOST,
                        MAX_SIZE_RATIO, "static: %zu / %zu vertices", last->size, first->size);
    for (const bench_method *pair = methods; sizes--; pair += STILL_METHODS)
        bench_add_ratio(
            results, "frame", pair[EDIT].result.timing.p50 / pair[STATIC].result.timing.p50,
            BENCH_AT_MOST, MAX_EDIT_RATIO, "%zu vertices: edit / static", pair->result.size);
}

/* Animation comes last, on its own: it leaves a ring's other regions stale, and the next edits
 * would pay to refresh them. */
static bool measure_stages(bench_run *run, stage *stages, size_t count, trk_error *error) {
    bench_method still[MAX_SIZES * STILL_METHODS];
    bench_method moving[MAX_SIZES];
    for (size_t i = 0; i < count; i++) {
        still[i * STILL_METHODS + STATIC] = describe_method(run, &stages[i], "static", run_static);
        still[i * STILL_METHODS + EDIT] = describe_method(run, &stages[i], "edit", run_edit);
        moving[i] = describe_method(run, &stages[i], "animate", run_animate);
    }
    bench_progress(run, "still frames, and dragging a knot");
    if (!bench_measure(run, still, count * STILL_METHODS, STILL_SECONDS, error))
        return false;
    bench_progress(run, "moving every knot");
    if (!bench_measure(run, moving, count, ANIMATE_SECONDS, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        add_result(run, &still[i * STILL_METHODS + STATIC]);
        add_result(run, &still[i * STILL_METHODS + EDIT]);
        add_result(run, &moving[i]);
    }
    add_ratios(&run->results, still, count);
    return true;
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
                measure_sizes(run, &target, strategy, error);
    if (done)
        bench_add_note(&run->results, "frame", "Drawn at %dx%d by %s%s.", WIDTH, HEIGHT,
                       driver->renderer,
                       driver->software ? ", which is software: these are not a GPU's times" : "");
    offscreen_close(&target);
    gpu_headless_close(&headless);
    return done;
}
