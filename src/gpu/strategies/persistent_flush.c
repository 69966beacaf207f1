/* A ring that stays mapped, and is not coherent: each range that is written is flushed. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_ring_map(upload, 0, GL_MAP_FLUSH_EXPLICIT_BIT, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    if (!gpu_ring_advance(upload, error) || !gpu_ring_write(upload, error))
        return false;
    gpu_flush_changes(upload, upload->offset);
    return true;
}

const gpu_strategy gpu_persistent_flush = {
    .name = "persistent-flush",
    .calls = "glClientWaitSync, writes to a PERSISTENT mapping, glFlushMappedBufferRange",
    .need = GPU_NEEDS_BUFFER_STORAGE,
    .ring = true,
    .fused = true,
    .allocate = allocate,
    .send = send};
