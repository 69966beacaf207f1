/* Running and checking each way of answering point queries. */
#include "bench/pick_methods.h"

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

static void scatter_points(pick_arena *arena) {
    uint64_t random = 1;
    for (size_t i = 0; i < POINT_COUNT; i++) {
        trk_vec3 point = random_point(arena->mesh, 2, &random);
        trk_vec3 centred = v3_sub(point, arena->surface.centre);
        memcpy(arena->mixed.xy[i], (double[]){point.x, point.y}, sizeof *arena->mixed.xy);
        memcpy(arena->centred.xy[i], (double[]){centred.x, centred.y}, sizeof *arena->mixed.xy);
        point = random_point(arena->mesh, 1, &random);
        memcpy(arena->on_track.xy[i], (double[]){point.x, point.y}, sizeof *arena->mixed.xy);
    }
}

bool pick_arena_create(pick_arena *arena, const bench_scene *scene, trk_error *error) {
    *arena = (pick_arena){.path = trk_path_create(&scene->path, error)};
    arena->mesh = arena->path ? trk_mesh_create(arena->path, &scene->mesh, error) : NULL;
    if (!arena->mesh || !bench_surface_create(&arena->surface, arena->mesh, error))
        return false;
    bench_points *sets[] = {&arena->mixed, &arena->on_track, &arena->centred};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        *sets[i] = (bench_points){malloc(POINT_COUNT * sizeof *sets[i]->xy), POINT_COUNT};
        if (!sets[i]->xy)
            return fail_memory(error);
    }
    scatter_points(arena);
    return true;
}

void pick_arena_free(pick_arena *arena) {
    free(arena->mixed.xy);
    free(arena->on_track.xy);
    free(arena->centred.xy);
    bench_surface_free(&arena->surface);
    trk_mesh_destroy(arena->mesh);
    trk_path_destroy(arena->path);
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
        state->hits += trk_mesh_pick(state->arena->mesh, xy[0], xy[1], 0, &hit);
    }
    return true;
}

bool pick_run_locate(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        const double *xy = state->points->xy[i];
        state->hits += trk_mesh_locate(state->arena->mesh, xy[0], xy[1]).hit;
    }
    return true;
}

bool pick_run_peer(void *opaque, trk_error *error) {
    pick_state *state = opaque;
    (void)error;
    for (size_t i = state->first; i < state->first + state->batch; i++)
        state->hits += state->picker->pick(state->index, i) != PICKER_MISS;
    return true;
}

static bool check_hit_count(const pick_state *state, size_t hits, trk_error *error) {
    return hits == state->hits ||
           FAIL(error, TRK_ERROR_INPUT, "%zu hits when timed, but %zu now", state->hits, hits);
}

/* How far rounding to floats can move an edge or a point. */
static double rounding(const pick_arena *arena) {
    return 4 * FLT_EPSILON * arena->surface.radius;
}

bool pick_check_trackmesh(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    size_t hits = 0;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        double x = state->points->xy[i][0], y = state->points->xy[i][1];
        trk_hit hit;
        if (!trk_mesh_pick(state->arena->mesh, x, y, 0, &hit))
            continue;
        hits++;
        if (!trk_triangle_contains(hit.corners, x, y, rounding(state->arena)))
            return FAIL(error, TRK_ERROR_INPUT, "(%.9g, %.9g) is not in its triangle", x, y);
    }
    return check_hit_count(state, hits, error);
}

/* The circuit's s and d must lead back to the point. A user's track may have corners and upright
 * stretches where none can. */
bool pick_check_locate(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    const trk_mesh *mesh = state->arena->mesh;
    double tolerance = trk_mesh_describe(mesh).typical_width / 1000;
    size_t hits = 0;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        double x = state->points->xy[i][0], y = state->points->xy[i][1];
        trk_location location = trk_mesh_locate(mesh, x, y);
        trk_vec3 back = trk_mesh_place(mesh, location.s, location.d);
        double miss = hypot(back.x - x, back.y - y);
        hits += location.hit;
        if (isnan(miss) || (state->arena->is_circuit && miss > tolerance))
            return FAIL(error, TRK_ERROR_INPUT, "s and d lead %g m from (%.9g, %.9g)", miss, x, y);
    }
    return check_hit_count(state, hits, error);
}

/* Whether trackmesh gives this answer at the point, or within rounding of it. */
static bool trackmesh_agrees(const pick_arena *arena, const double xy[2], bool hit) {
    trk_hit found;
    double step = rounding(arena);
    if (hit)
        return trk_mesh_pick(arena->mesh, xy[0], xy[1], step, &found);
    for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        if (!trk_mesh_pick(arena->mesh, xy[0] + column * step, xy[1] + row * step, 0, &found))
            return true;
    }
    return false;
}

static bool names_right_triangle(const pick_arena *arena, uint32_t answer, const double xy[2]) {
    if (answer == PICKER_MISS || answer == PICKER_INSIDE)
        return true;
    const uint32_t *triangle = arena->surface.triangles[answer];
    const trk_vec3 *at = arena->surface.vertices;
    trk_vec3 corners[3] = {at[triangle[0]], at[triangle[1]], at[triangle[2]]};
    return trk_triangle_contains(corners, xy[0], xy[1], rounding(arena));
}

bool pick_check_peer(void *opaque, trk_error *error) {
    const pick_state *state = opaque;
    const pick_arena *arena = state->arena;
    size_t hits = 0;
    for (size_t i = state->first; i < state->first + state->batch; i++) {
        uint32_t answer = state->picker->pick(state->index, i);
        const double *xy = arena->mixed.xy[i];
        hits += answer != PICKER_MISS;
        if (!trackmesh_agrees(arena, xy, answer != PICKER_MISS) ||
            !names_right_triangle(arena, answer, arena->centred.xy[i]))
            return FAIL(error, TRK_ERROR_INPUT, "it differs from trackmesh at (%.9g, %.9g)", xy[0],
                        xy[1]);
    }
    return check_hit_count(state, hits, error);
}
