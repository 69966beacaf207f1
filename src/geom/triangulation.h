/* A constrained Delaunay triangulation of points with whole coordinates.
 *
 * Points are put in one at a time, and edges flipped until each circle is empty (Lawson, 1977).
 * A constraint is made by flipping the edges that cross it (Sloan, 1993). Which side of a line a
 * point is on is decided exactly, so whatever the input, the triangles cover a box round the points
 * once, with no gap, and two that meet share a whole edge.
 *
 * Half-edges 3t, 3t + 1 and 3t + 2 run anticlockwise round triangle t. */
#ifndef GEOM_TRIANGULATION_H
#define GEOM_TRIANGULATION_H

#include <trackmesh/host.h>

#define NO_EDGE UINT32_MAX
#define NO_LABEL UINT32_MAX

enum {
    MAX_GRID_COORDINATE = 1 << 28,
    BOX_VERTICES = 4 /* the first vertices, which are the corners of the box */
};

typedef struct grid_point {
    int32_t x, y;
} grid_point;

typedef struct half_edge {
    uint32_t from;  /* a vertex */
    uint32_t twin;  /* NO_EDGE on the box */
    uint32_t label; /* of its constraint, or NO_LABEL */
} half_edge;

/* Starts as zeros, and may be started again and again. */
typedef struct triangulation {
    grid_point *vertices;
    uint32_t *leaving; /* a half-edge from each vertex */
    half_edge *edges;
    uint32_t *waiting; /* edges that may need a flip */
    size_t vertex_count, edge_count, capacity;
} triangulation;

static inline uint32_t next_edge(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t previous_edge(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* Twice the area; positive if the corners run anticlockwise. */
static inline int64_t grid_turn(grid_point a, grid_point b, grid_point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* Makes room for `point_count` points, none of whose coordinates is larger than `reach`, which is
 * at most MAX_GRID_COORDINATE. Returns false if memory runs out. */
bool tm_triangulation_start(triangulation *mesh, const trk_allocator *allocator, size_t point_count,
                            int32_t reach);
void tm_triangulation_free(triangulation *mesh, const trk_allocator *allocator);

/* Returns the point's vertex, which is an old one if that is at the same place. The search starts
 * from the vertex `near`. All points come before the first constraint. */
uint32_t tm_triangulation_add(triangulation *mesh, grid_point point, uint32_t near);

/* Joins two vertices by edges with this label, unless they have one already. They pass through any
 * vertex on the way, and go round the end of any earlier constraint that they would cross. */
void tm_triangulation_constrain(triangulation *mesh, uint32_t from, uint32_t to, uint32_t label);

#endif
