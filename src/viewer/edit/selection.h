/* A set of knots, kept as ranges so that selecting all of a million costs no more than one. */
#ifndef VIEWER_EDIT_SELECTION_H
#define VIEWER_EDIT_SELECTION_H

#include <trackmesh/base.h>

#define NO_KNOT SIZE_MAX

/* Consecutive knots of one path. */
typedef struct knot_range {
    size_t path, first, count;
} knot_range;

/* Zero is empty. */
typedef struct selection {
    knot_range *ranges; /* by path and knot; none is empty, and none touches another */
    size_t count, capacity;
} selection;

void selection_free(selection *set);

/* These return false, and leave the set as it was, if memory runs out. */
bool selection_add(selection *set, knot_range range);
bool selection_remove(selection *set, knot_range range);
bool selection_copy(selection *to, const selection *from);

bool selection_has(const selection *set, size_t path, size_t knot);
size_t selection_size(const selection *set);

/* The index of the first range that holds this knot or comes after it, or `count`. */
size_t selection_find(const selection *set, size_t path, size_t knot);

#endif
