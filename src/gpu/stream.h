/* A stream keeps the vertices of one mesh, or of many, in a vertex buffer, by any upload strategy.
 *
 * Whatever the strategy, chunk `id` is drawn with the base vertex id * slot_vertices, so
 * gl_VertexID / slot_vertices is a vertex's chunk. A stream that is created without a mesh takes
 * any number of members instead, whose slots count from where each is placed. The indices are the
 * caller's. A frame is gpu_stream_sync or gpu_stream_update, then gpu_stream_set_attributes, then
 * any number of draws. Nothing marks its end: the next upload fences the draws before it.
 *
 * Calls may change the current program, and the bindings of GL_ARRAY_BUFFER, GL_COPY_READ_BUFFER
 * and GL_SHADER_STORAGE_BUFFER. */
#ifndef GPU_STREAM_H
#define GPU_STREAM_H

#include "gpu/layout.h"
#include "gpu/members.h"
#include "gpu/strategies.h"

typedef struct gpu_stream_desc {
    trk_mesh *mesh;               /* read only by a sync or an update; NULL to have members */
    const gpu_strategy *strategy; /* NULL is the default */
    trk_layout layout;
} gpu_stream_desc;

/* What one sync or update did. The three times do not overlap. */
typedef struct gpu_upload_stats {
    size_t bytes;              /* handed to OpenGL, or written into its memory */
    double generate_seconds;   /* updating the mesh and emitting */
    double gl_seconds;         /* the rest, which is in OpenGL's calls */
    double wait_seconds;       /* blocked on fences */
    double overlapped_seconds; /* the part of those that passed while the caller did other work */
    unsigned waits;            /* fences that had not yet been passed */
} gpu_upload_stats;

typedef struct gpu_stream gpu_stream;

/* Uploads nothing yet. Errors: SYSTEM, with the reason, for a strategy that the driver lacks;
 * MEMORY. */
gpu_stream *gpu_stream_create(gpu_driver *driver, const gpu_stream_desc *desc, trk_error *error);

/* Accepts NULL. The mesh may be gone already. */
void gpu_stream_destroy(gpu_stream *stream);

/* Switches to another mesh, strategy or layout, and keeps any members; the next sync uploads
 * everything. Errors: those of gpu_stream_create, with the stream as it was. */
bool gpu_stream_configure(gpu_stream *stream, const gpu_stream_desc *desc, trk_error *error);

/* Its strategy is never NULL. */
gpu_stream_desc gpu_stream_describe(const gpu_stream *stream);

/* Makes `mesh` the member with this id, in place of any other; NULL removes that. Ids are the
 * caller's, and should be small. Remove a mesh that is gone before the next sync. Errors: MEMORY.
 */
bool gpu_stream_set_member(gpu_stream *stream, uint32_t id, trk_mesh *mesh, trk_error *error);

/* Says that a member's mesh has changed. A sync looks at no others. */
void gpu_stream_touch(gpu_stream *stream, uint32_t id);

/* A member's vertices. `first` is a multiple of GPU_GRAIN_VERTICES. */
typedef struct gpu_placement {
    size_t first, room;
} gpu_placement;

/* A sync may move the members that were set or touched, and all if it raises the generation. */
gpu_placement gpu_stream_placement(const gpu_stream *stream, uint32_t id);
uint64_t gpu_stream_generation(const gpu_stream *stream);

/* The bytes that it holds, on both sides of OpenGL. */
size_t gpu_stream_memory(const gpu_stream *stream);

/* Uploads the chunks that have changed. If the mesh has not, this makes no GL call and takes
 * constant time. After a failure, do not draw until a later call succeeds. */
bool gpu_stream_sync(gpu_stream *stream, trk_error *error);

/* trk_mesh_update and gpu_stream_sync, in one pass where the strategy allows. It is for a stream
 * of one mesh, in frames in which the path was spliced: in others it may upload needlessly. */
bool gpu_stream_update(gpu_stream *stream, trk_error *error);

/* Optional, between the splices and gpu_stream_update. A strategy with a thread of its own starts
 * on the update now. Until that call, leave the path and the mesh alone, and of the stream only set
 * the attributes: they still show the last frame, which may be drawn meanwhile. */
void gpu_stream_begin_update(gpu_stream *stream);

/* For a stream with no mesh or member, so that a transfer can be timed alone. These two take the
 * place of the last two, and send all of some ready-made vertices, whose size never changes. */
void gpu_stream_offer(gpu_stream *stream, const void *vertices, size_t size);
bool gpu_stream_deliver(gpu_stream *stream, trk_error *error);

/* Binds the vertices to GL_ARRAY_BUFFER, and returns where in it they start. */
size_t gpu_stream_bind(const gpu_stream *stream);

/* Points the attributes of the bound vertex array at the vertices. They move with every upload. */
void gpu_stream_set_attributes(const gpu_stream *stream);

/* Of the last sync or update. */
gpu_upload_stats gpu_stream_stats(const gpu_stream *stream);

/* Waits for all commands so far. Unlike glFinish, it gives up on a driver that hangs. */
bool gpu_drain(trk_error *error);

#endif
