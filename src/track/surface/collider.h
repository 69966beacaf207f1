/* The inside of a collider.
 *
 * A wheel's ray is far shorter than a track is wide, so no tree need be walked to find what it can
 * meet. The ground is cut into square cells, and a hash table holds those that the surface touches.
 * Each cell has its own copy of every triangle that reaches into it, in floats from the cell's
 * corner, four to a block and the highest first. A short ray reads one table entry, and then blocks
 * that lie side by side, until they are too low for it.
 *
 *        ┌─────┬─────┬─────┐
 *        │   ╱ │ ╱   │     │      Cells are as small as they can be with a few copies of each
 *        ├─╱───╱──•──┼─────┤      triangle in all. A long ray goes down a tree over their
 *        ╱   ╱ │     │     │      boxes instead.
 *        └─────┴─────┴─────┘
 */
#ifndef TRACK_SURFACE_COLLIDER_H
#define TRACK_SURFACE_COLLIDER_H

#include <trackmesh/physics.h>

#include "geom/box_tree.h"

enum { BLOCK_LANES = 4 };

typedef float lanes __attribute__((vector_size(BLOCK_LANES * sizeof(float))));

/* An unused lane is all zeros, which no ray meets. */
typedef struct triangle_block {
    lanes corners[3][3]; /* by axis, and then by corner */
    uint32_t labels[BLOCK_LANES];
    float next_top; /* no later block of the cell reaches higher; NaN if this is the last */
} triangle_block;

/* A label is a path's index and a material's number. */
enum { LABEL_MATERIAL_BITS = 8 };

typedef struct cell {
    uint64_t key;  /* of its column and row; 0 in an unused entry of the table */
    double base_z; /* the height of its corner */
    uint32_t first_block, triangle_count;
} cell;

struct trk_collider {
    trk_allocator allocator;
    box3 bounds;               /* of the cells */
    double corner_x, corner_y; /* of column 0 and row 0, in which nothing lies */
    double cell_size, cells_per_metre;
    double column_limit, row_limit; /* nor does anything from these on */
    cell *cells;
    size_t cell_count, table_size; /* a power of two, at least twice the count */
    triangle_block *blocks;
    size_t block_count;
    box_tree boxes;    /* of the cells */
    uint32_t *entries; /* in the table, of each id in the tree */
};

static inline uint64_t cell_key(uint32_t column, uint32_t row) {
    return (uint64_t)column << 32 | row;
}

static inline trk_vec3 cell_corner(const trk_collider *collider, const cell *at) {
    return (trk_vec3){collider->corner_x + (uint32_t)(at->key >> 32) * collider->cell_size,
                      collider->corner_y + (uint32_t)at->key * collider->cell_size, at->base_z};
}

/* The entry that has this key, or the unused one where it belongs. */
static inline cell *cell_entry(cell *table, size_t table_size, uint64_t key) {
    size_t place = (size_t)((key ^ key >> 19) * 0x9e3779b97f4a7c15U >> 32) & (table_size - 1);
    while (table[place].key != key && table[place].key != 0)
        place = (place + 1) & (table_size - 1);
    return &table[place];
}

typedef struct labelled_triangle {
    trk_vec3 corners[3];
    uint32_t label;
} labelled_triangle;

/* Fills a collider that has only its allocator. It sorts the triangles. Returns false if memory
 * runs out. */
bool tm_collider_fill(trk_collider *collider, labelled_triangle *triangles, size_t count);

#endif
