/* Comparing two runs. */
#ifndef BENCH_REPORT_COMPARE_H
#define BENCH_REPORT_COMPARE_H

#include <stdio.h>

#include "bench/results.h"

typedef enum bench_verdict {
    BENCH_UNCHANGED,
    BENCH_SLOWER, /* this and the next are for trackmesh's own results */
    BENCH_FASTER,
    BENCH_UNCLEAR,      /* the noise could hide a slowdown of 30% */
    BENCH_PEER_CHANGED, /* a peer's code is fixed, so it is the machine that changed */
    BENCH_VERDICT_COUNT
} bench_verdict;

typedef struct bench_comparison {
    size_t shared; /* results that both runs have */
    size_t verdicts[BENCH_VERDICT_COUNT];
    size_t without_reference;
    size_t only_old, only_new;
} bench_comparison;

/* Prints a line for each result that is not unchanged. */
bench_comparison bench_compare(FILE *stream, const bench_results *old, const bench_results *now);

/* The first key in which they differ, such as "cpu", or NULL. */
const char *bench_machine_difference(const bench_machine *a, const bench_machine *b);

#endif
