/* Which way is sideways along a path that is not level throughout. */
#ifndef CORE_UPDATE_FRAMES_H
#define CORE_UPDATE_FRAMES_H

#include "core/mesh/mesh.h"
#include "core/path/path.h"

/* Gives the spans in [first, end), which are level so far, their frames, and adds to `history`.
 * Returns false if that would change other spans too, which it never does for the `whole` path. */
bool tm_frame_spans(const trk_path *path, struct span_store *store, size_t first, size_t end,
                    bool whole, struct frame_history *history);

#endif
