/* What an update needs of the emit stage, to run both in one pass. */
#ifndef CORE_MESH_EMIT_H
#define CORE_MESH_EMIT_H

#include "core/mesh/mesh.h"

enum { BATCH_CHUNKS = 4 }; /* that a thread takes at a time */

/* Whether to write this many chunks past the cache. */
bool tm_emit_streams(const trk_mesh *mesh, const trk_target *target, size_t chunk_count);

/* For a chunk that is about to be swept, and then emitted to its slot with no repair. */
struct outlet tm_emit_outlet(const trk_mesh *mesh, const trk_target *target,
                             const struct chunk *chunk, bool stream);

/* Writes a chunk's sections into its slot, if the target has that. */
void tm_emit_to_slot(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk,
                     const struct sections *sections, bool stream);

/* For a ribbon's chunk that was emitted as it was swept: writes the positions that repair moved. */
void tm_emit_repairs(const trk_mesh *mesh, const trk_target *target, const struct chunk *chunk);

/* trk_mesh_emit, without the chunks whose revision is `skipped`. */
size_t tm_emit_except(trk_mesh *mesh, const trk_target *target, uint64_t skipped);

#endif
