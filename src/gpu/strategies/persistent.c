/* A ring that stays mapped, and is coherent: what is written needs no further call. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_ring_map(upload, GL_MAP_COHERENT_BIT, GL_MAP_COHERENT_BIT, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    return gpu_ring_advance(upload, error) && gpu_ring_write(upload, error);
}

const gpu_strategy gpu_persistent = {
    .name = "persistent",
    .calls = "glClientWaitSync, then writes to a PERSISTENT and COHERENT mapping",
    .need = GPU_NEEDS_BUFFER_STORAGE,
    .ring = true,
    .fused = true,
    .allocate = allocate,
    .send = send};
