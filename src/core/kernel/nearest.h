/* Finds the quad nearest to a point that misses the surface. Boxes are visited nearest first, until
 * none can beat the best quad so far. All distances are squared, and in plan. */
#ifndef CORE_KERNEL_NEAREST_H
#define CORE_KERNEL_NEAREST_H

#include "core/kernel/search.h"

enum { BOX_VECTORS = FANOUT / LANES };

struct nearest {
    double x, y;
    bool closed;
    float distance;
    struct surface_point *found;
};

/* A distance for each of 16 things, whose lowest four bits are its number. The least of them then
 * tells both, and no two are equal. */
struct ranked {
    wide values[BOX_VECTORS];
};

INLINE wide with_numbers(wide distances, int first) {
    return (wide)(((wide_int)distances & -FANOUT) | ((wide_int){EACH_FOUR(COUNTING)} + first));
}

/* Takes the least out. Returns FANOUT if it is not below `limit`. */
INLINE uint32_t take_least(struct ranked *ranked, float *limit, bool lower_limit) {
    wide least = ranked->values[0];
    for (int i = 1; i < BOX_VECTORS; i++)
        least = wide_min(least, ranked->values[i]);
    float value = wide_least_lane(least);
    if (!(value < *limit))
        return FANOUT;
    for (int i = 0; i < BOX_VECTORS; i++)
        ranked->values[i] =
            wide_select(ranked->values[i] == value, wide_all(INFINITY), ranked->values[i]);
    if (lower_limit)
        *limit = value;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits % FANOUT;
}

/* Keeps a distance a normal number, with room for the numbers. An unused box gets NO_BOX. */
#define NO_BOX 1e37f
#define LEAST_DISTANCE 1e-30f

INLINE struct ranked rank_boxes(const struct boxes *boxes, struct local_point at) {
    struct ranked ranked;
    UNROLLED
    for (int i = 0; i < FANOUT; i += LANES) {
        wide x =
            wide_max(outside_range(boxes->min_x + i, boxes->max_x + i, wide_all(at.x)), (wide){0});
        wide y =
            wide_max(outside_range(boxes->min_y + i, boxes->max_y + i, wide_all(at.y)), (wide){0});
        wide distance = wide_fma(x, x, wide_fma(y, y, wide_all(LEAST_DISTANCE)));
        ranked.values[i / LANES] = with_numbers(wide_min(distance, wide_all(2 * NO_BOX)), i);
    }
    return ranked;
}

INLINE wide distance_to_segments(struct seen from, struct seen to) {
    wide x = to.x - from.x, y = to.y - from.y;
    wide share =
        -wide_fma(from.x, x, from.y * y) / wide_fma(x, x, wide_fma(y, y, wide_all(LEAST_DISTANCE)));
    share = wide_min(wide_max(share, (wide){0}), wide_all(1));
    x = wide_fma(x, share, from.x);
    y = wide_fma(y, share, from.y);
    return wide_fma(x, x, wide_fma(y, y, wide_all(LEAST_DISTANCE)));
}

/* The outline is the two edges and, at an open end, a section. */
INLINE void try_leaf(struct nearest *nearest, const struct chunk *chunk, uint32_t leaf,
                     struct local_point at) {
    size_t stride = chunk->stride;
    const float *left = chunk->edges + leaf * LEAF_QUADS, *right = left + 3 * stride;
    bool has_end = !nearest->closed && ((!leaf && !chunk->previous) ||
                                        (leaf + 1 == chunk_leaf_count(chunk) && !chunk->next));
    struct ranked quads;
    UNROLLED
    for (int i = 0; i < LEAF_QUADS; i += LANES) {
        struct seen left_0 = seen_from(left + i, stride, at),
                    left_1 = seen_from(left + i + 1, stride, at);
        struct seen right_0 = seen_from(right + i, stride, at),
                    right_1 = seen_from(right + i + 1, stride, at);
        wide distance =
            wide_min(distance_to_segments(left_0, left_1), distance_to_segments(right_0, right_1));
        if (has_end)
            distance = wide_min(distance, wide_min(distance_to_segments(left_0, right_0),
                                                   distance_to_segments(left_1, right_1)));
        quads.values[i / LANES] = with_numbers(distance, i);
    }
    uint32_t quad = take_least(&quads, &nearest->distance, true),
             last = chunk->content.quad_count - 1;
    if (quad < FANOUT) {
        quad += leaf * LEAF_QUADS;
        nearest->found->chunk = chunk;
        nearest->found->triangle = 2 * (quad < last ? quad : last);
    }
}

INLINE void try_chunk(struct nearest *nearest, const struct chunk *chunk) {
    struct local_point at = point_in_chunk(chunk, nearest->x, nearest->y, 0);
    struct ranked leaves = rank_boxes(&chunk->leaves, at);
    for (uint32_t leaf; (leaf = take_least(&leaves, &nearest->distance, false)) < FANOUT;)
        try_leaf(nearest, chunk, leaf, at);
}

static void try_node(struct nearest *nearest, const struct tree *tree, const struct node *node) {
    struct ranked slots = rank_boxes(&node->boxes, point_in_tree(tree, nearest->x, nearest->y, 0));
    for (uint32_t slot; (slot = take_least(&slots, &nearest->distance, false)) < FANOUT;) {
        if (node->height)
            try_node(nearest, tree, &tree->nodes[node->entries[slot].node]);
        else
            try_chunk(nearest, node->entries[slot].chunk);
    }
}

static void find_nearest(const struct tree *tree, double x, double y, struct surface_point *found) {
    found->chunk = NULL;
    struct nearest nearest = {x, y, tree->closed, NO_BOX, found};
    try_node(&nearest, tree, &tree->nodes[tree->root]);
    assert(found->chunk);
    found->distance = sqrtf(nearest.distance);
}

#endif
