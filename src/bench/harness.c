/* Timing several methods side by side. Methods take turns, so that a drift in the machine's speed
 * falls on all alike. They go on even when their times look steady: the more of the machine's moods
 * a run has seen, the better it compares with another. For the same reason every third round is on
 * another core, whose mood is its own; that round adds repeats, but no samples. */
#include "bench/harness.h"

#include <math.h>

#include "base/array.h"
#include "base/fail.h"
#include "bench/machine.h"
#include "bench/reference.h"
#include "platform/clock.h"

enum { MIN_ROUNDS = 3, AWAY_EVERY = 3, MAX_TURN_SAMPLES = 64 };
#define TURN_SECONDS 0.005
#define TIME_SLICE_SECONDS 0.002 /* most runs that are shorter get by without an interruption */
#define SHORT_RUN_SECONDS 0.01

typedef struct series {
    double *samples;
    size_t count, capacity;
    double last_seconds;
} series;

static double units_per_second(const char *unit) {
    return unit[0] == 'n' ? 1e9 : unit[0] == 'u' ? 1e6 : 1e3;
}

static bool time_once(const bench_method *method, series *taken, trk_error *error) {
    if (method->prepare && !method->prepare(method->state, error))
        return false;
    double start = clock_seconds();
    bool done = method->run(method->state, error);
    taken->last_seconds = clock_seconds() - start;
    return done;
}

static bool run_and_check(bench_run *run, const bench_method *method, series *taken,
                          trk_error *error) {
    if (!time_once(method, taken, error))
        return false;
    trk_error cause = {.status = TRK_ERROR_INPUT};
    if (!method->check || method->check(method->state, &cause))
        return true;
    run->wrong_output = cause.status != TRK_ERROR_MEMORY;
    return FAIL(error, cause.status, "%s, %s at size %zu: %s", method->result.benchmark,
                method->result.method, method->result.size, cause.message);
}

static uint32_t threads_at_work(const bench_method *method) {
    return method->on_one_thread || method->result.threads == 0 ? 1 : method->result.threads;
}

/* Sets `typical` to the median of this turn's samples. */
static bool take_turn(const bench_method *method, series *taken, double *typical,
                      trk_error *error) {
    /* A short run would mostly measure what the last method did to the caches. */
    if (taken->last_seconds < SHORT_RUN_SECONDS && !time_once(method, taken, error))
        return false;
    if (!ARRAY_RESERVE(taken->samples, taken->capacity, taken->count + MAX_TURN_SAMPLES))
        return fail_memory(error);
    double scale = units_per_second(method->result.unit) / method->work;
    size_t first = taken->count;
    double end = clock_seconds() + TURN_SECONDS;
    for (int i = 0; i < MAX_TURN_SAMPLES && (i == 0 || clock_seconds() < end); i++) {
        if (!time_once(method, taken, error))
            return false;
        taken->samples[taken->count++] = taken->last_seconds * scale;
    }
    *typical = bench_summarise(taken->samples + first, taken->count - first).p50;
    return true;
}

/* The reference after one turn serves as that before the next, if they need the same kind. */
static bool take_round(bench_method *methods, series *taken, size_t count,
                       bench_reference *reference, bool away, trk_error *error) {
    bool done = true, was_threaded = false;
    double after = 0;
    bench_change_core(away);
    for (size_t i = 0; done && i < count; i++) {
        bool threaded = threads_at_work(&methods[i]) > 1;
        double before =
            i > 0 && threaded == was_threaded ? after : bench_reference_time(reference, threaded);
        size_t old_count = taken[i].count;
        double time = 0;
        done = take_turn(&methods[i], &taken[i], &time, error);
        after = bench_reference_time(reference, threaded);
        bench_add_repeat(&methods[i].result.repeats, (bench_repeat){time, sqrt(before * after)});
        taken[i].count = away ? old_count : taken[i].count;
        was_threaded = threaded;
    }
    bench_change_core(-away);
    return done;
}

static bool take_rounds(bench_method *methods, series *taken, size_t count, double seconds,
                        trk_error *error) {
    uint32_t threads = 1;
    for (size_t i = 0; i < count; i++)
        threads = methods[i].result.threads > threads ? methods[i].result.threads : threads;
    bench_reference *reference = bench_reference_create(threads);
    bool done = reference || fail_memory(error);
    double end = clock_seconds() + seconds;
    for (int round = 0; done && (round < MIN_ROUNDS || clock_seconds() < end); round++)
        done = take_round(methods, taken, count, reference,
                          round >= MIN_ROUNDS && round % AWAY_EVERY == 0, error);
    for (size_t i = 0; done && i < count; i++) {
        bench_result *result = &methods[i].result;
        result->timing = bench_summarise(taken[i].samples, taken[i].count);
        uint32_t needed = threads_at_work(&methods[i]);
        double run_seconds = result->timing.p50 * methods[i].work / units_per_second(result->unit);
        if (needed > 1 || run_seconds > TIME_SLICE_SECONDS)
            result->repeats.share_lost = bench_reference_share_lost(reference, needed);
    }
    bench_reference_destroy(reference);
    return done;
}

static bool check_all(bench_run *run, const bench_method *methods, series *taken, size_t count,
                      trk_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!run_and_check(run, &methods[i], &taken[i], error))
            return false;
    return true;
}

bool bench_measure(bench_run *run, bench_method *methods, size_t count, double seconds,
                   trk_error *error) {
    series *taken = calloc(count, sizeof *taken);
    if (!taken)
        return fail_memory(error);
    if (run->options.seconds > 0)
        seconds = run->options.seconds;
    bool done = check_all(run, methods, taken, count, error) &&
                take_rounds(methods, taken, count, seconds, error) &&
                check_all(run, methods, taken, count, error);
    for (size_t i = 0; i < count; i++)
        free(taken[i].samples);
    free(taken);
    return done;
}

double bench_median(const bench_method *methods, size_t count, const char *name, uint32_t threads) {
    for (size_t i = 0; i < count; i++)
        if (methods[i].result.threads == threads && strcmp(methods[i].result.method, name) == 0)
            return methods[i].result.timing.p50;
    return NAN;
}
