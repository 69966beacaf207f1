/* Picks the triangle at a point in plan. The kernel settles the usual case, of one triangle or
 * none. Where there are more, or a tolerance, every one in reach is weighed here. */
#include "core/query/pick.h"

#define SAME_HEIGHT_STEPS 2 /* of the lattice */
#define ON_CENTRE_STEPS 1e-3

bool tm_touch_triangle(const struct chunk *chunk, uint32_t triangle, double x, double y,
                       double tolerance, struct surface_point *found) {
    trk_vec3 corners[3];
    struct contact contact;
    chunk_triangle(chunk, triangle, corners);
    if (!triangle_reaches(corners, x, y, tolerance, &contact))
        return false;
    const double *weights = contact.weights;
    *found = (struct surface_point){chunk,
                                    triangle,
                                    {weights[0], weights[1], weights[2]},
                                    contact.distance,
                                    triangle_point(corners, weights)};
    return true;
}

static double offset_of(const trk_mesh *mesh, const struct surface_point *found) {
    return fabs(tm_locate_from(mesh, found, found->point.x, found->point.y).d);
}

/* 1 if it is better, -1 if it is worse, and 0 if only the offsets can tell. */
static int rank_point(const trk_mesh *mesh, const struct surface_point *found,
                      const struct surface_point *best, double rise) {
    if (found->distance != best->distance)
        return found->distance < best->distance ? 1 : -1;
    double same = SAME_HEIGHT_STEPS * mesh->settings.scale.step;
    return (rise > same) - (rise < -same);
}

bool tm_point_is_better(const trk_mesh *mesh, const struct surface_point *found,
                        const struct surface_point *best, double rise) {
    int rank = rank_point(mesh, found, best, rise);
    return rank ? rank > 0 : offset_of(mesh, found) < offset_of(mesh, best);
}

struct picker {
    struct search search;
    const trk_mesh *mesh;
    struct surface_point *best;
    double offset; /* of the best; NaN until it is needed */
};

static void keep_highest(struct search *search, const struct chunk *chunk, uint32_t triangle) {
    struct picker *picker = (struct picker *)search;
    struct surface_point found, *best = picker->best;
    if (!tm_touch_triangle(chunk, triangle, search->x, search->y, search->tolerance, &found))
        return;
    int rank =
        best->chunk ? rank_point(picker->mesh, &found, best, found.point.z - best->point.z) : 1;
    double offset = rank == 0 ? offset_of(picker->mesh, &found) : NAN;
    if (rank == 0 && isnan(picker->offset))
        picker->offset = offset_of(picker->mesh, best);
    if (rank > 0 || offset < picker->offset) {
        *best = found;
        picker->offset = offset;
    }
}

static bool weigh_all(const trk_mesh *mesh, double x, double y, double tolerance,
                      struct surface_point *best) {
    struct picker picker = {
        {x, y, greater(tolerance, 0), mesh->settings.scale.step, keep_highest}, mesh, best, NAN};
    best->chunk = NULL;
    mesh->settings.kernel->search_tree(&mesh->tree, &picker.search);
    return best->chunk != NULL;
}

static bool is_settled(enum pick_outcome outcome, double tolerance) {
    return outcome == PICK_ONE || (outcome == PICK_MISS && !(tolerance > 0));
}

/* No other pass can beat a point of a flat mesh's centre line. A flat log's
 * own rows are such points, so they cost the same however many laps lie under them. */
static bool is_unbeaten_near(const trk_mesh *mesh, double x, double y, double s,
                             struct surface_point *best) {
    double step = mesh->settings.scale.step;
    return isfinite(s) &&
           mesh->tree.box.max[2] - mesh->tree.box.min[2] <= SAME_HEIGHT_STEPS * step &&
           tm_pick_nearest_along(mesh, x, y, 0, s, best) &&
           offset_of(mesh, best) <= ON_CENTRE_STEPS * step;
}

bool tm_pick_highest(const trk_mesh *mesh, double x, double y, double tolerance, double likely_s,
                     struct surface_point *best) {
    if (!mesh->tree.first || !isfinite(x + y))
        return false;
    enum pick_outcome outcome =
        mesh->settings.kernel->pick(&mesh->tree, mesh->settings.scale.step, x, y, best, NULL);
    return is_settled(outcome, tolerance) ? outcome == PICK_ONE
                                          : is_unbeaten_near(mesh, x, y, likely_s, best) ||
                                                weigh_all(mesh, x, y, tolerance, best);
}

static inline void number_hit(const trk_mesh *mesh, const struct surface_point *found,
                              trk_hit *hit) {
    hit->triangle = 2 * (size_t)tree_before(&mesh->tree, found->chunk).quads + found->triangle;
    hit->chunk = found->chunk->id;
    hit->path = 0;
}

void tm_point_to_hit(const trk_mesh *mesh, const struct surface_point *found, trk_hit *hit) {
    number_hit(mesh, found, hit);
    chunk_triangle(found->chunk, found->triangle, hit->corners);
    hit->point = found->point;
}

bool trk_mesh_pick(const trk_mesh *mesh, double x, double y, double tolerance, trk_hit *hit) {
    if (!mesh->tree.first || !isfinite(x + y))
        return false;
    struct surface_point found;
    enum pick_outcome outcome =
        mesh->settings.kernel->pick(&mesh->tree, mesh->settings.scale.step, x, y, &found, hit);
    if (outcome == PICK_ONE)
        number_hit(mesh, &found, hit);
    else if (!is_settled(outcome, tolerance) && weigh_all(mesh, x, y, tolerance, &found))
        tm_point_to_hit(mesh, &found, hit);
    return found.chunk != NULL;
}

size_t trk_mesh_pick_points(const trk_mesh *mesh, const double *xy, size_t count,
                            trk_point_pick *picks) {
    enum { BLOCK_POINTS = 1024 }; /* whose answers are looked over while they are in cache */
    size_t hits = 0;
    for (size_t first = 0; first < count; first += BLOCK_POINTS) {
        size_t end = count - first < BLOCK_POINTS ? count : first + BLOCK_POINTS;
        if (mesh->tree.first)
            mesh->settings.kernel->pick_points(&mesh->tree, mesh->settings.scale.step,
                                               xy + 2 * first, end - first, picks + first);
        for (size_t i = first; i < end; i++) {
            if (!mesh->tree.first || picks[i].chunk == SEVERAL_CHUNKS) {
                trk_hit hit = {.chunk = TRK_NO_CHUNK, .point.z = NAN};
                trk_mesh_pick(mesh, xy[2 * i], xy[2 * i + 1], 0, &hit);
                picks[i] = (trk_point_pick){
                    .triangle = hit.triangle, .chunk = hit.chunk, .z = hit.point.z};
            }
            hits += picks[i].chunk != TRK_NO_CHUNK;
        }
    }
    return hits;
}
