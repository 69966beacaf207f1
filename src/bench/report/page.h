/* Results as one HTML page that needs no other file and runs no script. */
#ifndef BENCH_REPORT_PAGE_H
#define BENCH_REPORT_PAGE_H

#include <stdio.h>

#include "bench/results.h"

/* Write errors are left on the stream. */
void bench_write_page(FILE *stream, const bench_results *results);

#endif
