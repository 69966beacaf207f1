/* Benchmarks. Each is a series of contests, in which methods take turns at one job:
 *
 *     bench_begin(run, "a workload", "us");
 *     subject *own = ...;
 *     bench_result *ours = bench_enter(run, (bench_method){"trackmesh", step, own, .check = ...});
 *     bench_result *peer = bench_enter(run, (bench_method){"textbook", ..., .peer = true});
 *     bench_measure(run, size, seconds, "what is timed, in words");
 *     bench_ratio_of(run, peer, ours, AT_LEAST(3));
 *     bench_end(run);
 *
 * The tables, the page, the JSON and `bench compare` all follow from that.
 *
 * Nothing here returns an error. The run owns whatever a benchmark creates, and a failure releases
 * all of it and jumps back to bench_execute. So a benchmark reads as what it measures. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <setjmp.h>
#include <trackmesh/track.h>

#include "base/fail.h"
#include "bench/results.h"

#define BENCH_PRINTF(format_index)                                                                 \
    __attribute__((format(PRINTF_STYLE, format_index, (format_index) + 1)))

enum { BENCH_MAX_GROUPS = 3, BENCH_MAX_METHODS = 32 };

typedef struct bench_options {
    bool brief;               /* only the contests of the summary */
    bool full;                /* every size and method, however long it takes */
    bool sweep;               /* upload: the transfers alone */
    size_t size;              /* in the benchmark's own measure; 0 runs its usual sizes */
    const char *group;        /* the only group of contests to run, or NULL */
    double seconds;           /* for each contest; 0 leaves it to the benchmark */
    const char *path, *scene; /* of `file`, as typed and without its folder */
    trk_track *file;          /* the user's track, which replaces the built-in scenes, or NULL */
    trk_mesh_desc mesh;
    const char *workload, *strategy, *device, *quality; /* as typed, or NULL */
} bench_options;

typedef void bench_step(void *state);

typedef struct bench_method {
    const char *name;
    bench_step *run; /* one sample; make it last 10 us or more */
    void *state;
    bench_step *prepare; /* optional and untimed, before every `run` */
    bench_step *check;   /* the same, after the first `run` and the last; it may call bench_wrong */
    bench_step *rest;    /* the same, when the next method's turn comes */
    double work;         /* how many vertices, queries or frames a `run` does; 0 is 1 */
    double bytes;        /* optional: in a piece of work, for the figures "bytes" and "gb_per_s" */
    uint32_t threads;    /* 0 is 1 */
    bool on_one_thread;  /* it uses no more, however many it may */
    bool peer;
    bool by_the_run;   /* ratios are of its whole runs, as its rivals divide the job differently */
    const char *label; /* for the summary, if the name would not do there */
    size_t size;       /* this and the next, where they differ from the contest's */
    const char *unit;
} bench_method;

typedef struct bench_run {
    bench_options options;
    bench_results results;
    void (*on_progress)(const char *title); /* optional */
    trk_error error;
    bool wrong_output; /* the error is a failed check */

    const char *benchmark; /* that is running */
    struct bench_contest *contest;
    struct bench_possession *possessions; /* the newest first */
    jmp_buf *escape;
} bench_run;

/* ---- The benchmarks -------------------------------------------------------------------------- */

typedef void bench_function(bench_run *run);

bench_function bench_regen, bench_edit, bench_pick, bench_surface, bench_upload, bench_frame,
    bench_ground, bench_files, bench_read, bench_roads, bench_rays, bench_laps, bench_race;

typedef struct bench_benchmark {
    const char *name, *summary;
    const char *size_name; /* what its size counts */
    bench_function *function;
    enum { BENCH_BY_NAME, BENCH_IN_FULL_RUN, BENCH_IN_SUMMARY } when;
    const char *groups[BENCH_MAX_GROUPS + 1]; /* of contests that can run alone; NULL ends them */
} bench_benchmark;

/* One with no name ends them. */
extern const bench_benchmark bench_benchmarks[];

/* NULL if none has this name. */
const bench_benchmark *bench_find_benchmark(const char *name);

/* Runs one benchmark or, if `only` is NULL, the usual ones, of which any that the system cannot run
 * is skipped with a note. `run` starts as zeros but for its options. Free its results afterwards.
 */
bool bench_execute(bench_run *run, const bench_benchmark *only);

/* Whether a group of contests is to run: it was named, or none was and it runs `by_default`. */
bool bench_wants_group(const bench_run *run, const char *group, bool by_default);

/* The user's size, or else the `full` or the `usual` list. A 0 ends each. */
const size_t *bench_sizes(bench_run *run, const size_t *usual, const size_t *full);

/* The most that a method may use. */
uint32_t bench_threads(const bench_run *run);

/* ---- Failing and owning ---------------------------------------------------------------------- */

/* Ends the benchmark with the error that is in run->error. */
_Noreturn void bench_stop(bench_run *run);

#define BENCH_FAIL(run, ...) (set_error(&(run)->error, __VA_ARGS__), bench_stop(run))

static inline void bench_require(bench_run *run, bool succeeded) {
    if (!succeeded)
        bench_stop(run);
}

/* Makes room for one more item, as ARRAY_RESERVE does, and gives its address. */
#define BENCH_APPEND(run, items, count, capacity)                                                  \
    (bench_require(run,                                                                            \
                   ARRAY_RESERVE(items, capacity, (count) + 1) || fail_memory(&(run)->error)),     \
     &(items)[(count)++])

/* Returns `object`, and releases it at the end of the contest or else of the benchmark. NULL is a
 * failure to create it, and stops the run. */
__attribute__((returns_nonnull)) void *bench_own(bench_run *run, void *object, bench_step *release);

/* Zeroed memory that the run owns. */
__attribute__((returns_nonnull)) void *bench_allocate(bench_run *run, size_t count, size_t size);

/* Releases what has been owned since run->possessions was `mark`. */
void bench_release(bench_run *run, const struct bench_possession *mark);

/* A sentence under the results, such as a caveat. It is not added twice. */
BENCH_PRINTF(2) void bench_note_that(bench_run *run, const char *format, ...);

/* ---- Contests -------------------------------------------------------------------------------- */

/* `workload` may be NULL. It and the size tell the contest's results from those of the others. */
void bench_begin(bench_run *run, const char *workload, const char *unit);

/* The result is filled in by bench_measure, and takes figures until bench_end. */
bench_result *bench_enter(bench_run *run, bench_method method);

/* Checks the methods, samples them in turns until the time is up, and checks them again. */
BENCH_PRINTF(4)
void bench_measure(bench_run *run, size_t size, double seconds, const char *title, ...);

/* For a check that finds a method's output wrong. */
BENCH_PRINTF(2) _Noreturn void bench_wrong(bench_run *run, const char *format, ...);

/* The fastest peer whose name starts so, or NULL. */
bench_result *bench_best_peer(bench_run *run, const char *prefix);

#define AT_LEAST(value) ((bench_target){.at_least = (value)})
#define AT_MOST(value) ((bench_target){.at_most = (value)})
#define NO_TARGET ((bench_target){0})

/* States the time of `a` over that of `b`. If either is NULL, as it did not run, this does nothing.
 */
void bench_ratio_of(bench_run *run, const bench_result *a, const bench_result *b,
                    bench_target target);

/* States a number that is counted, and so has no noise. */
void bench_count_of(bench_run *run, const char *name, double value, bench_target target);

/* Adds a row to the summary. `peer` may be NULL, and so may `subject` for the contest's title. */
void bench_headline_of(bench_run *run, const char *task, const char *subject,
                       const bench_result *ours, const bench_result *peer);

void bench_end(bench_run *run);

#endif
