/* The whole surface: what junctions, absent parts, welds and colliders cost, on one thread. The
 * yardstick is the bare sweep: the same paths and profiles, with none of those. */
#include "base/vec3.h"
#include "bench/peers/baselines.h"
#include "bench/peers/libraries.h"

enum { SMALL_GRID = 8, LARGE_GRID = 32, LONGER = 8 };
#define HILL 2.0 /* metres */

static subject *create(bench_run *run, bench_scene scene, subject_desc desc) {
    scene.mesh.threads = 1;
    return subject_create(run, scene, desc);
}

static bench_result *enter_drag(bench_run *run, const char *name, bench_scene scene,
                                subject_desc desc) {
    desc.kind = desc.kind ? desc.kind : SUBJECT_MESHED;
    return bench_enter(run, subject_dragging(create(run, scene, desc), name));
}

static bench_result *enter_whole(bench_run *run, const char *name, bench_scene scene,
                                 subject_kind kind) {
    return bench_enter(
        run, subject_regenerating(create(run, scene, (subject_desc){.kind = kind}), name));
}

static void measure(bench_run *run, const bench_scene *scene, const char *doing) {
    bench_measure(run, bench_knot_count(scene->track), 1, "%s %s", doing, scene->title);
}

/* The user's file, or else the pit-lane example. */
static void measure_junctions(bench_run *run, bool is_drag) {
    bool is_own = run->options.file != NULL;
    bench_begin(run, is_drag ? "drag" : "whole", "us");
    bench_scene scene = is_own ? bench_real_scene(run) : bench_pit_lane_scene(run);
    bench_result *surface = is_drag ? enter_drag(run, "surface", scene, (subject_desc){0})
                                    : enter_whole(run, "surface", scene, SUBJECT_MESHED);
    bench_result *bare = is_drag
                             ? enter_drag(run, "bare", scene, (subject_desc){.kind = SUBJECT_BARE})
                             : enter_whole(run, "bare", scene, SUBJECT_BARE);
    measure(run, &scene, is_drag ? "dragging a knot of" : "regenerating");
    bench_ratio_of(run, surface, bare, AT_MOST(is_own ? 0 : is_drag ? 6 : 20));
    bench_end(run);
}

static void measure_grids(bench_run *run, const char *workload, double hill) {
    bench_begin(run, workload, "us");
    bench_scene large = bench_grid_scene(run, LARGE_GRID, hill);
    bench_result *on = enter_drag(run, "32x32", large, (subject_desc){0});
    bench_result *small =
        enter_drag(run, "8x8", bench_grid_scene(run, SMALL_GRID, hill), (subject_desc){0});
    bench_result *off =
        enter_drag(run, "32x32-off", large, (subject_desc){.variation.no_junctions = true});
    measure(run, &large, hill > 0 ? "on hills, dragging a knot of" : "dragging a knot of");
    bench_ratio_of(run, on, small, AT_MOST(1.5));
    bench_ratio_of(run, on, off, AT_MOST(100));
    bench_end(run);
}

/* A drag costs the same on a longer circuit, if it costs only what changed. */
static void measure_collider_updates(bench_run *run) {
    bench_begin(run, "collider, drag", "us");
    subject_desc desc = {.with_collider = true};
    bench_scene usual =
        bench_as_road(run, run->options.file ? bench_real_scene(run)
                                             : bench_drawn_scene(run, BENCH_CIRCUIT_KNOTS));
    bench_result *update = enter_drag(run, "update", usual, desc), *longer = NULL;
    if (!run->options.file)
        longer = enter_drag(
            run, "update-8x-longer",
            bench_as_road(run, bench_drawn_scene(run, (size_t)LONGER * BENCH_CIRCUIT_KNOTS)), desc);
    measure(run, &usual, "a collider after a drag on");
    bench_ratio_of(run, longer, update, AT_MOST(1.5));
    bench_end(run);
}

/* ---- Welds and new colliders ----------------------------------------------------------------- */

typedef struct welding {
    subject *track;
    bench_triangles *welded;
} welding;

static welding *create_welding(bench_run *run, bench_scene scene) {
    welding *own = bench_allocate(run, 1, sizeof *own);
    own->track = create(run, scene, (subject_desc){.kind = SUBJECT_MESHED});
    own->welded = bench_welded(run, own->track->meshed);
    return own;
}

static void weld(void *state) {
    const welding *own = state;
    bench_weld(own->track->run, own->track->meshed, own->welded);
}

/* The whole profile holds the driving surface. */
static void check_weld(void *state) {
    const welding *own = state;
    const trk_vertex *vertices = own->welded->vertices;
    double area = 0;
    for (size_t i = 0; i < own->welded->count; i++) {
        const uint32_t *corners = own->welded->corners[i];
        trk_vec3 first = v3_of_floats(vertices[corners[0]].position);
        area += v3_length(v3_cross(v3_sub(v3_of_floats(vertices[corners[1]].position), first),
                                   v3_sub(v3_of_floats(vertices[corners[2]].position), first))) /
                2;
    }
    if (!own->track->run->options.file &&
        !(area >= 0.99 * trk_meshed_measure(own->track->meshed).area))
        bench_wrong(own->track->run, "its triangles do not cover the road");
}

static void measure_weld(bench_run *run) {
    bench_begin(run, "weld", "us");
    bench_scene scene = bench_as_road(run, bench_real_scene(run));
    welding *own = create_welding(run, scene);
    const bench_triangles *welded = own->welded;
    bench_result *ours = bench_enter(run, (bench_method){"weld", weld, own, .check = check_weld});
    bench_result *bare = enter_whole(run, "bare", scene, SUBJECT_BARE);
    bench_result *peer = meshopt_enter_weld(run, welded);
    size_t bytes =
        welded->vertex_count * sizeof(trk_vertex) + welded->count * sizeof *welded->corners;
    bench_result *copy = bench_enter(run, memory_copying(run, bytes, 1));
    measure(run, &scene, "welding");
    bench_add_figure(ours, "triangles", (double)welded->count);
    bench_ratio_of(run, ours, bare, AT_MOST(run->options.file ? 0 : 5));
    bench_ratio_of(run, peer, ours, AT_LEAST(1));
    bench_ratio_of(run, ours, copy, NO_TARGET);
    bench_headline_of(run, "Weld into one mesh",
                      run->options.file ? scene.title : "a circuit with kerbs", ours,
                      peer ? peer : copy);
    bench_end(run);
}

static void build_collider(void *state) {
    subject *own = state;
    trk_collider_destroy(own->collider);
    own->collider = trk_collider_create(own->meshed, &own->run->error);
    bench_require(own->run, own->collider != NULL);
}

/* Embree is given the welded triangles for nothing. */
static void measure_collider_builds(bench_run *run) {
    bench_begin(run, "collider, build", "us");
    bench_scene scene = bench_as_road(run, bench_real_scene(run));
    welding *own = create_welding(run, scene);
    bench_method building = subject_dragging(own->track, "trackmesh");
    building.run = build_collider;
    building.work = 1;
    bench_result *ours = bench_enter(run, building);
    embree *peer = embree_create(run, own->welded);
    if (peer)
        bench_enter(run, (bench_method){"embree-low", embree_rebuild, peer, .peer = true});
    measure(run, &scene, "building a collider of");
    bench_ratio_of(run, bench_best_peer(run, ""), ours, AT_LEAST(1));
    bench_end(run);
}

void bench_surface(bench_run *run) {
    measure_weld(run);
    if (run->options.brief)
        return;
    measure_junctions(run, false);
    measure_junctions(run, true);
    if (!run->options.file) {
        measure_grids(run, "level grid, drag", 0);
        measure_grids(run, "hilly grid, drag", HILL);
    }
    measure_collider_updates(run);
    measure_collider_builds(run);
}
