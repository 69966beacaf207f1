/* What is remembered of each path from one update to the next, and which of two roads gives way. */
#ifndef TRACK_SURFACE_ROADS_H
#define TRACK_SURFACE_ROADS_H

#include <trackmesh/patch.h>

#include "base/vec3.h"
#include "geom/box_tree.h"

/* A chunk as it was last seen. */
typedef struct road_chunk {
    uint64_t revision;       /* 0 if the id is unused */
    uint32_t previous, next; /* across a loop's start too; TRK_NO_CHUNK at an open end */
    double s, length;
    box3 bounds;
    struct seam *seams;
    size_t seam_count;
    trk_patch *patch;   /* in one block with its arrays, or NULL */
    double hidden_area; /* of its deck, under other roads */
    bool seams_are_stale, patch_is_stale;
} road_chunk;

typedef struct road {
    const trk_mesh *mesh; /* NULL while the id is unused */
    uint64_t created, mesh_revision;
    road_chunk *chunks; /* by id; NULL for as long as the path can need no patch */
    size_t slot_count, chunk_count;
    uint32_t id;
    bool closed;
    bool can_join;  /* the track has junctions, and the profile a deck */
    bool is_lifted; /* it has, or has had, a seam that is not at its own height */
    bool ends_are_stale;
    double length, width;
    double ending[2]; /* how far from its start, and from its end, it lies on another road */
} road;

/* A point of a road's surface. */
typedef struct road_point {
    trk_vec3 position;
    double s;
    double centre_z; /* of its section */
} road_point;

/* A chunk with its vertices. */
typedef struct swept_chunk {
    trk_chunk chunk;
    trk_vertex *vertices;
    size_t capacity;
    uint32_t column_count;
} swept_chunk;

/* Returns false if memory runs out. */
bool tm_chunk_sweep(swept_chunk *swept, const trk_mesh *mesh, uint32_t id,
                    const trk_allocator *allocator);

static inline const trk_vertex *swept_vertex(const swept_chunk *swept, uint32_t section,
                                             uint32_t column) {
    return &swept->vertices[(size_t)section * swept->column_count + column];
}

/* Where a profile doubles back on itself, normals can cancel, and any direction is as good. */
static inline trk_vec3 unit_normal(trk_vec3 normal) {
    return v3_length(normal) > 0 ? v3_unit(normal) : (trk_vec3){0, 0, 1};
}

/* The distance along a road between two ranges of s, the shorter way round a loop. */
static inline double gap_along(const road *on, double from, double to, double other_from,
                               double other_to) {
    double gap = greater(greater(other_from - to, from - other_to), 0);
    double round = on->length - (greater(to, other_to) - lesser(from, other_from));
    return on->closed ? lesser(gap, greater(round, 0)) : gap;
}

/* How far an open road lies on others, from its start (0) or its end (1). `roads` is by id. */
double tm_road_measure_ending(const trk_meshed *meshed, const road *roads, const road *own,
                              int end);

/* Whether two points, which are one above the other, belong to roads that meet there. */
bool tm_roads_meet(const road *a, const road_point *on_a, const road *b, const road_point *on_b);

/* Whether `a` gives way to `b` at these places. At any point it is an order of all the roads there,
 * so exactly one of them stays. */
bool tm_road_gives_way(const trk_meshed *meshed, const road *a, double s_a, const road *b,
                       double s_b);

#endif
