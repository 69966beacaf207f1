/* What the picks, and the locating that follows one, have in common. */
#ifndef CORE_PICK_H
#define CORE_PICK_H

#include <trackmesh/query.h>

#include "core/contains.h"
#include "core/mesh.h"

/* A point of a triangle of the driving surface. */
struct spot {
    const struct chunk *chunk; /* NULL for none */
    uint32_t triangle;         /* within the chunk */
    struct contact contact;
    trk_vec3 point;
    double height; /* towards the viewer */
};

/* Whether `spot` beats `best`: nearer to the point, else higher, else nearer to the centre line. */
bool tm_spot_is_better(const trk_mesh *mesh, const struct spot *spot, const struct spot *best);

/* A pick in plan that keeps one spot. `prefer` decides between two that are both in reach. */
struct picker {
    struct search search;
    const trk_mesh *mesh;
    bool (*prefer)(const struct picker *picker, const struct spot *spot);
    struct spot best;
};

/* Returns whether it found a spot. Only `search`'s point, `mesh` and `prefer` need be set. */
bool tm_pick_with(struct picker *picker);

/* As trk_mesh_pick, into picker->best. Picks are written in place, field by field: clearing or
 * copying their structs would take a quarter of their time. */
bool tm_pick_highest(struct picker *picker, const trk_mesh *mesh, double x, double y,
                     double tolerance);

/* The spot nearest to a finite point in plan, on a mesh that is not empty. */
struct spot tm_nearest_spot(const trk_mesh *mesh, double x, double y);

void tm_spot_to_hit(const trk_mesh *mesh, const struct spot *spot, trk_hit *hit);

/* The track coordinates of (x, y), sought from a spot at or near it. `hit` is left false. */
trk_location tm_locate_from(const trk_mesh *mesh, const struct spot *spot, double x, double y);

#endif
