/* What a strategy is, the storage that it works on, and the steps that strategies share. */
#ifndef GPU_UPLOAD_UPLOAD_H
#define GPU_UPLOAD_UPLOAD_H

#include "gpu/stream.h"
#include "gpu/upload/changes.h"

enum {
    /* How many of its largest appends a buffer takes between one orphaning and the next. */
    GPU_APPENDS = 4,
    /* The most that goes through scratch space at once: enough to keep the mesh's threads busy. */
    GPU_BATCH_BYTES = 4 << 20,
    /* The largest alignment that OpenGL may demand of a bound range. */
    GPU_RANGE_ALIGNMENT = 256
};

/* A buffer that is filled from front to back, and then orphaned. */
typedef struct gpu_appender {
    GLuint buffer;
    size_t size;
    size_t start, end; /* the range mapped last */
} gpu_appender;

/* A run of one mesh's slots, and its place in a region. It is a batch at most. */
typedef struct gpu_range {
    trk_mesh *mesh;
    size_t first_slot, slot_count;
    size_t offset, size; /* in bytes */
    size_t chunk_bytes;  /* the size, without the padding between its chunks */
} gpu_range;

/* An upload that is handed to the driver's second thread. While it runs, that thread owns the
 * meshes and all of the gpu_upload but its buffer, offset and layout, which draws still read. */
typedef struct gpu_handover {
    GLuint buffers[GPU_RING_REGIONS]; /* one for each region */
    unsigned drawn_region;
    bool is_running, quiet;
    double start_time, end_time;
    bool succeeded;
    GLsync written; /* if it succeeded */
    trk_error error;
} gpu_handover;

/* The stream makes and frees all of this but what `allocate` fills in, which it only frees. */
typedef struct gpu_upload {
    gpu_driver *driver;
    gpu_members members;
    size_t vertex_bytes;
    trk_layout layout;
    bool update_pending; /* the next emit is to update the sole mesh as well */
    gpu_upload_stats stats;
    const char *offered; /* ready-made vertices, which are sent in place of any mesh's; or NULL */
    size_t offered_bytes;

    size_t region_bytes; /* of one copy of all members, aligned; 0 while there is no storage */
    size_t offset;       /* where the current one is in the buffer */
    GLuint buffer;       /* what is drawn; bound to GL_ARRAY_BUFFER whenever a strategy is called */
    bool drawn;          /* false while it is first filled, when no command can be reading it */

    unsigned region; /* the current one; always 0 without a ring */
    GLsync fences[GPU_RING_REGIONS];

    gpu_range *runs; /* the changes: what this upload writes into the current region */
    size_t run_count, run_capacity;
    size_t whole_meshes; /* how many members have all their chunks among them */
    gpu_changes changes; /* room for listing those of one member */
    size_t change_capacity;

    gpu_appender appender;
    gpu_handover handover;
    char *mapping; /* of the whole buffer, if it stays mapped */
    char *memory;  /* from malloc */
    size_t memory_bytes;
    bool memory_is_shared; /* the GPU reads it, so it has to outlive the draws */
} gpu_upload;

typedef enum gpu_need {
    GPU_NEEDS_NOTHING,
    GPU_NEEDS_BUFFER_STORAGE,
    GPU_NEEDS_PINNED_MEMORY,
    GPU_NEEDS_COMPUTE,
    GPU_NEEDS_SHARED_CONTEXT
} gpu_need;

struct gpu_strategy {
    const char *name;
    const char *calls; /* what an upload does, for a driver's maker */
    gpu_need need;
    bool ring; /* it keeps GPU_RING_REGIONS copies of the mesh */
    /* `send` uses gpu_emit_region, which can update the mesh and then lists the changes. For other
     * strategies the stream does both first. */
    bool fused;
    bool approximate; /* it does its own arithmetic, so its vertices may differ a little */
    /* Gives `buffer` its data store. */
    bool (*allocate)(gpu_upload *upload, trk_error *error);
    /* Makes the region at `offset` hold the meshes, and counts the bytes. After a failure, the
     * stream starts again with new storage. */
    bool (*send)(gpu_upload *upload, trk_error *error);
    /* Optional: starts the next `send` on another thread, and leaves the old vertices to be drawn.
     */
    void (*begin)(gpu_upload *upload);
    /* Optional: ends such work, and frees what the stream does not know of. */
    void (*release)(gpu_upload *upload);
};

extern const gpu_strategy gpu_buffer_data, gpu_orphan, gpu_sub_data, gpu_map_invalidate,
    gpu_map_append, gpu_map_ring, gpu_persistent, gpu_persistent_flush, gpu_staging, gpu_pinned,
    gpu_compute, gpu_worker;

/* emit.c: writing vertices, and timing it. */

/* The bytes from a region's start to the end of the last slot in use. */
size_t gpu_used_bytes(const gpu_upload *upload);

/* The largest that a run can be. */
size_t gpu_batch_bytes(const gpu_upload *upload);

/* Lists what the current region lacks as the changes, and takes it to be up to date. */
bool gpu_take_changes(gpu_upload *upload, trk_error *error);

/* Writes a run at `vertices`. */
void gpu_emit_run(gpu_upload *upload, const gpu_range *run, void *vertices, bool mapped);

/* Each returns where the vertices lie in our own memory, having written them to `memory` unless
 * they were offered. The second is of the whole region, and returns NULL on failure. */
const void *gpu_stage_run(gpu_upload *upload, const gpu_range *run);
const void *gpu_stage_region(gpu_upload *upload, trk_error *error);

/* Writes every chunk into a mapping whose old contents are lost, and counts it as sent. */
void gpu_emit_all(gpu_upload *upload, void *vertices);

/* Brings the current region, which is at `vertices`, up to date. */
bool gpu_emit_region(gpu_upload *upload, void *vertices, bool mapped, trk_error *error);

/* Counts the changed chunks as sent. */
void gpu_count_changes(gpu_upload *upload);

/* buffers.c: OpenGL's buffer calls, with their failures as errors. */

/* glBufferData. With NULL it orphans the old data store. */
bool gpu_specify(gpu_upload *upload, GLenum target, size_t size, const void *data, GLenum usage,
                 trk_error *error);

/* Maps for writing, with `flags` besides. */
char *gpu_map(gpu_driver *driver, GLenum target, size_t offset, size_t size, GLbitfield flags,
              trk_error *error);

bool gpu_unmap(GLenum target, trk_error *error);

/* Flushes the changes. The region starts `offset` bytes into the mapped range. */
void gpu_flush_changes(const gpu_upload *upload, size_t offset);

/* Gives the appender a buffer of its own, bound to GL_COPY_READ_BUFFER, with room for several
 * appends of `largest` bytes. */
bool gpu_create_appender(gpu_upload *upload, size_t largest, trk_error *error);

/* Maps the appender's next `size` bytes, and enlarges it if need be. Its buffer is bound to
 * `target`. */
char *gpu_append(gpu_upload *upload, GLenum target, size_t size, trk_error *error);

/* Gives `memory` zeroed space. */
bool gpu_allocate_memory(gpu_upload *upload, size_t size, trk_error *error);

static inline size_t gpu_align(size_t size, size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/* ring.c: regions and their fences. */

/* Gives the buffer immutable storage for a ring, and maps it for good. */
bool gpu_ring_map(gpu_upload *upload, GLbitfield storage_flags, GLbitfield map_flags,
                  trk_error *error);

bool gpu_place_fence(GLsync *fence, trk_error *error);

/* Waits for the current region's fence, if it has one. */
bool gpu_await_region(gpu_upload *upload, trk_error *error);

/* Fences the commands so far, which are the last to read the current region. Then waits until the
 * next region is free, and makes it the current one. */
bool gpu_ring_advance(gpu_upload *upload, trk_error *error);

/* Makes the next region the current one, with no synchronisation. */
void gpu_ring_step(gpu_upload *upload);

/* Brings the current region of `mapping` up to date, and counts it as sent. */
bool gpu_ring_write(gpu_upload *upload, trk_error *error);

#endif
