/* Narrows a point in plan down to a few triangles: by the tree, by a chunk's leaves, and then in
 * floats. It errs towards too many; the caller decides. */
#ifndef CORE_KERNEL_SEARCH_H
#define CORE_KERNEL_SEARCH_H

#include <float.h>

#include "core/kernel/wide.h"
#include "core/mesh.h"

#define ROUNDING_STEPS 4 /* covers the rounding of floats anywhere in a chunk */

INLINE uint32_t boxes_near(const struct boxes *boxes, float x, float y, float reach) {
    uint32_t bits = 0;
    for (int i = 0; i < FANOUT; i += LANES) {
        wide outside_x = wide_max(wide_load(boxes->min_x + i) - x, x - wide_load(boxes->max_x + i));
        wide outside_y = wide_max(wide_load(boxes->min_y + i) - y, y - wide_load(boxes->max_y + i));
        bits |= wide_bits(wide_max(outside_x, outside_y) <= reach) << i;
    }
    return bits;
}

INLINE uint32_t slabs_near(const struct slabs *slabs, float x, float y, float reach) {
    uint32_t bits = 0;
    for (int i = 0; i < FANOUT; i += LANES) {
        wide along = wide_load(slabs->x + i) * x + wide_load(slabs->y + i) * y;
        bits |= wide_bits(wide_max(wide_load(slabs->min + i) - along,
                                   along - wide_load(slabs->max + i)) <= reach)
                << i;
    }
    return bits;
}

/* Points of an edge, as seen from the point that is sought. */
struct seen {
    wide x, y;
};

INLINE struct seen seen_from(const float *edge, float x, float y) {
    return (struct seen){wide_load(edge) - x, wide_load(edge + PLANE_FLOATS) - y};
}

INLINE wide side_of(struct seen from, struct seen to) {
    return from.x * to.y - from.y * to.x;
}

/* The lanes whose three cross products do not clearly disagree in sign. */
INLINE uint32_t lanes_inside(wide a, wide b, wide c, float doubt) {
    return wide_bits((wide_min(a, wide_min(b, c)) >= -doubt) |
                     (wide_max(a, wide_max(b, c)) <= doubt));
}

/* The containment test in floats. It gives a bit for the first triangle of each of a leaf's quads,
 * and then one for the second. */
INLINE uint32_t test_leaf(const trk_mesh *mesh, const struct chunk *chunk, uint32_t leaf, float x,
                          float y, float reach) {
    const struct boxes *boxes = &chunk->leaves;
    uint32_t candidates = 0;
    const float *left = chunk_edges(mesh, chunk) + leaf * LEAF_QUADS, *right = left + VECTOR_FLOATS;
    __builtin_prefetch(left + 2 * PLANE_FLOATS); /* the heights, which a hit will need */
    __builtin_prefetch(right + 2 * PLANE_FLOATS);
    /* No edge is longer than this, so no cross product moves more within reach. */
    const float *min = chunk->box.min, *max = chunk->box.max;
    float size = chunk->dense ? max[0] - min[0] + max[1] - min[1]
                              : boxes->max_x[leaf] - boxes->min_x[leaf] + boxes->max_y[leaf] -
                                    boxes->min_y[leaf];
    float doubt = reach * (size + reach);
    for (int i = 0; i < LEAF_QUADS; i += LANES) {
        struct seen left_0 = seen_from(left + i, x, y), left_1 = seen_from(left + i + 1, x, y);
        struct seen right_0 = seen_from(right + i, x, y), right_1 = seen_from(right + i + 1, x, y);
        wide diagonal = side_of(right_0, left_1);
        candidates |=
            lanes_inside(side_of(left_0, right_0), diagonal, side_of(left_1, left_0), doubt) << i;
        candidates |=
            lanes_inside(side_of(right_1, right_0), diagonal, side_of(left_1, right_1), doubt)
            << (LEAF_QUADS + i);
    }
    return candidates;
}

INLINE void search_chunk(const trk_mesh *mesh, const struct chunk *chunk, struct search *search) {
    float x = (float)(search->x - chunk->origin.x), y = (float)(search->y - chunk->origin.y);
    float reach = (float)(search->tolerance * (1 + 1e-6) + ROUNDING_STEPS * mesh->scale.step);
    uint32_t leaves = chunk->dense ? slabs_near(&chunk->slabs, x, y, reach)
                                   : boxes_near(&chunk->leaves, x, y, reach);
    for (; leaves; leaves &= leaves - 1) {
        uint32_t leaf = (uint32_t)__builtin_ctz(leaves), first = leaf * LEAF_QUADS;
        uint32_t candidates = test_leaf(mesh, chunk, leaf, x, y, reach);
        for (; candidates; candidates &= candidates - 1) {
            uint32_t bit = (uint32_t)__builtin_ctz(candidates), quad = first + bit % LEAF_QUADS;
            if (quad < chunk->quad_count)
                search->visit(search, chunk, 2 * quad + bit / LEAF_QUADS);
        }
    }
}

static void search_mesh(const trk_mesh *mesh, struct search *search) {
    const struct tree *tree = &mesh->tree;
    float x = (float)(search->x - tree->origin.x), y = (float)(search->y - tree->origin.y);
    float reach = (float)search->tolerance;
    reach += (reach + fabsf(x) + fabsf(y)) * 2 * FLT_EPSILON;
    uint32_t waiting[MAX_TREE_HEIGHT * FANOUT], count = 0;
    for (waiting[count++] = tree->root; count;) {
        const struct node *node = &tree->nodes[waiting[--count]];
        uint32_t bits = boxes_near(&node->boxes, x, y, reach) & ((1U << node->count) - 1);
        for (; bits; bits &= bits - 1) {
            const struct entry *entry = &node->entries[__builtin_ctz(bits)];
            if (node->height)
                waiting[count++] = entry->node;
            else
                search_chunk(mesh, entry->chunk, search);
        }
    }
}

#endif
