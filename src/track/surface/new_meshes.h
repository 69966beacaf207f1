/* Meshing the paths that are new to a meshed track. */
#ifndef TRACK_SURFACE_NEW_MESHES_H
#define TRACK_SURFACE_NEW_MESHES_H

#include "track/surface/meshed.h"

typedef struct new_mesh {
    const struct track_path *source;
    trk_mesh *mesh;
} new_mesh;

typedef struct new_meshes {
    new_mesh *items;
    size_t count;
    size_t other_vertices; /* that count towards the limit too */
} new_meshes;

/* Gives every item a mesh, or none. Errors: those of trk_meshed_create. */
bool tm_make_new_meshes(trk_meshed *meshed, const new_meshes *made, const trk_meshed_desc *desc,
                        trk_error *error);

/* Errors: LIMIT if the paths of one track may not have so many. */
bool tm_check_vertex_total(size_t vertex_count, trk_error *error);

#endif
