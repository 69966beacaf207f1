/* A ring with fences, whose next region is mapped unsynchronised for each upload. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_specify(upload, GL_ARRAY_BUFFER, GPU_RING_REGIONS * upload->region_bytes, NULL,
                       GL_STREAM_DRAW, error);
}

static bool write_region(gpu_upload *upload, trk_error *error) {
    /* There is no invalidation, since the chunks that have not changed must stay. */
    char *mapping = gpu_map(upload->driver, GL_ARRAY_BUFFER, upload->offset, upload->region_bytes,
                            GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_FLUSH_EXPLICIT_BIT, error);
    if (!mapping || !gpu_emit_region(upload, mapping, true, error))
        return false;
    gpu_count_changes(upload);
    gpu_flush_changes(upload, 0);
    return gpu_unmap(GL_ARRAY_BUFFER, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    return gpu_ring_advance(upload, error) && write_region(upload, error);
}

static bool send_unfenced(gpu_upload *upload, trk_error *error) {
    gpu_ring_step(upload);
    return write_region(upload, error);
}

const gpu_strategy gpu_map_ring = {
    .name = "map-ring",
    .calls = "glClientWaitSync, then glMapBufferRange with UNSYNCHRONIZED and FLUSH_EXPLICIT",
    .ring = true,
    .fused = true,
    .allocate = allocate,
    .send = send};

const gpu_strategy gpu_control = {.name = "control",
                                  .calls = "map-ring without its fences, which is wrong on purpose",
                                  .ring = true,
                                  .fused = true,
                                  .allocate = allocate,
                                  .send = send_unfenced};
