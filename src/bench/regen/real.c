/* Regeneration of tracks as people really have them: a scene of each kind, or the user's file.
 *
 * Every path of the track is timed, and has a buffer that all methods share. Divided by its error
 * bound, trackmesh gives each span its own number of steps, which the textbook method cannot. On
 * each path, the textbook gets the least whole number that makes at least as many triangles. The
 * ratio is of the two times for the whole track. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/regen/groups.h"
#include "bench/regen/kinds.h"
#include "bench/regen/methods.h"

#define BYTES_A_KNOT_TARGET 200 /* of the surveyed circuit */
#define KIND_SECONDS 0.3
#define FILE_SECONDS 2.0

/* Of the surveyed circuit, or of the user's file. */
static const track_kind fixed_steps[] = {
    {"real-1", "1 step a span", 3, .steps = 1},
    {"real-4", "4 steps a span", 4, .steps = 4},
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
enum { MAX_METHODS = COUNT_OF(variants) };

/* One path, and each method on it. */
typedef struct timed_path {
    bench_scene scene;
    bench_buffer buffer;
    regen_state states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} timed_path;

/* The state of a method on the whole track. */
typedef struct every_path {
    const struct lineup *set;
    size_t method;
} every_path;

/* The methods that are timed side by side on one track. */
typedef struct lineup {
    timed_path *paths;
    size_t path_count, method_count;
    size_t knot_count, memory; /* of all paths, and of trackmesh's meshes of them */
    every_path states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} lineup;

static bool on_every_path(const every_path *state, bool checks, trk_error *error) {
    for (size_t i = 0; i < state->set->path_count; i++) {
        const bench_method *method = &state->set->paths[i].methods[state->method];
        if (!(checks ? method->check : method->run)(method->state, error))
            return false;
    }
    return true;
}

static bool run_every_path(void *state, trk_error *error) {
    return on_every_path(state, false, error);
}

static bool check_every_path(void *state, trk_error *error) {
    return on_every_path(state, true, error);
}

static bool add_path(lineup *set, const bench_options *options, trk_error *error) {
    timed_path *path = &set->paths[set->path_count++];
    if (!bench_real_scene_create(&path->scene, options, error))
        return false;
    trk_mesh_info ours = {0};
    set->method_count = 0;
    for (size_t i = 0; i < (options->full ? MAX_METHODS : USUAL_COUNT); i++) {
        if (!trk_isa_supported(variants[i].isa))
            continue;
        regen_state *state = &path->states[set->method_count];
        *state = (regen_state){.variant = variants[i],
                               .job = {.scene = &path->scene, .buffer = &path->buffer},
                               .textbook_triangles = ours.triangle_count};
        if (!regen_method_create(&path->methods[set->method_count++], state, options, error))
            return false;
        ours = trk_mesh_describe(path->states[OURS].job.mesh);
    }
    set->knot_count += path->scene.path.knot_count;
    set->memory += ours.memory;
    return true;
}

static void join_paths(lineup *set, size_t index) {
    bench_method *whole = &set->methods[index];
    *whole = set->paths[0].methods[index];
    set->states[index] = (every_path){set, index};
    whole->state = &set->states[index];
    whole->run = run_every_path;
    whole->check = check_every_path;
    for (size_t i = 1; i < set->path_count; i++) {
        whole->work += set->paths[i].methods[index].work;
        whole->result.size += set->paths[i].scene.size;
    }
    whole->result.figures[0] = (bench_figure){"vertices", whole->work};
}

static bool has_length(const trk_path_desc *path) {
    for (size_t i = 1; i < path->knot_count; i++)
        if (v3_distance(path->knots[0].position, path->knots[i].position) > 0)
            return true;
    return false;
}

static bool set_up(lineup *set, const trk_track *track, bench_options options, trk_error *error) {
    size_t count = trk_track_describe(track).path_count;
    if (!(set->paths = calloc(count + 1, sizeof *set->paths)))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(track, i));
        options.track = &path;
        if (options.file)
            options.mesh.profile = trk_track_details(track, i).profile;
        if (has_length(&path) && !add_path(set, &options, error))
            return false;
    }
    if (set->path_count == 0)
        return FAIL(error, TRK_ERROR_INPUT, "the track has no length");
    for (size_t i = 0; i < set->method_count; i++)
        join_paths(set, i);
    return true;
}

static void free_lineup(lineup *set) {
    for (size_t i = 0; i < set->path_count; i++) {
        for (size_t k = 0; k < MAX_METHODS; k++)
            regen_state_free(&set->paths[i].states[k]);
        bench_scene_free(&set->paths[i].scene);
        free(set->paths[i].buffer.bytes);
    }
    free(set->paths);
}

static double ns_a_knot(const lineup *set, size_t method) {
    return set->methods[method].result.timing.p50 * set->methods[method].work /
           (double)set->knot_count;
}

/* The targets are stated for the built-in scenes as they come. */
static bool has_targets(const bench_options *options) {
    return !options->file && options->mesh.profile.kind == TRK_PROFILE_RIBBON &&
           options->mesh.max_error == 0 && options->mesh.subdivisions == 0;
}

static void add_results(bench_run *run, lineup *set, const track_kind *row) {
    for (size_t i = 0; i < set->method_count; i++) {
        bench_result *result = &set->methods[i].result;
        result->workload = row->workload;
        bench_add_figure(result, "ns_per_knot", ns_a_knot(set, i));
        if (i == OURS)
            bench_add_figure(result, "bytes_per_knot",
                             (double)set->memory / (double)set->knot_count);
        bench_add_result(&run->results, result);
    }
    bench_add_ratio(&run->results, "regen", ns_a_knot(set, TEXTBOOK) / ns_a_knot(set, OURS),
                    has_targets(&run->options) ? BENCH_AT_LEAST : BENCH_NO_TARGET, row->target,
                    "%s: textbook / 1 thread", row->description);
}

/* Times the user's file if there is one, else the scene of `kind`, and adds that as `row`. */
static bool measure(bench_run *run, const track_kind *kind, const track_kind *row, double seconds,
                    trk_error *error) {
    bench_options options = run->options;
    if (options.size)
        return FAIL(error, TRK_ERROR_INPUT, "of regen's groups, only sizes takes --size");
    if (row->steps) {
        options.mesh.subdivisions = row->steps;
        options.mesh.max_error = 0;
    }
    bench_progress(run, "%s", row->description);
    trk_track *built_in = options.file ? NULL : track_kind_create(kind, error);
    const trk_track *track = options.file ? options.file : built_in;
    lineup set = {0};
    bool done = track && set_up(&set, track, options, error) &&
                bench_measure(run, set.methods, set.method_count, seconds, error);
    if (done)
        add_results(run, &set, row);
    free_lineup(&set);
    trk_track_destroy(built_in);
    return done;
}

bool regen_measure_real(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    const track_kind file = {.workload = "real", .description = options->scene};
    const track_kind *rows = options->file ? &file : track_kinds;
    size_t first = run->results.result_count;
    for (size_t i = 0; i < (options->file ? 1 : track_kind_count); i++)
        if (!measure(run, &rows[i], &rows[i], options->file ? FILE_SECONDS : KIND_SECONDS, error))
            return false;
    if (run->results.out_of_memory)
        return fail_memory(error);
    bench_add_ratio(&run->results, "regen",
                    bench_figure_value(&run->results.results[first], "bytes_per_knot"),
                    has_targets(options) ? BENCH_AT_MOST : BENCH_NO_TARGET, BYTES_A_KNOT_TARGET,
                    "%s: bytes that the mesh keeps / knots", rows->description);
    return true;
}

bool regen_measure_steps(bench_run *run, trk_error *error) {
    for (size_t i = 0; i < COUNT_OF(fixed_steps); i++)
        if (!measure(run, &track_kinds[0], &fixed_steps[i], KIND_SECONDS, error))
            return false;
    return true;
}
