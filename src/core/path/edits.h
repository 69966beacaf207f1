/* The splices that a mesh has yet to catch up with, as a few ranges of knots.
 *
 * Splices that touch are merged. So are the nearest two when the list is full, which only makes the
 * next update rebuild the knots between them too: noting a splice never fails. */
#ifndef CORE_PATH_EDITS_H
#define CORE_PATH_EDITS_H

#include <trackmesh/host.h>

enum { FEW_EDITS = 2, MAX_EDITS = 64 };

struct edit {
    size_t first; /* among the knots as they were at the last update */
    size_t old_count, new_count;
};

/* Each mesh has one, linked into its path. */
struct edits {
    struct edits *next;
    struct trk_path *path; /* NULL once the path is destroyed */
    const trk_allocator *allocator;
    size_t count;
    struct edit *items; /* in order, and apart: `few`, until they outgrow it */
    struct edit few[FEW_EDITS + 1];
};

void tm_edits_init(struct edits *edits, const trk_allocator *allocator);
void tm_edits_release(struct edits *edits);
size_t tm_edits_bytes(const struct edits *edits);

/* Notes a splice, whose `first` counts the knots as they are now. */
void tm_edits_add(struct edits *edits, size_t first, size_t removed, size_t inserted);

#endif
