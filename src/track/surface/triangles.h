/* Indexed triangles while they are made, and the rows of vertices that they are made from. A row is
 * a section's vertices, one for each column.
 *
 * Every position is a float from some origin, and lies on a lattice, as the core's do. So a vertex
 * is at exactly one place whichever origin it is seen from. */
#ifndef TRACK_SURFACE_TRIANGLES_H
#define TRACK_SURFACE_TRIANGLES_H

#include <string.h>

#include <trackmesh/emit.h>

#include "geom/box.h"
#include "geom/lattice.h"
#include "track/surface/cross_section.h"

/* A twisted quad's diagonal is a crease, of the twist rate times the quad's width however short it
 * is. So the deck is cut lengthways into strips, until no crease is larger than this, in radians.
 */
#define MAX_CREASE (0.75 * PI / 180)

enum { MAX_STRIPS = 16, MAX_CAP_CORNERS = 255 };

/* Starts as zeros, but for the allocator. */
typedef struct triangle_mesh {
    const trk_allocator *allocator;
    trk_vertex *vertices;
    uint8_t *materials; /* of each vertex */
    uint32_t *indices;
    size_t vertex_count, index_count;
    size_t vertex_capacity, material_capacity, index_capacity;
    bool out_of_memory;
} triangle_mesh;

bool tm_triangles_grow(triangle_mesh *mesh, size_t vertex_count, size_t index_count);

/* Makes room for so many more, or sets `out_of_memory`. Whatever is added needs room first. */
static inline bool make_room(triangle_mesh *mesh, size_t vertex_count, size_t index_count) {
    return (mesh->vertex_count + vertex_count <= mesh->material_capacity &&
            mesh->index_count + index_count <= mesh->index_capacity) ||
           tm_triangles_grow(mesh, vertex_count, index_count);
}

void tm_triangles_free(triangle_mesh *mesh);
size_t tm_triangles_bytes(const triangle_mesh *mesh);

static inline uint32_t add_vertex(triangle_mesh *mesh, trk_vertex vertex, uint8_t material) {
    mesh->vertices[mesh->vertex_count] = vertex;
    mesh->materials[mesh->vertex_count] = material;
    return (uint32_t)mesh->vertex_count++;
}

static inline void add_triangle(triangle_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *to = mesh->indices + mesh->index_count;
    to[0] = a;
    to[1] = b;
    to[2] = c;
    mesh->index_count += 3;
}

static inline trk_vec3 position_of(const trk_vertex *vertex) {
    return v3_of_floats(vertex->position);
}

static inline trk_vec3 normal_of(const trk_vertex *vertex) {
    return v3_of_floats(vertex->normal);
}

static inline trk_vertex vertex_at(trk_vec3 position, trk_vec3 normal, double u, double v) {
    return (trk_vertex){{(float)position.x, (float)position.y, (float)position.z},
                        {(float)normal.x, (float)normal.y, (float)normal.z},
                        (float)u,
                        (float)v};
}

/* The same vertex from another origin, and with v from another start. */
static inline trk_vertex vertex_moved(trk_vertex vertex, trk_vec3 shift, double v) {
    vertex.position[0] = (float)(vertex.position[0] + shift.x);
    vertex.position[1] = (float)(vertex.position[1] + shift.y);
    vertex.position[2] = (float)(vertex.position[2] + shift.z);
    vertex.v = (float)(vertex.v + v);
    return vertex;
}

static inline bool same_place(const trk_vertex *a, const trk_vertex *b) {
    return (a->position[0] == b->position[0]) & (a->position[1] == b->position[1]) &
           (a->position[2] == b->position[2]);
}

/* A share of the way from one vertex to another. Only the difference is rounded, so the result does
 * not depend on the origin. */
static inline trk_vec3 point_between(const trk_vertex *from, const trk_vertex *to, double share,
                                     double step) {
    trk_vec3 way = v3_scale(v3_sub(position_of(to), position_of(from)), share);
    return v3_add(position_of(from), on_lattice(way, step));
}

static inline trk_vertex vertex_between(const trk_vertex *from, const trk_vertex *to, double share,
                                        double step) {
    return vertex_at(point_between(from, to, share, step),
                     v3_lerp(normal_of(from), normal_of(to), share),
                     from->u + share * (to->u - from->u), from->v + share * (to->v - from->v));
}

/* Four floats of the vertex are taken, so that they make one vector. */
static inline void widen_to_vertex(float *restrict min, float *restrict max,
                                   const trk_vertex *vertex) {
    float own[4];
    memcpy(own, vertex, sizeof own);
    for (int k = 0; k < 4; k++) {
        min[k] = min[k] < own[k] ? min[k] : own[k];
        max[k] = max[k] > own[k] ? max[k] : own[k];
    }
}

box3 tm_vertex_bounds(const trk_vertex *vertices, size_t count);

/* The row a share of the way from `near` to the one that follows it in memory. */
void tm_row_between(const cross_section *section, const trk_vertex *near, double share,
                    trk_vertex *row);

/* Adds the vertices that cut a face of a row into strips. There must be room. */
void tm_add_strip_vertices(triangle_mesh *mesh, const trk_vertex *row, const face *cut,
                           uint32_t strips, double step);

/* How far a section's two edges are raised, and how fast that grows along the path. */
typedef struct lift {
    double height[2], slope[2];
} lift;

void tm_lift_row(const cross_section *section, trk_vertex *row, const lift *by);

/* How many strips each face of the deck needs, where its whole width would have this crease.
 * Fixed subdivisions promise a count of triangles and no bound, so they get one. */
uint32_t tm_strip_count(const cross_section *section, double crease);

/* The crease of a quad, from the vectors along its two edges and across its start. A height of two
 * lattice steps is taken for rounding. */
static inline float crease_of_quad(const float left[3], const float right[3], const float across[3],
                                   float step) {
    float x = left[0] + right[0], y = left[1] + right[1], z = left[2] + right[2];
    float nx = across[1] * z - across[2] * y, ny = across[2] * x - across[0] * z;
    float nz = across[0] * y - across[1] * x;
    float twist = nx * (right[0] - left[0]) + ny * (right[1] - left[1]) + nz * (right[2] - left[2]);
    float height = fabsf(twist) / sqrtf(nx * nx + ny * ny + nz * nz + 1e-30f) - 2 * step;
    return (height + fabsf(height)) / (sqrtf(x * x + y * y + z * z) + step);
}

/* Closes a ring of vertices, which runs anticlockwise as seen from ahead, with flat triangles that
 * face ahead or back. Their material is that of the faces round them, or concrete if those differ.
 * Faces that taper are closed by a point instead, which lies on a lattice of this step. */
void tm_add_cap(triangle_mesh *mesh, const trk_vertex *ring, uint32_t count, bool faces_ahead,
                const face *faces, uint32_t face_count, double step);

#endif
