/* The benchmark of following a live race. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include "bench/benchmark.h"

bench_function bench_race;

#endif
