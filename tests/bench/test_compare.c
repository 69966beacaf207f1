/* Comparing runs, on results from a seeded model of a shared host. Its core is free or shared, in
 * spells of random length; a process has luck of its own; and a turn is now and then interrupted.
 */
#include "base/array.h"
#include "base/random.h"
#include "bench/report/compare.h"
#include "support/test.h"

enum { TURNS = 60, COMPARISONS = 100 };
#define REFERENCE_WHEN_SHARED 1.5

/* How much slower each is on a shared core: from bound by memory to dense arithmetic. */
static const struct {
    const char *name;
    double when_shared;
} methods[] = {{"textbook", 1.6}, {"trackmesh", 1.4}, {"memory", 1.05}, {"dense", 1.9}};

typedef struct host {
    double shared_part;  /* of the time */
    double spell_turns;  /* between one toss for that and the next, on average */
    double jitter;       /* the most that it adds to one turn, as a logarithm */
    double interruption; /* the chance that one takes many times as long */
} host;

static const host usual = {
    .shared_part = 0.7, .spell_turns = 10, .jitter = 0.08, .interruption = 0.05};

typedef struct run {
    bench_result rows[COUNT_OF(methods)];
} run;

static double wobble(uint64_t *random, double size) {
    return exp(random_between(random, -size, size));
}

static double disturb(const host *machine, uint64_t *random) {
    bool interrupted = random_between(random, 0, 1) < machine->interruption;
    return exp(random_between(random, 0, machine->jitter)) *
           (interrupted ? random_between(random, 2, 16) : 1);
}

/* `slowdown` is of the method "trackmesh" alone. */
static run simulate(const host *machine, double slowdown, uint64_t *random) {
    bool shared[TURNS];
    for (size_t turn = 0; turn < TURNS; turn++)
        shared[turn] = turn == 0 || random_between(random, 0, machine->spell_turns) < 1
                           ? random_between(random, 0, 1) < machine->shared_part
                           : shared[turn - 1];
    run made;
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        bench_result *row = &made.rows[m];
        *row = (bench_result){.benchmark = "regen",
                              .method = methods[m].name,
                              .threads = 1,
                              .unit = "ns",
                              .peer = m == 0};
        double base = wobble(random, 0.04) * (m == 1 ? slowdown : 1), times[TURNS];
        for (size_t turn = 0; turn < TURNS; turn++) {
            times[turn] =
                base * (shared[turn] ? methods[m].when_shared : 1) * disturb(machine, random);
            double reference = (shared[turn] ? REFERENCE_WHEN_SHARED : 1) * wobble(random, 0.03);
            bench_add_repeat(&row->repeats, (bench_repeat){times[turn], reference});
        }
        row->timing = bench_summarise(times, TURNS);
    }
    return made;
}

static bench_comparison compare_runs(const bench_results *old, const bench_results *now) {
    FILE *stream = fopen("/dev/null", "w");
    require(stream);
    bench_comparison counts = bench_compare(stream, old, now);
    fclose(stream);
    return counts;
}

static bench_comparison compare_rows(bench_result *old, bench_result *now, size_t count) {
    return compare_runs(&(bench_results){.results = old, .result_count = count},
                        &(bench_results){.results = now, .result_count = count});
}

/* In how many of the comparisons some result has this verdict. */
static size_t count_verdicts(host before, host after, double slowdown, bench_verdict verdict) {
    uint64_t random = 1;
    size_t count = 0;
    for (int i = 0; i < COMPARISONS; i++) {
        run old = simulate(&before, 1, &random), now = simulate(&after, slowdown, &random);
        count += compare_rows(old.rows, now.rows, COUNT_OF(methods)).verdicts[verdict] > 0;
    }
    return count;
}

static void one_program_raises_at_most_one_alarm_in_twenty(void **state) {
    (void)state;
    assert_in_range(count_verdicts(usual, usual, 1, BENCH_SLOWER), 0, COMPARISONS / 20);
}

static void a_slowdown_of_30_percent_is_caught_nine_times_in_ten(void **state) {
    (void)state;
    assert_in_range(count_verdicts(usual, usual, 1.3, BENCH_SLOWER), 9 * COMPARISONS / 10,
                    COMPARISONS);
    assert_in_range(count_verdicts(usual, usual, 1 / 1.3, BENCH_FASTER), 9 * COMPARISONS / 10,
                    COMPARISONS);
}

static void runs_that_never_saw_the_machine_alike_cannot_tell_but_for_a_gross_change(void **state) {
    (void)state;
    host always_free = usual, always_shared = usual;
    always_free.shared_part = 0;
    always_shared.shared_part = 1;
    assert_int_equal(count_verdicts(always_free, always_shared, 1, BENCH_SLOWER), 0);
    assert_int_equal(count_verdicts(always_shared, always_free, 1, BENCH_SLOWER), 0);
    assert_int_equal(count_verdicts(always_free, always_shared, 1, BENCH_UNCLEAR), COMPARISONS);
    assert_int_equal(count_verdicts(always_free, always_shared, 3, BENCH_SLOWER), COMPARISONS);
}

static void interruptions_raise_no_alarm_and_hide_no_slowdown(void **state) {
    (void)state;
    host busy = usual;
    busy.interruption = 0.4;
    assert_in_range(count_verdicts(usual, busy, 1, BENCH_SLOWER), 0, COMPARISONS / 20);
    assert_in_range(count_verdicts(busy, usual, 1.3, BENCH_SLOWER), 3 * COMPARISONS / 4,
                    COMPARISONS);
}

static void a_run_that_lost_half_its_cores_to_other_programs_cannot_tell(void **state) {
    (void)state;
    uint64_t random = 1;
    run old = simulate(&usual, 1, &random), now = simulate(&usual, 1.9, &random);
    assert_int_equal(compare_rows(old.rows, now.rows, 2).verdicts[BENCH_SLOWER], 1);
    now.rows[1].repeats.share_lost = 0.5;
    assert_int_equal(compare_rows(old.rows, now.rows, 2).verdicts[BENCH_UNCLEAR], 1);
}

static void a_slowdown_that_the_peer_shares_is_the_machines(void **state) {
    (void)state;
    uint64_t random = 1;
    run old = simulate(&usual, 1, &random), now = old;
    for (size_t m = 0; m < COUNT_OF(methods); m++)
        for (size_t i = 0; i < now.rows[m].repeats.count; i++)
            now.rows[m].repeats.items[i].time *= 2;
    bench_comparison counts = compare_rows(old.rows, now.rows, COUNT_OF(methods));
    assert_int_equal(counts.verdicts[BENCH_PEER_CHANGED], 1);
    assert_int_equal(counts.verdicts[BENCH_SLOWER], 0);
}

/* A busy cache slows both by a fifth in the first run, and the reference not at all. */
static void a_slowdown_shows_beside_the_peer_when_the_reference_hides_it(void **state) {
    (void)state;
    uint64_t random = 1;
    run old = simulate(&usual, 1, &random), now = old;
    for (size_t i = 0; i < old.rows[0].repeats.count; i++) {
        old.rows[0].repeats.items[i].time *= 1.2;
        old.rows[1].repeats.items[i].time *= 1.2;
        now.rows[1].repeats.items[i].time *= 1.3;
    }
    assert_int_equal(compare_rows(old.rows, now.rows, 2).verdicts[BENCH_SLOWER], 1);
    assert_int_equal(compare_rows(old.rows + 1, now.rows + 1, 1).verdicts[BENCH_SLOWER], 0);
}

static size_t count_slower_frames(const char *renderer, double slowdown) {
    uint64_t random = 1;
    run old = simulate(&usual, 1, &random), now = simulate(&usual, slowdown, &random);
    old.rows[1].unit = now.rows[1].unit = "ms/frame";
    bench_results before = {.results = old.rows + 1, .result_count = 1};
    bench_results after = {.results = now.rows + 1, .result_count = 1};
    snprintf(after.machine.gl_renderer, sizeof after.machine.gl_renderer, "%s", renderer);
    return compare_runs(&before, &after).verdicts[BENCH_SLOWER];
}

static void a_software_renderers_frames_may_swing_by_half(void **state) {
    (void)state;
    assert_int_equal(count_slower_frames("Some GPU", 1.5), 1);
    assert_int_equal(count_slower_frames("llvmpipe (256 bits)", 1.5), 0);
    assert_int_equal(count_slower_frames("llvmpipe (256 bits)", 2.5), 1);
}

/* The medians of trackmesh on one thread, on two, and of a peer, against a run where all were 1. */
static size_t count_slower_without_repeats(double one, double two, double peer, size_t rows) {
    const bench_result plain = {
        .benchmark = "regen", .method = "trackmesh", .threads = 1, .unit = "ns", .timing.p50 = 1};
    bench_result old[] = {plain, plain, plain};
    old[1].threads = 2;
    old[2].method = "textbook";
    old[2].peer = true;
    bench_result now[] = {old[0], old[1], old[2]};
    now[0].timing.p50 = one;
    now[1].timing.p50 = two;
    now[2].timing.p50 = peer;
    return compare_rows(old, now, rows).verdicts[BENCH_SLOWER];
}

static void files_without_repeats_are_judged_against_their_peers(void **state) {
    (void)state;
    assert_int_equal(count_slower_without_repeats(1.3, 1, 1, 3), 1);
    assert_int_equal(count_slower_without_repeats(1.5, 1.5, 1.4, 3), 0);
    assert_int_equal(count_slower_without_repeats(1, 15.7, 1, 3), 0);
    assert_int_equal(count_slower_without_repeats(1.5, 1, 1, 2), 0);
    assert_int_equal(count_slower_without_repeats(2, 1, 1, 2), 1);
}

static void repeats_are_kept_evenly_from_the_whole_run(void **state) {
    (void)state;
    bench_repeats repeats = {0};
    for (int turn = 0; turn < 200; turn++)
        bench_add_repeat(&repeats, (bench_repeat){.time = turn});
    assert_int_equal(repeats.count, 25);
    for (size_t i = 0; i < repeats.count; i++)
        assert_near(repeats.items[i].time, 8.0 * (double)i, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_program_raises_at_most_one_alarm_in_twenty),
        cmocka_unit_test(a_slowdown_of_30_percent_is_caught_nine_times_in_ten),
        cmocka_unit_test(runs_that_never_saw_the_machine_alike_cannot_tell_but_for_a_gross_change),
        cmocka_unit_test(interruptions_raise_no_alarm_and_hide_no_slowdown),
        cmocka_unit_test(a_run_that_lost_half_its_cores_to_other_programs_cannot_tell),
        cmocka_unit_test(a_slowdown_that_the_peer_shares_is_the_machines),
        cmocka_unit_test(a_slowdown_shows_beside_the_peer_when_the_reference_hides_it),
        cmocka_unit_test(a_software_renderers_frames_may_swing_by_half),
        cmocka_unit_test(files_without_repeats_are_judged_against_their_peers),
        cmocka_unit_test(repeats_are_kept_evenly_from_the_whole_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
