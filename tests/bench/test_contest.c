/* Contests, what a run owns, and the statistics. No test depends on how fast the machine is. */
#include "base/random.h"
#include "bench/within.h"
#include "platform/clock.h"

typedef struct probe {
    bench_run *run;
    int prepared, runs, checks, rests;
    double seconds;
} probe;

static int failing_check; /* counted from 1 */

static void prepare(void *state) {
    ((probe *)state)->prepared++;
}

static void work(void *state) {
    probe *own = state;
    assert_int_equal(++own->runs, own->prepared);
    for (double end = clock_seconds() + own->seconds; clock_seconds() < end;)
        continue;
}

static void check(void *state) {
    probe *own = state;
    if (++own->checks == failing_check)
        bench_wrong(own->run, "it is wrong");
}

static void rest(void *state) {
    ((probe *)state)->rests++;
}

static bench_result *enter(probe *own, double pieces) {
    return bench_enter(own->run,
                       (bench_method){"probe", work, own, prepare, check, rest, .work = pieces});
}

TEST_WITHIN_RUN(methods_take_turns_and_are_checked_first_and_last) {
    probe probes[2] = {{.run = run}, {.run = run}};
    bench_begin(run, NULL, "ns");
    bench_result *results[] = {enter(&probes[0], 1), enter(&probes[1], 1)};
    bench_measure(run, 7, 0, "probing");
    for (int i = 0; i < 2; i++) {
        assert_int_equal(probes[i].checks, 2);
        assert_int_equal(probes[i].rests, 2 + 3);
        assert_int_equal(results[i]->repeats.count, 3);
        assert_true(results[i]->repeats.items[2].reference_us > 0);
        assert_in_range(results[i]->timing.samples, 3, probes[i].runs - 2);
    }
    bench_end(run);
    assert_true(run->results.result_count == 2 && run->results.results[1].size == 7);
}

TEST_WITHIN_RUN(a_sample_is_divided_by_its_work_and_given_in_its_unit) {
    probe waiter = {.run = run, .seconds = 0.002};
    bench_begin(run, NULL, "us/item");
    const bench_result *result = enter(&waiter, 10000);
    bench_measure(run, 0, 0, "waiting");
    assert_true(result->timing.p50 >= 0.2 && result->timing.p50 < 200);
    assert_near(result->seconds, 1e-6 * result->timing.p50, 1e-15);
    bench_end(run);
}

static char released[8];

static void note_release(void *name) {
    released[strlen(released)] = *(char *)name;
}

static void own_and_measure(bench_run *run) {
    static char names[] = "abcd";
    probe own = {.run = run};
    bench_own(run, &names[2], note_release);
    bench_begin(run, NULL, "ns");
    bench_own(run, &names[1], note_release);
    bench_own(run, &names[0], note_release);
    bench_end(run);
    bench_begin(run, NULL, "ns");
    bench_own(run, &names[3], note_release);
    enter(&own, 1);
    bench_measure(run, 0, 0, "probing");
}

static void wrong_output_fails_the_run_and_releases_all_newest_first(void **state) {
    (void)state;
    for (failing_check = 1; failing_check <= 2; failing_check++) {
        memset(released, 0, sizeof released);
        assert_caught(own_and_measure, "regen, probe: it is wrong");
        assert_string_equal(released, "abdc");
    }
    failing_check = 0;
}

static void quantiles_interpolate_between_ranks(void **state) {
    (void)state;
    double samples[] = {50, 10, 40, 20, 30};
    bench_timing timing = bench_summarise(samples, 5);
    assert_near(timing.p50, 30, 0);
    assert_near(timing.p99, 49.6, 1e-12);
    assert_near(timing.worst, 50, 0);
    assert_near(timing.spread, (40.0 - 20) / 30, 1e-12);
}

/* Each round is within the factor e^jitter of the true time. */
static bench_result simulate(double seconds, double jitter, uint64_t *random) {
    bench_result result = {0};
    double times[12];
    for (size_t i = 0; i < 12; i++) {
        times[i] = seconds * exp(random_between(random, -jitter, jitter));
        bench_add_repeat(&result.repeats, (bench_repeat){times[i], 100});
    }
    result.seconds = bench_summarise(times, 12).p50;
    return result;
}

static void equals_are_seldom_told_apart_and_a_double_always_is(void **state) {
    (void)state;
    uint64_t random = 1;
    int verdicts = 0;
    for (int i = 0; i < 200; i++) {
        bench_result a = simulate(1, 0.2, &random), b = simulate(1, 0.2, &random);
        bench_result twice = simulate(2, 0.2, &random);
        bench_ratio equal = {.estimate = bench_divide(&a, &b), .target = AT_LEAST(1)};
        bench_ratio half = {.estimate = bench_divide(&a, &twice), .target = AT_MOST(1)};
        verdicts += bench_judge(&equal) != BENCH_TOO_CLOSE;
        assert_int_equal(bench_judge(&half), BENCH_MET);
        half.target = AT_LEAST(1);
        assert_int_equal(bench_judge(&half), BENCH_MISSED);
    }
    assert_in_range(verdicts, 0, 200 / 20);
}

/* One lies just where a fixed bound of 10% would fall. */
static void runs_agree_on_a_tie_that_ends_at_a_gap(void **state) {
    (void)state;
    static const double truth[] = {1.03, 1.6, 1, 1.1, 3, 1.7};
    uint64_t random = 1;
    for (int run = 0; run < 100; run++) {
        bench_result results[6], *rivals[6];
        for (size_t i = 0; i < 6; i++) {
            results[i] =
                simulate(truth[i] * exp(random_between(&random, -0.03, 0.03)), 0.05, &random);
            rivals[i] = &results[i];
        }
        assert_int_equal(bench_mark_fastest(rivals, 6), 3);
        assert_true(results[0].is_fastest && results[2].is_fastest && results[3].is_fastest);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_take_turns_and_are_checked_first_and_last),
        cmocka_unit_test(a_sample_is_divided_by_its_work_and_given_in_its_unit),
        cmocka_unit_test(wrong_output_fails_the_run_and_releases_all_newest_first),
        cmocka_unit_test(quantiles_interpolate_between_ranks),
        cmocka_unit_test(equals_are_seldom_told_apart_and_a_double_always_is),
        cmocka_unit_test(runs_agree_on_a_tie_that_ends_at_a_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
