/* The upload benchmark: every strategy that the driver has, beside plain transfers of as many
 * bytes. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/reference.h"
#include "bench/upload/notes.h"
#include "bench/upload/runner.h"
#include "gpu/headless.h"
#include "platform/clock.h"

enum {
    /* Sizes in vertices of 32 bytes: 1 MB, and a sweep from 64 KB to 64 MB. */
    USUAL_SIZE = 1 << 15,
    SWEEP_FROM = 1 << 11,
    SWEEP_TO = 1 << 21,
    SWEEP_FACTOR = 4,
    /* Above this, the buffers of all methods would be too much to hold at once. */
    MAX_INTERLEAVED_SIZE = 1 << 18,
    BURST_VERTICES = 1 << 22,
    /* A drain ends each burst, so a shorter one would never wrap a buffer, or meet its stall. */
    MIN_BURST_FRAMES = 8,
    MIN_ROUNDS = 3,
    MAX_METHODS = GPU_STRATEGY_COUNT + 1 + PLAIN_METHOD_COUNT,
    TARGET_SIZE = 1000000,
    TARGET_FRAMES = 16
};

#define SECONDS_EACH 0.3 /* of samples, for a method at one size */
#define TARGET_PERCENT 2.0

/* The methods that are timed side by side. */
typedef struct lineup {
    bench_run *run;
    gpu_driver *driver;
    const gpu_strategy *only; /* or NULL */
    const gpu_strategy *packed;
    upload_method methods[MAX_METHODS];
    size_t count;
} lineup;

static void choose_methods(lineup *all) {
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        const gpu_strategy *strategy = gpu_strategy_at(i);
        const char *name = gpu_strategy_name(strategy);
        const char *lacking = gpu_strategy_lacks(strategy, all->driver);
        if (all->only && strategy != all->only)
            continue;
        if (lacking)
            bench_add_note(&all->run->results, "upload", "%s is unsupported: it needs %s.", name,
                           lacking);
        else
            all->methods[all->count++] = (upload_method){.name = name, .strategy = strategy};
    }
    all->packed = all->only ? all->only : gpu_strategy_default(all->driver);
    all->methods[all->count++] = (upload_method){
        .name = UPLOAD_PACKED, .strategy = all->packed, .layout = TRK_LAYOUT_PACKED};
    for (const plain_method *plain = plain_methods; plain < plain_methods + PLAIN_METHOD_COUNT;
         plain++)
        if (!plain->needs_buffer_storage || all->driver->buffer_storage)
            all->methods[all->count++] = (upload_method){.name = plain->name, .plain = plain};
}

static bool take_turn(upload_runner *runner, size_t frames, bench_reference *reference,
                      trk_error *error) {
    bool threaded = upload_runner_threads(runner) > 1;
    double before = bench_reference_time(reference, threaded);
    if (!upload_runner_burst(runner, frames, error))
        return false;
    bench_repeat repeat = {.reference_us =
                               sqrt(before * bench_reference_time(reference, threaded))};
    for (size_t i = runner->frame_count - frames; i < runner->frame_count; i++)
        repeat.time += runner->frame_ms[i] / (double)frames;
    bench_add_repeat(&runner->repeats, repeat);
    return true;
}

/* The methods take turns, so that a drift in the machine's speed falls on all alike. */
static bool take_turns(const lineup *all, upload_runner *runners, size_t count, size_t size,
                       trk_error *error) {
    size_t frames =
        (size_t)clamp((double)BURST_VERTICES / (double)size, MIN_BURST_FRAMES, UPLOAD_MAX_BURST);
    for (size_t i = 0; i < count; i++) {
        if (!upload_runner_burst(&runners[i], frames, error))
            return false;
        upload_runner_reset(&runners[i]);
    }
    double seconds = all->run->options.seconds;
    double each = seconds > 0 ? seconds / (double)all->count : SECONDS_EACH;
    double end = clock_seconds() + each * (double)count;
    int min_rounds = size <= MAX_INTERLEAVED_SIZE ? MIN_ROUNDS : 1;
    bench_reference *reference = bench_reference_create(upload_runner_threads(&runners[0]));
    bool done = reference || fail_memory(error);
    for (int round = 0; done && (round < min_rounds || clock_seconds() < end); round++)
        for (size_t i = 0; done && i < count; i++)
            done = take_turn(&runners[i], frames, reference, error);
    for (size_t i = 0; done && i < count; i++)
        runners[i].repeats.share_lost =
            bench_reference_share_lost(reference, upload_runner_threads(&runners[i]));
    bench_reference_destroy(reference);
    return done;
}

static void add_result(bench_run *run, upload_runner *runner, const bench_scene *scene,
                       const gpu_workload *workload) {
    bench_result result = {.benchmark = "upload",
                           .workload = workload->name,
                           .scene = run->options.scene,
                           .size = scene->size,
                           .unit = "ms/frame"};
    upload_runner_report(runner, &result);
    bench_add_result(&run->results, &result);
    if (runner->timer.doubt)
        bench_add_note(&run->results, "upload", "Timer queries are left out, as %s.",
                       runner->timer.doubt);
}

static bool measure(const lineup *all, size_t first, size_t count, const bench_scene *scene,
                    const gpu_workload *workload, trk_error *error) {
    upload_runner *runners = calloc(count, sizeof *runners);
    if (!runners)
        return fail_memory(error);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = upload_runner_start(&runners[i], all->methods[first + i], all->driver, scene,
                                   workload, error);
    done = done && take_turns(all, runners, count, scene->size, error);
    for (size_t i = 0; done && i < count; i++)
        done = upload_runner_check(&runners[i], &all->run->wrong_output, error);
    for (size_t i = 0; i < count; i++) {
        if (done)
            add_result(all->run, &runners[i], scene, workload);
        upload_runner_free(&runners[i]);
    }
    free(runners);
    return done;
}

static bool measure_size(const lineup *all, const bench_scene *scene, const gpu_workload *workload,
                         trk_error *error) {
    bench_results *results = &all->run->results;
    size_t first_row = results->result_count;
    size_t together = scene->size <= MAX_INTERLEAVED_SIZE ? all->count : 1;
    bench_progress(all->run, "%s, %zu vertices", workload->name, scene->size);
    for (size_t i = 0; i < all->count; i += together)
        if (!measure(all, i, together, scene, workload, error))
            return false;
    if (results->result_count > first_row)
        upload_rank(results->results + first_row, results->result_count - first_row);
    return true;
}

static bool run_workload(const lineup *all, const gpu_workload *workload, trk_error *error) {
    const bench_options *options = &all->run->options;
    bool sweep = options->full && !options->size;
    size_t size = sweep ? SWEEP_FROM : options->size ? options->size : USUAL_SIZE;
    size_t last_size = 0;
    bool done = true;
    for (size_t end = sweep ? SWEEP_TO : size; done && size <= end; size *= SWEEP_FACTOR) {
        bench_scene scene;
        done = bench_scene_create(&scene, options, size, error);
        /* A user's track may be unable to take every size, and then gives one of them again. */
        done = done && (scene.size == last_size || measure_size(all, &scene, workload, error));
        last_size = scene.size;
        bench_scene_free(&scene);
    }
    if (done) {
        upload_note_packing(&all->run->results, workload->name, gpu_strategy_name(all->packed));
        upload_recommend(&all->run->results, workload->name);
    }
    return done;
}

/* Counts bytes, so it needs no drawing and no timing. */
static bool count_drag_bytes(const lineup *all, upload_runner *runner, trk_error *error) {
    size_t most = 0;
    for (int frame = 0; frame < TARGET_FRAMES; frame++) {
        if (!gpu_script_step(&runner->script, error) || !gpu_stream_update(runner->stream, error))
            return false;
        size_t bytes = gpu_stream_stats(runner->stream).bytes;
        most = bytes > most ? bytes : most;
    }
    if (!gpu_stream_sync(runner->stream, error))
        return false;
    size_t mesh_bytes = trk_mesh_describe(runner->script.mesh).vertex_count * sizeof(trk_vertex);
    double percent = 100 / (double)mesh_bytes;
    bench_results *results = &all->run->results;
    bench_add_ratio(results, "upload", percent * (double)most, BENCH_AT_MOST, TARGET_PERCENT,
                    "%s, 1M vertices, one knot dragged: %% of the mesh's bytes sent a frame",
                    runner->method.name);
    bench_add_ratio(results, "upload", percent * (double)gpu_stream_stats(runner->stream).bytes,
                    BENCH_AT_MOST, 0, "%s, 1M vertices, a still frame: %% of the mesh's bytes sent",
                    runner->method.name);
    return true;
}

static bool measure_targets(const lineup *all, trk_error *error) {
    const gpu_strategy *strategy = gpu_strategy_default(all->driver);
    upload_method method = {.name = gpu_strategy_name(strategy), .strategy = strategy};
    upload_runner runner = {0};
    bench_scene scene;
    bool done = bench_scene_create(&scene, &(bench_options){0}, TARGET_SIZE, error) &&
                upload_runner_start(&runner, method, all->driver, &scene,
                                    gpu_workload_find("drag", NULL), error) &&
                count_drag_bytes(all, &runner, error);
    upload_runner_free(&runner);
    bench_scene_free(&scene);
    return done;
}

static bool run_lineup(lineup *all, const gpu_workload *only, trk_error *error) {
    bench_results *results = &all->run->results;
    if (all->only && !gpu_strategy_check(all->only, all->driver, error))
        return false;
    snprintf(results->machine.gl_renderer, sizeof results->machine.gl_renderer, "%s",
             all->driver->renderer);
    if (all->driver->software)
        bench_add_note(results, "upload",
                       "%s is a software renderer: these are times of the CPU, and say nothing "
                       "about a GPU. It draws %d triangles a frame at most.",
                       all->driver->renderer, UPLOAD_SOFTWARE_FETCHES / 3);
    choose_methods(all);
    bench_add_note(results, "upload",
                   "A frame is generated, uploaded and drawn out of view. '" UPLOAD_PACKED
                   "' is %s with vertices of %zu bytes; memcpy and the plain transfers copy as "
                   "many bytes as the whole mesh has, and draw nothing.",
                   gpu_strategy_name(all->packed), sizeof(trk_packed_vertex));
    if (!all->only && !measure_targets(all, error))
        return false;
    if (only || !all->run->options.full)
        return run_workload(all, only ? only : gpu_workloads, error);
    for (size_t i = 0; i < GPU_WORKLOAD_COUNT; i++)
        if (!run_workload(all, &gpu_workloads[i], error))
            return false;
    return true;
}

bool bench_upload(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    const gpu_strategy *strategy =
        options->strategy ? gpu_strategy_find(options->strategy, error) : NULL;
    const gpu_workload *workload =
        options->workload ? gpu_workload_find(options->workload, error) : NULL;
    gpu_headless_desc desc = {0};
    gpu_headless headless;
    if ((options->strategy && !strategy) || (options->workload && !workload) ||
        !gpu_headless_choose(&desc, options->device, error) ||
        !gpu_headless_open(&headless, &desc, error))
        return false;
    lineup all = {.run = run, .driver = &headless.driver, .only = strategy};
    bool done = run_lineup(&all, workload, error);
    gpu_headless_close(&headless);
    return done;
}
