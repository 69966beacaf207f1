/* Mapping with invalidation: of the whole buffer if every chunk changed, else of each run. */
#include "gpu/upload/upload.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    return gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_DYNAMIC_DRAW, error);
}

static bool send_all(gpu_upload *upload, trk_error *error) {
    char *mapping = gpu_map(upload->driver, GL_ARRAY_BUFFER, 0, gpu_used_bytes(upload),
                            GL_MAP_INVALIDATE_BUFFER_BIT, error);
    if (!mapping)
        return false;
    gpu_emit_all(upload, mapping);
    return gpu_unmap(GL_ARRAY_BUFFER, error);
}

static bool send_run(gpu_upload *upload, const gpu_range *run, trk_error *error) {
    char *mapping = gpu_map(upload->driver, GL_ARRAY_BUFFER, run->offset, run->size,
                            GL_MAP_INVALIDATE_RANGE_BIT, error);
    if (!mapping)
        return false;
    gpu_emit_run(upload, run, mapping, true);
    upload->stats.bytes += run->chunk_bytes;
    return gpu_unmap(GL_ARRAY_BUFFER, error);
}

static bool send(gpu_upload *upload, trk_error *error) {
    if (upload->whole_meshes == upload->members.mesh_count)
        return send_all(upload, error);
    for (size_t i = 0; i < upload->run_count; i++)
        if (!send_run(upload, &upload->runs[i], error))
            return false;
    return true;
}

const gpu_strategy gpu_map_invalidate = {
    .name = "map-invalidate",
    .calls = "glMapBufferRange with INVALIDATE_RANGE or INVALIDATE_BUFFER",
    .allocate = allocate,
    .send = send};
