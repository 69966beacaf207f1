/* One contestant of the upload benchmark: a strategy playing a workload, or memcpy. */
#ifndef BENCH_UPLOAD_RUNNER_H
#define BENCH_UPLOAD_RUNNER_H

#include "bench/scene.h"
#include "gpu/verify/probe.h"
#include "gpu/verify/workloads.h"

/* A software renderer draws no more than this in a frame, which is all of a 1 MB ribbon. It reads
 * the vertices where they lie, so to draw more would time nothing but its vertex stage. */
enum { UPLOAD_SOFTWARE_FETCHES = 3 << 15 };

typedef struct upload_runner {
    /* The caller sets these three, and the rest to zero. */
    const char *name;
    const gpu_strategy *strategy; /* NULL for memcpy */
    trk_layout layout;

    gpu_script script;
    gpu_stream *stream;
    gpu_probe *probe;
    char *copy_from, *copy_to;
    size_t copy_bytes;

    double *frame_ms;
    size_t frame_count, frame_capacity;
    gpu_upload_stats total;
    double draw_seconds; /* with the drains */
} upload_runner;

/* Uploads the first frame. Call upload_runner_free afterwards, whatever the result. */
bool upload_runner_start(upload_runner *runner, gpu_driver *driver, const bench_scene *scene,
                         const gpu_workload *workload, trk_error *error);

/* Times frames back to back, then waits for the GPU, and shares that wait among them. */
bool upload_runner_burst(upload_runner *runner, size_t frames, trk_error *error);

/* Discards the frames so far, which were the warm-up. */
void upload_runner_reset(upload_runner *runner);

/* Checks the vertices that the last frame uploaded, and sets `wrong` if that is why it fails. */
bool upload_runner_check(upload_runner *runner, bool *wrong, trk_error *error);

/* Fills in the method, threads, timing and figures. */
void upload_runner_report(upload_runner *runner, bench_result *result);

void upload_runner_free(upload_runner *runner);

#endif
