/* The pick benchmark: which methods run at which sizes, and the ratios between them. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/pick_methods.h"

enum {
    SMALL = 17000,
    LARGE = 1000000,
    CIRCUIT_KNOTS = 340, /* 6.8 km, like a real circuit */
    BATCH = 1024,
    SCAN_BATCH_TESTS = 2000000, /* triangles that the scan tests in one sample */
    SCAN_CHECKED_TESTS = 100000000,
    MAX_INDEXED_SIZE = 2500000, /* beyond it, a peer's index takes longer than is allowed */
    MAX_METHODS = 8
};
#define SECONDS 2.0

static const size_t usual_sizes[] = {SMALL, 136000, LARGE};
static const size_t full_sizes[] = {2040, SMALL, 68000, 272000, LARGE, 4000000};

static const bench_picker *const pickers[] = {
    &bench_scan,
#ifdef HAVE_EMBREE
    &bench_embree,
#endif
#ifdef HAVE_GEOS
    &bench_geos,
#endif
};

/* The methods that are timed side by side on one mesh. */
typedef struct contest {
    bench_run *run;
    const char *workload;
    size_t size;
    pick_arena arena;
    size_t count;
    pick_state states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} contest;

static const char *describe_workload(const contest *field) {
    return field->workload ? " of a long track" : "";
}

static void enter(contest *field, const char *name, pick_state state, bench_step *run,
                  bench_step *check) {
    field->states[field->count] = state;
    field->methods[field->count] = (bench_method){.result = {.benchmark = "pick",
                                                             .method = name,
                                                             .workload = field->workload,
                                                             .scene = field->run->options.scene,
                                                             .size = field->size,
                                                             .threads = 1,
                                                             .unit = "ns/query",
                                                             .peer = state.picker != NULL},
                                                  .work = (double)state.batch,
                                                  .state = &field->states[field->count],
                                                  .prepare = pick_next_batch,
                                                  .run = run,
                                                  .check = check};
    field->count++;
}

/* Checks a peer on every point, or on as many as the scan has time for. */
static bool vet(pick_state state, size_t triangles, trk_error *error) {
    double affordable = state.picker == &bench_scan ? SCAN_CHECKED_TESTS / (double)triangles : 1e9;
    state.batch = (size_t)clamp(affordable, 1, (double)state.points->count);
    return pick_run_peer(&state, error) && pick_check_peer(&state, error);
}

/* A library that is not installed is left out, as is one that is wrong about a user's track: an
 * outline that crosses itself is no polygon. */
static bool enter_peer(contest *field, const bench_picker *picker, trk_error *error) {
    const pick_arena *arena = &field->arena;
    pick_state state = {
        .arena = arena, .points = &arena->centred, .batch = BATCH, .picker = picker};
    if (picker == &bench_scan)
        state.batch = (size_t)clamp(SCAN_BATCH_TESTS / (double)field->size, 1, BATCH);
    trk_error cause;
    state.index = picker->create(&arena->surface, &arena->centred, &cause);
    if (state.index && vet(state, field->size, &cause)) {
        enter(field, picker->name, state, pick_run_peer, pick_check_peer);
        return true;
    }
    if (state.index) {
        picker->destroy(state.index);
        field->run->wrong_output = arena->is_circuit || picker == &bench_scan;
    }
    if (field->run->wrong_output || cause.status == TRK_ERROR_MEMORY)
        return FAIL(error, cause.status, "pick, %s: %s", picker->name, cause.message);
    bench_add_note(&field->run->results, "pick", "%s is left out: %s", picker->name, cause.message);
    return true;
}

static bool choose_methods(contest *field, trk_error *error) {
    pick_state mixed = {.arena = &field->arena, .points = &field->arena.mixed, .batch = BATCH};
    pick_state on_track = mixed;
    on_track.points = &field->arena.on_track;
    enter(field, "trackmesh", mixed, pick_run_trackmesh, pick_check_trackmesh);
    enter(field, "pick-on-track", on_track, pick_run_trackmesh, pick_check_trackmesh);
    enter(field, "locate", on_track, pick_run_locate, pick_check_locate);
    enter(field, "locate-mixed", mixed, pick_run_locate, pick_check_locate);
    bool indexed = field->size <= MAX_INDEXED_SIZE || field->run->options.full;
    if (!indexed)
        bench_add_note(&field->run->results, "pick", "At this size, Embree and GEOS need --full.");
    for (size_t i = 0; i < (indexed ? COUNT_OF(pickers) : 1); i++)
        if (!enter_peer(field, pickers[i], error))
            return false;
    return true;
}

/* With no workload, the size comes from subdividing one circuit; with one, from lengthening it. */
static bool set_up(contest *field, size_t size, trk_error *error) {
    bench_options options = field->run->options;
    options.mesh.profile = (trk_profile){0};
    if (!options.track && !options.mesh.subdivisions && !field->workload)
        options.mesh.subdivisions =
            (uint32_t)clamp(round((double)size / 2 / CIRCUIT_KNOTS), 1, TRK_MAX_VERTICES);
    bench_scene scene;
    bool done = bench_scene_create(&scene, &options, size, error) &&
                pick_arena_create(&field->arena, &scene, error);
    field->size = scene.size; /* a ribbon has as many triangles as vertices */
    field->arena.is_circuit = !options.track;
    bench_scene_free(&scene);
    bench_progress(field->run, "%zu triangles%s", field->size, describe_workload(field));
    return done && choose_methods(field, error);
}

/* A target of 0 is none. */
static void add_ratio(contest *field, const char *over, const char *under, bench_bound bound,
                      double target) {
    double value = bench_median(field->methods, field->count, over, 1) /
                   bench_median(field->methods, field->count, under, 1);
    bench_add_ratio(&field->run->results, "pick", value, target > 0 ? bound : BENCH_NO_TARGET,
                    target, "%zu triangles%s: %s / %s", field->size, describe_workload(field), over,
                    under);
}

static void add_ratios(contest *field) {
    bool small = !field->workload && bench_size_is_near(field->size, SMALL);
    bool large = !field->workload && bench_size_is_near(field->size, LARGE);
    add_ratio(field, "scan", "trackmesh", BENCH_AT_LEAST, small ? 300 : 0);
    add_ratio(field, "embree", "trackmesh", BENCH_AT_LEAST, small ? 2 : large ? 4 : 0);
    add_ratio(field, "geos", "trackmesh", BENCH_AT_LEAST, small ? 5 : large ? 4 : 0);
    add_ratio(field, "locate", "pick-on-track", BENCH_AT_MOST, small || large ? 3 : 0);
}

static bool hold_contest(bench_run *run, size_t size, const char *workload, trk_error *error) {
    contest field = {.run = run, .workload = workload};
    bool done = set_up(&field, size, error) &&
                bench_measure(run, field.methods, field.count, SECONDS, error);
    for (size_t i = 0; i < field.count; i++) {
        if (done)
            bench_add_result(&run->results, &field.methods[i].result);
        if (field.states[i].picker)
            field.states[i].picker->destroy(field.states[i].index);
    }
    if (done)
        add_ratios(&field);
    pick_arena_free(&field.arena);
    return done;
}

bool bench_pick(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
#if !defined(HAVE_EMBREE) || !defined(HAVE_GEOS)
    bench_add_note(&run->results, "pick",
                   "To time Embree and GEOS, build with libembree-dev and libgeos-dev installed.");
#endif
    if (options->size || (options->track && options->mesh.subdivisions))
        return hold_contest(run, options->size, NULL, error);
    const size_t *sizes = options->full ? full_sizes : usual_sizes;
    size_t count = options->full ? COUNT_OF(full_sizes) : COUNT_OF(usual_sizes);
    for (size_t i = 0; i < count; i++) {
        /* A user's track cannot have fewer triangles than two to a span. */
        bool too_small = options->track && sizes[i] < 2 * options->track->knot_count;
        if ((!too_small || i + 1 == count) && !hold_contest(run, sizes[i], NULL, error))
            return false;
    }
    return options->track || hold_contest(run, LARGE, "long", error);
}
