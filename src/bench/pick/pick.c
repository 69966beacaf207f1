/* The pick benchmark: which methods run on which tracks, and the ratios between them. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/pick/methods.h"

enum {
    SMALL = 17000,
    LARGE = 1000000,
    CIRCUIT_KNOTS = 340,        /* 6.8 km, like a real circuit */
    SCAN_BATCH_TESTS = 2000000, /* triangles that the scan tests in one sample */
    SCAN_CHECKED_TESTS = 100000000,
    MAX_INDEXED_SIZE = 2500000, /* beyond it, a peer's index takes longer than is allowed */
    MAX_METHODS = 12
};
#define SECONDS 2.0

/* How the track gets its size. */
typedef enum track_kind { SUBDIVIDED, LENGTHENED, REAL } track_kind;

static const char *const workloads[] = {
    [SUBDIVIDED] = NULL, [LENGTHENED] = "long", [REAL] = "real"};
static const char *const descriptions[] = {
    [SUBDIVIDED] = "", [LENGTHENED] = " of a long track", [REAL] = " of a real track"};

static const size_t usual_sizes[] = {SMALL, 136000, LARGE};
static const size_t full_sizes[] = {2040, SMALL, 68000, 272000, LARGE, 4000000};

static const bench_peer *const peers[] = {
    &bench_scan,
#ifdef HAVE_EMBREE
    &bench_embree,
#endif
#ifdef HAVE_GEOS
    &bench_geos,
#endif
};

/* The methods that are timed side by side on one mesh. */
typedef struct lineup {
    bench_run *run;
    track_kind kind;
    size_t size;      /* that names its results */
    size_t triangles; /* the same, but for a mesh that is divided by its error bound */
    pick_scene scene;
    void *indexes[COUNT_OF(peers)];
    size_t count;
    pick_state states[MAX_METHODS];
    bench_method methods[MAX_METHODS];
} lineup;

static void add_method(lineup *set, const char *name, pick_state state, bench_step *run,
                       bench_step *check) {
    set->states[set->count] = state;
    set->methods[set->count] = (bench_method){.result = {.benchmark = "pick",
                                                         .method = name,
                                                         .workload = workloads[set->kind],
                                                         .scene = set->run->options.scene,
                                                         .size = set->size,
                                                         .threads = 1,
                                                         .unit = "ns/query",
                                                         .peer = state.answer != NULL},
                                              .work = (double)state.batch,
                                              .state = &set->states[set->count],
                                              .prepare = pick_next_batch,
                                              .run = run,
                                              .check = check};
    set->count++;
}

/* Checks a peer on every point, or on as many as the scan has time for. */
static bool check_peer(pick_state state, size_t point_count, trk_error *error) {
    for (; state.first + state.batch <= point_count; state.first += state.batch) {
        state.hits = 0;
        if (!pick_run_peer(&state, error) || !pick_check_peer(&state, error))
            return false;
    }
    return true;
}

static bool add_calls(lineup *set, const bench_peer *peer, void *index, trk_error *error) {
    pick_state state = {
        .scene = &set->scene, .points = &set->scene.centred, .batch = PICK_BATCH, .index = index};
    double checked = (double)state.points->count;
    if (peer == &bench_scan) {
        state.batch = (size_t)clamp(SCAN_BATCH_TESTS / (double)set->triangles, 1, PICK_BATCH);
        checked = clamp(SCAN_CHECKED_TESTS / (double)set->triangles, 1, checked);
    }
    for (size_t i = 0; i < PEER_MAX_CALLS && peer->calls[i].method; i++) {
        state.answer = peer->calls[i].answer;
        if (!check_peer(state, (size_t)checked, error))
            return false;
        add_method(set, peer->calls[i].method, state, pick_run_peer, pick_check_peer);
    }
    return true;
}

/* A library that is not installed is left out, as is one that is wrong about a track that folds or
 * crosses itself: such an outline is no polygon. */
static bool add_peer(lineup *set, size_t number, trk_error *error) {
    const bench_peer *peer = peers[number];
    const char *name = peer->calls[0].method;
    bench_results *results = &set->run->results;
    trk_error cause;
    void *index = set->indexes[number] =
        peer->create(&set->scene.surface, &set->scene.centred, &cause);
    if (index && add_calls(set, peer, index, &cause)) {
        if (peer->version)
            bench_add_note(results, "pick", "%s is %s.", name, peer->version);
        return true;
    }
    set->run->wrong_output = index && (set->scene.is_drawn_circuit || peer == &bench_scan);
    if (set->run->wrong_output || cause.status == TRK_ERROR_MEMORY)
        return FAIL(error, cause.status, "pick, %s: %s", name, cause.message);
    bench_add_note(results, "pick", "%s is left out: %s", name, cause.message);
    return true;
}

static bool choose_methods(lineup *set, trk_error *error) {
    pick_state mixed = {.scene = &set->scene, .points = &set->scene.mixed, .batch = PICK_BATCH};
    pick_state on_track = mixed;
    on_track.points = &set->scene.on_track;
    add_method(set, "trackmesh", mixed, pick_run_trackmesh, pick_check_trackmesh);
    add_method(set, "many-points", mixed, pick_run_many, pick_check_many);
    add_method(set, "pick-on-track", on_track, pick_run_trackmesh, pick_check_trackmesh);
    add_method(set, "locate", on_track, pick_run_locate, pick_check_locate);
    add_method(set, "locate-mixed", mixed, pick_run_locate, pick_check_locate);
    bool indexed = set->triangles <= MAX_INDEXED_SIZE || set->run->options.full;
    if (!indexed)
        bench_add_note(&set->run->results, "pick", "At this size, Embree and GEOS need --full.");
    for (size_t i = 0; i < (indexed ? COUNT_OF(peers) : 1); i++)
        if (!add_peer(set, i, error))
            return false;
    return true;
}

static bool set_up(lineup *set, size_t size, trk_error *error) {
    bench_options options = set->run->options;
    options.mesh.profile = (trk_profile){0};
    if (!options.track && !options.mesh.subdivisions && set->kind == SUBDIVIDED)
        options.mesh.subdivisions =
            (uint32_t)clamp(round((double)size / 2 / CIRCUIT_KNOTS), 1, TRK_MAX_VERTICES);
    bench_scene track;
    bool done = (set->kind == REAL ? bench_real_scene_create(&track, &options, error)
                                   : bench_scene_create(&track, &options, size, error)) &&
                pick_scene_create(&set->scene, &track, error);
    set->size = track.size; /* a ribbon has as many triangles as vertices */
    set->triangles = set->kind == REAL ? set->scene.surface.triangle_count : set->size;
    set->scene.is_drawn_circuit = !options.track && set->kind != REAL;
    bench_scene_free(&track);
    if (done)
        bench_progress(set->run, "%zu triangles%s", set->triangles, descriptions[set->kind]);
    return done && choose_methods(set, error);
}

static double median(const lineup *set, const char *method) {
    return bench_median(set->methods, set->count, method, 1);
}

/* The least median of the methods whose names start so, or NaN. */
static double best_median(const lineup *set, const char *prefix) {
    double best = NAN;
    for (const bench_method *method = set->methods; method < set->methods + set->count; method++)
        if (strncmp(method->result.method, prefix, strlen(prefix)) == 0)
            best = fmin(best, method->result.timing.p50);
    return best;
}

/* A target of 0 is none. */
static void add_ratio(lineup *set, const char *name, double value, bench_bound bound,
                      double target) {
    bench_add_ratio(&set->run->results, "pick", value, target > 0 ? bound : BENCH_NO_TARGET, target,
                    "%zu triangles%s: %s", set->triangles, descriptions[set->kind], name);
}

static void add_ratios(lineup *set) {
    bool small = set->kind == SUBDIVIDED && bench_size_is_near(set->size, SMALL);
    bool fine = set->kind == SUBDIVIDED && bench_size_is_near(set->size, LARGE);
    bool lengthy = set->kind == LENGTHENED && bench_size_is_near(set->size, LARGE);
    double ours = median(set, "trackmesh"), embree = median(set, "embree"),
           geos = median(set, "geos");
    add_ratio(set, "scan / trackmesh", median(set, "scan") / ours, BENCH_AT_LEAST, small ? 300 : 0);
    add_ratio(set, "embree / trackmesh", embree / ours, BENCH_AT_LEAST, small ? 2 : 0);
    add_ratio(set, "geos / trackmesh", geos / ours, BENCH_AT_LEAST, small ? 5 : 0);
    if (fine || lengthy)
        add_ratio(set, "the faster of those two / trackmesh", fmin(embree, geos) / ours,
                  BENCH_AT_LEAST, fine ? 4 : 0);
    add_ratio(set, "embree at its best / many-points",
              best_median(set, "embree") / median(set, "many-points"), BENCH_AT_LEAST,
              small || lengthy ? 2 : 0);
    add_ratio(set, "locate / pick-on-track", median(set, "locate") / median(set, "pick-on-track"),
              BENCH_AT_MOST, small || fine ? 3 : 0);
    add_ratio(set, "locate-mixed / trackmesh", median(set, "locate-mixed") / ours, BENCH_AT_MOST,
              small || fine || lengthy ? 5 : 0);
    if (fine && !isnan(embree))
        bench_add_note(&set->run->results, "pick",
                       "A finely subdivided track is all slivers, which is Embree's worst case. "
                       "The long track gives its ordinary figure.");
}

static bool measure(bench_run *run, size_t size, track_kind kind, trk_error *error) {
    lineup set = {.run = run, .kind = kind};
    bool done =
        set_up(&set, size, error) && bench_measure(run, set.methods, set.count, SECONDS, error);
    for (size_t i = 0; done && i < set.count; i++)
        bench_add_result(&run->results, &set.methods[i].result);
    if (done)
        add_ratios(&set);
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        if (set.indexes[i])
            peers[i]->destroy(set.indexes[i]);
    pick_scene_free(&set.scene);
    return done;
}

static bool measure_sizes(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
    if (options->size || (options->track && options->mesh.subdivisions))
        return measure(run, options->size, SUBDIVIDED, error);
    const size_t *sizes = options->full ? full_sizes : usual_sizes;
    size_t count = options->full ? COUNT_OF(full_sizes) : COUNT_OF(usual_sizes);
    for (size_t i = 0; i < count; i++) {
        /* A user's track cannot have fewer triangles than two to a span. */
        bool too_small = options->track && sizes[i] < 2 * options->track->knot_count;
        if ((!too_small || i + 1 == count) && !measure(run, sizes[i], SUBDIVIDED, error))
            return false;
    }
    return true;
}

bool bench_pick(bench_run *run, trk_error *error) {
    const bench_options *options = &run->options;
#if !defined(HAVE_EMBREE) || !defined(HAVE_GEOS)
    bench_add_note(&run->results, "pick",
                   "To time Embree and GEOS, build with libembree-dev and libgeos-dev installed.");
#endif
    bool lengthen = bench_wants_group(options, "long", !options->size && !options->track);
    if (lengthen && options->track)
        return FAIL(error, TRK_ERROR_INPUT,
                    "--group long lengthens the built-in circuit, so it takes no file");
    bool sized = options->size || options->mesh.subdivisions;
    return (!bench_wants_group(options, "real", !sized) || measure(run, 0, REAL, error)) &&
           (!bench_wants_group(options, "sizes", true) || measure_sizes(run, error)) &&
           (!lengthen || measure(run, options->size ? options->size : LARGE, LENGTHENED, error));
}
