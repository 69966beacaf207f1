/* Each run of changed chunks is appended to a staging buffer, and the GPU copies it into place. */
#include "gpu/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_COPY,
                       error) &&
           gpu_create_appender(upload, gpu_batch_slots(upload) * upload->slot_bytes, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    glBindBuffer(GL_COPY_READ_BUFFER, upload->appender.buffer);
    for (gpu_run run = {0}; gpu_next_batched_run(upload, &run);) {
        size_t size = run.extent * upload->vertex_bytes;
        char *mapping = gpu_append(upload, GL_COPY_READ_BUFFER, size, error);
        if (!mapping)
            return false;
        upload->stats.bytes += gpu_emit_run(upload, &run, mapping, true);
        if (!gpu_unmap(GL_COPY_READ_BUFFER, error))
            return false;
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, (GLintptr)upload->appender.start,
                            (GLintptr)(run.first * upload->slot_bytes), (GLsizeiptr)size);
    }
    return true;
}

const gpu_strategy gpu_staging = {.name = "staging", .allocate = allocate, .send = send};
