/* The parts of `trackmesh bench` that other files have or use. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "bench/bench.h"
#include "cli/options.h"

#define MIN_BENCH_SECONDS 0.001
#define MAX_BENCH_SECONDS 3600.0

/* bench_execute, with its progress shown on a terminal. */
bool run_benchmarks(bench_run *run, const bench_benchmark *only, trk_error *error);

/* The operands are "compare" and two files. Returns an exit status. */
int run_bench_compare(const arguments *args);

#endif
