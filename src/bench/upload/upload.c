/* The upload benchmark: every strategy that the driver has, beside memcpy. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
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
    /* Above this, the buffers of all contestants would be too much to hold at once. */
    MAX_INTERLEAVED_SIZE = 1 << 18,
    BURST_VERTICES = 1 << 22,
    MAX_BURST_FRAMES = 32,
    MAX_CONTESTANTS = GPU_STRATEGY_COUNT + 2,
    TARGET_SIZE = 1000000,
    TARGET_FRAMES = 16
};

#define SECONDS_EACH 0.3 /* of samples, for a contestant at one size */
#define TARGET_PERCENT 2.0

typedef struct contest {
    bench_run *run;
    gpu_driver *driver;
    const gpu_strategy *only; /* or NULL */
    const gpu_strategy *packed;
    upload_runner entries[MAX_CONTESTANTS]; /* never started themselves */
    size_t entry_count;
} contest;

static void enter_contestants(contest *all) {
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
            all->entries[all->entry_count++] = (upload_runner){.name = name, .strategy = strategy};
    }
    all->packed = all->only ? all->only : gpu_strategy_default(all->driver);
    all->entries[all->entry_count++] = (upload_runner){
        .name = UPLOAD_PACKED, .strategy = all->packed, .layout = TRK_LAYOUT_PACKED};
    all->entries[all->entry_count++] = (upload_runner){.name = "memcpy"};
}

/* The contestants take turns, so that a drift in the machine's speed falls on all alike. */
static bool take_turns(upload_runner *runners, size_t count, size_t size, trk_error *error) {
    size_t frames = (size_t)clamp((double)BURST_VERTICES / (double)size, 1, MAX_BURST_FRAMES);
    for (size_t i = 0; i < count; i++) {
        if (!upload_runner_burst(&runners[i], frames, error))
            return false;
        upload_runner_reset(&runners[i]);
    }
    double end = clock_seconds() + SECONDS_EACH * (double)count;
    do {
        for (size_t i = 0; i < count; i++)
            if (!upload_runner_burst(&runners[i], frames, error))
                return false;
    } while (clock_seconds() < end);
    return true;
}

static bool race(const contest *all, size_t first, size_t count, const bench_scene *scene,
                 const gpu_workload *workload, trk_error *error) {
    bench_run *run = all->run;
    upload_runner runners[MAX_CONTESTANTS];
    memcpy(runners, all->entries + first, count * sizeof *runners);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = upload_runner_start(&runners[i], all->driver, scene, workload, error);
    done = done && take_turns(runners, count, scene->size, error);
    for (size_t i = 0; done && i < count; i++)
        done = upload_runner_check(&runners[i], &run->wrong_output, error);
    for (size_t i = 0; i < count; i++) {
        bench_result result = {.benchmark = "upload",
                               .workload = workload->name,
                               .scene = run->options.scene,
                               .size = scene->size,
                               .unit = "ms/frame"};
        if (done) {
            upload_runner_report(&runners[i], &result);
            bench_add_result(&run->results, &result);
        }
        upload_runner_free(&runners[i]);
    }
    return done;
}

static bool run_workload(const contest *all, const gpu_workload *workload, trk_error *error) {
    const bench_options *options = &all->run->options;
    bool sweep = options->full && !options->size;
    size_t size = sweep ? SWEEP_FROM : options->size ? options->size : USUAL_SIZE;
    size_t last_size = 0;
    bool done = true;
    for (size_t end = sweep ? SWEEP_TO : size; done && size <= end; size *= SWEEP_FACTOR) {
        bench_scene scene;
        done = bench_scene_create(&scene, options, size, error);
        size_t group = scene.size <= MAX_INTERLEAVED_SIZE ? all->entry_count : 1;
        /* A user's track may be unable to take every size, and then gives one of them again. */
        for (size_t i = 0; done && scene.size != last_size && i < all->entry_count; i += group) {
            bench_progress(all->run, "%s, %zu vertices", workload->name, scene.size);
            done = race(all, i, group, &scene, workload, error);
        }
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
static bool count_drag_bytes(const contest *all, upload_runner *runner, trk_error *error) {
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
                    runner->name);
    bench_add_ratio(results, "upload", percent * (double)gpu_stream_stats(runner->stream).bytes,
                    BENCH_AT_MOST, 0, "%s, 1M vertices, a still frame: %% of the mesh's bytes sent",
                    runner->name);
    return true;
}

static bool measure_targets(const contest *all, trk_error *error) {
    const gpu_strategy *strategy = gpu_strategy_default(all->driver);
    upload_runner runner = {.name = gpu_strategy_name(strategy), .strategy = strategy};
    bench_scene scene;
    bool done =
        bench_scene_create(&scene, &(bench_options){0}, TARGET_SIZE, error) &&
        upload_runner_start(&runner, all->driver, &scene, gpu_workload_find("drag", NULL), error) &&
        count_drag_bytes(all, &runner, error);
    upload_runner_free(&runner);
    bench_scene_free(&scene);
    return done;
}

static bool run_contest(contest *all, const gpu_workload *only, trk_error *error) {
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
    enter_contestants(all);
    bench_add_note(
        results, "upload",
        "A frame is generated, uploaded and drawn with rasterisation off. '" UPLOAD_PACKED
        "' is %s with vertices of %zu bytes; memcpy copies the whole mesh.",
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
    contest all = {.run = run, .driver = &headless.driver, .only = strategy};
    bool done = run_contest(&all, workload, error);
    gpu_headless_close(&headless);
    return done;
}
