/* The statistics of a series of timed samples. */
#include "bench/timing.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"

void bench_add_repeat(bench_repeats *repeats, bench_repeat repeat) {
    if (repeats->offered++ % ((size_t)1 << repeats->halvings) != 0)
        return;
    if (repeats->count == BENCH_MAX_REPEATS) {
        repeats->count /= 2;
        repeats->halvings++;
        for (size_t i = 0; i < repeats->count; i++)
            repeats->items[i] = repeats->items[2 * i];
    }
    repeats->items[repeats->count++] = repeat;
}

double bench_quantile(const double *sorted, size_t count, double share) {
    double rank = share * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

bench_timing bench_summarise(double *samples, size_t count) {
    sort_doubles(samples, count);
    double median = bench_quantile(samples, count, 0.5);
    double range = bench_quantile(samples, count, 0.75) - bench_quantile(samples, count, 0.25);
    return (bench_timing){.p50 = median,
                          .p99 = bench_quantile(samples, count, 0.99),
                          .worst = samples[count - 1],
                          .spread = median > 0 ? range / median : 0,
                          .samples = count};
}

bool bench_is_noisy(const bench_timing *timing) {
    return timing->spread > BENCH_NOISY_SPREAD;
}
