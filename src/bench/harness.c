/* Timing several methods side by side. Methods take turns, so that a drift in the machine's speed
 * falls on all alike. */
#include "bench/harness.h"

#include <math.h>

#include "base/array.h"
#include "base/fail.h"
#include "platform/clock.h"

enum { MIN_ROUNDS = 3, STEADY_ROUNDS = 15, MAX_TURN_SAMPLES = 64 };
#define TURN_SECONDS 0.01
#define STEADY_SPREAD 0.05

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

static bool take_turn(const bench_method *method, series *taken, trk_error *error) {
    /* A short run would mostly measure what the last method did to the caches. */
    if (taken->last_seconds < TURN_SECONDS && !time_once(method, taken, error))
        return false;
    if (!ARRAY_RESERVE(taken->samples, taken->capacity, taken->count + MAX_TURN_SAMPLES))
        return fail_memory(error);
    double scale = units_per_second(method->result.unit) / method->work;
    double end = clock_seconds() + TURN_SECONDS;
    for (int i = 0; i < MAX_TURN_SAMPLES && (i == 0 || clock_seconds() < end); i++) {
        if (!time_once(method, taken, error))
            return false;
        taken->samples[taken->count++] = taken->last_seconds * scale;
    }
    return true;
}

static bool take_rounds(bench_method *methods, series *taken, size_t count, double seconds,
                        trk_error *error) {
    double end = clock_seconds() + seconds;
    for (int round = 1;; round++) {
        for (size_t i = 0; i < count; i++)
            if (!take_turn(&methods[i], &taken[i], error))
                return false;
        bool time_is_up = round >= MIN_ROUNDS && clock_seconds() >= end;
        if (!time_is_up && round % STEADY_ROUNDS != 0)
            continue;
        bool steady = true;
        for (size_t i = 0; i < count; i++) {
            methods[i].result.timing = bench_summarise(taken[i].samples, taken[i].count);
            steady = steady && methods[i].result.timing.spread <= STEADY_SPREAD;
        }
        if (steady || time_is_up)
            return true;
    }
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
