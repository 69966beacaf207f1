/* One benchmark's results as rows and columns of text, for a terminal or a page. */
#ifndef BENCH_REPORT_TABLE_H
#define BENCH_REPORT_TABLE_H

#include <stdio.h>

#include "bench/results.h"

enum { BENCH_MAX_COLUMNS = 24 };

typedef struct bench_table {
    const bench_results *results;
    const char *benchmark;
    const bench_result *first; /* NULL if the benchmark has no results */
    const char *headings[BENCH_MAX_COLUMNS];
    size_t column_count;
    size_t text_column_count; /* the first ones; the others hold numbers */
} bench_table;

bench_table bench_table_of(const bench_results *results, const char *benchmark);

/* The row after `row`, or NULL. */
const bench_result *bench_table_next(const bench_table *table, const bench_result *row);

/* The heading, if `row` is NULL. */
void bench_table_cell(const bench_table *table, const bench_result *row, size_t column,
                      char text[BENCH_NAME_SIZE]);

/* Three significant digits, or all before the point. NaN gives no text. */
void bench_format_number(double value, char text[BENCH_NAME_SIZE]);

/* Such as "at least 6: met", or no text without a target. */
void bench_format_target(const bench_ratio *ratio, char text[BENCH_NAME_SIZE]);

/* Prints the machine, then each benchmark's table, ratios and notes. */
void bench_print(FILE *stream, const bench_results *results);

#endif
