/* The harness and its statistics. No test here depends on how fast the machine is. */
#include "base/fail.h"
#include "bench/harness.h"
#include "support/test.h"

#include <string.h>
#include <time.h>

typedef struct probe {
    const struct probe **last; /* the probe that ran last */
    int prepared, runs, checks, turns;
    int failing_check; /* counted from 1 */
    long sleep_ns;
} probe;

static bool prepare(void *state, trk_error *error) {
    (void)error;
    ((probe *)state)->prepared++;
    return true;
}

static bool run(void *state, trk_error *error) {
    probe *self = state;
    self->turns += *self->last != self;
    *self->last = self;
    if (self->sleep_ns > 0)
        nanosleep(&(struct timespec){.tv_nsec = self->sleep_ns}, NULL);
    return ++self->runs == self->prepared || FAIL(error, TRK_ERROR_INPUT, "not prepared");
}

static bool check(void *state, trk_error *error) {
    probe *self = state;
    return ++self->checks != self->failing_check || FAIL(error, TRK_ERROR_INPUT, "it is wrong");
}

static bench_method method_of(probe *state, const char *unit, double work) {
    return (bench_method){.result = {.benchmark = "test", .method = "probe", .unit = unit},
                          .work = work,
                          .state = state,
                          .prepare = prepare,
                          .run = run,
                          .check = check};
}

static void quantiles_interpolate_between_ranks(void **state) {
    (void)state;
    double samples[] = {50, 10, 40, 20, 30};
    bench_timing timing = bench_summarise(samples, 5);
    assert_near(timing.p50, 30, 0);
    assert_near(timing.p99, 49.6, 1e-12);
    assert_near(timing.worst, 50, 0);
    assert_near(timing.spread, (40.0 - 20) / 30, 1e-12);
    assert_true(bench_is_noisy(&timing));
}

static void one_outlier_is_not_noise(void **state) {
    (void)state;
    double samples[] = {10, 10, 1000, 10, 10};
    bench_timing timing = bench_summarise(samples, 5);
    assert_near(timing.p50, 10, 0);
    assert_false(bench_is_noisy(&timing));
}

static void methods_warm_up_take_turns_and_are_checked_twice(void **state) {
    (void)state;
    const probe *last = NULL;
    probe probes[2] = {{.last = &last}, {.last = &last}};
    bench_method methods[] = {method_of(&probes[0], "ns", 1), method_of(&probes[1], "ns", 1)};
    assert_true(bench_measure(&(bench_run){0}, methods, 2, 0, NULL));
    for (int i = 0; i < 2; i++) {
        assert_int_equal(probes[i].checks, 2);
        assert_int_equal(probes[i].turns, 2 + 3);
        assert_int_equal(methods[i].result.repeats.count, 3);
        assert_true(methods[i].result.repeats.items[2].reference_us > 0);
        assert_in_range(methods[i].result.timing.samples, 3, probes[i].runs - 2);
    }
}

static void a_sample_is_divided_by_its_work_and_given_in_its_unit(void **state) {
    (void)state;
    const probe *last = NULL;
    probe sleeper = {.last = &last, .sleep_ns = 2000000};
    bench_method method = method_of(&sleeper, "us/item", 10000);
    assert_true(bench_measure(&(bench_run){0}, &method, 1, 0, NULL));
    assert_true(method.result.timing.p50 >= 0.2 && method.result.timing.p50 < 200);
}

static void wrong_output_fails_the_run_whether_first_or_last(void **state) {
    (void)state;
    for (int failing = 1; failing <= 2; failing++) {
        const probe *last = NULL;
        probe broken = {.last = &last, .failing_check = failing};
        bench_method method = method_of(&broken, "ns", 1);
        bench_run outcome = {0};
        trk_error error;
        assert_false(bench_measure(&outcome, &method, 1, 0, &error));
        assert_true(outcome.wrong_output);
        assert_string_equal(error.message, "test, probe at size 0: it is wrong");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_interpolate_between_ranks),
        cmocka_unit_test(one_outlier_is_not_noise),
        cmocka_unit_test(methods_warm_up_take_turns_and_are_checked_twice),
        cmocka_unit_test(a_sample_is_divided_by_its_work_and_given_in_its_unit),
        cmocka_unit_test(wrong_output_fails_the_run_whether_first_or_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
