/* The table of benchmarks, and running them. */
#include "bench/benchmark.h"

#include "base/array.h"
#include "base/fail.h"
#include "bench/race.h"

const bench_benchmark bench_benchmarks[] = {
    {.name = "regen",
     .size_name = "vertices",
     .summary = "from every knot changed to every vertex written",
     .function = bench_regen,
     .groups = {"real", "steps", "sizes"}},
    {.name = "edit",
     .size_name = "vertices",
     .summary = "from one knot changed to its vertices written",
     .function = bench_edit},
    {.name = "pick",
     .size_name = "triangles",
     .summary = "the triangle under a point",
     .function = bench_pick,
     .groups = {"real", "sizes", "long"}},
    {.name = "upload",
     .size_name = "vertices",
     .summary = "a frame of streaming, by each strategy",
     .function = bench_upload},
    {.name = "frame",
     .size_name = "vertices",
     .summary = "a whole frame, with the whole track in view",
     .function = bench_frame,
     .groups = {"sizes", "roads"}},
    {.name = "read",
     .size_name = "rows",
     .summary = "from the text of a CSV file to its mesh",
     .function = bench_read,
     .only_by_name = true},
    {.name = "roads",
     .size_name = "roads",
     .summary = "picking and editing one of very many short paths",
     .function = bench_roads,
     .only_by_name = true},
    {.name = "rays",
     .size_name = "triangles",
     .summary = "a wheel's short ray against the whole profile",
     .function = bench_rays,
     .only_by_name = true},
    {.name = "surface",
     .size_name = "knots",
     .summary = "junctions, parts, welds and colliders, beside the bare sweep",
     .function = bench_whole_surface,
     .only_by_name = true},
    {.name = "laps",
     .size_name = "rows",
     .summary = "from the text of a long log to its laps",
     .function = bench_laps,
     .only_by_name = true},
    {.name = "race",
     .size_name = "cars",
     .summary = "following live cars, for each frame",
     .function = bench_race,
     .only_by_name = true},
};

const size_t bench_benchmark_count = COUNT_OF(bench_benchmarks);

const bench_benchmark *bench_find_benchmark(const char *name) {
    for (size_t i = 0; i < bench_benchmark_count; i++)
        if (strcmp(bench_benchmarks[i].name, name) == 0)
            return &bench_benchmarks[i];
    return NULL;
}

static void note_noise(bench_run *run, size_t first) {
    bench_results *results = &run->results;
    size_t noisy = 0;
    for (size_t i = first; i < results->result_count; i++)
        noisy += bench_is_noisy(&results->results[i].timing);
    if (noisy > 0)
        bench_add_note(results, run->benchmark,
                       "Warning: %zu of %zu timings are noisy, with a spread over %.0f%%.", noisy,
                       results->result_count - first, 100 * BENCH_NOISY_SPREAD);
}

bool bench_execute(bench_run *run, const bench_benchmark *only, trk_error *error) {
    for (size_t i = 0; i < bench_benchmark_count; i++) {
        const bench_benchmark *benchmark = &bench_benchmarks[i];
        if (only ? benchmark != only : benchmark->only_by_name)
            continue;
        run->benchmark = benchmark->name;
        size_t first = run->results.result_count;
        if (benchmark->function(run, error)) {
            note_noise(run, first);
            continue;
        }
        if (only || run->wrong_output || error->status != TRK_ERROR_SYSTEM)
            return false;
        bench_add_note(&run->results, benchmark->name, "Skipped: %s", error->message);
    }
    return !run->results.out_of_memory || fail_memory(error);
}

bool bench_wants_group(const bench_options *options, const char *group, bool by_default) {
    return options->group ? strcmp(options->group, group) == 0 : by_default;
}

void bench_progress(const bench_run *run, const char *format, ...) {
    if (!run->on_progress)
        return;
    char step[BENCH_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    run->on_progress(run->benchmark, step);
}

bool bench_size_is_near(size_t size, size_t stated) {
    return size >= stated - stated / 5 && size <= stated + stated / 4;
}
