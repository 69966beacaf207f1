/* Drawing a stream through an index buffer at next to no cost in pixels, and capturing what the
 * vertex stage fetches. A probe takes over the context's state.
 *
 * A driver may skip a draw that is neither rasterised nor captured, and so never read the buffer.
 * So a draw that is not captured is rasterised, with its triangles moved out of view by an amount
 * that depends on every attribute: only by fetching them all can a driver know that none shows. */
#ifndef GPU_VERIFY_PROBE_H
#define GPU_VERIFY_PROBE_H

#include "gpu/stream.h"
#include "gpu/verify/reference.h"

typedef struct gpu_probe gpu_probe;

gpu_probe *gpu_probe_create(gpu_driver *driver, trk_error *error);

/* Accepts NULL. */
void gpu_probe_destroy(gpu_probe *probe);

/* Draws every chunk, in order along the path. The index data is replaced whenever a chunk's size
 * has changed. Nothing here waits for the GPU. */
bool gpu_probe_draw(gpu_probe *probe, const gpu_stream *stream, trk_error *error);

/* The two halves of gpu_probe_draw. The second does not read the mesh, which may be changing. */
bool gpu_probe_list(gpu_probe *probe, const trk_mesh *mesh, trk_error *error);
void gpu_probe_submit(gpu_probe *probe, const gpu_stream *stream);

/* From now on, draws only the chunks that fit within `limit` fetches. */
void gpu_probe_limit(gpu_probe *probe, size_t limit);

/* Call it before drawing another mesh. */
void gpu_probe_forget(gpu_probe *probe);

/* Captures the draws that follow, up to as many fetches as the reference has. */
bool gpu_probe_begin(gpu_probe *probe, const gpu_reference *reference, trk_error *error);

/* Ends the capture and reads it back, which waits for the GPU. Returns the number of wrong fetches,
 * and describes the first in `first`. If the capture itself failed, all are wrong. */
size_t gpu_probe_end(gpu_probe *probe, const gpu_reference *reference, const gpu_strategy *strategy,
                     trk_error *first);

#endif
