/* Contexts and strategies for the benchmarks. */
#include "bench/gl/gl.h"

#include "base/vec3.h"
#include "gpu/headless.h"
#include "gpu/timer.h"

static void close_context(void *headless) {
    gpu_headless_close(headless);
}

gpu_driver *bench_open_gl(bench_run *run) {
    gpu_headless_desc desc = {0};
    gpu_headless *headless =
        bench_own(run, bench_allocate(run, 1, sizeof *headless), close_context);
    bench_chosen_strategy(run); /* a wrong name is told even where there is no driver */
    bench_require(run, gpu_headless_choose(&desc, run->options.device, &run->error) &&
                           gpu_headless_open(headless, &desc, &run->error));
    gpu_driver *driver = &headless->driver;
    bench_machine *machine = &run->results.machine;
    snprintf(machine->gl_renderer, sizeof machine->gl_renderer, "%s", driver->renderer);
    snprintf(machine->gl_version, sizeof machine->gl_version, "%s", driver->version);
    if (driver->software)
        bench_note_that(run, "This OpenGL is a software renderer: its times are the processor's, "
                             "and say nothing about a GPU.");
    gpu_driver_set_quiet(driver, true);
    return driver;
}

void bench_check_gl(bench_run *run, gpu_driver *driver) {
    bench_require(run, gpu_driver_take_error(driver, "uploading and drawing", &run->error));
}

static void close_offscreen(void *target) {
    offscreen_close(target);
}

offscreen *bench_offscreen(bench_run *run, gpu_driver *driver, int width, int height) {
    offscreen *target = bench_own(run, bench_allocate(run, 1, sizeof *target), close_offscreen);
    bench_require(run, offscreen_open(target, driver, width, height, &run->error));
    return target;
}

const gpu_strategy *bench_chosen_strategy(bench_run *run) {
    const char *name = run->options.strategy;
    const gpu_strategy *strategy = name ? gpu_strategy_find(name, &run->error) : NULL;
    bench_require(run, strategy || !name);
    return strategy;
}

size_t bench_list_strategies(bench_run *run, const gpu_driver *driver,
                             const gpu_strategy *strategies[GPU_STRATEGY_COUNT]) {
    if ((strategies[0] = bench_chosen_strategy(run))) {
        bench_require(run, gpu_strategy_check(strategies[0], driver, &run->error));
        return 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        const gpu_strategy *strategy = gpu_strategy_at(i);
        const char *lacking = gpu_strategy_lacks(strategy, driver);
        if (!lacking)
            strategies[count++] = strategy;
        else if (!run->options.brief)
            bench_note_that(run, "%s is unsupported: it needs %s.", gpu_strategy_name(strategy),
                            lacking);
    }
    return count;
}

/* A GPU needs more frames, so that the last one's drain counts for little. */
size_t bench_burst_frames(const gpu_driver *driver, size_t bytes) {
    return (size_t)(driver->software ? clamp(16e6 / (double)bytes, 4, GPU_MAX_BURST)
                                     : clamp(128e6 / (double)bytes, 8, GPU_MAX_BURST));
}
