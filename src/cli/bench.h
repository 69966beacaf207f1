/* The part of `trackmesh bench` that runs no benchmark. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli/options.h"

/* The operands are "compare" and two files. Returns an exit status. */
int run_bench_compare(const arguments *args);

#endif
