/* What a run of the benchmarks found: timings, the ratios between them, and notes. */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <trackmesh/base.h>

enum {
    BENCH_NAME_SIZE = 64,
    BENCH_TEXT_SIZE = 256,
    BENCH_MAX_FIGURES = 14,
    BENCH_MAX_TRACE = 128,
    BENCH_MAX_REPEATS = 32
};

#define BENCH_SWEEP "sweep" /* the workload of transfers that are timed alone */

typedef struct bench_machine {
    char cpu[BENCH_TEXT_SIZE], isa[BENCH_NAME_SIZE], compiler[BENCH_TEXT_SIZE];
    uint32_t cores;
    char gl_renderer[BENCH_TEXT_SIZE], gl_version[BENCH_TEXT_SIZE]; /* empty if none was used */
} bench_machine;

typedef struct bench_timing {
    double p50, p99, worst;
    double spread; /* the interquartile range, as a share of p50 */
    size_t samples;
} bench_timing;

/* One turn of a method, and how fast the machine was then. */
typedef struct bench_repeat {
    double time;         /* typical of the turn, in the result's unit */
    double reference_us; /* of the fixed reference, just before and after */
} bench_repeat;

/* Turns from all through a run, at even intervals. Starts as zeros. */
typedef struct bench_repeats {
    bench_repeat items[BENCH_MAX_REPEATS];
    size_t count;
    double share_lost; /* of the cores that the method needs, to other programs; below 1 */
    size_t offered;    /* turns so far */
    unsigned halvings; /* one turn is kept in 2 to this power */
} bench_repeats;

/* A further number of a result. Its key, such as "gb_per_s", is a JSON key and a heading. */
typedef struct bench_figure {
    const char *key; /* NULL ends the list */
    double value;
} bench_figure;

/* The fields before `unit` identify a result from one run to another. Its texts are borrowed. */
typedef struct bench_result {
    const char *benchmark, *method;
    const char *workload; /* optional */
    const char *scene;    /* the name of the user's file, or NULL */
    size_t size;
    uint32_t threads;
    const char *unit; /* a time for each piece of work; it starts with "ns", "us" or "ms" */
    bench_timing timing;
    bench_repeats repeats; /* none in a file from before they were kept */
    bench_figure figures[BENCH_MAX_FIGURES];
    float trace[BENCH_MAX_TRACE]; /* the first frames in their order, where that matters */
    uint32_t trace_count;
    bool peer; /* a baseline or another library, not trackmesh's own work */

    /* These are not stored. */
    bool is_fastest;             /* of its contest, or tied with that one */
    char title[BENCH_TEXT_SIZE]; /* of its contest */
    const char *label;           /* the method, in the summary's words */
    double seconds;              /* the typical time that ratios are taken of */
} bench_result;

/* A quotient, and the natural logarithm of the factor by which it may be wrong. */
typedef struct bench_estimate {
    double value, noise;
} bench_estimate;

/* A bound on a ratio. Zero is none. */
typedef struct bench_target {
    double at_least, at_most;
} bench_target;

typedef enum bench_outcome {
    BENCH_NO_TARGET,
    BENCH_MET,
    BENCH_MISSED,
    BENCH_TOO_CLOSE /* the target lies within the noise */
} bench_outcome;

typedef struct bench_ratio {
    const char *benchmark;
    char title[BENCH_TEXT_SIZE], name[BENCH_TEXT_SIZE];
    bench_estimate estimate;
    bench_target target;
} bench_ratio;

/* A row of the summary. */
typedef struct bench_headline {
    const char *task; /* such as "Regenerate" */
    char subject[BENCH_TEXT_SIZE];
    const char *peer; /* NULL if none ran */
    double seconds, peer_seconds;
    bench_estimate speed; /* the peer's time over ours */
} bench_headline;

typedef struct bench_note {
    const char *benchmark;
    char text[TRK_MESSAGE_SIZE];
} bench_note;

/* Starts as zeros. */
typedef struct bench_results {
    bench_machine machine;
    bench_result *results;
    bench_ratio *ratios;
    bench_headline *headlines;
    bench_note *notes;
    size_t result_count, ratio_count, headline_count, note_count;
    size_t result_capacity, ratio_capacity, headline_capacity, note_capacity;
} bench_results;

void bench_results_free(bench_results *results);

/* Interpolates between the two nearest ranks. There is at least one value. */
double bench_quantile(const double *sorted, size_t count, double share);

/* Sorts the samples, of which there is at least one. */
bench_timing bench_summarise(double *samples, size_t count);

void bench_add_repeat(bench_repeats *repeats, bench_repeat repeat);

/* There must be room for it. */
void bench_add_figure(bench_result *result, const char *key, double value);

/* NaN if the result has no figure of that key. */
double bench_figure_value(const bench_result *result, const char *key);

/* Either may be NULL. */
bool bench_same_text(const char *a, const char *b);

/* The time of `a` over that of `b`, which took turns with it. */
bench_estimate bench_divide(const bench_result *a, const bench_result *b);

/* Sorts rivals by their time, and marks the fastest and those that are tied with it. Returns how
 * many it marked. */
size_t bench_mark_fastest(bench_result **rivals, size_t count);

bench_outcome bench_judge(const bench_ratio *ratio);

#endif
