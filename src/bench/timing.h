/* The statistics of a series of timed samples. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>
#include <stddef.h>

#define BENCH_NOISY_SPREAD 0.2

typedef struct bench_timing {
    double p50, p99, worst;
    double spread; /* the interquartile range, as a share of p50 */
    size_t samples;
} bench_timing;

enum { BENCH_MAX_REPEATS = 32 };

/* One turn of a method, and how fast the machine was then. */
typedef struct bench_repeat {
    double time;         /* typical of the turn, in the result's unit */
    double reference_us; /* of the fixed reference, just before and after */
} bench_repeat;

/* Turns from all through a run, at even intervals. Starts as zeros. */
typedef struct bench_repeats {
    bench_repeat items[BENCH_MAX_REPEATS];
    size_t count;
    double
        share_lost; /* of the cores that the method needs, to other programs: from 0 to below 1 */
    size_t offered; /* turns so far */
    unsigned halvings; /* one turn is kept in 2 to this power */
} bench_repeats;

void bench_add_repeat(bench_repeats *repeats, bench_repeat repeat);

/* Interpolates between the two nearest ranks. There is at least one value. */
double bench_quantile(const double *sorted, size_t count, double share);

/* Sorts the samples, of which there is at least one. */
bench_timing bench_summarise(double *samples, size_t count);

/* Whether the spread is so wide that the machine was probably doing something else. */
bool bench_is_noisy(const bench_timing *timing);

#endif
