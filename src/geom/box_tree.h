/* Finding, among many numbered boxes, those that are near a point, a ray or another box.
 *
 * The boxes are sorted into slots by halving them again and again across their longer side, as a
 * k-d tree does. Eight slots make a node, eight nodes make the node above, and so on, so the tree
 * needs no pointers. A box that changes keeps its slot, and only the nodes above it are refitted.
 * That makes searches slower as boxes stray, so they are sorted anew once about the square root of
 * their number have done so. */
#ifndef GEOM_BOX_TREE_H
#define GEOM_BOX_TREE_H

#include <trackmesh/host.h>

#include "geom/box.h"

enum { BOX_TREE_FANOUT = 8, BOX_TREE_MAX_LEVELS = 11 };

/* Starts as zeros. */
typedef struct box_tree {
    struct box_item *items; /* by id */
    struct box_slot *slots;
    struct box_node *nodes;
    size_t capacity;                          /* of items and of slots */
    size_t level_starts[BOX_TREE_MAX_LEVELS]; /* in `nodes`; level 0 is just above the slots */
    size_t level_count;
    size_t stray_count;
} box_tree;

/* Makes room for the ids below `id_count`. Their boxes start empty. */
bool tm_box_tree_reserve(box_tree *tree, const trk_allocator *allocator, size_t id_count);
void tm_box_tree_free(box_tree *tree, const trk_allocator *allocator);
size_t tm_box_tree_bytes(const box_tree *tree);

/* Set any number of boxes, and then settle the tree before it is searched. */
void tm_box_tree_set(box_tree *tree, uint32_t id, box3 bounds);
void tm_box_tree_settle(box_tree *tree);

/* Names the memory that a visit to this id will read first. A search starts to fetch it as soon as
 * it finds the box, so that the visitor's cache misses overlap. The tree never reads it. */
void tm_box_tree_set_content(box_tree *tree, uint32_t id, const void *content);

box3 tm_box_tree_get(const box_tree *tree, uint32_t id);
box3 tm_box_tree_bounds(const box_tree *tree);

typedef void box_visitor(void *context, uint32_t id);

/* Visits each box that touches `bounds`. */
void tm_box_tree_search(const box_tree *tree, const box3 *bounds, box_visitor *visit,
                        void *context);

/* A search for the best of something, such as the nearest. */
typedef struct box_ranking {
    /* No more than the cost of anything in the box; INFINITY if it can hold nothing of use. */
    double (*least_cost)(void *context, const box3 *bounds);
    box_visitor *visit;
    void *context;
    double limit; /* boxes that cost more are skipped; `visit` lowers it */
} box_ranking;

/* Visits boxes, the cheapest of each node first. */
void tm_box_tree_rank(const box_tree *tree, box_ranking *ranking);

#endif
