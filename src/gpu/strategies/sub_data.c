/* glBufferSubData in place, for each run of changed chunks. */
#include "gpu/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_allocate_memory(upload, gpu_batch_slots(upload) * upload->slot_bytes, error) &&
           gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_DRAW, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    (void)error;
    for (gpu_run run = {0}; gpu_next_batched_run(upload, &run);) {
        size_t size = run.extent * upload->vertex_bytes;
        gpu_emit_run(upload, &run, upload->memory, false);
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(run.first * upload->slot_bytes),
                        (GLsizeiptr)size, upload->memory);
        upload->stats.bytes += size;
    }
    return true;
}

const gpu_strategy gpu_sub_data = {.name = "sub-data", .allocate = allocate, .send = send};
