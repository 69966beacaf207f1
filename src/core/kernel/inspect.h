/* Passes over a chunk's finished sections: the fold check, and the boxes for picking. */
#ifndef CORE_KERNEL_INSPECT_H
#define CORE_KERNEL_INSPECT_H

#include <float.h>

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

#define STALL_TILT 0.25f  /* the tangent of a triangle's tilt from its section's plane... */
#define STALL_SHARE 0.15f /* ...where its edge advances by this share of the other's at most */

INLINE wide3 edge_steps(const struct sections *sections, int edge, size_t quad) {
    const float *points = sections_edge(sections, edge) + quad;
    return w3_sub(w3_load(points + 1), w3_load(points));
}

/* How far steps go along the track, from whichever of their two sections makes that less. */
INLINE wide advance_of(wide3 step, const wide3 ahead[2]) {
    return wide_min(w3_dot(step, ahead[0]), w3_dot(step, ahead[1]));
}

/* Square to the sections in plan. A triangle faces up if its tip is this way from its base. */
INLINE wide3 ahead_in_plan(const struct sections *sections, size_t section) {
    wide3 side =
        w3_cross(w3_load(sections->normals + section), w3_load(sections->tangents + section));
    return w3_direction(w3_flat(side.y, -side.x));
}

INLINE uint32_t quad_bits(const uint64_t words[QUAD_WORDS], size_t quad) {
    return (uint32_t)(words[quad / 64] >> (quad % 64)) & ((1U << LANES) - 1);
}

/* For the pair of edges from `left`, and the quads from `quad`. */
INLINE uint32_t mark_quads(struct fold_marks *marks, const struct sections *sections,
                           const struct suspects *suspects, size_t quad, int left) {
    uint32_t wanted = quad_bits(suspects->all, quad),
             climbing = quad_bits(suspects->climbing, quad);
    float slack = ROUNDING_BACK * (float)sections->step;
    const wide3 ahead[2] = {w3_roughly_unit(w3_load(sections->tangents + quad)),
                            w3_roughly_unit(w3_load(sections->tangents + quad + 1))};
    const wide3 steps[2] = {edge_steps(sections, left, quad), edge_steps(sections, left + 1, quad)};
    const wide advances[2] = {advance_of(steps[0], ahead), advance_of(steps[1], ahead)};
    uint32_t any = 0, overhanging[2] = {0};
    if (climbing) {
        const wide3 in_plan[2] = {ahead_in_plan(sections, quad), ahead_in_plan(sections, quad + 1)};
        for (int k = 0; k < 2; k++)
            overhanging[k] = climbing & wide_bits(advance_of(steps[k], in_plan) < -slack);
    }
    for (int k = 0; k < 2; k++) {
        wide rise = wide_abs(w3_dot(steps[k], w3_load(sections->normals + quad))) - slack;
        uint32_t backward = (wanted & wide_bits(advances[k] < -slack)) | overhanging[k];
        uint32_t stalled = wanted & ~backward &
                           wide_bits((advances[k] < STALL_SHARE * advances[!k]) &
                                     (rise > STALL_TILT * wide_abs(advances[k])));
        marks->backward[left + k] |= (uint64_t)backward << (quad % 64);
        marks->stalled[left + k] |= (uint64_t)stalled << (quad % 64);
        any |= backward | stalled;
    }
    return any;
}

static bool mark_folds(struct fold_marks marks[QUAD_WORDS], const struct sections *sections) {
    const struct suspects *suspects = &sections->suspects;
    uint32_t any = 0;
    for (size_t quad = 0; quad < CHUNK_QUADS; quad += LANES)
        for (int left = 0; left < sections->edge_count && quad_bits(suspects->all, quad); left += 2)
            any |= mark_quads(&marks[quad / 64], sections, suspects, quad, left);
    return any != 0;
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
    return wide_scale_add(wide_load(edge), x, wide_load(edge + PLANE_FLOATS) * y);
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
    struct range all_x = {wide_all(INFINITY), wide_all(-INFINITY)}, all_y = all_x;
    uint32_t leaf_count = chunk_leaf_count(chunk);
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
    if (chunk->slabs)
        bound_slabs(chunk->slabs, edges, leaf_count);
    struct range z = coordinate_range(edges + 2 * PLANE_FLOATS, 0, leaf_count * LEAF_QUADS);
    four low = wide_least(all_x.low, all_y.low, z.low, z.low);
    four high = -wide_least(-all_x.high, -all_y.high, -z.high, -z.high);
    chunk->box = (struct box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

#endif
