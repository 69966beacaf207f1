/* The roads benchmark: a track of very many short paths, as a town's map is. It times picking one,
 * beside GEOS and beside a pick on one circuit, and editing one, beside meshing them all. */
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/scene.h"
#include "bench/whole/strtree.h"
#include "bench/whole/town.h"

enum { ROADS = 50000, POINTS = 1 << 16, PICKS = 4096, EDITS = 32 /* a sample */ };
enum { PICK, CIRCUIT, EDIT, REBUILD, GEOS, METHOD_COUNT };

#define SECONDS 4.0
#define MOST_PICK_RATIO 20
#define MOST_KILOBYTES 16

/* Points at random places: by turns on a path, and a little beside one. */
typedef struct picking {
    trk_meshed *meshed;
    bench_points points;
    uint32_t *paths; /* that each is on, or PEER_MISS */
    peer_answer *answer;
    void *index;
    size_t first; /* of the last sample */
    uint32_t answers[PICKS];
} picking;

typedef struct town {
    trk_track *track, *circuit;
    trk_meshed_desc options;
    picking picks[METHOD_COUNT]; /* GEOS borrows PICK's arrays */
    uint64_t random;
    size_t edited;
    uint64_t revision_before_edit;
} town;

static bool make_tracks(town *state, size_t count, trk_error *error) {
    state->track = trk_track_create(NULL, error);
    state->circuit = state->track ? trk_track_create(NULL, error) : NULL;
    bench_scene scene = {0};
    bool made = state->circuit && bench_real_scene_create(&scene, &(bench_options){0}, error) &&
                trk_track_insert_path(state->circuit, 0, &scene.path, NULL, error);
    bench_scene_free(&scene);
    return made && bench_add_roads(state->track, count, NULL, error);
}

/* ---- Picking --------------------------------------------------------------------------------- */

static void answer_by_meshed_track(void *opaque, size_t first, size_t count, uint32_t *answers) {
    const picking *picks = opaque;
    for (size_t i = 0; i < count; i++) {
        const double *xy = picks->points.xy[first + i];
        trk_hit hit;
        bool found = trk_meshed_pick(picks->meshed, xy[0], xy[1], 0, &hit);
        answers[i] = found ? (uint32_t)hit.path : PEER_MISS;
    }
}

static bool set_up_picks(picking *picks, trk_track *track, const trk_meshed_desc *options,
                         trk_error *error) {
    *picks = (picking){.meshed = trk_meshed_create(track, options, error),
                       .points = {calloc(POINTS, sizeof *picks->points.xy), POINTS},
                       .paths = calloc(POINTS, sizeof *picks->paths),
                       .answer = answer_by_meshed_track,
                       .index = picks};
    if (!picks->meshed || !picks->points.xy || !picks->paths)
        return picks->meshed && fail_memory(error);
    uint64_t random = 1;
    for (size_t i = 0; i < POINTS; i++) {
        size_t path = random_below(&random, trk_meshed_describe(picks->meshed).path_count);
        const trk_mesh *mesh = trk_meshed_mesh(picks->meshed, path);
        double s = trk_mesh_describe(mesh).length * random_between(&random, 0.01, 0.99);
        double across = i % 2 ? random_between(&random, 1.2, 2) : random_between(&random, 0, 0.8);
        trk_sample at = trk_mesh_sample(mesh, s);
        trk_vec3 point = v3_add_scaled(at.position, at.side, across * at.width_left);
        picks->points.xy[i][0] = point.x;
        picks->points.xy[i][1] = point.y;
        picks->paths[i] = i % 2 ? PEER_MISS : (uint32_t)path;
    }
    return true;
}

static bool run_picks(void *opaque, trk_error *error) {
    picking *picks = opaque;
    (void)error;
    picks->first = (picks->first + PICKS) % POINTS;
    picks->answer(picks->index, picks->first, PICKS, picks->answers);
    return true;
}

/* Inside a tight bend, a point beside one place may be on another. */
static bool check_picks(void *opaque, trk_error *error) {
    const picking *picks = opaque;
    size_t surprises = 0;
    for (size_t i = 0; i < PICKS; i++) {
        uint32_t expected = picks->paths[picks->first + i];
        surprises += picks->answers[i] != expected;
        if (picks->answers[i] != expected && expected != PEER_MISS)
            return FAIL(error, TRK_ERROR_INPUT, "a point on path %u was not found there", expected);
    }
    return surprises < PICKS / 100 || FAIL(error, TRK_ERROR_INPUT, "points off the track are hits");
}

/* ---- Editing --------------------------------------------------------------------------------- */

static trk_meshed *edited_copy(const town *state) {
    return state->picks[EDIT].meshed;
}

/* Only this method updates its meshed track, so the points of the others stay right. */
static bool run_edits(void *opaque, trk_error *error) {
    town *state = opaque;
    size_t count = trk_track_describe(state->track).path_count;
    for (size_t i = 0; i < EDITS; i++) {
        trk_knot knots[BENCH_ROAD_KNOTS];
        state->edited = random_below(&state->random, count);
        state->revision_before_edit = trk_meshed_describe(edited_copy(state)).revision;
        bench_make_road(state->edited, count, &state->random, knots);
        if (!trk_track_splice(state->track, state->edited, 2, 1, &knots[2], 1, NULL, error) ||
            !trk_meshed_update(edited_copy(state), error))
            return false;
    }
    return true;
}

static bool check_edits(void *opaque, trk_error *error) {
    const town *state = opaque;
    trk_vec3 knot =
        trk_path_describe(trk_track_path(state->track, state->edited)).knots[2].position;
    trk_location found = trk_meshed_locate(edited_copy(state), knot.x, knot.y);
    if (found.path != state->edited || !(fabs(found.d) < 1e-3))
        return FAIL(error, TRK_ERROR_INPUT, "the road did not follow its knot");
    return trk_meshed_changes(edited_copy(state), state->revision_before_edit, NULL, 0) == 1 ||
           FAIL(error, TRK_ERROR_INPUT, "an edit changed more than its own road");
}

static bool run_rebuild(void *opaque, trk_error *error) {
    town *state = opaque;
    trk_meshed *meshed = trk_meshed_create(state->track, &state->options, error);
    bool made = meshed != NULL;
    trk_meshed_destroy(meshed);
    return made;
}

/* ---- The benchmark --------------------------------------------------------------------------- */

/* Leaves GEOS out, with a note, if it is not installed. */
static bool set_up_geos(bench_run *run, town *state, trk_error *error) {
    trk_error cause = {TRK_ERROR_SYSTEM, "build with libgeos-dev installed"};
#ifdef HAVE_GEOS
    const picking *own = &state->picks[PICK];
    state->picks[GEOS] = (picking){.paths = own->paths,
                                   .answer = strtree_answer,
                                   .index = strtree_create(own->meshed, &own->points, &cause)};
#endif
    if (state->picks[GEOS].index)
        return true;
    bench_add_note(&run->results, "roads", "GEOS is left out: %s", cause.message);
    return cause.status == TRK_ERROR_SYSTEM || FAIL(error, cause.status, "%s", cause.message);
}

static void add_ratios(bench_results *results, const bench_method *methods, size_t count) {
    const bench_result *pick = &methods[PICK].result;
    bench_add_ratio(results, "roads", pick->timing.p50 / methods[CIRCUIT].result.timing.p50,
                    BENCH_AT_MOST, MOST_PICK_RATIO, "%zu roads: pick / pick-one-circuit",
                    pick->size);
    if (count > GEOS)
        bench_add_ratio(results, "roads", methods[GEOS].result.timing.p50 / pick->timing.p50,
                        BENCH_AT_LEAST, 1, "%zu roads: geos-strtree / pick", pick->size);
    bench_add_ratio(results, "roads", bench_figure_value(pick, "kb_per_road"), BENCH_AT_MOST,
                    MOST_KILOBYTES, "%zu roads: kB of mesh / road", pick->size);
    bench_add_ratio(results, "roads",
                    methods[EDIT].result.timing.p50 / methods[REBUILD].result.timing.p50,
                    BENCH_NO_TARGET, 0, "%zu roads: edit-one / mesh-all", pick->size);
}

static bool measure(bench_run *run, town *state, trk_error *error) {
    trk_meshed_info info = trk_meshed_describe(state->picks[PICK].meshed);
    bench_method methods[METHOD_COUNT] = {
        [PICK] = {.result = {.method = "pick", .unit = "ns/query"},
                  .work = PICKS,
                  .state = &state->picks[PICK]},
        [CIRCUIT] = {.result = {.method = "pick-one-circuit", .unit = "ns/query"},
                     .work = PICKS,
                     .state = &state->picks[CIRCUIT]},
        [GEOS] = {.result = {.method = "geos-strtree", .unit = "ns/query", .peer = true},
                  .work = PICKS,
                  .state = &state->picks[GEOS]},
        [EDIT] = {.result = {.method = "edit-one", .unit = "us/road"},
                  .work = EDITS,
                  .state = state,
                  .run = run_edits,
                  .check = check_edits},
        [REBUILD] = {.result = {.method = "mesh-all", .unit = "us/road"},
                     .work = (double)info.path_count,
                     .state = state,
                     .run = run_rebuild},
    };
    size_t count = state->picks[GEOS].index ? METHOD_COUNT : GEOS;
    for (bench_method *method = methods; method < methods + count; method++) {
        if (!method->run) {
            method->run = run_picks;
            method->check = check_picks;
        }
        method->result.benchmark = "roads";
        method->result.size = info.path_count;
        method->result.threads = method == &methods[REBUILD] ? info.threads : 1;
    }
    methods[PICK].result.figures[0] =
        (bench_figure){"kb_per_road", (double)info.memory / 1e3 / (double)info.path_count};
    bench_progress(run, "picking and editing among %zu roads", info.path_count);
    if (!bench_measure(run, methods, count, SECONDS, error))
        return false;
    for (size_t i = 0; i < count; i++)
        bench_add_result(&run->results, &methods[i].result);
    add_ratios(&run->results, methods, count);
    return true;
}

static void free_town(town *state) {
#ifdef HAVE_GEOS
    strtree_destroy(state->picks[GEOS].index);
#endif
    for (size_t i = 0; i < GEOS; i++) {
        trk_meshed_destroy(state->picks[i].meshed);
        free(state->picks[i].points.xy);
        free(state->picks[i].paths);
    }
    trk_track_destroy(state->track);
    trk_track_destroy(state->circuit);
    free(state);
}

bool bench_roads(bench_run *run, trk_error *error) {
    if (run->options.track)
        return FAIL(error, TRK_ERROR_INPUT, "the roads benchmark makes its own track");
    town *state = calloc(1, sizeof *state);
    if (!state)
        return fail_memory(error);
    state->options.mesh = run->options.mesh;
    bool done = make_tracks(state, run->options.size ? run->options.size : ROADS, error) &&
                set_up_picks(&state->picks[PICK], state->track, &state->options, error) &&
                set_up_picks(&state->picks[CIRCUIT], state->circuit, &state->options, error) &&
                set_up_picks(&state->picks[EDIT], state->track, &state->options, error) &&
                set_up_geos(run, state, error) && measure(run, state, error);
    free_town(state);
    return done;
}
