/* Timing several methods side by side: warm-up, interleaved samples and output checks. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "bench/benchmark.h"

typedef bool bench_step(void *state, trk_error *error);

typedef struct bench_method {
    /* Fill in all but the timing and the repeats, which bench_measure sets. Its unit starts with
     * "ns", "us" or "ms". */
    bench_result result;
    double work;        /* how many vertices, queries or frames one call of `run` is divided by */
    bool on_one_thread; /* `run` uses no more, whatever the result says that it may */
    void *state;
    bench_step *prepare; /* optional and untimed, before every `run` */
    bench_step *run;     /* one sample; make it last 10 us or more */
    bench_step *check;   /* optional and untimed, after the first `run` and after the last; it
                            returns false, with a message, if the output is wrong */
} bench_method;

/* Warms the methods up, then samples them in turns until `seconds` are up, with the fixed
 * reference round each turn. The caller may then add figures, and passes each result to
 * bench_add_result. A failed check sets run->wrong_output. */
bool bench_measure(bench_run *run, bench_method *methods, size_t count, double seconds,
                   trk_error *error);

/* The p50 of one of the measured methods, or NaN if there is none of that name and thread count. */
double bench_median(const bench_method *methods, size_t count, const char *name, uint32_t threads);

#endif
