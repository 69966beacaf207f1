/* A mesh as one list of triangles, for export: welded across chunks, without triangles of no area
 * or vertices that none uses. */
#ifndef TRACK_MESHED_WELD_H
#define TRACK_MESHED_WELD_H

#include <trackmesh/emit.h>

typedef struct surface_vertex {
    trk_vec3 position;
    float normal[3];
    float uv[2];
} surface_vertex;

typedef struct surface_desc {
    bool z_up;
    bool single;     /* round positions to floats, and judge areas after that */
    trk_vec3 origin; /* in the track's axes; it is taken from every position */
} surface_desc;

/* Starts as zeros. */
typedef struct surface {
    surface_vertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint32_t *indices;
    size_t index_count, index_capacity;
} surface;

/* Free the surface whatever the result. */
bool tm_surface_build(surface *welded, const trk_mesh *mesh, const surface_desc *desc,
                      trk_error *error);
void tm_surface_free(surface *welded);

#define NO_AREA_TEXT "there is nothing to export: the track has no area; --width sets a width"

static inline trk_vec3 to_file_axes(trk_vec3 v, bool z_up) {
    return z_up ? v : (trk_vec3){v.x, v.z, 0 - v.y};
}

#endif
