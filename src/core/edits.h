/* The splices that a mesh has yet to catch up with, as a few ranges of knots. */
#ifndef CORE_EDITS_H
#define CORE_EDITS_H

#include <stddef.h>

enum { MAX_EDITS = 64 }; /* past this, the nearest two are merged */

struct edit {
    size_t first; /* among the knots as they were at the last update */
    size_t old_count, new_count;
};

/* Each mesh has one, linked into its path. */
struct edits {
    struct edits *next;
    struct trk_path *path; /* NULL once the path is destroyed */
    size_t count;
    struct edit items[MAX_EDITS + 1]; /* in order, and apart */
};

/* Notes a splice, whose `first` counts the knots as they are now. */
void tm_edits_add(struct edits *edits, size_t first, size_t removed, size_t inserted);

#endif
