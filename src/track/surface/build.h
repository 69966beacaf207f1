/* Makes the patch of one chunk. */
#ifndef TRACK_SURFACE_BUILD_H
#define TRACK_SURFACE_BUILD_H

#include "track/surface/covers.h"
#include "track/surface/draft.h"

/* Whether a span of this chunk, or one beside it, lacks a part that the mesh's profile has. */
bool tm_chunk_lacks_parts(const trk_mesh *mesh, const trk_path *path, uint32_t chunk);

/* Sets `*patch` to NULL if the chunk needs none. `*hidden_area` is that of the deck that is cut
 * away. Errors: LIMIT, MEMORY. */
bool tm_patch_build(site *at, const trk_path *path, patch_draft *draft, trk_patch **patch,
                    double *hidden_area, trk_error *error);

#endif
