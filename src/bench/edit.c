/* The edit benchmark: changing one knot of tracks of different sizes, beside changing them all. */
#include "base/array.h"
#include "base/random.h"
#include "bench/harness.h"
#include "bench/job.h"

enum { SMALL = 100000, LARGE = 10000000, EDITS = 32 /* in one sample */, MAX_SIZES = 4 };
enum { MOVE, SCATTER, APPEND, REBUILD, METHOD_COUNT };
#define NUDGE 0.05 /* the furthest that a knot moves each way, in typical widths */
#define SECONDS 3.0

static const size_t usual_sizes[] = {SMALL, LARGE};
static const size_t full_sizes[MAX_SIZES] = {SMALL, 10000, 1000000, LARGE};

typedef struct editor {
    bench_scene scene;
    bench_buffer buffer;
    bench_job job;
    uint64_t random;
    double reach;
    size_t tail; /* the knots that are taken off and appended again */
} editor;

static bool nudge(editor *state, size_t index, trk_error *error) {
    trk_knot knot = (state->job.is_lifted ? state->job.lifted : state->scene.knots)[index];
    knot.position.x += random_between(&state->random, -state->reach, state->reach);
    knot.position.y += random_between(&state->random, -state->reach, state->reach);
    return bench_job_edit(&state->job, index, 1, &knot, 1, error);
}

/* A drag: one knot, again and again. */
static bool run_move(void *opaque, trk_error *error) {
    editor *state = opaque;
    size_t index = random_below(&state->random, state->scene.path.knot_count);
    for (int i = 0; i < EDITS; i++)
        if (!nudge(state, index, error))
            return false;
    return true;
}

static bool run_scatter(void *opaque, trk_error *error) {
    editor *state = opaque;
    for (int i = 0; i < EDITS; i++)
        if (!nudge(state, random_below(&state->random, state->scene.path.knot_count), error))
            return false;
    return true;
}

static bool remove_tail(void *opaque, trk_error *error) {
    editor *state = opaque;
    size_t first = state->scene.path.knot_count - state->tail;
    return bench_job_edit(&state->job, first, state->tail, NULL, 0, error);
}

static bool run_append(void *opaque, trk_error *error) {
    editor *state = opaque;
    const trk_knot *knots = state->job.is_lifted ? state->job.lifted : state->scene.knots;
    size_t count = state->scene.path.knot_count;
    for (size_t i = count - state->tail; i < count; i++)
        if (!bench_job_edit(&state->job, i, 0, &knots[i], 1, error))
            return false;
    return true;
}

static bool run_rebuild(void *opaque, trk_error *error) {
    return bench_job_regenerate(&((editor *)opaque)->job, error);
}

static bool check(void *opaque, trk_error *error) {
    return bench_job_check_buffer(&((editor *)opaque)->job, error);
}

static bool create_editor(editor *state, const bench_options *options, size_t size,
                          trk_error *error) {
    if (!bench_scene_create(&state->scene, options, size, error))
        return false;
    state->scene.path.closed = false; /* so that it can be appended to */
    bench_job *job = &state->job;
    *job = (bench_job){.scene = &state->scene, .buffer = &state->buffer, .incremental = true};
    if (!bench_job_create(job, &state->scene.path, &state->scene.mesh, error))
        return false;
    size_t half = state->scene.path.knot_count / 2;
    state->tail = half < EDITS ? half : EDITS;
    state->reach = NUDGE * trk_mesh_describe(job->mesh).typical_width;
    return bench_job_emit(job, error);
}

static void describe_methods(bench_method *methods, editor *state, const bench_options *options) {
    static const bench_method kinds[METHOD_COUNT] = {
        [MOVE] = {.result.method = "move-knot", .work = EDITS, .run = run_move},
        [SCATTER] = {.result.method = "move-scattered", .work = EDITS, .run = run_scatter},
        [APPEND] = {.result.method = "append", .prepare = remove_tail, .run = run_append},
        [REBUILD] = {.result.method = "rebuild", .work = 1, .run = run_rebuild},
    };
    for (size_t i = 0; i < METHOD_COUNT; i++) {
        methods[i] = kinds[i];
        methods[i].state = state;
        methods[i].check = check;
        methods[i].on_one_thread = i != REBUILD;
        methods[i].result = (bench_result){.benchmark = "edit",
                                           .method = kinds[i].result.method,
                                           .scene = options->scene,
                                           .size = state->scene.size,
                                           .threads = trk_mesh_describe(state->job.mesh).threads,
                                           .unit = "us"};
    }
    methods[APPEND].work = (double)state->tail;
}

/* `first` and `last` are the methods at the first and last size, which may be the same. */
static void add_ratios(bench_results *results, const bench_method *first,
                       const bench_method *last) {
    for (size_t i = 0; first != last && i < REBUILD; i++)
        bench_add_ratio(results, "edit", last[i].result.timing.p50 / first[i].result.timing.p50,
                        i == SCATTER ? BENCH_NO_TARGET : BENCH_AT_MOST, 2, "%s: %zu / %zu vertices",
                        last[i].result.method, last[i].result.size, first[i].result.size);
    bench_add_ratio(results, "edit", last[REBUILD].result.timing.p50 / last[MOVE].result.timing.p50,
                    BENCH_NO_TARGET, 0, "%zu vertices: rebuild / move-knot", last->result.size);
}

/* All sizes take turns, as the ratios are between them. */
static bool measure_sizes(bench_run *run, const size_t *sizes, size_t count, trk_error *error) {
    editor editors[MAX_SIZES] = {0};
    bench_method methods[MAX_SIZES * METHOD_COUNT];
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = create_editor(&editors[i], &run->options, sizes[i], error);
        if (done)
            describe_methods(&methods[i * METHOD_COUNT], &editors[i], &run->options);
    }
    bench_progress(run, "moving and appending knots");
    done = done && bench_measure(run, methods, count * METHOD_COUNT, SECONDS, error);
    for (size_t i = 0; done && i < count * METHOD_COUNT; i++)
        bench_add_result(&run->results, &methods[i].result);
    if (done)
        add_ratios(&run->results, methods, &methods[(count - 1) * METHOD_COUNT]);
    for (size_t i = 0; i < count; i++) {
        bench_job_free(&editors[i].job);
        free(editors[i].buffer.bytes);
        bench_scene_free(&editors[i].scene);
    }
    return done;
}

bool bench_edit(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    if (options->size || options->track)
        return measure_sizes(run, &options->size, 1, error);
    return options->full ? measure_sizes(run, full_sizes, COUNT_OF(full_sizes), error)
                         : measure_sizes(run, usual_sizes, COUNT_OF(usual_sizes), error);
}
