/* What the picks, and the locating that follows one, have in common. */
#ifndef CORE_QUERY_PICK_H
#define CORE_QUERY_PICK_H

#include "core/chunk/contains.h"
#include "core/query/centre_line.h"

/* Whether a triangle is within `tolerance` of (x, y) in plan; `found` is written only then. */
bool tm_touch_triangle(const struct chunk *chunk, uint32_t triangle, double x, double y,
                       double tolerance, struct surface_point *found);

/* Whether `found` beats `best`: nearer to the point, else higher, else nearer to the centre line.
 * `rise` is how far it is above `best`, towards the viewer. */
bool tm_point_is_better(const trk_mesh *mesh, const struct surface_point *found,
                        const struct surface_point *best, double rise);

/* As trk_mesh_pick. `likely_s` says where to look first, and may be NaN. */
bool tm_pick_highest(const trk_mesh *mesh, double x, double y, double tolerance, double likely_s,
                     struct surface_point *best);

/* The point in reach that is nearest along the track to `s`. */
bool tm_pick_nearest_along(const trk_mesh *mesh, double x, double y, double tolerance, double s,
                           struct surface_point *best);

void tm_point_to_hit(const trk_mesh *mesh, const struct surface_point *found, trk_hit *hit);

/* Roughly where on the centre line a point of the surface is. */
static inline struct span_place place_of(const trk_mesh *mesh, const struct surface_point *found,
                                         struct totals before) {
    return place_in_quad(&mesh->spans, found->chunk, before, found->triangle / 2,
                         found->triangle % 2 ? 1 - found->weights[0] : found->weights[2]);
}

/* The shorter way between two values of s. */
static inline double distance_along(const struct tree *tree, double a, double b) {
    double gap = fabs(a - b);
    return tree->closed ? lesser(gap, fabs(tree->totals.length - gap)) : gap;
}

/* The track coordinates of (x, y), sought from a point at or near it. `hit` is left false. */
trk_location tm_locate_from(const trk_mesh *mesh, const struct surface_point *found, double x,
                            double y);

#endif
