/* Timing frames of uploading and drawing. */
#include "bench/upload/runner.h"

#include "base/array.h"
#include "base/fail.h"
#include "platform/clock.h"

enum {
    SEED = 1,
    MAX_CHECKED_FETCHES = 1 << 20 /* the capture of a larger mesh would dwarf the benchmark */
};

static bool start_memcpy(upload_runner *runner, size_t vertices, trk_error *error) {
    runner->copy_bytes = vertices * sizeof(trk_vertex);
    runner->copy_from = malloc(runner->copy_bytes);
    runner->copy_to = calloc(runner->copy_bytes, 1);
    if (!runner->copy_from || !runner->copy_to)
        return fail_memory(error);
    memset(runner->copy_from, 1, runner->copy_bytes);
    return true;
}

bool upload_runner_start(upload_runner *runner, gpu_driver *driver, const bench_scene *scene,
                         const gpu_workload *workload, trk_error *error) {
    if (!runner->strategy)
        return start_memcpy(runner, scene->size, error);
    if (!gpu_script_start(&runner->script, workload, &scene->path, &scene->mesh, SEED, error))
        return false;
    gpu_stream_desc desc = {runner->script.mesh, runner->strategy, runner->layout};
    runner->stream = gpu_stream_create(driver, &desc, error);
    runner->probe = runner->stream ? gpu_probe_create(driver, error) : NULL;
    if (runner->probe && driver->software)
        gpu_probe_limit(runner->probe, UPLOAD_SOFTWARE_FETCHES);
    return runner->probe && gpu_stream_sync(runner->stream, error);
}

static bool play_frame(upload_runner *runner, trk_error *error) {
    if (!runner->strategy) {
        memcpy(runner->copy_to, runner->copy_from, runner->copy_bytes);
        runner->total.bytes += runner->copy_bytes;
        return true;
    }
    double start = clock_seconds();
    if (!gpu_script_step(&runner->script, error))
        return false;
    runner->total.generate_seconds += clock_seconds() - start;

    if (!gpu_stream_update(runner->stream, error))
        return false;
    gpu_upload_stats stats = gpu_stream_stats(runner->stream);
    runner->total.bytes += stats.bytes;
    runner->total.generate_seconds += stats.generate_seconds;
    runner->total.gl_seconds += stats.gl_seconds;
    runner->total.wait_seconds += stats.wait_seconds;
    runner->total.waits += stats.waits;

    start = clock_seconds();
    bool drawn = gpu_probe_draw(runner->probe, runner->stream, error);
    glFlush(); /* as a swap would */
    runner->draw_seconds += clock_seconds() - start;
    return drawn;
}

bool upload_runner_burst(upload_runner *runner, size_t frames, trk_error *error) {
    if (!ARRAY_RESERVE(runner->frame_ms, runner->frame_capacity, runner->frame_count + frames))
        return fail_memory(error);
    double *frame_ms = runner->frame_ms + runner->frame_count;
    double start = clock_seconds();
    for (size_t i = 0; i < frames; i++) {
        if (!play_frame(runner, error))
            return false;
        double end = clock_seconds();
        frame_ms[i] = 1e3 * (end - start);
        start = end;
    }
    runner->frame_count += frames;
    if (!runner->strategy)
        return true;

    if (!gpu_drain(error))
        return false;
    double drain = clock_seconds() - start;
    runner->draw_seconds += drain;
    for (size_t i = 0; i < frames; i++)
        frame_ms[i] += 1e3 * drain / (double)frames;
    return true;
}

void upload_runner_reset(upload_runner *runner) {
    runner->frame_count = 0;
    runner->total = (gpu_upload_stats){0};
    runner->draw_seconds = 0;
}

bool upload_runner_check(upload_runner *runner, bool *wrong, trk_error *error) {
    if (!runner->strategy) {
        *wrong = memcmp(runner->copy_to, runner->copy_from, runner->copy_bytes) != 0;
        return !*wrong || FAIL(error, TRK_ERROR_SYSTEM, "upload, memcpy: the copy differs");
    }
    gpu_probe_limit(runner->probe, MAX_CHECKED_FETCHES);
    gpu_reference reference = {.layout = runner->layout};
    bool drawn = gpu_reference_add(&reference, runner->script.mesh, MAX_CHECKED_FETCHES, error) &&
                 gpu_probe_begin(runner->probe, &reference, error) &&
                 gpu_probe_draw(runner->probe, runner->stream, error);
    trk_error fault;
    *wrong = drawn && gpu_probe_end(runner->probe, &reference, runner->strategy, &fault) > 0;
    gpu_reference_free(&reference);
    return drawn && (!*wrong ||
                     FAIL(error, fault.status, "upload, %s: %.400s", runner->name, fault.message));
}

/* The figures but the first are means for a frame. */
void upload_runner_report(upload_runner *runner, bench_result *result) {
    const gpu_upload_stats *total = &runner->total;
    double frames = (double)runner->frame_count, total_ms = 0;
    for (size_t i = 0; i < runner->frame_count; i++)
        total_ms += runner->frame_ms[i];
    result->timing = bench_summarise(runner->frame_ms, runner->frame_count);
    const bench_figure figures[] = {
        {"worst", result->timing.worst},
        {"bytes", (double)total->bytes / frames},
        {"gb_per_s", 1e-6 * (double)total->bytes / total_ms},
        {"generate_ms", 1e3 * total->generate_seconds / frames},
        {"gl_ms", 1e3 * total->gl_seconds / frames},
        {"wait_ms", 1e3 * total->wait_seconds / frames},
        {"waits", total->waits / frames},
        {"draw_ms", 1e3 * runner->draw_seconds / frames},
    };
    const size_t memcpy_figures = 3;
    memcpy(result->figures, figures,
           (runner->strategy ? COUNT_OF(figures) : memcpy_figures) * sizeof *figures);
    result->method = runner->name;
    result->peer = !runner->strategy;
    result->threads = runner->strategy ? trk_mesh_describe(runner->script.mesh).threads : 1;
}

void upload_runner_free(upload_runner *runner) {
    gpu_probe_destroy(runner->probe);
    gpu_stream_destroy(runner->stream);
    gpu_script_free(&runner->script);
    free(runner->copy_from);
    free(runner->copy_to);
    free(runner->frame_ms);
}
