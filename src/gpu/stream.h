/* A stream keeps the vertices of one mesh in a vertex buffer, by any upload strategy.
 *
 * Whatever the strategy, chunk `id` is drawn with the base vertex id * slot_vertices, so
 * gl_VertexID / slot_vertices is a vertex's chunk. The indices are the caller's. A frame is
 * gpu_stream_sync or gpu_stream_update, then gpu_stream_set_attributes, then any number of draws.
 * Nothing marks its end: the next upload fences the draws before it.
 *
 * Calls may change the current program, and the bindings of GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER
 * and GL_SHADER_STORAGE_BUFFER. */
#ifndef GPU_STREAM_H
#define GPU_STREAM_H

#include "gpu/layout.h"
#include "gpu/strategies.h"

typedef struct gpu_stream_desc {
    trk_mesh *mesh;               /* used only by gpu_stream_sync and gpu_stream_update */
    const gpu_strategy *strategy; /* NULL is the default */
    trk_layout layout;
} gpu_stream_desc;

/* What one sync or update did. The three times do not overlap. */
typedef struct gpu_upload_stats {
    size_t bytes;            /* handed to OpenGL, or written into its memory */
    double generate_seconds; /* updating the mesh and emitting */
    double gl_seconds;       /* the rest, which is in OpenGL's calls */
    double wait_seconds;     /* blocked on fences */
    unsigned waits;          /* fences that had not yet been passed */
} gpu_upload_stats;

typedef struct gpu_stream gpu_stream;

/* Uploads nothing yet. Errors: SYSTEM, with the reason, for a strategy that the driver lacks;
 * MEMORY. */
gpu_stream *gpu_stream_create(gpu_driver *driver, const gpu_stream_desc *desc, trk_error *error);

/* Accepts NULL. The mesh may be gone already. */
void gpu_stream_destroy(gpu_stream *stream);

/* Switches to another mesh, strategy or layout; the next sync uploads everything. Errors: those of
 * gpu_stream_create, with the stream as it was. */
bool gpu_stream_configure(gpu_stream *stream, const gpu_stream_desc *desc, trk_error *error);

/* Its strategy is never NULL. */
gpu_stream_desc gpu_stream_describe(const gpu_stream *stream);

/* Uploads the chunks that have changed. If the mesh has not, this makes no GL call and takes
 * constant time. After a failure, do not draw until a later call succeeds. */
bool gpu_stream_sync(gpu_stream *stream, trk_error *error);

/* trk_mesh_update and gpu_stream_sync, in one pass where the strategy allows. It is for frames in
 * which the path was spliced: in others it may upload needlessly. */
bool gpu_stream_update(gpu_stream *stream, trk_error *error);

/* Points the attributes of the bound vertex array at the vertices. They move with every upload. */
void gpu_stream_set_attributes(const gpu_stream *stream);

/* Of the last sync or update. */
gpu_upload_stats gpu_stream_stats(const gpu_stream *stream);

/* Waits for all commands so far. Unlike glFinish, it gives up on a driver that hangs. */
bool gpu_drain(trk_error *error);

#endif
