/* The statistics of a series of timed samples. */
#include "bench/timing.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Interpolates between the two nearest ranks. */
static double quantile(const double *sorted, size_t count, double share) {
    double rank = share * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

bench_timing bench_summarise(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    double median = quantile(samples, count, 0.5);
    double range = quantile(samples, count, 0.75) - quantile(samples, count, 0.25);
    return (bench_timing){.p50 = median,
                          .p99 = quantile(samples, count, 0.99),
                          .worst = samples[count - 1],
                          .spread = median > 0 ? range / median : 0,
                          .samples = count};
}

bool bench_is_noisy(const bench_timing *timing) {
    return timing->spread > BENCH_NOISY_SPREAD;
}
