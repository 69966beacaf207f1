/* Timing frames of uploading and drawing. */
#include "bench/upload/runner.h"

#include "base/array.h"
#include "base/fail.h"
#include "platform/clock.h"

enum {
    SEED = 1,
    MAX_CHECKED_FETCHES = 1 << 20 /* the capture of a larger mesh would dwarf the benchmark */
};

bool upload_runner_start(upload_runner *runner, upload_method method, gpu_driver *driver,
                         const bench_scene *scene, const gpu_workload *workload, trk_error *error) {
    *runner = (upload_runner){.method = method, .driver = driver};
    if (method.plain)
        return plain_start(&runner->transfer, method.plain, driver,
                           scene->size * sizeof(trk_vertex), error);
    if (!gpu_script_start(&runner->script, workload, &scene->path, &scene->mesh, SEED, error))
        return false;
    upload_timer_start(&runner->timer, driver);
    gpu_stream_desc desc = {runner->script.mesh, method.strategy, method.layout};
    runner->stream = gpu_stream_create(driver, &desc, error);
    runner->probe = runner->stream ? gpu_probe_create(driver, error) : NULL;
    if (runner->probe && driver->software)
        gpu_probe_limit(runner->probe, UPLOAD_SOFTWARE_FETCHES);
    return runner->probe && gpu_stream_sync(runner->stream, error) &&
           gpu_probe_list(runner->probe, runner->script.mesh, error);
}

static bool play_plain_frame(upload_runner *runner, trk_error *error) {
    const plain_method *plain = runner->method.plain;
    runner->total.bytes += runner->transfer.size;
    bool sent = plain->send(&runner->transfer);
    if (plain->uses_gl)
        glFlush();
    return sent || FAIL(error, TRK_ERROR_SYSTEM, "OpenGL failed while mapping a buffer");
}

static void draw_last_upload(upload_runner *runner) {
    double start = clock_seconds();
    upload_timer_stamp(&runner->timer, BEFORE_DRAW);
    gpu_probe_submit(runner->probe, runner->stream);
    upload_timer_stamp(&runner->timer, AFTER_DRAW);
    glFlush(); /* as a swap would */
    runner->draw_seconds += clock_seconds() - start;
}

static bool upload(upload_runner *runner, trk_error *error) {
    upload_timer_stamp(&runner->timer, BEFORE_UPLOAD);
    if (!gpu_stream_update(runner->stream, error))
        return false;
    upload_timer_stamp(&runner->timer, AFTER_UPLOAD);
    gpu_upload_stats stats = gpu_stream_stats(runner->stream);
    runner->total.bytes += stats.bytes;
    runner->total.generate_seconds += stats.generate_seconds;
    runner->total.gl_seconds += stats.gl_seconds;
    runner->total.wait_seconds += stats.wait_seconds;
    runner->total.waits += stats.waits;
    return true;
}

/* The draw comes between the edit and its upload, so that a strategy with a thread of its own can
 * work meanwhile. For the others, uploads and draws alternate as they would in any case. */
static bool play_frame(upload_runner *runner, trk_error *error) {
    double start = clock_seconds();
    if (!gpu_script_step(&runner->script, error))
        return false;
    runner->total.generate_seconds += clock_seconds() - start;
    gpu_stream_begin_update(runner->stream);
    draw_last_upload(runner);
    if (!upload(runner, error))
        return false;
    start = clock_seconds();
    bool listed = gpu_probe_list(runner->probe, runner->script.mesh, error);
    runner->draw_seconds += clock_seconds() - start;
    return listed;
}

static bool play_and_drain(upload_runner *runner, double *frame_ms, size_t frames,
                           trk_error *error) {
    const plain_method *plain = runner->method.plain;
    double first = clock_seconds(), start = first;
    for (size_t i = 0; i < frames; i++) {
        if (!(plain ? play_plain_frame : play_frame)(runner, error))
            return false;
        double end = clock_seconds();
        frame_ms[i] = 1e3 * (end - start);
        start = end;
    }
    if ((!plain || plain->uses_gl) && !gpu_drain(error))
        return false;
    double drain = clock_seconds() - start;
    runner->draw_seconds += plain ? 0 : drain;
    for (size_t i = 0; i < frames; i++)
        frame_ms[i] += 1e3 * drain / (double)frames;
    upload_timer_collect(&runner->timer, start + drain - first);
    return true;
}

bool upload_runner_burst(upload_runner *runner, size_t frames, trk_error *error) {
    if (!ARRAY_RESERVE(runner->frame_ms, runner->frame_capacity, runner->frame_count + frames))
        return fail_memory(error);
    gpu_driver_set_quiet(runner->driver, true);
    bool played = play_and_drain(runner, runner->frame_ms + runner->frame_count, frames, error);
    gpu_driver_set_quiet(runner->driver, false);
    runner->frame_count += played ? frames : 0;
    return played && gpu_driver_check(runner->driver, "uploading and drawing", error);
}

void upload_runner_reset(upload_runner *runner) {
    runner->frame_count = 0;
    runner->total = (gpu_upload_stats){0};
    runner->draw_seconds = runner->timer.draw_seconds = runner->timer.upload_seconds = 0;
}

uint32_t upload_runner_threads(const upload_runner *runner) {
    return runner->method.plain ? 1 : trk_mesh_describe(runner->script.mesh).threads;
}

bool upload_runner_check(upload_runner *runner, bool *wrong, trk_error *error) {
    if (runner->method.plain) {
        *wrong = !plain_has_arrived(&runner->transfer);
        return !*wrong ||
               FAIL(error, TRK_ERROR_SYSTEM, "upload, %s: the copy differs", runner->method.name);
    }
    gpu_probe_limit(runner->probe, MAX_CHECKED_FETCHES);
    gpu_reference reference = {.layout = runner->method.layout};
    bool drawn = gpu_reference_add(&reference, runner->script.mesh, MAX_CHECKED_FETCHES, error) &&
                 gpu_probe_begin(runner->probe, &reference, error) &&
                 gpu_probe_draw(runner->probe, runner->stream, error);
    trk_error fault;
    *wrong = drawn && gpu_probe_end(runner->probe, &reference, runner->method.strategy, &fault) > 0;
    gpu_reference_free(&reference);
    return drawn && (!*wrong || FAIL(error, fault.status, "upload, %s: %.400s", runner->method.name,
                                     fault.message));
}

static void report_parts(const upload_runner *runner, bench_result *result) {
    const gpu_upload_stats *total = &runner->total;
    double frames = (double)runner->frame_count;
    bench_add_figure(result, "draw_ms", 1e3 * runner->draw_seconds / frames);
    bench_add_figure(result, "generate_ms", 1e3 * total->generate_seconds / frames);
    bench_add_figure(result, "gl_ms", 1e3 * total->gl_seconds / frames);
    bench_add_figure(result, "wait_ms", 1e3 * total->wait_seconds / frames);
    bench_add_figure(result, "waits", total->waits / frames);
    if (runner->timer.doubt)
        return;
    bench_add_figure(result, "gpu_upload_ms", 1e3 * runner->timer.upload_seconds / frames);
    bench_add_figure(result, "gpu_draw_ms", 1e3 * runner->timer.draw_seconds / frames);
}

void upload_runner_report(upload_runner *runner, bench_result *result) {
    double frames = (double)runner->frame_count, total_ms = 0;
    for (size_t i = 0; i < runner->frame_count; i++) {
        total_ms += runner->frame_ms[i];
        if (i < BENCH_MAX_TRACE && runner->method.strategy)
            result->trace[result->trace_count++] = (float)runner->frame_ms[i];
    }
    result->method = runner->method.name;
    result->peer = runner->method.plain != NULL;
    result->threads = upload_runner_threads(runner);
    result->timing = bench_summarise(runner->frame_ms, runner->frame_count);
    result->repeats = runner->repeats;
    bench_add_figure(result, "worst", result->timing.worst);
    bench_add_figure(result, "mean", total_ms / frames);
    bench_add_figure(result, "upload_ms", (total_ms - 1e3 * runner->draw_seconds) / frames);
    if (runner->method.strategy)
        report_parts(runner, result);
    bench_add_figure(result, "bytes", (double)runner->total.bytes / frames);
    bench_add_figure(result, "gb_per_s", 1e-6 * (double)runner->total.bytes / total_ms);
}

void upload_runner_free(upload_runner *runner) {
    gpu_probe_destroy(runner->probe);
    gpu_stream_destroy(runner->stream);
    gpu_script_free(&runner->script);
    plain_free(&runner->transfer);
    upload_timer_free(&runner->timer);
    free(runner->frame_ms);
}
