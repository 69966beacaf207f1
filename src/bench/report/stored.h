/* Results as JSON: the stored format that docs/benchmarks.md describes. */
#ifndef BENCH_REPORT_STORED_H
#define BENCH_REPORT_STORED_H

#include <stdio.h>

#include "bench/results.h"

typedef struct bench_stored {
    bench_results results; /* the machine and the timings; their texts belong to `document` */
    struct json_t *document;
} bench_stored;

/* NULL if memory runs out. */
struct json_t *bench_pack(const bench_results *all);

/* Errors: MEMORY. Write errors are left on the stream. */
bool bench_write_json(FILE *stream, const bench_results *results, trk_error *error);

/* "-" is standard input. Free the result even on failure. Errors: INPUT, MEMORY. */
bool bench_read_json(const char *file, bench_stored *stored, trk_error *error);

void bench_stored_free(bench_stored *stored);

#endif
