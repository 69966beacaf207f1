/* Patches: the triangles of a chunk that is not a plain sweep of its profile, because a part is
 * absent there or the chunk lies at or near a junction.
 *
 * A meshed track keeps its patches up to date, and trk_meshed_changes lists a path whose patches
 * have changed. Draw a chunk's patch, if it has one, in place of the chunk. */
#ifndef TRACKMESH_PATCH_H
#define TRACKMESH_PATCH_H

#include <trackmesh/emit.h>
#include <trackmesh/meshed.h>

/* Its arrays are valid until the next update. It has no indices if nothing of the chunk is left. */
typedef struct trk_patch {
    uint64_t revision;          /* differs between any two patches that a meshed track has held */
    const trk_vertex *vertices; /* from the chunk's origin and s, as its own are */
    const uint8_t *materials;   /* of each vertex; those of a triangle agree */
    size_t vertex_count;        /* some may be in no triangle */
    const uint32_t *indices;    /* of triangles, counter-clockwise from outside */
    size_t index_count;
    trk_vec3 min, max; /* a box round every triangle, origin included */
} trk_patch;

/* The patch of a chunk of the path with this id. Returns false if it has none. */
TRK_API bool trk_meshed_patch(const trk_meshed *meshed, uint32_t id, uint32_t chunk,
                              trk_patch *patch);

#endif
