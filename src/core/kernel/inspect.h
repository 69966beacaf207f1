/* Passes over a chunk's finished sections: the fold check, and the boxes for picking. */
#ifndef CORE_KERNEL_INSPECT_H
#define CORE_KERNEL_INSPECT_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

/* A quad's first triangle is turned over when its left edge steps behind its first section, and
 * its second when its right edge starts ahead of its second section. */
static void flag_folds(struct chunk *chunk, const struct sheet *sheet, uint32_t first,
                       uint32_t end) {
    for (int edge = 0; edge < sheet->profile->edge_count; edge++) {
        const float *points = sheet->planes + PLANE_EDGES + edge * VECTOR_FLOATS;
        const float *tangents = sheet->tangents + edge % 2;
        for (size_t i = first; i < end; i += LANES) {
            wide3 step = w3_sub(w3_load(points + i + 1), w3_load(points + i));
            uint32_t lanes = wide_bits(w3_dot(step, w3_load(tangents + i)) < 0);
            for (lanes &= end - i < LANES ? (1U << (end - i)) - 1 : UINT32_MAX; lanes;
                 lanes &= lanes - 1)
                flag_quad(chunk, edge, (uint32_t)i + (uint32_t)__builtin_ctz(lanes));
        }
    }
}

struct range {
    wide low, high;
};

/* One coordinate of both edges, over the sections of the quads in [first, end). */
INLINE struct range coordinate_range(const float *left, uint32_t first, uint32_t end) {
    const float *right = left + VECTOR_FLOATS;
    wide a = wide_all(left[end]), b = wide_all(right[end]);
    struct range range = {wide_min(a, b), wide_max(a, b)};
    for (uint32_t i = first; i < end; i += LANES) {
        a = wide_load(left + i);
        b = wide_load(right + i);
        range.low = wide_min(range.low, wide_min(a, b));
        range.high = wide_max(range.high, wide_max(a, b));
    }
    return range;
}

INLINE struct range range_union(struct range a, struct range b) {
    return (struct range){wide_min(a.low, b.low), wide_max(a.high, b.high)};
}

static void bound_chunk(struct chunk *chunk, const float *edges) {
    struct boxes *leaves = &chunk->leaves;
    struct range all_x = {wide_all(INFINITY), wide_all(-INFINITY)}, all_y = all_x;
    uint32_t leaf_count = (chunk->quad_count + LEAF_QUADS - 1) / LEAF_QUADS;
    for (uint32_t leaf = 0; leaf < FANOUT; leaf++) {
        four least = {INFINITY, INFINITY, INFINITY, INFINITY};
        if (leaf < leaf_count) {
            uint32_t first = leaf * LEAF_QUADS;
            struct range x = coordinate_range(edges + first, 0, LEAF_QUADS);
            struct range y = coordinate_range(edges + first + PLANE_FLOATS, 0, LEAF_QUADS);
            least = wide_least(x.low, y.low, -x.high, -y.high);
            all_x = range_union(all_x, x);
            all_y = range_union(all_y, y);
        }
        leaves->min_x[leaf] = least[0];
        leaves->min_y[leaf] = least[1];
        leaves->max_x[leaf] = -least[2];
        leaves->max_y[leaf] = -least[3];
    }
    struct range z = coordinate_range(edges + 2 * PLANE_FLOATS, 0, leaf_count * LEAF_QUADS);
    four low = wide_least(all_x.low, all_y.low, z.low, z.low);
    four high = -wide_least(-all_x.high, -all_y.high, -z.high, -z.high);
    chunk->box = (struct box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

#endif
