/* A ring of regions, each a whole copy of the mesh at a revision of its own.
 *
 * It turns only when the mesh changes, and the region that it turns to then catches up on every
 * edit that it missed. So a still frame writes nothing, and none draws an old region. */
#include "base/fail.h"
#include "gpu/upload/upload.h"
#include "platform/clock.h"

/* Long enough for a software renderer to draw a very large mesh. */
enum { FENCE_TIMEOUT_SECONDS = 20, NANOSECONDS = 1000000000 };

bool gpu_ring_map(gpu_upload *upload, GLbitfield storage_flags, GLbitfield map_flags,
                  trk_error *error) {
    size_t size = GPU_RING_REGIONS * upload->region_bytes;
    glBufferStorage(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL,
                    GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | storage_flags);
    if (!gpu_driver_check(upload->driver,
                          "allocating three copies of the mesh (the strategy sub-data keeps one)",
                          error))
        return false;
    upload->mapping =
        gpu_map(upload->driver, GL_ARRAY_BUFFER, 0, size, GL_MAP_PERSISTENT_BIT | map_flags, error);
    return upload->mapping != NULL;
}

bool gpu_place_fence(GLsync *fence, trk_error *error) {
    *fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    return *fence || FAIL(error, TRK_ERROR_SYSTEM, "OpenGL failed while placing a fence");
}

/* Deletes the fence too. Without the flush, one that is still queued might never be reached. */
static bool await_fence(GLsync fence, gpu_upload_stats *stats, trk_error *error) {
    GLenum result = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    if (result == GL_TIMEOUT_EXPIRED) {
        double start = clock_seconds();
        result = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT,
                                  (GLuint64)FENCE_TIMEOUT_SECONDS * NANOSECONDS);
        stats->wait_seconds += clock_seconds() - start;
        stats->waits++;
    }
    glDeleteSync(fence);
    if (result == GL_TIMEOUT_EXPIRED)
        return FAIL(error, TRK_ERROR_SYSTEM,
                    "the GPU did not reach a fence within %d s; its driver may have hung",
                    FENCE_TIMEOUT_SECONDS);
    return result != GL_WAIT_FAILED ||
           FAIL(error, TRK_ERROR_SYSTEM, "OpenGL failed while waiting for a fence");
}

void gpu_ring_step(gpu_upload *upload) {
    upload->region = (upload->region + 1) % GPU_RING_REGIONS;
    upload->offset = upload->region * upload->region_bytes;
}

bool gpu_await_region(gpu_upload *upload, trk_error *error) {
    GLsync fence = upload->fences[upload->region];
    upload->fences[upload->region] = NULL;
    return !fence || await_fence(fence, &upload->stats, error);
}

bool gpu_ring_advance(gpu_upload *upload, trk_error *error) {
    if (upload->drawn && !gpu_place_fence(&upload->fences[upload->region], error))
        return false;
    gpu_ring_step(upload);
    return gpu_await_region(upload, error);
}

bool gpu_ring_write(gpu_upload *upload, trk_error *error) {
    if (!gpu_emit_region(upload, upload->mapping + upload->offset, true, error))
        return false;
    gpu_count_changes(upload);
    return true;
}

bool gpu_drain(trk_error *error) {
    GLsync fence;
    return gpu_place_fence(&fence, error) && await_fence(fence, &(gpu_upload_stats){0}, error);
}
