/* The table of benchmarks, and a run of them: what it owns, and how it ends. */
#include "base/array.h"
#include "bench/bench.h"
#include "platform/machine.h"
#include "platform/thread.h"

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

/* clang-format off */
const bench_benchmark bench_benchmarks[] = {
    {"regen", "from every knot changed to every vertex written", "vertices", bench_regen,
     BENCH_IN_SUMMARY, {"real", "steps", "sizes"}},
    {"edit", "from one knot changed to its vertices written", "vertices", bench_edit,
     BENCH_IN_SUMMARY, {0}},
    {"pick", "the triangle under a point", "triangles", bench_pick,
     BENCH_IN_SUMMARY, {"real", "sizes", "long"}},
    {"surface", "junctions, parts, welds and colliders", "knots", bench_surface,
     BENCH_IN_SUMMARY, {0}},
    {"upload", "streaming vertices to the GPU, by each strategy", "vertices", bench_upload,
     BENCH_IN_SUMMARY, {0}},
    {"frame", "a whole frame, with the whole track in view", "vertices", bench_frame,
     BENCH_IN_FULL_RUN, {"circuit", "sizes", "roads"}},
    {"ground", "making the ground, and following an edit", "knots", bench_ground,
     BENCH_BY_NAME, {"circuit", "ride", "roads"}},
    {"files", "writing and reading each format", "rows", bench_files,
     BENCH_BY_NAME, {"write", "read"}},
    {"read", "from the text of a CSV file to its mesh", "rows", bench_read, BENCH_BY_NAME, {0}},
    {"roads", "picking and editing one of very many short paths", "roads", bench_roads,
     BENCH_BY_NAME, {0}},
    {"rays", "a wheel's short ray against the whole profile", "triangles", bench_rays,
     BENCH_BY_NAME, {0}},
    {"laps", "from the text of a long log to its laps", "rows", bench_laps, BENCH_BY_NAME, {0}},
    {"race", "following live cars, for each frame", "cars", bench_race, BENCH_BY_NAME, {0}},
    {0}};
/* clang-format on */

const bench_benchmark *bench_find_benchmark(const char *name) {
    for (const bench_benchmark *benchmark = bench_benchmarks; benchmark->name; benchmark++)
        if (strcmp(benchmark->name, name) == 0)
            return benchmark;
    return NULL;
}

bool bench_wants_group(const bench_run *run, const char *group, bool by_default) {
    return run->options.group ? strcmp(run->options.group, group) == 0 : by_default;
}

const size_t *bench_sizes(bench_run *run, const size_t *usual, const size_t *full) {
    size_t *chosen = bench_allocate(run, 2, sizeof *chosen);
    chosen[0] = run->options.size;
    return chosen[0] ? chosen : run->options.full ? full : usual;
}

uint32_t bench_threads(const bench_run *run) {
    return run->options.mesh.threads ? run->options.mesh.threads : run->results.machine.cores;
}

/* ---- Failing and owning ---------------------------------------------------------------------- */

struct bench_possession {
    void *object;
    bench_step *release;
    struct bench_possession *older;
};

void bench_stop(bench_run *run) {
    longjmp(*run->escape, 1);
}

void *bench_own(bench_run *run, void *object, bench_step *release) {
    bench_require(run, object != NULL);
    struct bench_possession *newest = malloc(sizeof *newest);
    if (!newest) {
        release(object);
        bench_require(run, fail_memory(&run->error));
    }
    *newest = (struct bench_possession){object, release, run->possessions};
    run->possessions = newest;
    return object;
}

void *bench_allocate(bench_run *run, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    bench_require(run, memory || fail_memory(&run->error));
    return bench_own(run, memory, free);
}

void bench_release(bench_run *run, const struct bench_possession *mark) {
    while (run->possessions != mark) {
        struct bench_possession *newest = run->possessions;
        run->possessions = newest->older;
        newest->release(newest->object);
        free(newest);
    }
}

void bench_note_that(bench_run *run, const char *format, ...) {
    bench_results *all = &run->results;
    bench_note note = {.benchmark = run->benchmark};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < all->note_count; i++)
        if (strcmp(all->notes[i].text, note.text) == 0 &&
            (run->options.brief || all->notes[i].benchmark == note.benchmark))
            return;
    *BENCH_APPEND(run, all->notes, all->note_count, all->note_capacity) = note;
}

/* ---- Running --------------------------------------------------------------------------------- */

static bool attempt(bench_run *run, bench_function *function) {
    jmp_buf escape;
    volatile bool done = false;
    run->escape = &escape;
    if (setjmp(escape) == 0) {
        function(run);
        done = true;
    }
    bench_release(run, NULL);
    run->contest = NULL;
    run->escape = NULL;
    return done;
}

/* Only a mesh knows which instruction set is best here. */
static void describe_machine(bench_run *run) {
    static const char *const isa_names[] = {"", "baseline", "avx2", "avx512"};
    bench_machine *machine = &run->results.machine;
    uint32_t cores = tm_core_count();
    *machine = (bench_machine){.cores = cores < TRK_MAX_THREADS ? cores : TRK_MAX_THREADS,
                               .compiler = COMPILER};
    tm_name_processor(machine->cpu, sizeof machine->cpu);
    trk_path *path = trk_path_create(&(trk_path_desc){0}, &run->error);
    trk_mesh *mesh = path ? trk_mesh_create(path, &run->options.mesh, &run->error) : NULL;
    if (mesh)
        snprintf(machine->isa, sizeof machine->isa, "%s", isa_names[trk_mesh_describe(mesh).isa]);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
    bench_require(run, machine->isa[0]);
}

static void note_skipping(bench_run *run) {
    bench_note_that(run, "Skipped %s: %s", run->benchmark, run->error.message);
}

bool bench_execute(bench_run *run, const bench_benchmark *only) {
    if (!attempt(run, describe_machine))
        return false;
    if (only) {
        run->benchmark = only->name;
        return attempt(run, only->function);
    }
    for (const bench_benchmark *benchmark = bench_benchmarks; benchmark->name; benchmark++) {
        run->benchmark = benchmark->name;
        if (benchmark->when < (run->options.brief ? BENCH_IN_SUMMARY : BENCH_IN_FULL_RUN) ||
            attempt(run, benchmark->function))
            continue;
        if (run->wrong_output || run->error.status != TRK_ERROR_SYSTEM ||
            !attempt(run, note_skipping))
            return false;
    }
    return true;
}
