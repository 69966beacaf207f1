/* A track for a game engine: its whole surface as one indexed mesh, and rays against that surface.
 * Both hold every path's whole profile as it is drawn, with junctions and absent parts. */
#ifndef TRACKMESH_PHYSICS_H
#define TRACKMESH_PHYSICS_H

#include <trackmesh/meshed.h>

/* ---- The welded mesh ------------------------------------------------------------------------- */

typedef struct trk_weld_desc {
    trk_vec3 origin; /* taken from every position, so that floats hold a distant track well */
    bool y_up;       /* turn (x, y, z) to (x, z, -y), as in glTF */
} trk_weld_desc;

typedef struct trk_weld_counts {
    size_t vertex_count, triangle_count;
} trk_weld_counts;

/* Where one value of each vertex or triangle goes. It need not be aligned. */
typedef struct trk_strided {
    void *first;   /* NULL if the value is not wanted */
    size_t stride; /* bytes from each to the next; 0 packs them */
} trk_strided;

typedef struct trk_weld_arrays {
    trk_weld_counts room;  /* in the arrays */
    trk_strided positions; /* 3 floats for each vertex */
    trk_strided normals;   /* 3 floats */
    trk_strided tangents;  /* 4 floats: the way that u grows, and w; w * cross(normal, tangent) is
                              the way that v grows */
    trk_strided uvs;       /* 2 floats; v is in metres along the path */
    trk_strided indices;   /* 3 uint32_t for each triangle, counter-clockwise from outside */
    trk_strided materials; /* a uint32_t for each triangle: its number in its path's profile */
    trk_strided paths;     /* a uint32_t for each triangle: its path's index */
} trk_weld_arrays;

/* Exactly what trk_meshed_weld would write with this `desc`, which may be NULL. Errors: INPUT for a
 * bad origin, MEMORY. */
TRK_API bool trk_meshed_weld_counts(const trk_meshed *meshed, const trk_weld_desc *desc,
                                    trk_weld_counts *counts, trk_error *error);

/* Writes every path's triangles in turn. Chunks share the vertices between them, and there is no
 * triangle without area, nor a vertex that none uses. Errors: INPUT if there is too little room or
 * a stride is less than its value, MEMORY. The arrays may then be partly written. */
TRK_API bool trk_meshed_weld(const trk_meshed *meshed, const trk_weld_desc *desc,
                             const trk_weld_arrays *arrays, trk_error *error);

/* ---- Rays ------------------------------------------------------------------------------------ */

typedef struct trk_contact {
    double distance; /* along the ray, in metres */
    trk_vec3 point;
    trk_vec3 normal;   /* of the triangle; a unit vector on the side that the ray comes from */
    size_t path;       /* its index */
    uint32_t material; /* its number in that path's profile; see trk_profile_material */
} trk_contact;

typedef struct trk_collider trk_collider;

/* A copy of the surface as it is now, laid out for short rays such as a wheel's. It may outlive the
 * meshed track, whose allocator it uses. Errors: MEMORY. */
TRK_API trk_collider *trk_collider_create(const trk_meshed *meshed, trk_error *error);

/* Catches up with the updates of the meshed track that it was made from, at the cost of the chunks
 * that they changed. Errors: INPUT for another meshed track, MEMORY. */
TRK_API bool trk_collider_update(trk_collider *collider, const trk_meshed *meshed,
                                 trk_error *error);

/* Accepts NULL. */
TRK_API void trk_collider_destroy(trk_collider *collider);

/* The bytes that it holds. */
TRK_API size_t trk_collider_memory(const trk_collider *collider);

/* Finds the first triangle that a ray meets, from either side, within `max_distance` metres, which
 * may be INFINITY. `direction` may have any length. No ray slips between two triangles that share
 * an edge. `contact` is written only on a hit. */
TRK_API bool trk_collider_cast(const trk_collider *collider, trk_vec3 origin, trk_vec3 direction,
                               double max_distance, trk_contact *contact);

#endif
