/* The part of the read benchmark that reads one log in each format. */
#ifndef BENCH_READ_LOGS_H
#define BENCH_READ_LOGS_H

#include "bench/benchmark.h"

bool bench_read_logs(bench_run *run, size_t rows, trk_error *error);

#endif
