/* Passes over a chunk's finished sections: the fold check, and the boxes for picking. */
#ifndef CORE_KERNEL_INSPECT_H
#define CORE_KERNEL_INSPECT_H

#include <float.h>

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

static void find_turned(const struct chunk *chunk, const float *edges, uint64_t words[QUAD_WORDS]) {
    const float *left = edges, *right = edges + VECTOR_FLOATS,
                *normals = chunk->planes + PLANE_NORMAL;
    for (size_t i = 0; i < chunk->quad_count; i += LANES) {
        wide3 left_1 = w3_load(left + i + 1), right_0 = w3_load(right + i);
        wide3 left_step = w3_sub(left_1, w3_load(left + i)), diagonal = w3_sub(left_1, right_0);
        wide3 right_step = w3_sub(w3_load(right + i + 1), right_0);
        wide first = w3_dot(w3_cross(left_step, diagonal), w3_load(normals + i));
        wide second = w3_dot(w3_cross(right_step, diagonal), w3_load(normals + i + 1));
        words[i / 64] |= (uint64_t)wide_bits((first < 0) | (second < 0)) << (i % 64);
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

INLINE wide along(const float *edge, float x, float y) {
    return wide_load(edge) * x + wide_load(edge + PLANE_FLOATS) * y;
}

static void bound_slabs(struct slabs *slabs, const float *edges, uint32_t leaf_count) {
    for (uint32_t leaf = leaf_count; leaf < FANOUT; leaf++) {
        slabs->x[leaf] = slabs->y[leaf] = slabs->max[leaf] = 0;
        slabs->min[leaf] = INFINITY;
    }
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++) {
        const float *left = edges + leaf * LEAF_QUADS, *right = left + VECTOR_FLOATS;
        float x = left[PLANE_FLOATS] - right[PLANE_FLOATS], y = right[0] - left[0];
        float scale = 1 / (fabsf(x) + fabsf(y) + FLT_MIN); /* to a length of 1 at most */
        x *= scale;
        y *= scale;
        wide a = along(left, x, y), b = along(right, x, y);
        struct range range = {wide_min(a, b), wide_max(a, b)};
        for (uint32_t i = 1; i < LEAF_QUADS; i += LANES) {
            a = along(left + i, x, y);
            b = along(right + i, x, y);
            range = range_union(range, (struct range){wide_min(a, b), wide_max(a, b)});
        }
        four least = wide_least(range.low, -range.high, range.low, -range.high);
        slabs->x[leaf] = x;
        slabs->y[leaf] = y;
        slabs->min[leaf] = least[0];
        slabs->max[leaf] = -least[1];
    }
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
    if (chunk->dense)
        bound_slabs(&chunk->slabs, edges, leaf_count);
    struct range z = coordinate_range(edges + 2 * PLANE_FLOATS, 0, leaf_count * LEAF_QUADS);
    four low = wide_least(all_x.low, all_y.low, z.low, z.low);
    four high = -wide_least(-all_x.high, -all_y.high, -z.high, -z.high);
    chunk->box = (struct box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

#endif
