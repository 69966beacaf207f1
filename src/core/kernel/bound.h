/* The boxes of a chunk and of its leaves, for picking. A lane is a section, and then a leaf. */
#ifndef CORE_KERNEL_BOUND_H
#define CORE_KERNEL_BOUND_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

struct lane_range {
    wide low, high;
};

INLINE struct lane_range range_union(struct lane_range a, struct lane_range b) {
    return (struct lane_range){wide_min(a.low, b.low), wide_max(a.high, b.high)};
}

enum { FANOUT_VECTORS = FANOUT / LANES };

/* What is measured of a point: one of its coordinates, or how far it is along a direction. */
struct measure {
    const float *points; /* of the left edge; with a direction, their x */
    const float *x, *y;  /* a direction for each leaf, or NULL */
};

INLINE wide measured(struct measure measure, uint32_t leaf, size_t point) {
    const float *at = measure.points + point;
    if (!measure.x)
        return wide_load(at);
    return wide_scale_add(wide_load(at), measure.x[leaf],
                          wide_load(at + PLANE_FLOATS) * measure.y[leaf]);
}

/* Its lanes together hold the range over the sections of a leaf. */
INLINE struct lane_range leaf_range(struct measure measure, uint32_t leaf) {
    size_t first = (size_t)leaf * LEAF_QUADS;
    wide a = measured(measure, leaf, first + LEAF_QUADS - LANES + 1);
    wide b = measured(measure, leaf, first + LEAF_QUADS - LANES + 1 + VECTOR_FLOATS);
    struct lane_range range = {wide_min(a, b), wide_max(a, b)};
    UNROLLED
    for (size_t i = first; i < first + LEAF_QUADS; i += LANES) {
        a = measured(measure, leaf, i);
        b = measured(measure, leaf, i + VECTOR_FLOATS);
        range.low = wide_min(range.low, wide_min(a, b));
        range.high = wide_max(range.high, wide_max(a, b));
    }
    return range;
}

/* Within each four lanes, lane k becomes the range of those lanes of ranges[k]. */
INLINE struct lane_range ranges_of_fours(const struct lane_range ranges[4]) {
    wide low[4], high[4];
    wide_transpose(ranges[0].low, ranges[1].low, ranges[2].low, ranges[3].low, low);
    wide_transpose(ranges[0].high, ranges[1].high, ranges[2].high, ranges[3].high, high);
    return (struct lane_range){wide_min(wide_min(low[0], low[1]), wide_min(low[2], low[3])),
                               wide_max(wide_max(high[0], high[1]), wide_max(high[2], high[3]))};
}

/* Writes each leaf's range. That of an unused one is inside out. */
INLINE void bound_leaves(float *min, float *max, struct measure measure, uint32_t leaf_count) {
    const struct lane_range none = {wide_all(INFINITY), wide_all(-INFINITY)};
    struct lane_range groups[4] = {none, none, none, none};
    UNROLLED
    for (uint32_t first = 0; first < FANOUT; first += 4) {
        if (first >= leaf_count)
            break;
        struct lane_range leaves[4];
        UNROLLED
        for (uint32_t k = 0; k < 4; k++)
            leaves[k] = first + k < leaf_count ? leaf_range(measure, first + k) : none;
        groups[first / 4] = ranges_of_fours(leaves);
    }
    wide low[4], high[4];
    wide_zip_fours(groups[0].low, groups[1].low, groups[2].low, groups[3].low, low);
    wide_zip_fours(groups[0].high, groups[1].high, groups[2].high, groups[3].high, high);
    UNROLLED
    for (int i = 3; i >= 0; i--) {
        if (i >= FANOUT_VECTORS) {
            low[i % FANOUT_VECTORS] = wide_min(low[i % FANOUT_VECTORS], low[i]);
            high[i % FANOUT_VECTORS] = wide_max(high[i % FANOUT_VECTORS], high[i]);
        } else {
            wide_store(min + i * LANES, low[i]);
            wide_store(max + i * LANES, high[i]);
        }
    }
}

/* Each leaf's direction is square to its first section, and 1 long at most. */
static void bound_slabs(struct slabs *slabs, const float *edges, uint32_t leaf_count) {
    for (uint32_t leaf = 0; leaf < FANOUT; leaf++) {
        const float *left = edges + (leaf < leaf_count ? leaf : 0) * LEAF_QUADS;
        const float *right = left + VECTOR_FLOATS;
        float x = left[PLANE_FLOATS] - right[PLANE_FLOATS], y = right[0] - left[0];
        float scale = 1 / (fabsf(x) + fabsf(y) + FLT_MIN);
        slabs->x[leaf] = x * scale;
        slabs->y[leaf] = y * scale;
    }
    bound_leaves(slabs->min, slabs->max, (struct measure){edges, slabs->x, slabs->y}, leaf_count);
}

/* With the last section repeated, no kernel needs a case for a part of a leaf. */
INLINE void pad_edges(float *edges, int edge_count, uint32_t quad_count) {
    if (quad_count % LEAF_QUADS == 0)
        return;
    for (float *last = edges + quad_count; edge_count--; last += VECTOR_FLOATS)
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < LEAF_QUADS; i += LANES)
                wide_store(last + axis * PLANE_FLOATS + 1 + i, wide_all(last[axis * PLANE_FLOATS]));
}

static void bound_chunk(struct chunk *chunk, float *edges, int edge_count) {
    pad_edges(edges, edge_count, chunk->content.quad_count);
    struct boxes *leaves = &chunk->leaves;
    uint32_t leaf_count = chunk_leaf_count(chunk);
    bound_leaves(leaves->min_x, leaves->max_x, (struct measure){.points = edges}, leaf_count);
    bound_leaves(leaves->min_y, leaves->max_y, (struct measure){.points = edges + PLANE_FLOATS},
                 leaf_count);
    if (chunk->slabs)
        bound_slabs(chunk->slabs, edges, leaf_count);
    struct lane_range x = {wide_all(INFINITY), wide_all(-INFINITY)}, y = x, z = x;
    for (int i = 0; i < FANOUT; i += LANES) {
        x = range_union(
            x, (struct lane_range){wide_load(leaves->min_x + i), wide_load(leaves->max_x + i)});
        y = range_union(
            y, (struct lane_range){wide_load(leaves->min_y + i), wide_load(leaves->max_y + i)});
    }
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        z = range_union(z, leaf_range((struct measure){.points = edges + 2 * PLANE_FLOATS}, leaf));
    four low = wide_least(x.low, y.low, z.low, z.low);
    four high = -wide_least(-x.high, -y.high, -z.high, -z.high);
    chunk->box = (struct box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

#endif
