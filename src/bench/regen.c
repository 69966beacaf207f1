/* Regenerating: from a change of every knot until every vertex is in the caller's buffer. */
#include "base/array.h"
#include "bench/peers/baselines.h"

enum { MEDIUM = 1000000, LARGE = 10000000, MAX_DETAILED_SIZE = 2000000 };

/* The methods of every contest here. */
typedef struct lineup {
    bench_scene scene;
    bench_buffer *buffer;
    subject *own; /* on one thread */
    bench_result *ours, *textbook, *plain;
} lineup;

static bench_result *enter(bench_run *run, bench_method method) {
    method.by_the_run = true;
    bench_result *result = bench_enter(run, method);
    bench_add_figure(result, "vertices", method.work);
    return result;
}

static bench_result *enter_subject(subject *own, const char *name) {
    bench_method method = subject_regenerating(own, name);
    method.work = (double)own->vertex_count;
    return enter(own->run, method);
}

static subject *create(bench_run *run, const lineup *set, uint32_t threads, trk_isa isa,
                       subject_desc desc) {
    bench_scene scene = set->scene;
    scene.mesh.threads = threads;
    scene.mesh.isa = isa ? isa : scene.mesh.isa;
    desc.buffer = set->buffer;
    return subject_create(run, scene, desc);
}

static lineup line_up(bench_run *run, bench_scene scene) {
    lineup set = {.scene = scene, .buffer = bench_allocate(run, 1, sizeof *set.buffer)};
    set.own = create(run, &set, 1, TRK_ISA_BEST, (subject_desc){0});
    set.ours = enter_subject(set.own, "trackmesh");
    set.textbook = enter(run, ribbon_by_textbook(set.own, set.buffer));
    set.plain = enter(run, ribbon_by_plain_loop(set.own, set.buffer));
    bench_note_that(run, "The textbook method and the plain vector loop make only a flat ribbon of "
                         "as many triangles, with no bank, error bound, fold repair, pick tree, "
                         "kerbs or junctions. The loop is the limit, not a rival.");
    return set;
}

static void enter_variants(bench_run *run, const lineup *set) {
    static const struct {
        const char *name;
        subject_desc desc;
        trk_isa isa;
    } variants[] = {{"packed", .desc.layout = TRK_LAYOUT_PACKED},
                    {"transport", .desc.variation.frame = TRK_FRAME_TRANSPORT},
                    {"isa-baseline", .isa = TRK_ISA_BASELINE},
                    {"isa-avx2", .isa = TRK_ISA_AVX2},
                    {"isa-avx512", .isa = TRK_ISA_AVX512}};
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (trk_isa_supported(variants[i].isa))
            enter_subject(create(run, set, 1, variants[i].isa, variants[i].desc), variants[i].name);
}

/* The targets are stated for the built-in scenes as they come. */
static double target(const bench_run *run, double value) {
    const trk_mesh_desc *mesh = &run->options.mesh;
    return run->options.file || mesh->profile.kind != TRK_PROFILE_RIBBON || mesh->max_error > 0 ||
                   mesh->subdivisions > 0
               ? 0
               : value;
}

static void conclude(bench_run *run, const lineup *set, double at_least, const char *headline) {
    bench_ratio_of(run, set->textbook, set->ours, AT_LEAST(target(run, at_least)));
    bench_ratio_of(run, set->plain, set->ours, NO_TARGET);
    if (headline) {
        bench_headline_of(run, "Regenerate", headline, set->ours, set->plain);
        bench_headline_of(run, "Regenerate", headline, set->ours, set->textbook);
    }
}

/* Times the user's file if there is one, and else the scene of `kind`. */
static void measure_kind(bench_run *run, bench_kind kind) {
    const bench_options *options = &run->options;
    if (options->size)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "of regen's groups, only sizes takes --size");
    bench_begin(run, kind.workload, "ns/vertex");
    bench_scene scene = options->file ? bench_real_scene(run) : bench_kind_scene(run, &kind);
    if (kind.steps) {
        scene.size =
            scene.size / (scene.mesh.subdivisions ? scene.mesh.subdivisions : 1) * kind.steps;
        scene.mesh.subdivisions = kind.steps;
        scene.mesh.max_error = 0;
    }
    lineup set = line_up(run, scene);
    if (options->full)
        enter_variants(run, &set);
    bool is_surveyed = strcmp(kind.workload, "surveyed") == 0;
    bool is_headline =
        is_surveyed || !strcmp(kind.workload, "ride") || !strcmp(kind.workload, "real");
    bench_measure(run, scene.size, is_headline ? 1 : 0.4, "%s", kind.title);
    double knots = (double)set.own->knot_count, bytes_per_knot = (double)set.own->memory / knots;
    bench_result *all[] = {set.ours, set.textbook, set.plain};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        bench_add_figure(all[i], "ns_per_knot", 1e9 * all[i]->seconds / knots);
    bench_add_figure(set.ours, "bytes_per_knot", bytes_per_knot);
    conclude(run, &set, kind.target, is_headline ? kind.title : NULL);
    if (is_surveyed)
        bench_count_of(run, "bytes that the mesh keeps / knots", bytes_per_knot,
                       AT_MOST(target(run, 200)));
    bench_end(run);
}

static void measure_real(bench_run *run) {
    if (run->options.file) {
        measure_kind(run, (bench_kind){.workload = "real", .title = run->options.scene});
        return;
    }
    for (const bench_kind *kind = bench_kinds; kind->workload; kind++)
        if (!run->options.brief || kind == bench_kinds || strcmp(kind->workload, "ride") == 0)
            measure_kind(run, *kind);
}

static void measure_steps(bench_run *run) {
    bench_kind kinds[] = {{"real-1", "at 1 step a span", 3, bench_kinds->write, .steps = 1},
                          {"real-4", "at 4 steps a span", 4, bench_kinds->write, .steps = 4}};
    kinds[0].hairpin = kinds[1].hairpin = bench_kinds->hairpin;
    measure_kind(run, kinds[0]);
    measure_kind(run, kinds[1]);
}

static void measure_size(bench_run *run, size_t size, bool is_detailed) {
    bench_begin(run, NULL, "ns/vertex");
    lineup set = line_up(run, bench_sized_scene(run, size));
    size = set.scene.size;
    is_detailed = run->options.full || (is_detailed && size <= MAX_DETAILED_SIZE);
    bench_result *two = NULL;
    uint32_t most = run->options.brief ? 1 : bench_threads(run);
    for (uint32_t threads = 2; threads < 2 * most; threads *= 2) {
        if (threads > 2 && threads < most && !is_detailed)
            continue;
        subject *own = create(run, &set, threads < most ? threads : most, 0, (subject_desc){0});
        bench_result *result = enter_subject(own, "trackmesh");
        two = two ? two : result;
    }
    bench_method filling = memory_filling(run, set.buffer, size * sizeof(trk_vertex));
    filling.work = (double)size;
    bench_result *fill = enter(run, filling);
    if (is_detailed)
        enter_variants(run, &set);
    double seconds = is_detailed ? 5 : size > MEDIUM ? 3 : 1;
    bench_measure(run, size, seconds, "%s of %zu vertices", set.scene.title, size);
    conclude(run, &set, size == MEDIUM ? 6 : 0, size == MEDIUM ? "a million vertices" : NULL);
    bench_ratio_of(run, set.textbook, two, AT_LEAST(target(run, size == LARGE ? 10 : 6)));
    bench_ratio_of(run, two, fill, AT_MOST(target(run, size == LARGE ? 2 : 0)));
    if (size == MEDIUM)
        bench_count_of(run, "bytes that the mesh keeps / vertices",
                       (double)set.own->memory / (double)size, AT_MOST(target(run, 32)));
    bench_end(run);
}

static void measure_sizes(bench_run *run) {
    static const size_t usual[] = {16384, 128000, MEDIUM, LARGE, 0};
    static const size_t full[] = {1024, 4096, 16384, 64000, 256000, MEDIUM, 4000000, LARGE, 0};
    const bench_options *options = &run->options;
    if (options->file)
        measure_size(run, options->size, true);
    else if (options->brief)
        measure_size(run, MEDIUM, false);
    else
        for (const size_t *size = bench_sizes(run, usual, full); *size; size++)
            measure_size(run, *size, *size == MEDIUM || options->size);
}

void bench_regen(bench_run *run) {
    const bench_options *options = &run->options;
    bool is_sized =
        options->size || (options->mesh.subdivisions && !options->file && !options->brief);
    bool wants_more = !options->file || options->full;
    if (options->brief && target(run, 1) > 0)
        bench_note_that(
            run, "These tracks are bare ribbons, but for the pit lane and the one with kerbs.");
    if (bench_wants_group(run, "real", !is_sized))
        measure_real(run);
    if (bench_wants_group(run, "steps", !is_sized && wants_more && !options->brief))
        measure_steps(run);
    if (bench_wants_group(run, "sizes", is_sized || wants_more))
        measure_sizes(run);
}
