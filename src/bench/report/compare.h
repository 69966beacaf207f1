/* Comparing two runs. */
#ifndef BENCH_REPORT_COMPARE_H
#define BENCH_REPORT_COMPARE_H

#include <stdio.h>

#include "bench/results.h"

typedef struct bench_comparison {
    size_t shared;         /* results that both runs have */
    size_t slower, faster; /* trackmesh's own, beyond the noise */
    size_t changed_peers;  /* their code is fixed, so it is the machine that changed */
    size_t only_old, only_new;
} bench_comparison;

/* Prints a line for each result that changed beyond the noise. */
bench_comparison bench_compare(FILE *stream, const bench_results *old, const bench_results *now);

/* The first key in which they differ, such as "cpu", or NULL. */
const char *bench_machine_difference(const bench_machine *a, const bench_machine *b);

#endif
