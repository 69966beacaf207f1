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

/* Sorts the samples, of which there is at least one. */
bench_timing bench_summarise(double *samples, size_t count);

/* Whether the spread is so wide that the machine was probably doing something else. */
bool bench_is_noisy(const bench_timing *timing);

#endif
