/* The benchmarks, and what each is given. A new one is one file, a declaration here and a row in
 * benchmark.c. */
#ifndef BENCH_BENCHMARK_H
#define BENCH_BENCHMARK_H

#include <trackmesh/track.h>
#include <trackmesh/trackmesh.h>

#include "bench/results.h"

typedef struct bench_options {
    size_t size;       /* in the benchmark's own measure; 0 runs its usual sizes */
    bool full;         /* sweep everything, however long it takes */
    const char *group; /* the only group of rows to run, or NULL */
    double seconds;    /* for timing each set of methods; 0 leaves it to the benchmark */

    /* The user's track, which replaces the built-in scene. All are NULL without one. */
    const char *scene;
    const trk_track *file;
    const trk_path_desc *track; /* the path of `file` that has the most knots */

    trk_mesh_desc mesh;   /* the shape options; zero where the user gave none */
    const char *workload; /* this and the next two are as typed, or NULL */
    const char *strategy;
    const char *device;
} bench_options;

typedef struct bench_run {
    bench_options options;
    bench_results results;
    const char *benchmark; /* the name of the one that is running */
    bool wrong_output;     /* the error is a failed check, for which the program exits with 1 */
    void (*on_progress)(const char *benchmark, const char *step); /* optional */
} bench_run;

/* Adds to run->results. Unless options.full is set, it ends within 15 s on two cores, set-up
 * included. TRK_ERROR_SYSTEM, as with no OpenGL, skips a benchmark that was not asked for by name.
 */
typedef bool bench_function(bench_run *run, trk_error *error);

enum { BENCH_MAX_GROUPS = 4 };

typedef struct bench_benchmark {
    const char *name;
    const char *size_name; /* what its size counts */
    const char *summary;
    bench_function *function;
    const char *groups[BENCH_MAX_GROUPS + 1]; /* of rows that can be run alone; NULL ends them */
    bool only_by_name;
} bench_benchmark;

extern const bench_benchmark bench_benchmarks[];
extern const size_t bench_benchmark_count;

/* NULL if none has this name. */
const bench_benchmark *bench_find_benchmark(const char *name);

/* Runs one benchmark, or all of them if `only` is NULL. */
bool bench_execute(bench_run *run, const bench_benchmark *only, trk_error *error);

/* Whether a group of rows is to run: it was named, or none was and it runs `by_default`. */
bool bench_wants_group(const bench_options *options, const char *group, bool by_default);

/* Names the step that is starting. */
__attribute__((format(printf, 2, 3))) void bench_progress(const bench_run *run, const char *format,
                                                          ...);

/* Whether a target that is stated for the size `stated` applies at `size`. */
bool bench_size_is_near(size_t size, size_t stated);

bench_function bench_regen;
bench_function bench_edit;
bench_function bench_pick;
bench_function bench_upload;
bench_function bench_frame;
bench_function bench_read;
bench_function bench_roads;
bench_function bench_rays;
bench_function bench_whole_surface;
bench_function bench_laps;

#endif
