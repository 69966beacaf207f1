/* Results for people: the summary, and each benchmark's tables. */
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/bench.h"

/* Text. A brief run has its summary, and any other its details. */
void bench_print(FILE *stream, const bench_run *run);

/* One HTML page that needs no other file and runs no script, with both and with plots. */
void bench_write_page(FILE *stream, const bench_run *run);

/* The details alone, to go on the end of another page. */
void bench_write_sections(FILE *stream, const bench_run *run);

#endif
