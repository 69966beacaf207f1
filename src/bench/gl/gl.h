/* What the benchmarks that use OpenGL share. */
#ifndef BENCH_GL_GL_H
#define BENCH_GL_GL_H

#include "bench/scenes/scenes.h"
#include "gpu/stream.h"
#include "render/image/offscreen.h"

/* Opens a context on the chosen device, and names it in the results. The driver is quiet, as
 * looking for errors distorts times: call bench_check_gl where none are taken. */
gpu_driver *bench_open_gl(bench_run *run);
void bench_check_gl(bench_run *run, gpu_driver *driver);

offscreen *bench_offscreen(bench_run *run, gpu_driver *driver, int width, int height);

/* The user's choice, or NULL. */
const gpu_strategy *bench_chosen_strategy(bench_run *run);

/* That one, or else all that the driver has. Returns their number. */
size_t bench_list_strategies(bench_run *run, const gpu_driver *driver,
                             const gpu_strategy *strategies[GPU_STRATEGY_COUNT]);

/* A burst is long enough to wrap every buffer, and so meet its stalls. */
size_t bench_burst_frames(const gpu_driver *driver, size_t bytes);

/* Enters plain transfers of this many bytes, with no meshing and no drawing, and a memcpy. */
enum { PLAIN_TRANSFERS = 4 };
void bench_enter_plain_transfers(bench_run *run, gpu_driver *driver, size_t bytes,
                                 bench_result *results[PLAIN_TRANSFERS]);

void bench_sweep(bench_run *run, gpu_driver *driver);

#endif
