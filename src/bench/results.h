/* What a run of the benchmarks found: timings, the ratios between them, and notes. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <trackmesh/base.h>

#include "bench/timing.h"

enum { BENCH_NAME_SIZE = 64, BENCH_TEXT_SIZE = 256, BENCH_MAX_FIGURES = 14, BENCH_MAX_TRACE = 128 };

typedef struct bench_machine {
    char cpu[BENCH_TEXT_SIZE];
    uint32_t cores;
    char isa[BENCH_NAME_SIZE];
    char compiler[BENCH_TEXT_SIZE];
    char gl_renderer[BENCH_TEXT_SIZE]; /* empty unless a benchmark drew or uploaded */
} bench_machine;

/* A further number of a result. Its key, such as "gb_per_s", is a JSON key and a table heading. */
typedef struct bench_figure {
    const char *key; /* static; NULL ends the list */
    double value;
} bench_figure;

/* The fields before `unit` identify a result from one run to another. Its texts are borrowed: they
 * are static, or live as long as the results. */
typedef struct bench_result {
    const char *benchmark;
    const char *method;
    const char *workload; /* optional */
    const char *scene;    /* the name of the user's file, or NULL for the built-in scene */
    size_t size;
    uint32_t threads;
    const char *unit; /* a time for each piece of work, so less is better */
    bench_timing timing;
    bench_repeats repeats; /* none in a file from before they were kept */
    bench_figure figures[BENCH_MAX_FIGURES];
    float trace[BENCH_MAX_TRACE]; /* the first samples in their order, where that matters */
    uint32_t trace_count;
    bool peer; /* a baseline or another library, not trackmesh's own work */
} bench_result;

typedef enum bench_bound { BENCH_NO_TARGET, BENCH_AT_LEAST, BENCH_AT_MOST } bench_bound;

/* A quotient of two figures of one run, and the target that it is held to. */
typedef struct bench_ratio {
    const char *benchmark;
    char name[BENCH_TEXT_SIZE]; /* says what is divided by what */
    double value;
    bench_bound bound;
    double target;
} bench_ratio;

typedef struct bench_note {
    const char *benchmark;
    char text[TRK_MESSAGE_SIZE];
} bench_note;

/* Starts as all zeros. Adding never fails the caller: a lack of memory sets `out_of_memory`. */
typedef struct bench_results {
    bench_machine machine;
    bench_result *results;
    size_t result_count, result_capacity;
    bench_ratio *ratios;
    size_t ratio_count, ratio_capacity;
    bench_note *notes;
    size_t note_count, note_capacity;
    bool out_of_memory;
} bench_results;

void bench_add_result(bench_results *results, const bench_result *result);

/* A value that is not finite, as from a method that did not run, adds nothing. */
__attribute__((format(printf, 6, 7))) void bench_add_ratio(bench_results *results,
                                                           const char *benchmark, double value,
                                                           bench_bound bound, double target,
                                                           const char *name_format, ...);

/* A sentence that is shown under the benchmark's table, such as a caveat or a recommendation.
 * One that is there already is not added again. */
__attribute__((format(printf, 3, 4))) void
bench_add_note(bench_results *results, const char *benchmark, const char *format, ...);

/* The result with the same identifying fields as `like`, or NULL. */
const bench_result *bench_find_result(const bench_results *results, const bench_result *like);

/* Whether the two were timed side by side: in one benchmark, on one scene, workload and size. */
bool bench_are_rivals(const bench_result *a, const bench_result *b);

/* There must be room for it. */
void bench_add_figure(bench_result *result, const char *key, double value);

/* The value of a result's figure, or NaN if it has none of that key. */
double bench_figure_value(const bench_result *result, const char *key);

/* The greatest of the first `count` samples of its trace, or 0. */
double bench_trace_top(const bench_result *result, size_t count);

bool bench_ratio_is_met(const bench_ratio *ratio);

void bench_results_free(bench_results *results);

#endif
