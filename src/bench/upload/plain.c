/* The plain transfers, and their table. */
#include "bench/upload/plain.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"

static bool send_by_memcpy(const plain_transfer *transfer) {
    memcpy(transfer->to, transfer->from, transfer->size);
    return true;
}

static bool send_by_sub_data(const plain_transfer *transfer) {
    glBindBuffer(GL_ARRAY_BUFFER, transfer->buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)transfer->size, transfer->from);
    return true;
}

static bool send_by_map(const plain_transfer *transfer) {
    glBindBuffer(GL_ARRAY_BUFFER, transfer->buffer);
    void *mapping = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)transfer->size,
                                     GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!mapping)
        return false;
    memcpy(mapping, transfer->from, transfer->size);
    return glUnmapBuffer(GL_ARRAY_BUFFER);
}

/* It needs no fence, since the bytes that it overwrites are the same. */
static bool send_by_copy(const plain_transfer *transfer) {
    memcpy(transfer->mapping, transfer->from, transfer->size);
    glBindBuffer(GL_COPY_READ_BUFFER, transfer->staging);
    glBindBuffer(GL_ARRAY_BUFFER, transfer->buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, (GLsizeiptr)transfer->size);
    return true;
}

const plain_method plain_methods[] = {
    {.name = UPLOAD_MEMCPY, .send = send_by_memcpy},
    {.name = "plain-sub-data", .send = send_by_sub_data, .uses_gl = true},
    {.name = "plain-map", .send = send_by_map, .uses_gl = true},
    {.name = "plain-copy", .send = send_by_copy, .uses_gl = true, .needs_buffer_storage = true},
};

static bool map_staging(plain_transfer *transfer) {
    const GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, &transfer->staging);
    glBindBuffer(GL_COPY_READ_BUFFER, transfer->staging);
    glBufferStorage(GL_COPY_READ_BUFFER, (GLsizeiptr)transfer->size, NULL, flags);
    transfer->mapping = glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)transfer->size, flags);
    return transfer->mapping != NULL;
}

bool plain_start(plain_transfer *transfer, const plain_method *method, gpu_driver *driver,
                 size_t size, trk_error *error) {
    *transfer = (plain_transfer){
        .method = method, .size = size, .from = malloc(size), .to = calloc(size, 1)};
    if (!transfer->from || !transfer->to)
        return fail_memory(error);
    memset(transfer->from, 1, size);
    if (!method->uses_gl)
        return true;
    glGenBuffers(1, &transfer->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, transfer->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, transfer->to, GL_DYNAMIC_DRAW);
    bool mapped = !method->needs_buffer_storage || map_staging(transfer);
    return gpu_driver_check(driver, "allocating for a plain transfer", error) &&
           (mapped || FAIL(error, TRK_ERROR_SYSTEM, "OpenGL failed while mapping a buffer"));
}

bool plain_has_arrived(const plain_transfer *transfer) {
    if (transfer->buffer) {
        glBindBuffer(GL_ARRAY_BUFFER, transfer->buffer);
        glGetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)transfer->size, transfer->to);
    }
    return memcmp(transfer->to, transfer->from, transfer->size) == 0;
}

void plain_free(plain_transfer *transfer) {
    if (transfer->buffer)
        glDeleteBuffers(2, (GLuint[]){transfer->buffer, transfer->staging});
    free(transfer->from);
    free(transfer->to);
}
