/* Narrows a point in plan down to a few triangles: by the tree, by a chunk's leaves, and then by
 * the sections between which it changes side. It errs towards too many; the caller decides. */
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

/* The lanes in which the point is clearly to one side of a line, and clearly to the other. */
struct sides {
    wide_int ahead, behind;
};

INLINE struct sides sides_of(const float *left, const float *right, float x, float y, float reach) {
    wide right_x = wide_load(right), right_y = wide_load(right + PLANE_FLOATS);
    wide across_x = wide_load(left) - right_x, across_y = wide_load(left + PLANE_FLOATS) - right_y;
    wide cross = across_x * (y - right_y) - across_y * (x - right_x);
    wide doubt = reach * (wide_abs(across_x) + wide_abs(across_y));
    return (struct sides){cross<-doubt, cross> doubt};
}

INLINE uint32_t lanes_between(struct sides a, struct sides b) {
    return wide_bits(~((a.ahead & b.ahead) | (a.behind & b.behind)));
}

/* Sections and diagonals make a zigzag. Each triangle lies between two neighbouring lines of it,
 * whichever way it is wound. */
INLINE void search_chunk(const trk_mesh *mesh, const struct chunk *chunk, struct search *search) {
    float x = (float)(search->x - chunk->origin.x), y = (float)(search->y - chunk->origin.y);
    float reach = (float)(search->tolerance * (1 + 1e-6) + ROUNDING_STEPS * mesh->scale.step);
    for (uint32_t leaves = boxes_near(&chunk->leaves, x, y, reach); leaves; leaves &= leaves - 1) {
        uint32_t first = (uint32_t)__builtin_ctz(leaves) * LEAF_QUADS, candidates = 0;
        const float *left = chunk_edges(mesh, chunk) + first, *right = left + VECTOR_FLOATS;
        for (int i = 0; i < LEAF_QUADS; i += LANES) {
            struct sides start = sides_of(left + i, right + i, x, y, reach);
            struct sides diagonal = sides_of(left + i + 1, right + i, x, y, reach);
            struct sides end = sides_of(left + i + 1, right + i + 1, x, y, reach);
            candidates |= lanes_between(start, diagonal) << i;
            candidates |= lanes_between(diagonal, end) << (LEAF_QUADS + i);
        }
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
