/* The inside of a path: an array of checked knots, and the meshes that follow its splices. */
#ifndef CORE_PATH_PATH_H
#define CORE_PATH_PATH_H

#include <trackmesh/path.h>

#include "core/path/edits.h"

struct trk_path {
    trk_knot *knots;
    size_t knot_count, knot_capacity;
    size_t pin_count;      /* knots with an up vector */
    bool may_have_handles; /* if not, no knot has any */
    bool closed;
    trk_curve curve;
    trk_frame frame;
    trk_heights heights;
    trk_host host;
    struct edits *followers;
};

static inline size_t path_next_knot(const trk_path *path, size_t index) {
    return index + 1 < path->knot_count ? index + 1 : 0;
}

/* Fills a new, empty path without copying. The array is of the path's allocator; once the path has
 * it, the pointer is NULL. Errors: as trk_path_splice. */
bool tm_path_take_knots(trk_path *path, trk_knot **knots, size_t count, trk_error *error);

void tm_path_follow(trk_path *path, struct edits *edits);
void tm_path_unfollow(struct edits *edits);

#endif
