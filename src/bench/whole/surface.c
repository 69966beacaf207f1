/* The surface benchmark: what junctions, absent parts, welding and colliders cost beside the bare
 * sweep of the same paths, on one thread.
 *
 * Every edit really moves its knots, so nothing can be kept from the sample before. Each method
 * ends with the new vertices in a buffer of the caller's, whether emitted or copied from a patch.
 */
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "bench/harness.h"
#include "bench/pick/peer.h"
#include "bench/scene.h"

enum { DRAG_STEPS = 8, SMALL_GRID = 8, LARGE_GRID = 32, LONGER = 8, MAX_METHODS = 4 };

#define SECONDS 1.0
#define DRAG 0.05   /* of a typical width, in each step */
#define BLOCK 100.0 /* metres from one street of a grid to the next */
#define STREET 10.0
#define HILL 2.0

static const unsigned char pit_lane_example[] = {PIT_LANE_EXAMPLE};

typedef enum treatment { BARE, JUNCTIONS_OFF, JUNCTIONS_ON } treatment;

/* What a renderer would remember of a path. */
typedef struct drawn_path {
    trk_mesh *bare; /* NULL if a meshed track has the mesh */
    trk_target target;
    uint64_t *patch_revisions;
} drawn_path;

typedef struct subject {
    trk_track *track;
    trk_meshed *meshed; /* NULL for bare meshes */
    drawn_path *paths;  /* by id, which is also the index */
    uint32_t *ids;
    size_t path_count;
    uint64_t revision;
    char *copied; /* the last patch */
    size_t copied_capacity;
    trk_knot *knots;
    size_t knot_capacity;

    size_t turn;       /* chooses the knot that is dragged, and which way all are moved */
    size_t path, knot; /* the last that was dragged */
    trk_collider *collider;
    trk_weld_arrays arrays;
    bench_surface surface;
    void *embree;
} subject;

/* ---- Tracks ---------------------------------------------------------------------------------- */

static const trk_path_details road = {.profile.kind = TRK_PROFILE_ROAD};

/* Streets that have a knot at each crossing, and run one block past the last. */
static trk_track *make_grid(size_t size, double hill, trk_error *error) {
    trk_track *track = trk_track_create(NULL, error);
    trk_knot knots[LARGE_GRID + 2];
    for (size_t street = 0; track && street < 2 * size; street++) {
        for (size_t i = 0; i < size + 2; i++) {
            double along = BLOCK * (double)i, across = BLOCK * (double)(street % size + 1);
            trk_vec3 at =
                street < size ? (trk_vec3){along, across, 0} : (trk_vec3){across, along, 0};
            at.z = hill * sin(at.x / BLOCK) * cos(at.y / BLOCK);
            knots[i] =
                (trk_knot){.position = at, .width_left = STREET / 2, .width_right = STREET / 2};
        }
        if (!trk_track_insert_path(track, street,
                                   &(trk_path_desc){.knots = knots, .knot_count = size + 2}, &road,
                                   error)) {
            trk_track_destroy(track);
            return NULL;
        }
    }
    return track;
}

static trk_track *make_circuit(const bench_options *options, trk_error *error) {
    bench_scene scene = {0};
    trk_track *track =
        bench_real_scene_create(&scene, options, error) ? trk_track_create(NULL, error) : NULL;
    if (track && !trk_track_insert_path(track, 0, &scene.path, &road, error)) {
        trk_track_destroy(track);
        track = NULL;
    }
    bench_scene_free(&scene);
    return track;
}

static trk_track *make_pit_lane(trk_error *error) {
    return trk_track_read_memory(pit_lane_example, sizeof pit_lane_example, "pit-lane.track.json",
                                 NULL, error);
}

/* ---- Following edits ------------------------------------------------------------------------- */

static trk_mesh *mesh_of(const subject *own, size_t index) {
    return own->meshed ? trk_meshed_mesh(own->meshed, index) : own->paths[index].bare;
}

static bool copy_patch(subject *own, const trk_patch *patch) {
    size_t vertices = patch->vertex_count * sizeof *patch->vertices,
           indices = patch->index_count * sizeof *patch->indices;
    if (!ARRAY_RESERVE(own->copied, own->copied_capacity, vertices + indices))
        return false;
    memcpy(own->copied, patch->vertices, vertices);
    memcpy(own->copied + vertices, patch->indices, indices);
    return true;
}

static bool draw_path(subject *own, uint32_t id) {
    drawn_path *path = &own->paths[id];
    const trk_mesh *mesh = mesh_of(own, id);
    trk_mesh_info info = trk_mesh_describe(mesh);
    const uint64_t *revisions = trk_mesh_revisions(mesh);
    for (uint32_t chunk = 0; chunk < info.slot_count && chunk < path->target.slot_count; chunk++) {
        trk_patch patch;
        if (trk_meshed_patch(own->meshed, id, chunk, &patch)) {
            if (patch.revision != path->patch_revisions[chunk] && !copy_patch(own, &patch))
                return false;
            path->patch_revisions[chunk] = patch.revision;
        } else if (revisions[chunk] > path->target.since) {
            trk_mesh_emit_chunk(mesh, chunk, TRK_LAYOUT_STANDARD,
                                (trk_vertex *)path->target.vertices +
                                    (size_t)chunk * info.slot_vertices);
        }
    }
    path->target.since = info.revision;
    return true;
}

/* Bare meshes are told which paths have been edited. */
static bool catch_up(subject *own, size_t first, size_t end, trk_error *error) {
    for (drawn_path *path = own->paths + first; !own->meshed && path < own->paths + end; path++) {
        if (!trk_mesh_update_and_emit(path->bare, &path->target, error))
            return false;
        path->target.since = trk_mesh_describe(path->bare).revision;
    }
    if (!own->meshed)
        return true;
    if (!trk_meshed_update(own->meshed, error))
        return false;
    if (own->collider)
        return trk_collider_update(own->collider, own->meshed, error);
    size_t count = trk_meshed_changes(own->meshed, own->revision, own->ids, own->path_count);
    own->revision = trk_meshed_describe(own->meshed).revision;
    for (size_t i = 0; i < count; i++)
        if (!draw_path(own, own->ids[i]))
            return fail_memory(error);
    return true;
}

static bool set_up_path(subject *own, size_t index, trk_mesh_desc options, trk_error *error) {
    drawn_path *path = &own->paths[index];
    options.profile = trk_track_details(own->track, index).profile;
    if (!own->meshed &&
        !(path->bare = trk_mesh_create(trk_track_path(own->track, index), &options, error)))
        return false;
    trk_mesh_info info = trk_mesh_describe(mesh_of(own, index));
    path->target.slot_count = 2 * info.slot_count + 2;
    path->target.vertices =
        calloc(path->target.slot_count * info.slot_vertices, sizeof(trk_vertex));
    path->patch_revisions = calloc(path->target.slot_count, sizeof *path->patch_revisions);
    return (path->target.vertices && path->patch_revisions) || fail_memory(error);
}

/* It takes the track, which may be NULL after a failure. Free the subject whatever the result. */
static bool set_up(subject *own, trk_track *track, treatment how, const bench_run *run,
                   trk_error *error) {
    trk_meshed_desc options = {.mesh = run->options.mesh};
    options.mesh.threads = 1;
    own->track = track;
    if (!track ||
        !trk_track_set_settings(track, &(trk_track_settings){.junctions = how == JUNCTIONS_ON},
                                error) ||
        (how != BARE && !(own->meshed = trk_meshed_create(track, &options, error))))
        return false;
    size_t count = trk_track_describe(track).path_count;
    own->paths = calloc(count, sizeof *own->paths);
    own->ids = calloc(count, sizeof *own->ids);
    if (!own->paths || !own->ids)
        return fail_memory(error);
    while (own->path_count < count)
        if (!set_up_path(own, own->path_count++, options.mesh, error))
            return false;
    return catch_up(own, 0, count, error);
}

static void free_subject(subject *own) {
    for (drawn_path *path = own->paths; path && path < own->paths + own->path_count; path++) {
        trk_mesh_destroy(path->bare);
        free(path->target.vertices);
        free(path->patch_revisions);
    }
#ifdef HAVE_EMBREE
    if (own->embree)
        bench_embree.destroy(own->embree);
#endif
    bench_surface_free(&own->surface);
    trk_collider_destroy(own->collider);
    trk_meshed_destroy(own->meshed);
    trk_track_destroy(own->track);
    void *arrays[] = {own->paths,
                      own->ids,
                      own->copied,
                      own->knots,
                      own->arrays.positions.first,
                      own->arrays.indices.first};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    *own = (subject){0};
}

/* ---- The methods ----------------------------------------------------------------------------- */

static bool move_knots(subject *own, size_t index, size_t first, size_t count, double widths,
                       trk_error *error) {
    if (!ARRAY_RESERVE(own->knots, own->knot_capacity, count))
        return fail_memory(error);
    const trk_knot *knots = trk_path_describe(trk_track_path(own->track, index)).knots;
    double distance = widths * (knots->width_left + knots->width_right);
    for (size_t i = 0; i < count; i++) {
        own->knots[i] = knots[first + i];
        own->knots[i].position =
            v3_add(own->knots[i].position, (trk_vec3){0.6 * distance, 0.8 * distance, 0});
    }
    return trk_track_splice(own->track, index, first, count, own->knots, count, NULL, error);
}

static size_t knot_count(const subject *own, size_t index) {
    return trk_path_describe(trk_track_path(own->track, index)).knot_count;
}

static bool run_whole(void *opaque, trk_error *error) {
    subject *own = opaque;
    own->turn++;
    for (size_t i = 0; i < own->path_count; i++)
        if (!move_knots(own, i, 0, knot_count(own, i), own->turn % 2 ? DRAG : -DRAG, error))
            return false;
    return catch_up(own, 0, own->path_count, error);
}

/* Every knot of the track has its turn, in an order that jumps about. */
static bool choose_knot(void *opaque, trk_error *error) {
    subject *own = opaque;
    size_t total = 0;
    (void)error;
    for (size_t i = 0; i < own->path_count; i++)
        total += knot_count(own, i);
    own->knot = total ? ++own->turn * 7919 % total : 0;
    for (own->path = 0; own->knot >= knot_count(own, own->path); own->path++)
        own->knot -= knot_count(own, own->path);
    return true;
}

/* Out, and back again. */
static bool run_drag(void *opaque, trk_error *error) {
    subject *own = opaque;
    for (int step = 0; step < DRAG_STEPS; step++)
        if (!move_knots(own, own->path, own->knot, 1, 2 * step < DRAG_STEPS ? DRAG : -DRAG,
                        error) ||
            !catch_up(own, own->path, own->path + 1, error))
            return false;
    return true;
}

/* The edited track has the area of one that is meshed afresh, and a collider holds its knot. */
static bool check_edits(void *opaque, trk_error *error) {
    subject *own = opaque;
    trk_mesh_info info = trk_mesh_describe(mesh_of(own, own->path));
    if (info.slot_count > own->paths[own->path].target.slot_count)
        return FAIL(error, TRK_ERROR_INPUT, "the mesh has outgrown its buffer");
    if (!own->meshed)
        return true;
    trk_meshed *fresh = trk_meshed_create(own->track, NULL, error);
    if (!fresh)
        return false;
    double area = trk_meshed_measure(fresh).area;
    trk_meshed_destroy(fresh);
    trk_vec3 above =
        v3_add(trk_mesh_place(mesh_of(own, own->path), info.length / 2, 0), (trk_vec3){0, 0, 1});
    return (fabs(trk_meshed_measure(own->meshed).area / area - 1) < 1e-3 &&
            (!own->collider || trk_collider_cast(own->collider, above, (trk_vec3){0, 0, -1}, 2,
                                                 &(trk_contact){0}))) ||
           FAIL(error, TRK_ERROR_INPUT, "the edited surface is not that of a fresh track");
}

/* Into a game's vertices of a position, a normal and UVs. The first run allocates them. */
static bool run_weld(void *opaque, trk_error *error) {
    subject *own = opaque;
    trk_weld_arrays *arrays = &own->arrays;
    if (!trk_meshed_weld_counts(own->meshed, NULL, &arrays->room, error))
        return false;
    if (!arrays->positions.first) {
        trk_vertex *vertices = calloc(arrays->room.vertex_count + 1, sizeof *vertices);
        arrays->positions = (trk_strided){vertices, sizeof *vertices};
        arrays->indices.first = calloc(arrays->room.triangle_count + 1, sizeof(uint32_t[3]));
        if (!vertices || !arrays->indices.first)
            return fail_memory(error);
        arrays->normals = (trk_strided){vertices->normal, sizeof *vertices};
        arrays->uvs = (trk_strided){&vertices->u, sizeof *vertices};
    }
    return trk_meshed_weld(own->meshed, NULL, arrays, error);
}

static bool run_collider(void *opaque, trk_error *error) {
    subject *own = opaque;
    trk_collider_destroy(own->collider);
    own->collider = trk_collider_create(own->meshed, error);
    return own->collider != NULL;
}

static bool run_embree(void *opaque, trk_error *error) {
#ifdef HAVE_EMBREE
    const subject *own = opaque;
    return bench_embree_build_quickly(own->embree, &own->surface, error);
#else
    (void)opaque;
    return FAIL(error, TRK_ERROR_SYSTEM, "build with libembree-dev installed");
#endif
}

/* ---- The rows -------------------------------------------------------------------------------- */

/* Methods that are timed side by side. */
typedef struct contest {
    bench_run *run;
    subject subjects[MAX_METHODS];
    bench_method methods[MAX_METHODS];
    size_t count;
    trk_error *error;
} contest;

static bool enter(contest *own, const char *method, trk_track *track, treatment how,
                  bench_step *step) {
    subject *next = &own->subjects[own->count];
    own->methods[own->count++] = (bench_method){
        .result = {"surface", method, .threads = 1, .unit = "us", .peer = step == run_embree},
        .work = step == run_drag ? DRAG_STEPS : 1,
        .state = next,
        .prepare = step == run_drag ? choose_knot : NULL,
        .run = step,
        .check = check_edits};
    return set_up(next, track, how, own->run, own->error);
}

/* Measures if `entered`, and in any case makes ready for the next contest. */
static bool decide(contest *own, bool entered, const char *workload, const char *scene) {
    size_t knots = 0;
    for (size_t i = 0; entered && i < own->subjects[0].path_count; i++)
        knots += knot_count(&own->subjects[0], i);
    for (size_t i = 0; i < own->count; i++) {
        own->methods[i].result.workload = workload;
        own->methods[i].result.scene = scene;
        own->methods[i].result.size = knots;
    }
    bench_progress(own->run, "%s", workload);
    bool done = entered && bench_measure(own->run, own->methods, own->count, SECONDS, own->error);
    for (size_t i = 0; i < own->count; i++) {
        if (done)
            bench_add_result(&own->run->results, &own->methods[i].result);
        free_subject(&own->subjects[i]);
    }
    own->count = 0;
    return done;
}

/* With a target of 0, there is none. */
static bool compare(const contest *own, size_t method, size_t with, double target) {
    const bench_result *a = &own->methods[method].result, *b = &own->methods[with].result;
    bench_add_ratio(&own->run->results, "surface", a->timing.p50 / b->timing.p50,
                    target > 0 ? BENCH_AT_MOST : BENCH_NO_TARGET, target, "%s: %s / %s",
                    a->workload, a->method, b->method);
    return true;
}

static bool measure_pit_lane(contest *own, const char *workload, bench_step *step, double target) {
    return decide(own,
                  enter(own, "surface", make_pit_lane(own->error), JUNCTIONS_ON, step) &&
                      enter(own, "bare", make_pit_lane(own->error), BARE, step),
                  workload, NULL) &&
           compare(own, 0, 1, target);
}

static bool measure_grids(contest *own, const char *workload, double hill) {
    return decide(own,
                  enter(own, "32x32", make_grid(LARGE_GRID, hill, own->error), JUNCTIONS_ON,
                        run_drag) &&
                      enter(own, "8x8", make_grid(SMALL_GRID, hill, own->error), JUNCTIONS_ON,
                            run_drag) &&
                      enter(own, "32x32-off", make_grid(LARGE_GRID, hill, own->error),
                            JUNCTIONS_OFF, run_drag),
                  workload, NULL) &&
           compare(own, 0, 1, 1.5) && compare(own, 0, 2, 100);
}

static bool enter_circuit(contest *own, const char *method, treatment how, bench_step *step) {
    return enter(own, method, make_circuit(&own->run->options, own->error), how, step);
}

static bool measure_circuit(contest *own) {
    const char *scene = own->run->options.scene;
    return decide(own,
                  enter_circuit(own, "junctions-on", JUNCTIONS_ON, run_drag) &&
                      enter_circuit(own, "junctions-off", JUNCTIONS_OFF, run_drag),
                  "circuit, drag", scene) &&
           compare(own, 0, 1, 2) &&
           decide(own,
                  enter_circuit(own, "weld", JUNCTIONS_OFF, run_weld) &&
                      enter_circuit(own, "bare", BARE, run_whole),
                  "circuit, whole", scene) &&
           compare(own, 0, 1, 5);
}

/* A drag with a collider to keep up costs the same on a longer circuit, if it costs what changed.
 */
static bool measure_collider_updates(contest *own) {
    bench_options usual = {0}, longer = {0};
    bench_scene scene = {0};
    bool sized = bench_real_scene_create(&scene, &usual, own->error);
    longer.size = LONGER * scene.size;
    bench_scene_free(&scene);
    return decide(own,
                  sized &&
                      enter(own, "update", make_circuit(&usual, own->error), JUNCTIONS_OFF,
                            run_drag) &&
                      run_collider(&own->subjects[0], own->error) &&
                      enter(own, "update-8x-longer", make_circuit(&longer, own->error),
                            JUNCTIONS_OFF, run_drag) &&
                      run_collider(&own->subjects[1], own->error),
                  "collider, drag", NULL) &&
           compare(own, 1, 0, 1.5);
}

/* Embree is given the welded triangles for nothing. It is left out if it is not installed. */
static bool measure_collider_builds(contest *own) {
    bool entered =
        enter_circuit(own, "trackmesh", JUNCTIONS_OFF, run_collider) &&
        enter_circuit(own, "embree-low", JUNCTIONS_OFF, run_embree) &&
        bench_surface_weld(&own->subjects[1].surface, own->subjects[1].meshed, own->error);
    trk_error cause = {TRK_ERROR_SYSTEM, "build with libembree-dev installed"};
#ifdef HAVE_EMBREE
    own->subjects[1].embree =
        entered ? bench_embree.create(&own->subjects[1].surface, NULL, &cause) : NULL;
#endif
    bool has_embree = own->subjects[1].embree != NULL;
    if (entered && !has_embree) {
        bench_add_note(&own->run->results, "surface", "Embree is left out: %s", cause.message);
        free_subject(&own->subjects[--own->count]);
    }
    return decide(own, entered, "collider, build", own->run->options.scene) &&
           (!has_embree || compare(own, 0, 1, 1));
}

bool bench_whole_surface(bench_run *run, trk_error *error) {
    if (run->options.size)
        return FAIL(error, TRK_ERROR_INPUT, "the surface benchmark has its own sizes");
    contest own = {.run = run, .error = error};
    return measure_pit_lane(&own, "pit lane, whole", run_whole, 20) &&
           measure_pit_lane(&own, "pit lane, drag", run_drag, 6) &&
           measure_grids(&own, "level grid, drag", 0) &&
           measure_grids(&own, "hilly grid, drag", HILL) && measure_circuit(&own) &&
           measure_collider_updates(&own) && measure_collider_builds(&own);
}
