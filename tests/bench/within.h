/* Tests that are benchmarks themselves, so that they may use what a run owns. */
#ifndef TESTS_BENCH_WITHIN_H
#define TESTS_BENCH_WITHIN_H

#include <string.h>

#include "bench/bench.h"
#include "support/test.h"

#define assert_contains(text, part) assert_non_null(strstr(text, part))

/* Free the run's results afterwards. */
static inline bool execute(bench_run *run, bench_function *function) {
    run->options.seconds = 1e-9;
    return bench_execute(run, &(bench_benchmark){.name = "regen", .function = function});
}

/* Defines a test whose body has a `run`, and must not stop it. */
#define TEST_WITHIN_RUN(name)                                                                      \
    static bench_function name##_body;                                                             \
    static void name(void **state) {                                                               \
        (void)state;                                                                               \
        bench_run run = {0};                                                                       \
        if (!execute(&run, name##_body))                                                           \
            fail_msg("%s", run.error.message);                                                     \
        bench_results_free(&run.results);                                                          \
    }                                                                                              \
    static void name##_body(bench_run *run)

/* Expects `function` to stop with wrong output, and this text in its message. */
static inline void assert_caught(bench_function *function, const char *text) {
    bench_run run = {0};
    assert_false(execute(&run, function));
    assert_true(run.wrong_output);
    assert_contains(run.error.message, text);
    bench_results_free(&run.results);
}

#endif
