/* Sorting triangles into a collider's cells: once to count them, and once to copy them. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec3.h"
#include "platform/memory.h"
#include "track/surface/collider.h"

/* The copies of triangles that there may be, in all. More would leave a ray fewer to test, but it
 * would then wait longer for memory. */
enum { COPIES_PER_TRIANGLE = 2, FREE_COPIES = 20000 };
enum { FIRST_TABLE_SIZE = 16 };

#define MAX_COLUMNS 0x1p30
#define MIN_CELL_SIZE 1e-6
#define OVERHANG 1e-4 /* of a cell: how near a triangle must come to be copied into it */

static box3 box_of(const labelled_triangle *triangle) {
    const trk_vec3 *c = triangle->corners;
    return (box3){v3_min(c[0], v3_min(c[1], c[2])), v3_max(c[0], v3_max(c[1], c[2]))};
}

/* A convex shape of area A, in a box of sides W and H, touches A / c² + (W + H) / c + 1 cells of
 * size c on average. This solves that for c. Cells much smaller than the triangles would gain
 * nothing. */
static double choose_cell_size(const labelled_triangle *triangles, size_t count) {
    double area = 0, sides = 0;
    for (size_t i = 0; i < count; i++) {
        const trk_vec3 *c = triangles[i].corners;
        box3 bounds = box_of(&triangles[i]);
        area += fabs(v3_cross(v3_sub(c[1], c[0]), v3_sub(c[2], c[0])).z) / 2;
        sides += bounds.max.x - bounds.min.x + bounds.max.y - bounds.min.y;
    }
    double spare = (COPIES_PER_TRIANGLE - 1) * (double)count + FREE_COPIES;
    double size = (sides + sqrt(sides * sides + 4 * spare * area)) / (2 * spare);
    return greater(size, sqrt(area / (double)count) / 2);
}

static void lay_out_grid(trk_collider *collider, const labelled_triangle *triangles, size_t count) {
    box3 all = EMPTY_BOX3;
    for (size_t i = 0; i < count; i++) {
        box3 own = box_of(&triangles[i]);
        all = (box3){v3_min(all.min, own.min), v3_max(all.max, own.max)};
    }
    trk_vec3 extent = v3_sub(all.max, all.min);
    double size = greater(choose_cell_size(triangles, count),
                          greater(greater(extent.x, extent.y) / MAX_COLUMNS, MIN_CELL_SIZE));
    collider->cell_size = size;
    collider->cells_per_metre = 1 / size;
    collider->corner_x = all.min.x - 2 * size;
    collider->corner_y = all.min.y - 2 * size;
    collider->column_limit = extent.x / size + 4;
    collider->row_limit = extent.y / size + 4;
}

/* ---- The cells that a triangle touches ------------------------------------------------------- */

typedef bool cell_visitor(trk_collider *collider, uint64_t key, const labelled_triangle *triangle);

/* Widens a range of x to take in the part of an edge that is between two values of y. */
static void take_in_edge(trk_vec3 a, trk_vec3 b, double low, double high, double range[2]) {
    if (greater(a.y, b.y) < low || lesser(a.y, b.y) > high)
        return;
    double slope = a.y == b.y ? 0 : (b.x - a.x) / (b.y - a.y);
    double from = a.x + slope * (clamp(a.y, low, high) - a.y);
    double to = b.x + slope * (clamp(b.y, low, high) - b.y);
    range[0] = lesser(range[0], lesser(from, to));
    range[1] = greater(range[1], greater(from, to));
}

static bool visit_cells(trk_collider *collider, const labelled_triangle *triangle,
                        cell_visitor *visit) {
    trk_vec3 c[3]; /* in cells */
    for (size_t i = 0; i < 3; i++)
        c[i] = v3_scale(
            v3_sub(triangle->corners[i], (trk_vec3){collider->corner_x, collider->corner_y, 0}),
            collider->cells_per_metre);
    double low = lesser(c[0].y, lesser(c[1].y, c[2].y)) - OVERHANG;
    double high = greater(c[0].y, greater(c[1].y, c[2].y)) + OVERHANG;
    for (uint32_t row = (uint32_t)low; row <= (uint32_t)high; row++) {
        double range[2] = {INFINITY, -INFINITY};
        for (size_t i = 0; i < 3; i++)
            take_in_edge(c[i], c[(i + 1) % 3], row - OVERHANG, row + 1 + OVERHANG, range);
        if (range[0] > range[1])
            continue;
        uint32_t last = (uint32_t)(range[1] + OVERHANG);
        for (uint32_t column = (uint32_t)(range[0] - OVERHANG); column <= last; column++)
            if (!visit(collider, cell_key(column, row), triangle))
                return false;
    }
    return true;
}

/* ---- Counting -------------------------------------------------------------------------------- */

static bool grow_table(trk_collider *collider) {
    size_t size = collider->table_size ? 2 * collider->table_size : FIRST_TABLE_SIZE;
    cell *table =
        size <= UINT32_MAX ? tm_allocate_aligned(&collider->allocator, size, sizeof *table) : NULL;
    if (!table)
        return false;
    memset(table, 0, size * sizeof *table);
    for (size_t i = 0; i < collider->table_size; i++)
        if (collider->cells[i].key)
            *cell_entry(table, size, collider->cells[i].key) = collider->cells[i];
    tm_release_aligned(&collider->allocator, collider->cells);
    collider->cells = table;
    collider->table_size = size;
    return true;
}

static bool count_in_cell(trk_collider *collider, uint64_t key, const labelled_triangle *triangle) {
    assert(key != 0);
    if (2 * (collider->cell_count + 1) > collider->table_size && !grow_table(collider))
        return false;
    cell *at = cell_entry(collider->cells, collider->table_size, key);
    if (at->key == 0) {
        *at = (cell){.key = key, .base_z = triangle->corners[0].z, .first_block = UINT32_MAX};
        collider->cell_count++;
    }
    at->triangle_count++;
    return true;
}

static size_t blocks_for(const cell *at) {
    return ((size_t)at->triangle_count + BLOCK_LANES - 1) / BLOCK_LANES;
}

/* ---- Copying --------------------------------------------------------------------------------- */

static double top_of(const labelled_triangle *triangle) {
    return box_of(triangle).max.z;
}

static int highest_first(const void *a, const void *b) {
    return (top_of(a) < top_of(b)) - (top_of(a) > top_of(b));
}

/* A cell gets its blocks when its first triangle comes, and is counted up again. */
static bool copy_to_cell(trk_collider *collider, uint64_t key, const labelled_triangle *triangle) {
    cell *at = cell_entry(collider->cells, collider->table_size, key);
    if (at->first_block == UINT32_MAX) {
        at->first_block = (uint32_t)collider->block_count;
        collider->block_count += blocks_for(at);
        at->triangle_count = 0;
    }
    triangle_block *block = &collider->blocks[at->first_block + at->triangle_count / BLOCK_LANES];
    size_t lane = at->triangle_count++ % BLOCK_LANES;
    if (lane == 0)
        *block = (triangle_block){.next_top = NAN};
    if (lane == 0 && at->triangle_count > 1) {
        double top = top_of(triangle) - at->base_z;
        block[-1].next_top = (float)(top + OVERHANG * (collider->cell_size + fabs(top)));
    }
    for (size_t i = 0; i < 3; i++) {
        trk_vec3 corner = v3_sub(triangle->corners[i], cell_corner(collider, at));
        block->corners[0][i][lane] = (float)corner.x;
        block->corners[1][i][lane] = (float)corner.y;
        block->corners[2][i][lane] = (float)corner.z;
    }
    block->labels[lane] = triangle->label;
    return true;
}

static bool allocate_blocks(trk_collider *collider) {
    size_t count = 0;
    for (size_t i = 0; i < collider->table_size; i++)
        count += blocks_for(&collider->cells[i]);
    if (count < INT32_MAX)
        collider->blocks = tm_allocate_aligned(&collider->allocator, count, sizeof(triangle_block));
    return collider->blocks != NULL;
}

/* The cell's square, over the heights of its triangles. */
static box3 box_of_cell(const trk_collider *collider, const cell *at) {
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < at->triangle_count; i++) {
        const lanes *heights = collider->blocks[at->first_block + i / BLOCK_LANES].corners[2];
        for (size_t corner = 0; corner < 3; corner++) {
            low = lesser(low, heights[corner][i % BLOCK_LANES]);
            high = greater(high, heights[corner][i % BLOCK_LANES]);
        }
    }
    double size = collider->cell_size, slack = OVERHANG * greater(size, high - low);
    trk_vec3 corner = cell_corner(collider, at);
    return (box3){v3_add(corner, (trk_vec3){-slack, -slack, low - slack}),
                  v3_add(corner, (trk_vec3){size + slack, size + slack, high + slack})};
}

static bool build_tree(trk_collider *collider) {
    collider->entries = tm_allocate(&collider->allocator, collider->cell_count, sizeof(uint32_t));
    if (!collider->entries ||
        !tm_box_tree_reserve(&collider->boxes, &collider->allocator, collider->cell_count))
        return false;
    for (uint32_t entry = 0, id = 0; entry < collider->table_size; entry++) {
        if (collider->cells[entry].key) {
            collider->entries[id] = entry;
            tm_box_tree_set(&collider->boxes, id++, box_of_cell(collider, &collider->cells[entry]));
        }
    }
    tm_box_tree_settle(&collider->boxes);
    collider->bounds = tm_box_tree_bounds(&collider->boxes);
    return true;
}

bool tm_collider_fill(trk_collider *collider, labelled_triangle *triangles, size_t count) {
    collider->bounds = EMPTY_BOX3;
    if (count == 0)
        return true;
    lay_out_grid(collider, triangles, count);
    for (size_t i = 0; i < count; i++)
        if (!visit_cells(collider, &triangles[i], count_in_cell))
            return false;
    if (!allocate_blocks(collider))
        return false;
    qsort(triangles, count, sizeof *triangles, highest_first);
    for (size_t i = 0; i < count; i++)
        visit_cells(collider, &triangles[i], copy_to_cell);
    return build_tree(collider);
}
