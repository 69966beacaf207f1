/* A path as one list of triangles, with its patches: welded across chunks, without triangles of no
 * area or vertices that none uses, and grouped by material. */
#ifndef TRACK_SURFACE_WELD_H
#define TRACK_SURFACE_WELD_H

#include <trackmesh/patch.h>

typedef struct surface_vertex {
    trk_vec3 position;
    float normal[3];
    float uv[2];
    uint8_t material; /* its number in the path's profile */
} surface_vertex;

/* The triangles of one material, and the vertices that they alone use. */
typedef struct surface_group {
    uint8_t material;
    size_t first_vertex, vertex_count;
    size_t first_index, index_count;
} surface_group;

/* Zero gives the track's own coordinates but for Y being up, and v = s. */
typedef struct weld_desc {
    bool z_up;
    bool single;     /* round positions to floats, and judge areas after that */
    trk_vec3 origin; /* in the track's axes; it is taken from every position */
    double v_start;  /* v is v_start + s / v_unit, with 1 for a v_unit of 0 */
    double v_unit;
    double tolerance; /* sections are left out where that moves the surface by less than this */
} weld_desc;

typedef struct surface {
    const trk_allocator *allocator;
    surface_vertex *vertices;
    size_t vertex_count, vertex_capacity;
    uint32_t *indices; /* among all the vertices */
    size_t index_count, index_capacity;
    surface_group groups[TRK_MAX_MATERIALS]; /* in the order of their materials */
    size_t group_count;
    /* NULL until they are asked for. x, y, z point along u, and w is such that
     * w * cross(normal, tangent) points forwards along the path. */
    float (*tangents)[4];
} surface;

/* Welds the path at `index`. Free the surface whatever the result. Errors: MEMORY. */
bool tm_weld(surface *welded, const trk_meshed *meshed, size_t index, const weld_desc *desc,
             trk_error *error);

void tm_surface_free(surface *welded);

/* These are in surface.c. The first two return false, and the last NULL, if memory runs out. */

bool tm_surface_group(surface *welded);

/* `v_falls` is for a surface that was welded with a negative v_unit. */
bool tm_surface_add_tangents(surface *welded, bool v_falls);

/* For each vertex, the number of its position, counted from 0 in the order of the vertices. */
uint32_t *tm_surface_number_positions(const surface *welded);

static inline trk_vec3 to_file_axes(trk_vec3 v, bool z_up) {
    return z_up ? v : (trk_vec3){v.x, v.z, 0 - v.y};
}

#endif
