/* Sweeps one chunk's sections from its spans.
 *
 * An update does this to build a chunk. Emitting and fold repair do it again for what the chunk
 * does not keep, and get the very same sections. */
#ifndef CORE_SWEEP_SWEEP_H
#define CORE_SWEEP_SWEEP_H

#include "core/sweep/settings.h"

/* Sweeps a chunk whose content is set. It sets the chunk's origin, lengths and fold marks, and the
 * starts of its spans. `sections` must have its `planes` and `outlet` set. */
void tm_sweep_new_chunk(const struct mesh_settings *settings, struct span_store *store,
                        size_t first_span, struct chunk *chunk, struct sections *sections);

/* Sweeps a chunk that was built before, with its edges as they were before any repair.
 * `sections` must have its `outlet` set. */
void tm_sweep_again(const struct mesh_settings *settings, const struct span_store *store,
                    const struct tree *tree, const struct chunk *chunk, bool with_centres,
                    struct sections *sections);

#endif
