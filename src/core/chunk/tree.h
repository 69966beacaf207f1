/* A B-tree over a mesh's chunks, in their order along the path. Its boxes serve picking, and its
 * sums give each chunk's place. A track is already in a good spatial order, so nothing is sorted.
 */
#ifndef CORE_CHUNK_TREE_H
#define CORE_CHUNK_TREE_H

#include "core/chunk/chunk.h"

#define NO_NODE UINT32_MAX

enum { MAX_TREE_HEIGHT = 16 };

struct totals {
    double length;
    uint32_t quads, spans;
};

struct entry {
    union {
        struct chunk *chunk; /* in a node of height 0... */
        uint32_t node;       /* ...and in any other */
    };
    struct box box; /* from the tree's origin, rounded outwards */
    struct totals totals;
    uint64_t revision; /* the latest below it */
};

struct node {
    alignas(CACHE_LINE) struct boxes boxes; /* this and `before` follow from the entries */
    uint32_t count, height;
    uint32_t parent, parent_slot; /* an unused node's parent is the next unused one */
    bool stale;
    struct totals before[FANOUT];
    struct entry entries[FANOUT];
};

struct tree {
    struct node *nodes;
    size_t node_count, node_capacity;
    uint32_t root, unused;
    trk_vec3 origin;
    struct totals totals;
    struct box box; /* round all, from the origin */
    struct chunk *first, *last;
    size_t chunk_count;
    bool closed; /* the first chunk follows the last */
};

/* Makes room for `count` insertions, which then cannot fail. */
bool tm_tree_reserve(struct tree *tree, const trk_allocator *allocator, size_t count);

/* `previous` is NULL for the path's start. Touch the chunk before the next refit. */
void tm_tree_insert(struct tree *tree, struct chunk *previous, struct chunk *chunk);
void tm_tree_remove(struct tree *tree, struct chunk *chunk);

/* Takes note of a chunk's new box and totals. */
void tm_tree_touch(struct tree *tree, const struct chunk *chunk, uint64_t revision);

/* Brings the nodes above every change up to date. The functions below need this. */
void tm_tree_refit(struct tree *tree);

/* The totals of the chunks before this one. */
static inline struct totals tree_before(const struct tree *tree, const struct chunk *chunk) {
    struct totals sum = {0};
    if (tree->chunk_count == 1) /* which spares a pick on a short path the node */
        return sum;
    for (uint32_t index = chunk->node, slot = chunk->node_slot; index != NO_NODE;) {
        const struct node *node = &tree->nodes[index];
        sum.length += node->before[slot].length;
        sum.quads += node->before[slot].quads;
        sum.spans += node->before[slot].spans;
        slot = node->parent_slot;
        index = node->parent;
    }
    return sum;
}

/* The neighbour along the path, across a loop's seam too; NULL past an open end. */
static inline struct chunk *tree_beside(const struct tree *tree, const struct chunk *chunk,
                                        bool forwards) {
    struct chunk *beside = forwards ? chunk->next : chunk->previous;
    return beside || !tree->closed ? beside : forwards ? tree->first : tree->last;
}

/* The span that a chunk's parameters count from. `before` is its tree_before. */
static inline size_t chunk_first_span(const struct chunk *chunk, struct totals before) {
    return before.spans - chunk_continues(chunk);
}

/* These three need a tree that is not empty, and clamp their argument to it. */
struct chunk *tm_tree_find_span(const struct tree *tree, size_t span); /* where the span starts */
struct chunk *tm_tree_find_distance(const struct tree *tree, double s);
struct chunk *tm_tree_find_quad(const struct tree *tree, size_t quad);

/* See trk_mesh_changes. */
size_t tm_tree_changes(const struct tree *tree, uint64_t since, uint32_t *ids, size_t capacity);

#endif
