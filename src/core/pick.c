/* Picks the triangle at a point in plan. */
#include "core/pick.h"

#define SAME_HEIGHT_STEPS 2 /* of the lattice */

bool tm_spot_is_better(const trk_mesh *mesh, const struct spot *spot, const struct spot *best) {
    if (spot->contact.distance != best->contact.distance)
        return spot->contact.distance < best->contact.distance;
    if (fabs(spot->height - best->height) > SAME_HEIGHT_STEPS * mesh->scale.step)
        return spot->height > best->height;
    return fabs(tm_locate_from(mesh, spot, spot->point.x, spot->point.y).d) <
           fabs(tm_locate_from(mesh, best, best->point.x, best->point.y).d);
}

static void consider(struct search *search, const struct chunk *chunk, uint32_t triangle) {
    struct picker *picker = (struct picker *)search;
    trk_vec3 corners[3];
    struct contact contact;
    chunk_triangle(picker->mesh, chunk, triangle, corners);
    if (!triangle_reaches(corners, search->x, search->y, search->tolerance, &contact))
        return;
    trk_vec3 point = triangle_point(corners, contact.weights);
    if (!picker->best.chunk ||
        picker->prefer(picker, &(struct spot){chunk, triangle, contact, point, point.z}))
        picker->best = (struct spot){chunk, triangle, contact, point, point.z};
}

bool tm_pick_with(struct picker *picker) {
    struct search *search = &picker->search;
    picker->best.chunk = NULL;
    search->visit = consider;
    search->tolerance = greater(search->tolerance, 0);
    if (picker->mesh->tree.first && isfinite(search->x + search->y))
        picker->mesh->kernel->search(picker->mesh, search);
    return picker->best.chunk != NULL;
}

static bool prefer_highest(const struct picker *picker, const struct spot *spot) {
    return tm_spot_is_better(picker->mesh, spot, &picker->best);
}

bool tm_pick_highest(struct picker *picker, const trk_mesh *mesh, double x, double y,
                     double tolerance) {
    picker->search = (struct search){.x = x, .y = y, .tolerance = tolerance};
    picker->mesh = mesh;
    picker->prefer = prefer_highest;
    return tm_pick_with(picker);
}

void tm_spot_to_hit(const trk_mesh *mesh, const struct spot *spot, trk_hit *hit) {
    hit->triangle = 2 * (size_t)tree_before(&mesh->tree, spot->chunk).quads + spot->triangle;
    hit->chunk = spot->chunk->id;
    chunk_triangle(mesh, spot->chunk, spot->triangle, hit->corners);
    hit->point = spot->point;
    hit->path_word = hit->reserved[0] = 0;
}

bool trk_mesh_pick(const trk_mesh *mesh, double x, double y, double tolerance, trk_hit *hit) {
    struct picker picker;
    if (!tm_pick_highest(&picker, mesh, x, y, tolerance))
        return false;
    tm_spot_to_hit(mesh, &picker.best, hit);
    return true;
}

size_t trk_mesh_pick_points(const trk_mesh *mesh, const double *xy, size_t count,
                            trk_point_pick *picks) {
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        trk_hit hit = {.chunk = TRK_NO_CHUNK, .point.z = NAN};
        hits += trk_mesh_pick(mesh, xy[2 * i], xy[2 * i + 1], 0, &hit);
        picks[i] = (trk_point_pick){hit.triangle, hit.chunk, 0, hit.point.z};
    }
    return hits;
}
