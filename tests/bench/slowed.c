/* Makes trackmesh's own methods take 30% longer, for scripts/check-compare. The linker puts this in
 * front of bench_enter. */
#include "bench/bench.h"
#include "platform/clock.h"

#define SLOWDOWN 1.3

static void prepare(void *state) {
    const bench_method *real = state;
    if (real->prepare)
        real->prepare(real->state);
}

static void run_slowly(void *state) {
    const bench_method *real = state;
    double start = clock_seconds();
    real->run(real->state);
    double end = start + SLOWDOWN * (clock_seconds() - start);
    while (clock_seconds() < end)
        continue;
}

// NOLINTBEGIN(*-reserved-identifier)
bench_result *__wrap_bench_enter(bench_run *run, bench_method method);
bench_result *__real_bench_enter(bench_run *run, bench_method method);

bench_result *__wrap_bench_enter(bench_run *run, bench_method method) {
    if (!method.peer) {
        bench_method *real = bench_allocate(run, 1, sizeof *real);
        *real = method;
        method.state = real;
        method.prepare = prepare;
        method.run = run_slowly;
        method.check = method.rest = NULL;
    }
    return __real_bench_enter(run, method);
}
// NOLINTEND(*-reserved-identifier)
