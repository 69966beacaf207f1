/* Makes regeneration and picking take 30% longer, for scripts/check-compare. The linker puts these
 * functions in front of the steps that the benchmarks time. */
#include "bench/job.h"
#include "bench/pick/methods.h"
#include "platform/clock.h"

#define SLOWDOWN 1.3

static bool run_slowly(bench_step *step, void *state, trk_error *error) {
    double start = clock_seconds();
    bool done = step(state, error);
    double end = start + SLOWDOWN * (clock_seconds() - start);
    while (clock_seconds() < end)
        continue;
    return done;
}

// NOLINTBEGIN(*-reserved-identifier)
bench_step __wrap_bench_job_regenerate, __real_bench_job_regenerate;
bench_step __wrap_pick_run_trackmesh, __real_pick_run_trackmesh;

bool __wrap_bench_job_regenerate(void *state, trk_error *error) {
    return run_slowly(__real_bench_job_regenerate, state, error);
}

bool __wrap_pick_run_trackmesh(void *state, trk_error *error) {
    return run_slowly(__real_pick_run_trackmesh, state, error);
}
// NOLINTEND(*-reserved-identifier)
