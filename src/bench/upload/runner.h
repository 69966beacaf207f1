/* One method of the upload benchmark under way: a strategy playing a workload, or a plain transfer.
 */
#ifndef BENCH_UPLOAD_RUNNER_H
#define BENCH_UPLOAD_RUNNER_H

#include "bench/scene.h"
#include "bench/upload/plain.h"
#include "bench/upload/timer.h"
#include "gpu/verify/probe.h"
#include "gpu/verify/workloads.h"

/* A software renderer draws no more than this in a frame, which is all of a 1 MB ribbon. It reads
 * the vertices where they lie, so to draw more would time nothing but its vertex stage. */
enum { UPLOAD_SOFTWARE_FETCHES = 3 << 15 };

typedef struct upload_method {
    const char *name;
    const gpu_strategy *strategy; /* either this, with a layout, */
    trk_layout layout;
    const plain_method *plain; /* or this */
} upload_method;

typedef struct upload_runner {
    upload_method method;
    gpu_driver *driver;
    gpu_script script;
    gpu_stream *stream;
    gpu_probe *probe;
    plain_transfer transfer;

    double *frame_ms;
    size_t frame_count, frame_capacity;
    bench_repeats repeats; /* the caller's to add */
    gpu_upload_stats total;
    double draw_seconds; /* with the drains */
    upload_timer timer;
} upload_runner;

/* Uploads the first frame. Call upload_runner_free afterwards, whatever the result. */
bool upload_runner_start(upload_runner *runner, upload_method method, gpu_driver *driver,
                         const bench_scene *scene, const gpu_workload *workload, trk_error *error);

/* Times up to UPLOAD_MAX_BURST frames back to back with the driver quiet, then waits for the GPU,
 * and shares that wait among them. Errors of OpenGL are looked for after that. */
bool upload_runner_burst(upload_runner *runner, size_t frames, trk_error *error);

/* Discards the frames so far, which were the warm-up. */
void upload_runner_reset(upload_runner *runner);

uint32_t upload_runner_threads(const upload_runner *runner);

/* Checks the vertices that the last frame uploaded, and sets `wrong` if that is why it fails. */
bool upload_runner_check(upload_runner *runner, bool *wrong, trk_error *error);

/* Fills in the method, the threads and all that was measured. */
void upload_runner_report(upload_runner *runner, bench_result *result);

/* Accepts one that is all zeros. */
void upload_runner_free(upload_runner *runner);

#endif
