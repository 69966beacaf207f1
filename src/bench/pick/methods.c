/* Running and checking each way of answering point queries. */
#include "bench/pick/methods.h"

#include <float.h>

#include "base/array.h"
#include "base/fail.h"
#include "base/random.h"
#include "base/vec3.h"

enum { POINT_COUNT = 65536 };

/* `reach` is how far across the points go, as a multiple of the track's width. */
static trk_vec3 random_point(const trk_mesh *mesh, double reach, uint64_t *random) {
    trk_sample at =
        trk_mesh_sample(mesh, random_between(random, 0, trk_mesh_describe(mesh).length));
    double d = random_between(random, -reach * at.width_right, reach * at.width_left);
    return v3_add_scaled(at.position, at.side, d);
}

static void scatter_points(pick_scene *scene) {
    uint64_t random = 1;
    for (size_t i = 0; i < POINT_COUNT; i++) {
        trk_vec3 point = random_point(scene->mesh, 2, &random);
        trk_vec3 centred = v3_sub(point, scene->surface.centre);
        memcpy(scene->mixed.xy[i], (double[]){point.x, point.y}, sizeof *scene->mixed.xy);
        memcpy(scene->centred.xy[i], (double[]){centred.x, centred.y}, sizeof *scene->mixed.xy);
        point = random_point(scene->mesh, 1, &random);
        memcpy(scene->on_track.xy[i], (double[]){point.x, point.y}, sizeof *scene->mixed.xy);
    }
}

bool pick_scene_create(pick_scene *scene, const bench_scene *track, trk_error *error) {
    *scene = (pick_scene){.path = trk_path_create(&track->path, error)};
    scene->mesh = scene->path ? trk_mesh_create(scene->path, &track->mesh, error) : NULL;
    if (!scene->mesh || !bench_surface_create(&scene->surface, scene->mesh, error))
        return false;
    bench_points *sets[] = {&scene->mixed, &scene->on_track, &scene->centred};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        *sets[i] = (bench_points){malloc(POINT_COUNT * sizeof *sets[i]->xy), POINT_COUNT};
        if (!sets[i]->xy)
            return fail_memory(error);
    }
    scatter_points(scene);
    return true;
}

void pick_scene_free(pick_scene *scene) {
    free(scene->mixed.xy);
    free(scene->on_track.xy);
    free(scene->centred.xy);
    bench_surface_free(&scene->surface);
    trk_mesh_destroy(scene->mesh);
    trk_path_destroy(scene->path);
}

bool pick_next_batch(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    state->first += state->batch;
    if (state->first + state->batch > state->points->count)
        state->first = 0;
    state->hits = 0;
    return true;
}

bool pick_run_trackmesh(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        const double *xy = state->points->xy[i];
        trk_hit hit;
        state->hits += trk_mesh_pick(state->scene->mesh, xy[0], xy[1], 0, &hit);
    }
    return true;
}

bool pick_run_locate(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        const double *xy = state->points->xy[i];
        state->hits += trk_mesh_locate(state->scene->mesh, xy[0], xy[1]).hit;
    }
    return true;
}

bool pick_run_many(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    trk_point_pick picks[PICK_BATCH];
    state->hits = trk_mesh_pick_points(state->scene->mesh, state->points->xy[state->first],
                                       state->batch, picks);
    return true;
}

bool pick_run_peer(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    uint32_t answers[PICK_BATCH];
    state->answer(state->index, state->first, state->batch, answers);
    for (size_t i = 0; i < state->batch; i++)
        state->hits += answers[i] != PEER_MISS;
    return true;
}

static bool check_hit_count(const pick_state *state, size_t hits, trk_error *error) {
    return hits == state->hits ||
           FAIL(error, TRK_ERROR_INPUT, "%zu hits when timed, but %zu now", state->hits, hits);
}

/* How far rounding to floats can move an edge or a point. */
static double rounding(const pick_scene *scene) {
    return 4 * FLT_EPSILON * scene->surface.radius;
}

bool pick_check_trackmesh(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    size_t hits = 0;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        double x = state->points->xy[i][0], y = state->points->xy[i][1];
        trk_hit hit;
        if (!trk_mesh_pick(state->scene->mesh, x, y, 0, &hit))
            continue;
        hits++;
        if (!trk_triangle_contains(hit.corners, x, y, rounding(state->scene)))
            return FAIL(error, TRK_ERROR_INPUT, "(%.9g, %.9g) is not in its triangle", x, y);
    }
    return check_hit_count(state, hits, error);
}

/* Each answer must be the one that a single pick gives. */
bool pick_check_many(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    const trk_mesh *mesh = state->scene->mesh;
    trk_point_pick picks[PICK_BATCH];
    size_t hits = trk_mesh_pick_points(mesh, state->points->xy[state->first], state->batch, picks);
    for (size_t i = 0; i < state->batch; i++) {
        const double *xy = state->points->xy[state->first + i];
        trk_hit hit;
        bool found = trk_mesh_pick(mesh, xy[0], xy[1], 0, &hit);
        if (found != (picks[i].chunk != TRK_NO_CHUNK) ||
            (found && picks[i].triangle != hit.triangle))
            return FAIL(error, TRK_ERROR_INPUT, "it differs from one pick at (%.9g, %.9g)", xy[0],
                        xy[1]);
    }
    return check_hit_count(state, hits, error);
}

/* The drawn circuit's s and d must lead back to the point. Other tracks may have folds, corners and
 * upright stretches where none can. */
bool pick_check_locate(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    const trk_mesh *mesh = state->scene->mesh;
    double tolerance = trk_mesh_describe(mesh).typical_width / 1000;
    size_t hits = 0;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        double x = state->points->xy[i][0], y = state->points->xy[i][1];
        trk_location location = trk_mesh_locate(mesh, x, y);
        trk_vec3 back = trk_mesh_place(mesh, location.s, location.d);
        double miss = hypot(back.x - x, back.y - y);
        hits += location.hit;
        if (isnan(miss) || (state->scene->is_drawn_circuit && miss > tolerance))
            return FAIL(error, TRK_ERROR_INPUT, "s and d lead %g m from (%.9g, %.9g)", miss, x, y);
    }
    return check_hit_count(state, hits, error);
}

/* Whether trackmesh gives this answer at the point, or within rounding of it. A ray that is not
 * watertight can slip between two triangles, so a miss is also right beside any edge. */
static bool trackmesh_agrees(const pick_scene *scene, const double xy[2], bool hit) {
    trk_hit found;
    double step = rounding(scene);
    if (hit)
        return trk_mesh_pick(scene->mesh, xy[0], xy[1], step, &found);
    size_t triangle = SIZE_MAX;
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        if (!trk_mesh_pick(scene->mesh, xy[0] + column * step, xy[1] + row * step, 0, &found) ||
            (i > 0 && found.triangle != triangle))
            return true;
        triangle = found.triangle;
    }
    return false;
}

static bool names_right_triangle(const pick_scene *scene, uint32_t answer, const double xy[2]) {
    if (answer == PEER_MISS || answer == PEER_INSIDE)
        return true;
    const uint32_t *triangle = scene->surface.triangles[answer];
    const trk_vec3 *at = scene->surface.vertices;
    trk_vec3 corners[3] = {at[triangle[0]], at[triangle[1]], at[triangle[2]]};
    return trk_triangle_contains(corners, xy[0], xy[1], rounding(scene));
}

bool pick_check_peer(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    const pick_scene *scene = state->scene;
    size_t hits = 0;
    uint32_t answers[PICK_BATCH];
    state->answer(state->index, state->first, state->batch, answers);
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        uint32_t answer = answers[i - state->first];
        const double *xy = scene->mixed.xy[i];
        hits += answer != PEER_MISS;
        if (!trackmesh_agrees(scene, xy, answer != PEER_MISS) ||
            !names_right_triangle(scene, answer, scene->centred.xy[i]))
            return FAIL(error, TRK_ERROR_INPUT, "it differs from trackmesh at (%.9g, %.9g)", xy[0],
                        xy[1]);
    }
    return check_hit_count(state, hits, error);
}
