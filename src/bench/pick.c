/* Picking: which triangle lies under a point, on one track and among very many roads.
 *
 * The points come in random order, and lie up to twice the half-width from the centre line, so that
 * half of them hit. Building an index is not timed. */
#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
#include "bench/peers/libraries.h"
#include "bench/subject.h"

enum {
    POINTS = 1 << 16,
    BATCH = 1024, /* the most points in a sample */
    SMALL = 17000,
    LARGE = 1000000,
    CIRCUIT_KNOTS = 340,        /* 6.8 km, like a real circuit */
    SCAN_BATCH_TESTS = 2000000, /* triangles that the scan tests in one sample */
    SCAN_CHECKED_BATCHES = 32,
    MAX_INDEXED_SIZE = 2500000, /* beyond it, a peer's index takes too long to build */
    ROADS = 50000
};

/* Peers work in floats and may slip between triangles, so they differ on a few points at edges. */
#define MOST_DISAGREEMENT 0.005

/* Points on a track, and what each method needs to answer them. */
typedef struct quiz {
    bench_run *run;
    const trk_meshed *meshed;
    const trk_mesh *sole; /* the mesh to ask, if it is the whole track */
    double xy[POINTS][2];
    bool hits[POINTS]; /* by trackmesh, one at a time */

    const bench_triangles *surface;
    bool ribbon_hits[POINTS]; /* the same, on the peers' surface, which has no rounded corners */
    double centred[POINTS][2];
    bench_ray rays[POINTS];
    double (*plan)[3][2]; /* of each triangle, for the scan */
    const embree *embree;
    const geos *geos;
} quiz;

/* A sample answers the next `batch` points, so that no method meets the same ones again soon. */
typedef struct pick_method {
    const quiz *asked;
    size_t first, batch;
    int packet;
    bool is_peer, hits[BATCH];
} pick_method;

/* ---- The methods ----------------------------------------------------------------------------- */

static bool pick_one(const quiz *asked, size_t point, trk_hit *hit) {
    const double *xy = asked->xy[point];
    return asked->sole ? trk_mesh_pick(asked->sole, xy[0], xy[1], 0, hit)
                       : trk_meshed_pick(asked->meshed, xy[0], xy[1], 0, hit);
}

static void pick_singly(void *state) {
    pick_method *own = state;
    trk_hit hit;
    for (size_t i = 0; i < own->batch; i++)
        own->hits[i] = pick_one(own->asked, own->first + i, &hit);
}

static void pick_many(void *state) {
    pick_method *own = state;
    const quiz *asked = own->asked;
    trk_point_pick picks[BATCH];
    if (asked->sole)
        trk_mesh_pick_points(asked->sole, asked->xy[own->first], own->batch, picks);
    else
        trk_meshed_pick_points(asked->meshed, asked->xy[own->first], own->batch, picks);
    for (size_t i = 0; i < own->batch; i++)
        own->hits[i] = picks[i].chunk != TRK_NO_CHUNK;
}

static void locate(void *state) {
    pick_method *own = state;
    const quiz *asked = own->asked;
    for (size_t i = 0; i < own->batch; i++) {
        const double *xy = asked->xy[own->first + i];
        own->hits[i] = asked->sole ? trk_mesh_locate(asked->sole, xy[0], xy[1]).hit
                                   : trk_meshed_locate(asked->meshed, xy[0], xy[1]).hit;
    }
}

static double side_of(const double from[2], const double to[2], const double point[2]) {
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

/* The textbook's pick: the containment test on every triangle. */
static void scan(void *state) {
    pick_method *own = state;
    const quiz *asked = own->asked;
    for (size_t i = 0; i < own->batch; i++) {
        const double *point = asked->centred[own->first + i];
        bool found = false;
        for (double(*at)[3][2] = asked->plan; at < asked->plan + asked->surface->count; at++) {
            double a = side_of((*at)[0], (*at)[1], point), b = side_of((*at)[1], (*at)[2], point),
                   c = side_of((*at)[2], (*at)[0], point);
            found |= (a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0);
        }
        own->hits[i] = found;
    }
}

static void ask_embree(void *state) {
    pick_method *own = state;
    float distances[BATCH];
    embree_cast(own->asked->embree, own->asked->rays + own->first, own->batch, own->packet,
                distances);
    for (size_t i = 0; i < own->batch; i++)
        own->hits[i] = distances[i] < INFINITY;
}

static void ask_geos(void *state) {
    pick_method *own = state;
    for (size_t i = 0; i < own->batch; i++)
        own->hits[i] = geos_meets(own->asked->geos, own->first + i);
}

static void next_batch(void *state) {
    pick_method *own = state;
    own->first = own->first + 2 * own->batch > POINTS ? 0 : own->first + own->batch;
}

static size_t count_differences(const pick_method *own) {
    const bool *expected = own->is_peer ? own->asked->ribbon_hits : own->asked->hits;
    size_t count = 0;
    for (size_t i = 0; i < own->batch; i++)
        count += own->hits[i] != expected[own->first + i];
    return count;
}

static void check_batch(void *state) {
    const pick_method *own = state;
    size_t count = count_differences(own);
    if (count > (own->is_peer ? BATCH / 20 : 0))
        bench_wrong(own->asked->run, "%zu points differ from single picks", count);
}

/* ---- Setting up ------------------------------------------------------------------------------ */

static quiz *create_quiz(bench_run *run, bench_scene scene) {
    quiz *asked = bench_allocate(run, 1, sizeof *asked);
    scene = bench_vary(run, scene, (bench_variation){0});
    asked->run = run;
    asked->meshed = bench_meshed(run, &scene);
    trk_meshed_info info = trk_meshed_describe(asked->meshed);
    if (info.path_count == 1 && !trk_track_get_settings(scene.track).junctions)
        asked->sole = trk_meshed_mesh(asked->meshed, 0);
    uint64_t random = 1;
    size_t count = 0;
    for (double start = 0, path = 0; count < POINTS; path++) {
        const trk_mesh *mesh = trk_meshed_mesh(asked->meshed, (size_t)path);
        double length = trk_mesh_describe(mesh).length;
        start += length;
        bool is_last = path + 1 == (double)info.path_count;
        for (; count < POINTS && (is_last || (double)count < POINTS * start / info.length);
             count++) {
            trk_sample at = trk_mesh_sample(mesh, random_between(&random, 0, length));
            double d = random_between(&random, -2 * at.width_right, 2 * at.width_left);
            trk_vec3 point = v3_add_scaled(at.position, at.side, d);
            size_t place = random_below(&random, count + 1); /* which shuffles them */
            memmove(asked->xy[count], asked->xy[place], sizeof *asked->xy);
            memcpy(asked->xy[place], (double[]){point.x, point.y}, sizeof *asked->xy);
        }
    }
    for (size_t i = 0; i < POINTS; i++) {
        trk_hit hit;
        asked->hits[i] = pick_one(asked, i, &hit);
        if (asked->hits[i] &&
            !trk_triangle_contains(hit.corners, asked->xy[i][0], asked->xy[i][1], 1e-3))
            bench_wrong(run, "a point is not in the triangle that was picked");
    }
    return asked;
}

static bench_result *enter(const quiz *asked, bench_method method, pick_method how) {
    pick_method *own = method.state = bench_allocate(asked->run, 1, sizeof *own);
    *own = (pick_method){asked, 0, how.batch ? how.batch : BATCH, how.packet, method.peer, {0}};
    method.prepare = next_batch;
    method.check = check_batch;
    method.work = (double)own->batch;

    /* A peer must first agree on all the points, or on as many as the scan has time for. */
    size_t most = method.run == scan ? SCAN_CHECKED_BATCHES : POINTS / own->batch;
    double differences = 0;
    for (size_t i = 0; method.peer && i < most; i++) {
        next_batch(own);
        method.run(own);
        differences += (double)count_differences(own);
    }
    if (differences <= 1 + MOST_DISAGREEMENT * (double)(most * own->batch))
        return bench_enter(asked->run, method);
    if (!asked->run->options.file)
        bench_wrong(asked->run, "%s disagrees on %.0f points", method.name, differences);
    bench_note_that(asked->run, "%s is left out, as it disagrees about this track.", method.label);
    return NULL;
}

static bench_result *enter_ours(const quiz *asked, const char *name, bench_step *step) {
    return enter(asked, (bench_method){name, step, .peer = false}, (pick_method){0});
}

static bench_result *enter_peer(const quiz *asked, const char *name, const char *label,
                                bench_step *step, pick_method how) {
    return enter(asked, (bench_method){name, step, .peer = true, .label = label}, how);
}

typedef struct peers {
    bench_result *scan, *embree, *geos;
} peers;

/* They are given the driving surfaces alone. */
static peers enter_peers(quiz *asked, bench_scene scene) {
    bench_run *run = asked->run;
    const bench_triangles *surface = asked->surface = bench_driving_surfaces(run, scene);
    peers entered = {0};
    if (surface->count == 0)
        return entered;
    float top = (float)(trk_meshed_describe(asked->meshed).max.z - surface->centre.z) + 1;
    for (size_t i = 0; i < POINTS; i++) {
        double x = asked->centred[i][0] = asked->xy[i][0] - surface->centre.x;
        double y = asked->centred[i][1] = asked->xy[i][1] - surface->centre.y;
        asked->ribbon_hits[i] =
            trk_meshed_pick(surface->source, asked->xy[i][0], asked->xy[i][1], 0, &(trk_hit){0});
        asked->rays[i] = (bench_ray){{(float)x, (float)y, top}, {0, 0, -1}, INFINITY};
    }
    asked->plan = bench_allocate(run, surface->count, sizeof *asked->plan);
    for (size_t i = 0; i < 6 * surface->count; i++)
        asked->plan[i / 6][i / 2 % 3][i % 2] =
            surface->vertices[surface->corners[i / 6][i / 2 % 3]].position[i % 2];
    pick_method few = {.batch = (size_t)clamp(SCAN_BATCH_TESTS / (double)surface->count, 1, BATCH)};
    entered.scan = enter_peer(asked, "scan", "a scan of all triangles", scan, few);
    if (surface->count > MAX_INDEXED_SIZE && !run->options.full) {
        bench_note_that(run, "At this size, Embree and GEOS need --full.");
        return entered;
    }
    if ((asked->embree = embree_create(run, surface))) {
        entered.embree =
            enter_peer(asked, "embree", "Embree", ask_embree, (pick_method){.packet = 1});
        static const char *const names[] = {"embree-4", "embree-8", "embree-16"};
        for (int i = 0; entered.embree && i < 3; i++)
            enter_peer(asked, names[i], "Embree's packets", ask_embree,
                       (pick_method){.packet = 4 << i});
    }
    if ((asked->geos = geos_create(run, surface, *asked->centred, POINTS)))
        entered.geos = enter_peer(asked, surface->path_count > 1 ? "geos-strtree" : "geos", "GEOS",
                                  ask_geos, (pick_method){0});
    return entered;
}

static bench_result *faster(bench_result *a, bench_result *b) {
    return !a || (b && b->seconds < a->seconds) ? b : a;
}

/* ---- The benchmarks -------------------------------------------------------------------------- */

/* Ends the contest that `scene` was made in. */
static void measure(bench_run *run, bench_scene scene, const char *workload) {
    quiz *asked = create_quiz(run, scene);
    bench_result *one = enter_ours(asked, "trackmesh", pick_singly);
    bench_result *many = enter_ours(asked, "many-points", pick_many);
    bench_result *located = enter_ours(asked, "locate-mixed", locate);
    peers others = enter_peers(asked, scene);
    bool is_real = bench_same_text(workload, "real"), is_held = !run->options.file && !is_real;
    bench_measure(run, scene.size, 1.5, "%s of %zu triangles%s", scene.title, asked->surface->count,
                  !workload ? ", finely cut" : "");
    bool is_small = is_held && !workload && scene.size == SMALL;
    bool is_fine = is_held && !workload && scene.size == LARGE;
    bool is_long = is_held && workload && scene.size == LARGE;
    bench_ratio_of(run, others.scan, one, AT_LEAST(is_small ? 300 : 0));
    bench_ratio_of(run, others.embree, one, AT_LEAST(is_small ? 2 : is_fine ? 4 : 0));
    bench_ratio_of(run, others.geos, one, AT_LEAST(is_small ? 5 : is_fine ? 4 : 0));
    bench_ratio_of(run, bench_best_peer(run, "embree"), many,
                   AT_LEAST(is_small || is_long ? 2 : 0));
    bench_ratio_of(run, located, one, AT_MOST(is_small || is_fine || is_long ? 5 : 0));
    if (is_fine && others.embree)
        bench_note_that(run, "A finely cut track is all slivers, which is Embree's worst case.");
    if (is_real) {
        bench_headline_of(run, "Pick a point", "one at a time", one,
                          faster(faster(others.embree, others.geos), others.scan));
        bench_headline_of(run, "Pick a point", "1,024 at a time", many, bench_best_peer(run, ""));
    }
    bench_end(run);
}

/* The drawn circuit keeps its length, and is cut ever more finely. */
static void measure_size(bench_run *run, size_t size) {
    bench_begin(run, NULL, "ns/query");
    bench_options *options = &run->options;
    uint32_t chosen = options->mesh.subdivisions;
    if (!options->file && !chosen)
        options->mesh.subdivisions =
            (uint32_t)clamp(round((double)size / 2 / CIRCUIT_KNOTS), 1, TRK_MAX_VERTICES);
    bench_scene scene = bench_sized_scene(run, size);
    options->mesh.subdivisions = chosen;
    measure(run, scene, NULL);
}

void bench_pick(bench_run *run) {
    static const size_t usual[] = {SMALL, 136000, LARGE, 0};
    static const size_t full[] = {2040, SMALL, 68000, 272000, LARGE, 4000000, 0};
    const bench_options *options = &run->options;
    bool is_built_in = !options->file && !options->brief;
    if (bench_wants_group(run, "real", !options->size)) {
        bench_begin(run, "real", "ns/query");
        measure(run, bench_real_scene(run), "real");
    }
    if (bench_wants_group(run, "sizes", is_built_in || options->size))
        for (const size_t *sizes = bench_sizes(run, usual, full); *sizes; sizes++)
            if (!options->file || !sizes[1] || *sizes > 2 * bench_knot_count(options->file))
                measure_size(run, *sizes);
    if (bench_wants_group(run, "long", is_built_in && !options->size)) {
        if (options->file)
            BENCH_FAIL(run, TRK_ERROR_INPUT,
                       "--group long lengthens the built-in circuit, so it takes no file");
        bench_begin(run, "long", "ns/query");
        measure(run, bench_sized_scene(run, options->size ? options->size : LARGE), "long");
    }
}

void bench_roads(bench_run *run) {
    if (run->options.file)
        BENCH_FAIL(run, TRK_ERROR_INPUT, "the roads benchmark makes its own track");
    size_t roads = run->options.size ? run->options.size : ROADS;
    bench_begin(run, NULL, "ns/query");
    bench_scene town = bench_town_scene(run, roads);
    quiz *asked = create_quiz(run, town), *circuit = create_quiz(run, bench_real_scene(run));
    circuit->sole = NULL;
    bench_result *pick = enter_ours(asked, "pick", pick_singly);
    bench_result *on_circuit = enter_ours(circuit, "pick-one-circuit", pick_singly);
    peers others = enter_peers(asked, town);
    subject *edited = subject_create(run, town, (subject_desc){.kind = SUBJECT_MESHED});
    bench_method edits[] = {subject_scattering(edited, "edit-one"),
                            subject_regenerating(edited, "edit-all")};
    edits[0].unit = edits[1].unit = "us/road";
    edits[1].work = (double)roads;
    bench_result *one = bench_enter(run, edits[0]), *all = bench_enter(run, edits[1]);
    bench_measure(run, roads, 4, "a town of %zu roads", roads);
    double kilobytes = (double)trk_meshed_describe(asked->meshed).memory / 1e3 / (double)roads;
    bench_add_figure(pick, "kb_per_road", kilobytes);
    bench_ratio_of(run, pick, on_circuit, AT_MOST(20));
    bench_ratio_of(run, others.geos, pick, AT_LEAST(1));
    bench_ratio_of(run, others.embree, pick, NO_TARGET);
    bench_ratio_of(run, one, all, NO_TARGET);
    bench_count_of(run, "kB of mesh / road", kilobytes, AT_MOST(16));
    bench_end(run);
}
