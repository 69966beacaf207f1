/* Regeneration at many sections a span: which methods run at which sizes, and their ratios. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/machine.h"
#include "bench/regen/groups.h"
#include "bench/regen/methods.h"

enum {
    SMALL = 16384,
    MEDIUM = 1000000,
    LARGE = 10000000,
    MAX_DETAILED_SIZE = 2000000, /* beyond it, the variants would not fit in the time allowed */
    COARSE_SUBDIVISIONS = 4,
    MAX_METHODS = 32
};

static const size_t usual_sizes[] = {SMALL, 128000, MEDIUM, LARGE};
static const size_t full_sizes[] = {1024, 4096, SMALL, 64000, 256000, MEDIUM, 4000000, LARGE};

static const regen_variant peers[] = {
    {.name = "textbook", .kind = REGEN_TEXTBOOK},
    {.name = "memset", .kind = REGEN_MEMSET},
};

static const regen_variant details[] = {
    {.name = "update", .kind = REGEN_UPDATE},
    {.name = "emit", .kind = REGEN_EMIT},
    {.name = "emit-packed", .kind = REGEN_EMIT, .layout = TRK_LAYOUT_PACKED},
    {.name = "packed", .layout = TRK_LAYOUT_PACKED},
    {.name = "adaptive", .adaptive = true},
    {.name = "transport", .frame = TRK_FRAME_TRANSPORT},
    {.name = "isa-baseline", .isa = TRK_ISA_BASELINE},
    {.name = "isa-avx2", .isa = TRK_ISA_AVX2},
    {.name = "isa-avx512", .isa = TRK_ISA_AVX512},
    {.name = "4-a-span", .coarse = true},
    {.name = "textbook-4-a-span", .kind = REGEN_TEXTBOOK, .coarse = true},
};

/* The methods that are timed side by side at one size. */
typedef struct lineup {
    bench_run *run;
    bool detailed;
    uint32_t most_threads;
    bench_scene scene, coarse_scene;
    bench_buffer buffer;
    size_t count;
    regen_state states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} lineup;

static void add_method(lineup *set, regen_variant variant) {
    const bench_scene *scene = variant.coarse ? &set->coarse_scene : &set->scene;
    set->states[set->count++] =
        (regen_state){.variant = variant, .job = {.scene = scene, .buffer = &set->buffer}};
}

static void choose_methods(lineup *set) {
    for (uint32_t threads = 1; threads < set->most_threads; threads *= 2)
        if (threads <= 2 || set->detailed)
            add_method(set, (regen_variant){.name = "trackmesh", .threads = threads});
    add_method(set, (regen_variant){.name = "trackmesh", .threads = set->most_threads});
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        add_method(set, peers[i]);
    for (size_t i = 0; set->detailed && i < COUNT_OF(details); i++)
        if (trk_isa_supported(details[i].isa))
            add_method(set, details[i]);
}

static bool set_up(lineup *set, size_t size, trk_error *error) {
    bench_options options = set->run->options;
    if (!bench_scene_create(&set->scene, &options, size, error))
        return false;
    set->detailed = options.full || (set->detailed && set->scene.size <= MAX_DETAILED_SIZE);
    options.mesh.subdivisions = COARSE_SUBDIVISIONS;
    if (set->detailed && !bench_scene_create(&set->coarse_scene, &options, size, error))
        return false;
    choose_methods(set);
    for (size_t i = 0; i < set->count; i++)
        if (!regen_method_create(&set->methods[i], &set->states[i], &options, error))
            return false;
    return true;
}

static double median(const lineup *set, const char *name, uint32_t threads) {
    return bench_median(set->methods, set->count, name, threads);
}

/* A target of 0 is none. */
static void add_ratio(lineup *set, const char *name, double value, bench_bound bound,
                      double target) {
    bench_add_ratio(&set->run->results, "regen", value, target > 0 ? bound : BENCH_NO_TARGET,
                    target, "%zu vertices: %s", set->scene.size, name);
}

/* These targets are stated for the drawn circuit as it comes. */
static double target_at(const lineup *set, size_t size, double target) {
    const bench_options *options = &set->run->options;
    bool standard = !options->track && set->scene.mesh.subdivisions == BENCH_SUBDIVISIONS &&
                    options->mesh.profile.kind == TRK_PROFILE_RIBBON;
    return standard && bench_size_is_near(set->scene.size, size) ? target : 0;
}

static void add_main_ratios(lineup *set) {
    double textbook = median(set, "textbook", 1), fill = median(set, "memset", 1);
    double one = median(set, "trackmesh", 1), two = median(set, "trackmesh", 2);
    double all = set->most_threads > 1 ? median(set, "trackmesh", set->most_threads) : NAN;
    add_ratio(set, "textbook / 1 thread", textbook / one, BENCH_AT_LEAST,
              target_at(set, MEDIUM, 6));
    add_ratio(set, "textbook / 2 threads", textbook / two, BENCH_AT_LEAST,
              target_at(set, MEDIUM, 6) + target_at(set, LARGE, 10));
    if (target_at(set, SMALL, 1) > 0) {
        add_ratio(set, "textbook / all threads", textbook / all, BENCH_AT_LEAST, 6);
        add_ratio(set, "all threads / 1 thread", all / one, BENCH_AT_MOST, 1);
    } else {
        add_ratio(set, "2 threads / memset", two / fill, BENCH_AT_MOST, target_at(set, LARGE, 2));
    }
}

static void add_detail_ratios(lineup *set) {
    double one = median(set, "trackmesh", 1), twice = target_at(set, MEDIUM, 2);
    add_ratio(set, "adaptive / plain", median(set, "adaptive", 1) / one, BENCH_AT_MOST, twice);
    add_ratio(set, "transport / plain", median(set, "transport", 1) / one, BENCH_AT_MOST, twice);
    add_ratio(set, "textbook / 1 thread, at 4 a span",
              median(set, "textbook-4-a-span", 1) / median(set, "4-a-span", 1), BENCH_AT_LEAST, 0);
    add_ratio(set, "update and emit apart / in one pass",
              (median(set, "update", 1) + median(set, "emit", 1)) / one, BENCH_AT_LEAST, 0);
    add_ratio(set, "packed / standard, in time", median(set, "packed", 1) / one, BENCH_AT_MOST, 0);
    add_ratio(set, "packed / standard, in bytes",
              (double)sizeof(trk_packed_vertex) / sizeof(trk_vertex), BENCH_AT_MOST, 0);

    trk_mesh_info info = trk_mesh_describe(set->states[0].job.mesh);
    add_ratio(set, "bytes that the mesh keeps / vertices",
              (double)info.memory / (double)info.vertex_count, BENCH_AT_MOST,
              target_at(set, MEDIUM, 32));
}

static bool measure_size(bench_run *run, size_t size, bool detailed, trk_error *error) {
    lineup *set = calloc(1, sizeof *set);
    if (!set)
        return fail_memory(error);
    set->run = run;
    set->detailed = detailed;
    set->most_threads = run->options.mesh.threads ? run->options.mesh.threads : bench_cores();
    bool done = set_up(set, size, error);
    if (done) {
        bench_progress(run, "%zu vertices", set->scene.size);
        double seconds = set->detailed ? 5 : size > MEDIUM ? 3 : 1;
        done = bench_measure(run, set->methods, set->count, seconds, error);
    }
    if (done) {
        for (size_t i = 0; i < set->count; i++)
            bench_add_result(&run->results, &set->methods[i].result);
        add_main_ratios(set);
        if (set->detailed)
            add_detail_ratios(set);
    }
    for (size_t i = 0; i < set->count; i++)
        regen_state_free(&set->states[i]);
    bench_scene_free(&set->scene);
    bench_scene_free(&set->coarse_scene);
    free(set->buffer.bytes);
    free(set);
    return done;
}

bool regen_measure_sizes(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    if (options->size || options->track)
        return measure_size(run, options->size, true, error);
    const size_t *sizes = options->full ? full_sizes : usual_sizes;
    size_t count = options->full ? COUNT_OF(full_sizes) : COUNT_OF(usual_sizes);
    for (size_t i = 0; i < count; i++)
        if (!measure_size(run, sizes[i], sizes[i] == MEDIUM, error))
            return false;
    return true;
}
