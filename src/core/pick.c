/* Picks the triangle at a point in plan. */
#include "core/pick.h"

#define SAME_HEIGHT_STEPS 2 /* of the lattice */

bool trk_spot_is_better(const trk_mesh *mesh, const struct spot *spot, const struct spot *best) {
    if (spot->contact.distance != best->contact.distance)
        return spot->contact.distance < best->contact.distance;
    if (fabs(spot->height - best->height) > SAME_HEIGHT_STEPS * mesh->scale.step)
        return spot->height > best->height;
    return fabs(trk_locate_from(mesh, spot, spot->point.x, spot->point.y).d) <
           fabs(trk_locate_from(mesh, best, best->point.x, best->point.y).d);
}

static void consider(struct search *search, const struct chunk *chunk, uint32_t triangle) {
    struct picker *picker = (struct picker *)search;
    trk_vec3 corners[3];
    struct contact contact;
    chunk_triangle(picker->mesh, chunk, triangle, corners);
    if (!triangle_reaches(corners, search->x, search->y, search->tolerance, &contact))
        return;
    trk_vec3 point = triangle_point(corners, contact.weights);
    struct spot spot = {chunk, triangle, contact, point, point.z};
    if (!picker->best.chunk || picker->prefer(picker, &spot))
        picker->best = spot;
}

bool trk_pick_with(struct picker *picker) {
    struct search *search = &picker->search;
    picker->best.chunk = NULL;
    search->visit = consider;
    search->tolerance = greater(search->tolerance, 0);
    if (picker->mesh->tree.first && isfinite(search->x + search->y))
        picker->mesh->kernel->search(picker->mesh, search);
    return picker->best.chunk != NULL;
}

static bool prefer_highest(const struct picker *picker, const struct spot *spot) {
    return trk_spot_is_better(picker->mesh, spot, &picker->best);
}

bool trk_pick_spot(const trk_mesh *mesh, double x, double y, double tolerance, struct spot *spot) {
    struct picker picker; /* clearing it would take a tenth of a pick's time */
    picker.search = (struct search){.x = x, .y = y, .tolerance = tolerance};
    picker.mesh = mesh;
    picker.prefer = prefer_highest;
    if (!trk_pick_with(&picker))
        return false;
    *spot = picker.best;
    return true;
}

trk_hit trk_spot_hit(const trk_mesh *mesh, const struct spot *spot) {
    size_t first = 2 * (size_t)tree_before(&mesh->tree, spot->chunk).quads;
    trk_hit hit = {
        .triangle = first + spot->triangle, .chunk = spot->chunk->id, .point = spot->point};
    chunk_triangle(mesh, spot->chunk, spot->triangle, hit.corners);
    return hit;
}

bool trk_mesh_pick(const trk_mesh *mesh, double x, double y, double tolerance, trk_hit *hit) {
    struct spot spot;
    if (!trk_pick_spot(mesh, x, y, tolerance, &spot))
        return false;
    *hit = trk_spot_hit(mesh, &spot);
    return true;
}
