/* Narrows a point in plan down to a few triangles: by the tree, by a chunk's leaves, and then by
 * the containment test in floats. It errs towards too many; the exact test decides. */
#ifndef CORE_KERNEL_SEARCH_H
#define CORE_KERNEL_SEARCH_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide.h"

#define ROUNDING_STEPS 4 /* covers the rounding of floats anywhere in a chunk */

/* A point in floats, from the origin of a tree or a chunk, and how far to look round it. */
struct local_point {
    float x, y, reach;
};

INLINE struct local_point point_in_tree(const struct tree *tree, double x, double y,
                                        double tolerance) {
    struct local_point at = {(float)(x - tree->origin.x), (float)(y - tree->origin.y),
                             (float)tolerance};
    /* With no tolerance, rounding cannot take a point out of a box that is rounded outwards. */
    if (tolerance > 0)
        at.reach += (at.reach + fabsf(at.x) + fabsf(at.y)) * 2 * FLT_EPSILON;
    return at;
}

INLINE struct local_point point_in_chunk(const struct chunk *chunk, double x, double y,
                                         float reach) {
    return (struct local_point){(float)(x - chunk->origin.x), (float)(y - chunk->origin.y), reach};
}

INLINE wide outside_range(const float *min, const float *max, wide at) {
    return wide_max(wide_load(min) - at, at - wide_load(max));
}

/* The boxes that meet the square from `low` to `high`. None does if it is not finite. */
INLINE uint32_t boxes_meeting(const struct boxes *boxes, wide low_x, wide low_y, wide high_x,
                              wide high_y) {
    uint32_t bits = 0;
    UNROLLED
    for (int i = 0; i < FANOUT; i += LANES) {
        wide_test x = wide_both(wide_at_least(high_x, wide_load(boxes->min_x + i)),
                                wide_at_most(low_x, wide_load(boxes->max_x + i)));
        wide_test y = wide_both(wide_at_least(high_y, wide_load(boxes->min_y + i)),
                                wide_at_most(low_y, wide_load(boxes->max_y + i)));
        bits |= wide_test_bits(wide_both(x, y)) << i;
    }
    return bits;
}

INLINE uint32_t boxes_round(const struct boxes *boxes, float x, float y) {
    return boxes_meeting(boxes, wide_all(x), wide_all(y), wide_all(x), wide_all(y));
}

INLINE uint32_t boxes_near(const struct boxes *boxes, struct local_point at) {
    wide x = wide_all(at.x), y = wide_all(at.y);
    return boxes_meeting(boxes, x - at.reach, y - at.reach, x + at.reach, y + at.reach);
}

INLINE uint32_t leaves_near(const struct chunk *chunk, struct local_point at) {
    const struct slabs *slabs = chunk->slabs;
    if (!slabs)
        return boxes_near(&chunk->leaves, at);
    uint32_t bits = 0;
    UNROLLED
    for (int i = 0; i < FANOUT; i += LANES) {
        wide along = wide_scale_add(wide_load(slabs->x + i), at.x, wide_load(slabs->y + i) * at.y);
        bits |= wide_test_bits(wide_at_most(outside_range(slabs->min + i, slabs->max + i, along),
                                            wide_all(at.reach)))
                << i;
    }
    return bits;
}

/* Points of an edge, as seen from the point that is sought. */
struct seen {
    wide x, y;
};

INLINE struct seen seen_from(const float *edge, size_t stride, struct local_point at) {
    return (struct seen){wide_load(edge) - at.x, wide_load(edge + stride) - at.y};
}

INLINE wide side_of(struct seen from, struct seen to) {
    return wide_fma(from.x, to.y, -(from.y * to.x));
}

/* The lanes whose three cross products do not clearly disagree in sign. */
INLINE uint32_t lanes_inside(wide a, wide b, wide c, float doubt) {
    return wide_test_bits(wide_either(wide_at_least(wide_min(a, wide_min(b, c)), wide_all(-doubt)),
                                      wide_at_most(wide_max(a, wide_max(b, c)), wide_all(doubt))));
}

/* Gives a bit for the first triangle of each of a leaf's quads, and then one for the second. */
INLINE uint32_t triangles_near(const struct chunk *chunk, uint32_t leaf, struct local_point at) {
    size_t stride = chunk->stride;
    const float *left = chunk->edges + leaf * LEAF_QUADS, *right = left + 3 * stride;
    __builtin_prefetch(left + 2 * stride); /* the heights, which a hit will need */
    __builtin_prefetch(right + 2 * stride);
    /* No edge is longer than this, so no cross product moves more within reach. */
    const struct boxes *boxes = &chunk->leaves;
    const float *min = chunk->box.min, *max = chunk->box.max;
    float size = chunk->slabs ? max[0] - min[0] + max[1] - min[1]
                              : boxes->max_x[leaf] - boxes->min_x[leaf] + boxes->max_y[leaf] -
                                    boxes->min_y[leaf];
    float doubt = at.reach * (size + at.reach);
    uint32_t bits = 0;
    UNROLLED
    for (int i = 0; i < LEAF_QUADS; i += LANES) {
        struct seen left_0 = seen_from(left + i, stride, at),
                    left_1 = seen_from(left + i + 1, stride, at);
        struct seen right_0 = seen_from(right + i, stride, at),
                    right_1 = seen_from(right + i + 1, stride, at);
        wide diagonal = side_of(right_0, left_1);
        bits |= lanes_inside(side_of(left_0, right_0), diagonal, side_of(left_1, left_0), doubt)
                << i;
        bits |= lanes_inside(side_of(right_1, right_0), diagonal, side_of(left_1, right_1), doubt)
                << (LEAF_QUADS + i);
    }
    uint32_t quads = chunk->content.quad_count - leaf * LEAF_QUADS;
    return quads < LEAF_QUADS ? bits & ((1U << quads) - 1) * (1 + (1U << LEAF_QUADS)) : bits;
}

/* The triangle, within its chunk, of one of those bits. */
INLINE uint32_t triangle_of_bit(uint32_t leaf, uint32_t bit) {
    return 2 * (leaf * LEAF_QUADS + bit % LEAF_QUADS) + bit / LEAF_QUADS;
}

INLINE uint32_t lowest_triangle(uint32_t leaf, uint32_t bits) {
    return triangle_of_bit(leaf, (uint32_t)__builtin_ctz(bits));
}

static void search_chunk(const struct chunk *chunk, struct search *search) {
    float reach = (float)(search->tolerance * (1 + 1e-6) + ROUNDING_STEPS * search->step);
    struct local_point at = point_in_chunk(chunk, search->x, search->y, reach);
    uint32_t leaves = leaves_near(chunk, at) & ((1U << chunk_leaf_count(chunk)) - 1);
    for (; leaves; leaves &= leaves - 1) {
        uint32_t leaf = (uint32_t)__builtin_ctz(leaves);
        for (uint32_t bits = triangles_near(chunk, leaf, at); bits; bits &= bits - 1)
            search->visit(search, chunk, lowest_triangle(leaf, bits));
    }
}

static void search_tree(const struct tree *tree, struct search *search) {
    struct local_point at = point_in_tree(tree, search->x, search->y, search->tolerance);
    uint32_t waiting[MAX_TREE_HEIGHT * FANOUT], count = 0;
    for (waiting[count++] = tree->root; count;) {
        const struct node *node = &tree->nodes[waiting[--count]];
        uint32_t bits = boxes_near(&node->boxes, at) & ((1U << node->count) - 1);
        for (; bits; bits &= bits - 1) {
            const struct entry *entry = &node->entries[__builtin_ctz(bits)];
            if (node->height)
                waiting[count++] = entry->node;
            else
                search_chunk(entry->chunk, search);
        }
    }
}

#endif
