/* glBufferSubData in place, for each run of changed chunks. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_allocate_memory(upload, gpu_batch_bytes(upload), error) &&
           gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_DRAW, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    (void)error;
    for (size_t i = 0; i < upload->run_count; i++) {
        const gpu_range *run = &upload->runs[i];
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)run->offset, (GLsizeiptr)run->size,
                        gpu_stage_run(upload, run));
        upload->stats.bytes += run->size;
    }
    return true;
}

const gpu_strategy gpu_sub_data = {.name = "sub-data",
                                   .calls = "glBufferSubData on a buffer that queued draws read",
                                   .allocate = allocate,
                                   .send = send};
