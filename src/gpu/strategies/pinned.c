/* AMD pinned memory: a ring in our own pages, from which the GPU fetches directly. */
#include <stdlib.h>

#include "base/fail.h"
#include "gpu/upload/upload.h"
#include "platform/machine.h"

static bool allocate(gpu_upload *upload, trk_error *error) {
    size_t page = tm_page_size();
    size_t size = gpu_align(GPU_RING_REGIONS * upload->region_bytes, page);
    upload->memory = malloc(size + page);
    if (!upload->memory)
        return fail_memory(error);
    upload->mapping = (char *)upload->memory + (page - (uintptr_t)upload->memory % page);
    upload->memory_is_shared = true;

    const GLenum target = GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD;
    glBindBuffer(target, upload->buffer);
    bool pinned = gpu_specify(upload, target, size, upload->mapping, GL_STREAM_DRAW, error);
    glBindBuffer(target, 0);
    return pinned;
}

static bool send(gpu_upload *upload, trk_error *error) {
    return gpu_ring_advance(upload, error) && gpu_ring_write(upload, error);
}

const gpu_strategy gpu_pinned = {
    .name = "pinned",
    .calls = "glClientWaitSync, then writes to memory that GL_AMD_pinned_memory shares",
    .need = GPU_NEEDS_PINNED_MEMORY,
    .ring = true,
    .fused = true,
    .allocate = allocate,
    .send = send};
