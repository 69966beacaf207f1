/* The regen benchmark: which methods run at which sizes, and the ratios between them. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/machine.h"
#include "bench/regen_methods.h"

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
typedef struct contest {
    bench_run *run;
    bool detailed;
    uint32_t most_threads;
    bench_scene scene, coarse_scene;
    bench_buffer buffer;
    size_t count;
    regen_state states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} contest;

static void enter(contest *field, regen_variant variant) {
    const bench_scene *scene = variant.coarse ? &field->coarse_scene : &field->scene;
    field->states[field->count++] =
        (regen_state){.variant = variant, .job = {.scene = scene, .buffer = &field->buffer}};
}

static void choose_methods(contest *field) {
    for (uint32_t threads = 1; threads < field->most_threads; threads *= 2)
        if (threads <= 2 || field->detailed)
            enter(field, (regen_variant){.name = "trackmesh", .threads = threads});
    enter(field, (regen_variant){.name = "trackmesh", .threads = field->most_threads});
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        enter(field, peers[i]);
    for (size_t i = 0; field->detailed && i < COUNT_OF(details); i++)
        if (trk_isa_supported(details[i].isa))
            enter(field, details[i]);
}

static bool set_up(contest *field, size_t size, trk_error *error) {
    bench_options options = field->run->options;
    if (!bench_scene_create(&field->scene, &options, size, error))
        return false;
    field->detailed = options.full || (field->detailed && field->scene.size <= MAX_DETAILED_SIZE);
    options.mesh.subdivisions = COARSE_SUBDIVISIONS;
    if (field->detailed && !bench_scene_create(&field->coarse_scene, &options, size, error))
        return false;
    choose_methods(field);
    for (size_t i = 0; i < field->count; i++)
        if (!regen_method_create(&field->methods[i], &field->states[i], &options, error))
            return false;
    return true;
}

static double median(const contest *field, const char *name, uint32_t threads) {
    return bench_median(field->methods, field->count, name, threads);
}

/* A target of 0 is none. */
static void add_ratio(contest *field, const char *name, double value, bench_bound bound,
                      double target) {
    bench_add_ratio(&field->run->results, "regen", value, target > 0 ? bound : BENCH_NO_TARGET,
                    target, "%zu vertices: %s", field->scene.size, name);
}

/* Targets other than that of a user's track are stated for the circuit as it comes. */
static double target_at(const contest *field, size_t size, double target) {
    const bench_options *options = &field->run->options;
    bool standard = !options->track && field->scene.mesh.subdivisions == BENCH_SUBDIVISIONS &&
                    options->mesh.profile.kind == TRK_PROFILE_RIBBON;
    return standard && bench_size_is_near(field->scene.size, size) ? target : 0;
}

static void add_main_ratios(contest *field) {
    double textbook = median(field, "textbook", 1), fill = median(field, "memset", 1);
    double one = median(field, "trackmesh", 1), two = median(field, "trackmesh", 2);
    double all = field->most_threads > 1 ? median(field, "trackmesh", field->most_threads) : NAN;
    add_ratio(field, "textbook / 1 thread", textbook / one, BENCH_AT_LEAST,
              field->run->options.track ? 4 : target_at(field, MEDIUM, 6));
    add_ratio(field, "textbook / 2 threads", textbook / two, BENCH_AT_LEAST,
              target_at(field, MEDIUM, 6) + target_at(field, LARGE, 10));
    if (target_at(field, SMALL, 1) > 0) {
        add_ratio(field, "textbook / all threads", textbook / all, BENCH_AT_LEAST, 6);
        add_ratio(field, "all threads / 1 thread", all / one, BENCH_AT_MOST, 1);
    } else {
        add_ratio(field, "2 threads / memset", two / fill, BENCH_AT_MOST,
                  target_at(field, LARGE, 1.7));
    }
}

static void add_detail_ratios(contest *field) {
    double one = median(field, "trackmesh", 1), twice = target_at(field, MEDIUM, 2);
    add_ratio(field, "adaptive / plain", median(field, "adaptive", 1) / one, BENCH_AT_MOST, twice);
    add_ratio(field, "transport / plain", median(field, "transport", 1) / one, BENCH_AT_MOST,
              twice);
    add_ratio(field, "textbook / 1 thread, at 4 a span",
              median(field, "textbook-4-a-span", 1) / median(field, "4-a-span", 1), BENCH_AT_LEAST,
              0);
    add_ratio(field, "update and emit apart / in one pass",
              (median(field, "update", 1) + median(field, "emit", 1)) / one, BENCH_AT_LEAST, 0);
    add_ratio(field, "packed / standard, in time", median(field, "packed", 1) / one, BENCH_AT_MOST,
              0);
    add_ratio(field, "packed / standard, in bytes",
              (double)sizeof(trk_packed_vertex) / sizeof(trk_vertex), BENCH_AT_MOST, 0);

    trk_mesh_info info = trk_mesh_describe(field->states[0].job.mesh);
    add_ratio(field, "bytes that the mesh keeps / vertices",
              (double)info.memory / (double)info.vertex_count, BENCH_AT_MOST,
              target_at(field, MEDIUM, 32));
}

static bool hold_contest(bench_run *run, size_t size, bool detailed, trk_error *error) {
    contest *field = calloc(1, sizeof *field);
    if (!field)
        return fail_memory(error);
    field->run = run;
    field->detailed = detailed;
    field->most_threads = run->options.mesh.threads ? run->options.mesh.threads : bench_cores();
    bool done = set_up(field, size, error);
    if (done) {
        bench_progress(run, "%zu vertices", field->scene.size);
        double seconds = field->detailed ? 5 : size > MEDIUM ? 3 : 1;
        done = bench_measure(run, field->methods, field->count, seconds, error);
    }
    if (done) {
        for (size_t i = 0; i < field->count; i++)
            bench_add_result(&run->results, &field->methods[i].result);
        add_main_ratios(field);
        if (field->detailed)
            add_detail_ratios(field);
    }
    for (size_t i = 0; i < field->count; i++)
        regen_state_free(&field->states[i]);
    bench_scene_free(&field->scene);
    bench_scene_free(&field->coarse_scene);
    free(field->buffer.bytes);
    free(field);
    return done;
}

bool bench_regen(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    if (options->size || options->track)
        return hold_contest(run, options->size, true, error);
    const size_t *sizes = options->full ? full_sizes : usual_sizes;
    size_t count = options->full ? COUNT_OF(full_sizes) : COUNT_OF(usual_sizes);
    for (size_t i = 0; i < count; i++)
        if (!hold_contest(run, sizes[i], sizes[i] == MEDIUM, error))
            return false;
    return true;
}
