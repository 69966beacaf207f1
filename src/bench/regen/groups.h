/* The groups of rows that make up the regen benchmark. */
#ifndef BENCH_REGEN_GROUPS_H
#define BENCH_REGEN_GROUPS_H

#include "bench/benchmark.h"

bench_function regen_measure_real; /* a scene of each kind, or the file, at default options */
bench_function
    regen_measure_steps; /* the surveyed circuit, or the file, at a few fixed steps a span */
bench_function regen_measure_sizes; /* many sections a span, by size, threads and variant */

#endif
