/* glBufferData with the data: the whole mesh, from a copy in our own memory. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_allocate_memory(upload, upload->region_bytes, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    const void *vertices = gpu_stage_region(upload, error);
    if (!vertices)
        return false;
    size_t size = gpu_used_bytes(upload);
    upload->stats.bytes += size;
    return gpu_specify(upload, GL_ARRAY_BUFFER, size, vertices, GL_STREAM_DRAW, error);
}

const gpu_strategy gpu_buffer_data = {.name = "buffer-data",
                                      .calls = "glBufferData with the whole mesh",
                                      .fused = true,
                                      .allocate = allocate,
                                      .send = send};
