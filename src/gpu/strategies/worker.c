/* A second thread meshes and uploads through a shared context, while the first goes on drawing.
 *
 *     first    | draws from A ...........  waits for (w), fences A (a) | draws from B ...
 *     second   | waits for (b), writes B, fences (w) |                 | waits for (c), writes C
 *
 * The ring is three buffers, since one that is mapped cannot be drawn from in any context. Each
 * fence is flushed by the context that placed it, or the other might wait for it for ever. And a
 * context sees another's writes only once it binds the buffer again, which every frame does. */
#include <assert.h>

#include "base/vec3.h"
#include "gpu/upload/upload.h"
#include "platform/clock.h"

/* The fences tell the second thread when the buffers exist. */
static bool allocate(gpu_upload *upload, trk_error *error) {
    gpu_driver *driver = upload->driver;
    if (!driver->thread)
        driver->thread = gpu_thread_create(&driver->sharing, error);
    if (!driver->thread)
        return false;
    GLuint *buffers = upload->handover.buffers;
    buffers[0] = upload->buffer;
    glGenBuffers(GPU_RING_REGIONS - 1, buffers + 1);
    for (unsigned i = 0; i < GPU_RING_REGIONS; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        if (!gpu_specify(upload, GL_ARRAY_BUFFER, upload->region_bytes, NULL, GL_STREAM_DRAW,
                         error) ||
            !gpu_place_fence(&upload->fences[i], error))
            return false;
    }
    glFlush();
    return true;
}

static bool write_buffer(gpu_upload *upload, gpu_driver *second_context, trk_error *error) {
    glBindBuffer(GL_ARRAY_BUFFER, upload->handover.buffers[upload->region]);
    char *mapping = gpu_map(second_context, GL_ARRAY_BUFFER, 0, upload->region_bytes,
                            GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_FLUSH_EXPLICIT_BIT, error);
    if (!mapping || !gpu_emit_region(upload, mapping, true, error))
        return false;
    gpu_count_changes(upload);
    gpu_flush_changes(upload, 0);
    return gpu_unmap(GL_ARRAY_BUFFER, error);
}

/* The second thread's whole part. */
static void upload_on_second_thread(void *state) {
    gpu_upload *upload = state;
    gpu_handover *handover = &upload->handover;
    gpu_driver second_context = {.quiet = handover->quiet}; /* for its errors alone */
    trk_error *error = &handover->error;
    handover->succeeded = gpu_await_region(upload, error) &&
                          write_buffer(upload, &second_context, error) &&
                          gpu_place_fence(&handover->written, error) &&
                          gpu_driver_check(&second_context, "uploading on a second thread", error);
    glBindBuffer(GL_ARRAY_BUFFER, 0); /* a binding would keep a deleted buffer alive */
    glFlush();
    handover->end_time = clock_seconds();
}

static void begin(gpu_upload *upload) {
    gpu_handover *handover = &upload->handover;
    assert(!handover->is_running && !handover->written);
    handover->is_running = true;
    handover->quiet = upload->driver->quiet;
    handover->drawn_region = upload->region;
    handover->start_time = clock_seconds();
    upload->region = (upload->region + 1) % GPU_RING_REGIONS;
    gpu_thread_start(upload->driver->thread, upload_on_second_thread, upload);
}

static bool send(gpu_upload *upload, trk_error *error) {
    gpu_handover *handover = &upload->handover;
    bool overlapped = handover->is_running;
    if (!overlapped)
        begin(upload);
    double now = clock_seconds();
    gpu_thread_wait(upload->driver->thread);
    handover->is_running = false;
    if (overlapped)
        upload->stats.overlapped_seconds += lesser(now, handover->end_time) - handover->start_time;
    if (!handover->succeeded) {
        if (error)
            *error = handover->error;
        return false;
    }
    if (upload->drawn && !gpu_place_fence(&upload->fences[handover->drawn_region], error))
        return false;
    /* It is the GPU that waits here, not this thread. */
    glWaitSync(handover->written, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(handover->written);
    handover->written = NULL;
    glFlush();
    upload->buffer = handover->buffers[upload->region];
    return true;
}

static void release(gpu_upload *upload) {
    gpu_handover *handover = &upload->handover;
    if (handover->is_running)
        gpu_thread_wait(upload->driver->thread);
    glDeleteSync(handover->written);
    for (unsigned i = 0; i < GPU_RING_REGIONS; i++)
        if (handover->buffers[i] != upload->buffer)
            glDeleteBuffers(1, &handover->buffers[i]);
}

const gpu_strategy gpu_worker = {.name = "worker",
                                 .calls =
                                     "in a shared context, glClientWaitSync, an UNSYNCHRONIZED "
                                     "mapping and glFenceSync; then glWaitSync in the first",
                                 .need = GPU_NEEDS_SHARED_CONTEXT,
                                 .ring = true,
                                 .fused = true,
                                 .allocate = allocate,
                                 .send = send,
                                 .begin = begin,
                                 .release = release};
