/* The usual pick: no tolerance, and at most one triangle at the point. Nothing has to be chosen
 * then, so the search and the exact test are one piece of code, with no calls between them. */
#ifndef CORE_KERNEL_PICK_H
#define CORE_KERNEL_PICK_H

#include "core/chunk/contains.h"
#include "core/kernel/search.h"

/* Inlined, so that a pick's corners stay in registers. `hit` may be NULL. */
INLINE enum pick_outcome test_triangle(const struct chunk *chunk, uint32_t triangle, double x,
                                       double y, struct surface_point *found, trk_hit *hit) {
    trk_vec3 corners[3];
    struct contact contact;
    chunk_triangle(chunk, triangle, corners);
    if (!triangle_holds(corners, x, y, &contact))
        return PICK_MISS;
    if (found->chunk)
        return PICK_SEVERAL;
    trk_vec3 point = triangle_point(corners, contact.weights);
    *found = (struct surface_point){
        chunk, triangle, {contact.weights[0], contact.weights[1], contact.weights[2]}, 0, point};
    if (hit) {
        for (int i = 0; i < 3; i++)
            hit->corners[i] = corners[i];
        hit->point = point;
    }
    return PICK_ONE;
}

/* Lists the chunks that may hold the point. Returns how many, or FANOUT + 1 if they do not fit. */
INLINE size_t list_chunks(const struct tree *tree, double x, double y,
                          const struct chunk *chunks[FANOUT]) {
    if (tree->chunk_count == 1) { /* among many short paths, its node would be a cache miss */
        chunks[0] = tree->first;
        return 1;
    }
    const struct local_point in_tree = point_in_tree(tree, x, y, 0);
    const struct node *waiting[MAX_TREE_HEIGHT * FANOUT], *node = &tree->nodes[tree->root];
    size_t waiting_count = 0, chunk_count = 0;
    for (;;) {
        uint32_t slots = boxes_round(&node->boxes, in_tree.x, in_tree.y);
        if (slots && node->height) {
            const struct entry *entries = node->entries;
            node = &tree->nodes[entries[__builtin_ctz(slots)].node];
            while (slots &= slots - 1)
                waiting[waiting_count++] = &tree->nodes[entries[__builtin_ctz(slots)].node];
            continue;
        }
        for (; slots; slots &= slots - 1) {
            if (chunk_count == FANOUT)
                return FANOUT + 1;
            chunks[chunk_count++] = node->entries[__builtin_ctz(slots)].chunk;
        }
        if (!waiting_count)
            return chunk_count;
        node = waiting[--waiting_count];
    }
}

/* Writes the corners and the point of `hit`, unless it misses. */
static enum pick_outcome pick_point(const struct tree *tree, double step, double x, double y,
                                    struct surface_point *found, trk_hit *hit) {
    const struct chunk *chunks[FANOUT];
    size_t chunk_count = list_chunks(tree, x, y, chunks);
    found->chunk = NULL;
    if (chunk_count > FANOUT)
        return PICK_SEVERAL;
    while (chunk_count) {
        const struct chunk *chunk = chunks[--chunk_count];
        struct local_point at = point_in_chunk(chunk, x, y, (float)(ROUNDING_STEPS * step));
        for (uint32_t leaves = leaves_near(chunk, at); leaves; leaves &= leaves - 1) {
            uint32_t leaf = (uint32_t)__builtin_ctz(leaves);
            for (uint32_t bits = triangles_near(chunk, leaf, at); bits; bits &= bits - 1)
                if (test_triangle(chunk, lowest_triangle(leaf, bits), x, y, found, hit) ==
                    PICK_SEVERAL)
                    return PICK_SEVERAL;
        }
    }
    return found->chunk ? PICK_ONE : PICK_MISS;
}

#endif
