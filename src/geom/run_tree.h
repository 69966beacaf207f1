/* A tree of boxes in plan over items that are in a good order already, as the segments of a line
 * are. Nothing is sorted: a leaf is a run of consecutive items, and node i has the children 2i and
 * 2i + 1. It is built once and never changed; box_tree.h is for boxes that come and go. */
#ifndef GEOM_RUN_TREE_H
#define GEOM_RUN_TREE_H

#include "geom/box.h"
#include "platform/memory.h"

enum { RUN_ITEMS = 4 };

/* Starts as zeros. */
typedef struct run_boxes {
    box3 *nodes; /* the root is node 1 */
    size_t item_count, first_leaf, capacity;
} run_boxes;

static inline bool runs_start(run_boxes *tree, const trk_allocator *allocator, size_t item_count) {
    size_t leaves = 1;
    while (leaves * RUN_ITEMS < item_count)
        leaves *= 2;
    if (!RESERVE(allocator, tree->nodes, tree->capacity, 2 * leaves))
        return false;
    tree->item_count = item_count;
    tree->first_leaf = leaves;
    for (size_t i = leaves; i < 2 * leaves; i++)
        tree->nodes[i] = EMPTY_BOX3;
    return true;
}

static inline void runs_include(run_boxes *tree, size_t item, box3 bounds) {
    box3 *leaf = &tree->nodes[tree->first_leaf + item / RUN_ITEMS];
    *leaf = box_union(*leaf, bounds);
}

static inline void runs_finish(run_boxes *tree) {
    for (size_t i = tree->first_leaf; i-- > 1;)
        tree->nodes[i] = box_union(tree->nodes[2 * i], tree->nodes[2 * i + 1]);
}

/* Steps through the runs that touch a box in plan, with `*node` 1 at first. It gives the items from
 * `*first` to before `*end`, and returns false when there are no more. */
static inline bool runs_next(const run_boxes *tree, const box3 *bounds, size_t *node, size_t *first,
                             size_t *end) {
    while (*node) {
        size_t at = *node;
        bool touches = boxes_touch_in_plan(&tree->nodes[at], bounds);
        if (touches && at < tree->first_leaf) {
            *node = 2 * at;
            continue;
        }
        size_t after = (at + 1) >> __builtin_ctzll(at + 1);
        *node = after == 1 ? 0 : after;
        if (touches) {
            *first = (at - tree->first_leaf) * RUN_ITEMS;
            *end = *first + RUN_ITEMS < tree->item_count ? *first + RUN_ITEMS : tree->item_count;
            return true;
        }
    }
    return false;
}

#endif
