/* Each run of changed chunks is appended to a staging buffer, and the GPU copies it into place. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_COPY,
                       error) &&
           gpu_create_appender(upload, gpu_batch_bytes(upload), error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    glBindBuffer(GL_COPY_READ_BUFFER, upload->appender.buffer);
    for (size_t i = 0; i < upload->run_count; i++) {
        const gpu_range *run = &upload->runs[i];
        char *mapping = gpu_append(upload, GL_COPY_READ_BUFFER, run->size, error);
        if (!mapping)
            return false;
        gpu_emit_run(upload, run, mapping, true);
        upload->stats.bytes += run->chunk_bytes;
        if (!gpu_unmap(GL_COPY_READ_BUFFER, error))
            return false;
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, (GLintptr)upload->appender.start,
                            (GLintptr)run->offset, (GLsizeiptr)run->size);
    }
    return true;
}

const gpu_strategy gpu_staging = {
    .name = "staging",
    .calls = "an UNSYNCHRONIZED mapping of a second buffer, then glCopyBufferSubData",
    .allocate = allocate,
    .send = send};
