/* Specifying, mapping and flushing buffers.
 *
 * glGetError makes a threaded driver wait for its own thread, so only the calls that allocate are
 * followed by it, and not even those while the driver is quiet. */
#include <stdlib.h>

#include "base/fail.h"
#include "gpu/upload/upload.h"

bool gpu_specify(gpu_upload *upload, GLenum target, size_t size, const void *data, GLenum usage,
                 trk_error *error) {
    glBufferData(target, (GLsizeiptr)size, data, usage);
    return gpu_driver_check(upload->driver, "allocating a vertex buffer", error);
}

char *gpu_map(gpu_driver *driver, GLenum target, size_t offset, size_t size, GLbitfield flags,
              trk_error *error) {
    char *mapping =
        glMapBufferRange(target, (GLintptr)offset, (GLsizeiptr)size, GL_MAP_WRITE_BIT | flags);
    if (!mapping && gpu_driver_take_error(driver, "mapping a vertex buffer", error))
        set_error(error, TRK_ERROR_SYSTEM,
                  "OpenGL failed while mapping a vertex buffer, and gave no reason");
    return mapping;
}

bool gpu_unmap(GLenum target, trk_error *error) {
    return glUnmapBuffer(target) ||
           FAIL(error, TRK_ERROR_SYSTEM,
                "OpenGL failed while unmapping a vertex buffer: its contents were lost");
}

void gpu_flush_changes(const gpu_upload *upload, size_t offset) {
    for (size_t i = 0; i < upload->run_count; i++)
        glFlushMappedBufferRange(GL_ARRAY_BUFFER, (GLintptr)(offset + upload->runs[i].offset),
                                 (GLsizeiptr)upload->runs[i].size);
}

bool gpu_create_appender(gpu_upload *upload, size_t largest, trk_error *error) {
    gpu_appender *appender = &upload->appender;
    appender->size = GPU_APPENDS * gpu_align(largest, GPU_RANGE_ALIGNMENT);
    glGenBuffers(1, &appender->buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, appender->buffer);
    return gpu_specify(upload, GL_COPY_READ_BUFFER, appender->size, NULL, GL_STREAM_DRAW, error);
}

char *gpu_append(gpu_upload *upload, GLenum target, size_t size, trk_error *error) {
    gpu_appender *appender = &upload->appender;
    appender->start = gpu_align(appender->end, GPU_RANGE_ALIGNMENT);
    if (appender->start + size > appender->size) {
        if (size > appender->size)
            appender->size = GPU_APPENDS * gpu_align(size, GPU_RANGE_ALIGNMENT);
        if (!gpu_specify(upload, target, appender->size, NULL, GL_STREAM_DRAW, error))
            return NULL;
        appender->start = 0;
    }
    appender->end = appender->start + size;
    /* No command has used this range since the buffer was orphaned, so nothing need wait. */
    return gpu_map(upload->driver, target, appender->start, size,
                   GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_RANGE_BIT, error);
}

bool gpu_allocate_memory(gpu_upload *upload, size_t size, trk_error *error) {
    upload->memory = calloc(size, 1);
    upload->memory_bytes = size;
    return upload->memory || fail_memory(error);
}
