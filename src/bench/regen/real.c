/* Regeneration of a track as people really have it: many knots, and few sections between them.
 *
 * Divided by its error bound, trackmesh gives each span its own number of steps, which the textbook
 * method cannot. The textbook gets the least whole number that makes at least as many triangles,
 * and the ratio is of the two times for the whole track. */
#include "base/array.h"
#include "base/vec3.h"
#include "bench/regen/groups.h"
#include "bench/regen/methods.h"

#define FOLDING_TARGET 1.5 /* in place of the default's, for a track with deep folds */
#define BYTES_A_KNOT_TARGET 200

/* How a track is divided, and how many times as fast as the textbook trackmesh should then be. */
typedef struct division {
    const char *workload, *description;
    uint32_t steps; /* in a span; 0 divides by the error bound */
    double target;
    double seconds; /* to time it for */
} division;

static const division by_error = {"real", "default options", 0, 2, 2};
static const division by_steps[] = {
    {"real-1", "1 step a span", 1, 3, 0.6},
    {"real-4", "4 steps a span", 4, 4, 0.6},
    {"real-32", "32 steps a span", 32, 6, 0.6},
};

/* Those after the textbook run only in a full sweep. */
enum { OURS, TEXTBOOK, USUAL_COUNT };
static const regen_variant variants[] = {
    [OURS] = {.name = "trackmesh"},
    [TEXTBOOK] = {.name = "textbook", .kind = REGEN_TEXTBOOK},
    {.name = "update", .kind = REGEN_UPDATE},
    {.name = "emit", .kind = REGEN_EMIT},
    {.name = "isa-baseline", .isa = TRK_ISA_BASELINE},
    {.name = "isa-avx2", .isa = TRK_ISA_AVX2},
    {.name = "isa-avx512", .isa = TRK_ISA_AVX512},
};

/* The methods that are timed side by side on one division of the track. */
typedef struct lineup {
    bench_scene scene;
    bench_buffer buffer;
    size_t count;
    regen_state states[COUNT_OF(variants)];
    bench_method methods[COUNT_OF(variants)];
} lineup;

static uint32_t matching_steps(const bench_job *ours) {
    const trk_path_desc *path = &ours->scene->path;
    double spans = (double)(path->knot_count - !path->closed);
    double steps = (double)trk_mesh_describe(ours->mesh).section_count - 1;
    return (uint32_t)greater(ceil(steps / spans), 1);
}

static bool set_up(lineup *set, const bench_options *options, trk_error *error) {
    if (!bench_real_scene_create(&set->scene, options, error))
        return false;
    for (size_t i = 0; i < (options->full ? COUNT_OF(variants) : USUAL_COUNT); i++) {
        if (!trk_isa_supported(variants[i].isa))
            continue;
        regen_state *state = &set->states[set->count];
        *state = (regen_state){.variant = variants[i],
                               .job = {.scene = &set->scene, .buffer = &set->buffer}};
        if (i == TEXTBOOK && !options->mesh.subdivisions)
            state->textbook_steps = matching_steps(&set->states[OURS].job);
        if (!regen_method_create(&set->methods[set->count++], state, options, error))
            return false;
    }
    return true;
}

static double ns_a_knot(const lineup *set, size_t method) {
    return set->methods[method].result.timing.p50 * set->methods[method].work /
           (double)set->scene.path.knot_count;
}

/* 0 if the options are not those that the targets are stated for. */
static double speed_target(bench_run *run, const bench_scene *scene, const division *divided) {
    if (scene->mesh.profile.kind != TRK_PROFILE_RIBBON || scene->mesh.max_error > 0)
        return 0;
    size_t tight = bench_count_tight_knots(&scene->path);
    if (tight == 0)
        return divided->target;
    bench_add_note(&run->results, "regen",
                   "This track folds deeply, at %zu of its knots, so its one target for speed is "
                   "%g times the textbook.",
                   tight, FOLDING_TARGET);
    return divided->steps ? 0 : FOLDING_TARGET;
}

static void add_results(bench_run *run, lineup *set, const division *divided) {
    for (size_t i = 0; i < set->count; i++) {
        bench_result *result = &set->methods[i].result;
        result->workload = divided->workload;
        result->figures[1] = (bench_figure){"ns_per_knot", ns_a_knot(set, i)};
        bench_add_result(&run->results, result);
    }
    const bench_scene *scene = &set->scene;
    const char *track = run->options.scene ? run->options.scene : "real circuit";
    const char *how = scene->mesh.max_error > 0 ? "the given error bound" : divided->description;
    double target = speed_target(run, scene, divided);
    bench_add_ratio(&run->results, "regen", ns_a_knot(set, TEXTBOOK) / ns_a_knot(set, OURS),
                    target > 0 ? BENCH_AT_LEAST : BENCH_NO_TARGET, target,
                    "%s, %s: textbook / 1 thread", track, how);
    if (divided->steps)
        return;
    double memory = (double)trk_mesh_describe(set->states[OURS].job.mesh).memory;
    bench_add_ratio(&run->results, "regen", memory / (double)scene->path.knot_count,
                    target > 0 ? BENCH_AT_MOST : BENCH_NO_TARGET, BYTES_A_KNOT_TARGET,
                    "%s, %s: bytes that the mesh keeps / knots", track, how);
}

static bool measure(bench_run *run, const division *divided, trk_error *error) {
    bench_options options = run->options;
    options.mesh.subdivisions = divided->steps;
    options.mesh.max_error = divided->steps ? 0 : options.mesh.max_error;
    bench_progress(run, "a real track, %s", divided->description);
    lineup set = {0};
    bool done = set_up(&set, &options, error) &&
                bench_measure(run, set.methods, set.count, divided->seconds, error);
    if (done)
        add_results(run, &set, divided);
    for (size_t i = 0; i < set.count; i++)
        regen_state_free(&set.states[i]);
    bench_scene_free(&set.scene);
    free(set.buffer.bytes);
    return done;
}

bool regen_measure_real(bench_run *run, trk_error *error) {
    return measure(run, &by_error, error);
}

bool regen_measure_steps(bench_run *run, trk_error *error) {
    for (size_t i = 0; i < COUNT_OF(by_steps); i++)
        if (!measure(run, &by_steps[i], error))
            return false;
    return true;
}
