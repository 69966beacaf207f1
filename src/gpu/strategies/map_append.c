/* Unsynchronised mapping that appends a whole new copy of the mesh, and orphans when full. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    upload->appender.size = GPU_APPENDS * upload->region_bytes;
    return gpu_specify(upload, GL_ARRAY_BUFFER, upload->appender.size, NULL, GL_STREAM_DRAW, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    char *mapping = gpu_append(upload, GL_ARRAY_BUFFER, gpu_used_bytes(upload), error);
    if (!mapping)
        return false;
    gpu_emit_all(upload, mapping);
    upload->offset = upload->appender.start;
    return gpu_unmap(GL_ARRAY_BUFFER, error);
}

const gpu_strategy gpu_map_append = {
    .name = "map-append",
    .calls = "glMapBufferRange with UNSYNCHRONIZED on an unused range; orphans when full",
    .allocate = allocate,
    .send = send};
