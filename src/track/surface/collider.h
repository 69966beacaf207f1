/* The inside of a collider.
 *
 * A chunk's triangles come in order along the road, so nothing is sorted. Each four make a block,
 * and some blocks a cluster, whose boxes are turned to lie along the road and so fit it closely.
 *
 * A wheel's ray is far shorter than a road is wide, so no tree need be walked for it. The ground is
 * cut into square cells, and a hash table lists the clusters that reach into each. A long ray goes
 * down a tree over the chunks instead. Each chunk has its own memory and its own entries in the
 * table, so an edit replaces those of the chunks that it changed, and no others. */
#ifndef TRACK_SURFACE_COLLIDER_H
#define TRACK_SURFACE_COLLIDER_H

#include <trackmesh/physics.h>

#include "geom/box_tree.h"
#include "track/surface/triangles.h"

enum {
    BLOCK_LANES = 4,
    /* A cluster that would cover too many cells is listed in those of a coarser grid. */
    GRID_COUNT = 16,
    GRID_RATIO = 8
};

typedef float lanes __attribute__((vector_size(BLOCK_LANES * sizeof(float))));
typedef int32_t lane_mask __attribute__((vector_size(sizeof(lanes))));

static inline lanes blend(lane_mask choice, lanes chosen, lanes otherwise) {
    return (lanes)((choice & (lane_mask)chosen) | (~choice & (lane_mask)otherwise));
}

/* From the chunk's origin. A last block that is not full repeats a triangle. */
typedef struct triangle_block {
    lanes corners[3][3]; /* by axis, and then by corner */
} triangle_block;

/* Four blocks in a row, and their boxes, each along the axes of its own cluster. */
typedef struct block_group {
    lanes min[3], max[3];
    uint8_t materials[BLOCK_LANES][BLOCK_LANES];
    triangle_block blocks[BLOCK_LANES];
} block_group;

typedef struct cluster {
    trk_vec3 origin; /* the chunk's */
    float axis[2];   /* its first, in plan; the second is to the left of that, and the third is z */
    float min[3], max[3];
    const block_group *groups; /* the chunk's */
    uint32_t first_block, end_block;
    uint32_t path_id;
} cluster;

typedef struct cell_entry {
    struct cell_entry *next;
    const cluster *listed;
    struct cell_entry **link; /* that points here */
    uint32_t hash, grid;
} cell_entry;

typedef struct collider_chunk {
    uint64_t revision;  /* of its patch, or else of the mesh's chunk */
    uint64_t signature; /* of its plan; 0 if it has a patch */
    uint32_t id;        /* in the tree */
    box3 bounds;
    block_group *groups;
    cluster *clusters; /* this and the entries follow it in memory */
    cell_entry *entries;
    size_t cluster_count, entry_count, bytes;
} collider_chunk;

typedef struct collider_path {
    uint64_t created; /* as in trk_meshed_path */
    size_t index;
    collider_chunk **chunks; /* by id; NULL where that is unused */
    size_t chunk_count, chunk_capacity;
} collider_path;

struct trk_collider {
    double cell_size, cells_per_metre; /* of the finest grid; 0 until there is a triangle */
    cell_entry **table;
    size_t table_size;   /* a power of two */
    uint32_t used_grids; /* a bit for each */
    size_t grid_entries[GRID_COUNT], entry_count;

    collider_path *paths;    /* by id */
    collider_chunk **chunks; /* by their ids in the tree */
    uint32_t *unused_ids;
    size_t path_count, chunk_count, unused_count;
    size_t path_capacity, chunk_capacity, unused_capacity;
    box_tree boxes;
    box3 bounds;

    const trk_meshed *source; /* only ever compared */
    uint64_t revision;        /* of that, which it has caught up with */
    trk_allocator allocator;
    size_t bytes; /* of the chunks */
};

static inline int64_t cell_of(double metres, double cells_per_metre) {
    double cells = clamp(metres * cells_per_metre, -0x1p62, 0x1p62);
    int64_t whole = (int64_t)cells;
    return whole - (cells < (double)whole);
}

static inline uint32_t cell_hash(int64_t column, int64_t row, uint32_t grid) {
    return (uint32_t)(((uint64_t)column * 0x9e3779b97f4a7c15U +
                       (uint64_t)row * 0xc2b2ae3d27d4eb4fU) >>
                      32) +
           grid;
}

/* In clusters.c. A chunk of these triangles, whose entries are in no table yet; or NULL if memory
 * runs out. */
collider_chunk *tm_collider_chunk_create(const trk_collider *collider, const triangle_mesh *mesh,
                                         trk_vec3 origin, uint32_t path_id);

/* Accepts NULL. */
void tm_collider_chunk_destroy(collider_chunk *own, const trk_allocator *allocator);

#endif
