/* What depends on the size of the whole track.
 *
 * The typical width and the error bound are settled by the first knots that a mesh sees. The
 * lattice step follows from those two and from the path as it is now, never from how it came to be
 * so. */
#ifndef CORE_UPDATE_SCALE_H
#define CORE_UPDATE_SCALE_H

#include "core/path/path.h"
#include "core/sweep/settings.h"

/* What can call for a coarser lattice. The length and the count are the whole path's. */
struct path_size {
    double widest, longest, farthest, length;
    size_t span_count;
};

/* Also sizes the profile, and takes the finest step. Errors: LIMIT, MEMORY. */
bool tm_settle_scale(struct mesh_settings *settings, const trk_path *path,
                     const trk_allocator *allocator, trk_error *error);

double tm_finest_step(const struct scale *scale);
double tm_step_for(const struct mesh_settings *settings, struct path_size size);

/* Whether `farthest` can matter. It does only for a track a few centimetres wide. */
bool tm_may_be_too_far(const struct scale *scale);

void tm_add_spans_to_size(struct path_size *size, const struct span_store *store, size_t first,
                          size_t end);

#endif
