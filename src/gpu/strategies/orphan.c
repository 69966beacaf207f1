/* Orphaning, then glBufferSubData. The new data store is undefined, so the whole mesh is sent. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_allocate_memory(upload, upload->region_bytes, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    const void *vertices = gpu_stage_region(upload, error);
    /* The size stays the same, so that the driver can reuse an earlier data store. */
    if (!vertices ||
        !gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_STREAM_DRAW, error))
        return false;
    size_t size = gpu_used_bytes(upload);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)size, vertices);
    upload->stats.bytes += size;
    return true;
}

const gpu_strategy gpu_orphan = {.name = "orphan",
                                 .calls = "glBufferData with NULL, then glBufferSubData",
                                 .fused = true,
                                 .allocate = allocate,
                                 .send = send};
