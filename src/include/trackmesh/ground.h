/* Ground: a smooth landscape through the outer edges of a track's roads, and supports under what
 * does not lie on it: the upper road of a crossing, a span with TRK_KNOT_RAISED, and a coaster.
 *
 * It has one height at each place, goes on just under the roads, and never covers one. Away from
 * them it settles to one level, which a renderer can carry on to the horizon.
 *
 * A ground never changes, and depends on the roads alone. To follow edits without a stall, take a
 * trk_footprint, make the next ground of it on another thread, and then swap the two. */
#ifndef TRACKMESH_GROUND_H
#define TRACKMESH_GROUND_H

#include <trackmesh/emit.h>
#include <trackmesh/meshed.h>

#define TRK_MAX_GROUND_EXTENT 2e6 /* metres from one end of a track to the other */

typedef struct trk_ground_desc {
    bool
        coarse; /* far fewer triangles, for a slow renderer or a collider; it meets roads as well */
    trk_progress progress;
    trk_cancel_check *cancelled; /* optional */
} trk_ground_desc;

/* Its arrays last as long as the ground. */
typedef struct trk_ground_mesh {
    const trk_material *material;
    const trk_vertex *vertices; /* from the ground's origin; u and v are in metres */
    size_t vertex_count;
    const uint32_t *indices; /* of triangles, counter-clockwise from outside */
    size_t index_count;
} trk_ground_mesh;

/* An upright column. */
typedef struct trk_support {
    trk_vec3 foot; /* where its axis meets the land */
    double height, radius;
    size_t path; /* the index of the one that it carries */
} trk_support;

typedef struct trk_ground_info {
    trk_vec3 origin;
    trk_vec3 min, max; /* of the land, which fills this rectangle; zero if there is no road */
    double level;      /* its height all along that rectangle's border */
    trk_ground_mesh land;
    trk_ground_mesh piers, steelwork; /* the supports of roads, and of rails and tubes */
    const trk_support *supports;
    size_t support_count;
    size_t memory; /* bytes that it holds */
} trk_ground_info;

typedef struct trk_ground trk_ground;
typedef struct trk_footprint trk_footprint;

/* The ground of a meshed track, which must be up to date. It may outlive that, whose allocator it
 * uses. `desc` may be NULL. Errors: INPUT, LIMIT, MEMORY, CANCELLED. */
TRK_API trk_ground *trk_ground_create(const trk_meshed *meshed, const trk_ground_desc *desc,
                                      trk_error *error);

/* The same in two steps. The first is quick: it copies the roads' outlines. The second needs
 * neither the track nor its meshes. */
TRK_API trk_footprint *trk_footprint_create(const trk_meshed *meshed, trk_error *error);
TRK_API trk_ground *trk_ground_from_footprint(const trk_footprint *footprint,
                                              const trk_ground_desc *desc, trk_error *error);

/* Both accept NULL. */
TRK_API void trk_footprint_destroy(trk_footprint *footprint);
TRK_API void trk_ground_destroy(trk_ground *ground);

/* Takes constant time. */
TRK_API trk_ground_info trk_ground_describe(const trk_ground *ground);

/* The height of the land's triangles, or its `level` beyond them. `normal` may be NULL. */
TRK_API double trk_ground_height(const trk_ground *ground, double x, double y, trk_vec3 *normal);

/* Roughly how far it is in plan to the nearest road, as for planting woods. It errs on the low
 * side, by up to a road's width or a 200th of the land's, and is infinite if there is no road. */
TRK_API double trk_ground_clearance(const trk_ground *ground, double x, double y);

/* Where a ray first meets the land's triangles. `point` is written only on a hit. */
TRK_API bool trk_ground_cast(const trk_ground *ground, trk_vec3 origin, trk_vec3 direction,
                             trk_vec3 *point);

#endif
