/* Finding the pages of a buffer that have changed, and sending them. */
#include "render/draw/mirror.h"

#include "base/array.h"
#include "base/fail.h"

enum { PAGE_BYTES = 256, SPARE_BYTES = 16 * PAGE_BYTES, FILL_WORDS = 256 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t pages_in(size_t bytes) {
    return (bytes + PAGE_BYTES - 1) / PAGE_BYTES;
}

static void mark(mirror *copy, size_t page) {
    copy->changed_count += !copy->changed[page];
    copy->changed[page] = true;
}

/* The new part is zeros, which the buffer does not yet hold. */
static bool lengthen(mirror *copy, size_t size) {
    if (!ARRAY_RESERVE(copy->bytes, copy->capacity, size) ||
        !ARRAY_RESERVE(copy->changed, copy->changed_capacity, pages_in(size)))
        return false;
    memset(copy->bytes + copy->size, 0, size - copy->size);
    memset(copy->changed + pages_in(copy->size), 0, pages_in(size) - pages_in(copy->size));
    for (size_t page = copy->size / PAGE_BYTES; page < pages_in(size); page++)
        mark(copy, page);
    copy->size = size;
    return true;
}

void mirror_write(mirror *copy, size_t offset, const void *bytes, size_t size) {
    size_t end = offset + size;
    if (size > 0 && end > copy->size && !lengthen(copy, end)) {
        copy->out_of_memory = true;
        return;
    }
    for (const char *from = bytes; offset < end;) {
        size_t page = offset / PAGE_BYTES;
        size_t length = least((page + 1) * PAGE_BYTES, end) - offset;
        if (copy->changed[page] || memcmp(copy->bytes + offset, from, length) != 0) {
            memcpy(copy->bytes + offset, from, length);
            mark(copy, page);
        }
        offset += length;
        from += length;
    }
}

void mirror_fill(mirror *copy, size_t offset, uint32_t word, size_t count) {
    uint32_t words[FILL_WORDS];
    for (size_t i = 0; i < least(count, FILL_WORDS); i++)
        words[i] = word;
    for (size_t done = 0; done < count; done += FILL_WORDS)
        mirror_write(copy, offset + done * sizeof word, words,
                     least(count - done, FILL_WORDS) * sizeof word);
}

/* A new data store spares the driver a wait for the draws that still read the old one. */
static void renew_store(mirror *copy) {
    if (copy->size >= copy->buffer_size)
        copy->buffer_size = copy->size + copy->size / 8 + SPARE_BYTES;
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)copy->buffer_size, NULL, GL_DYNAMIC_DRAW);
    for (size_t page = 0; page < pages_in(copy->size); page++)
        mark(copy, page);
}

bool mirror_send(mirror *copy, size_t *bytes_sent, trk_error *error) {
    if (copy->out_of_memory) {
        copy->out_of_memory = false;
        return fail_memory(error);
    }
    if (copy->buffer && !copy->changed_count)
        return true;
    if (!copy->buffer)
        glGenBuffers(1, &copy->buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy->buffer);
    size_t pages = pages_in(copy->size);
    if (copy->size >= copy->buffer_size || 2 * copy->changed_count > pages)
        renew_store(copy);
    for (size_t page = 0; copy->changed_count > 0; page++) {
        size_t start = page * PAGE_BYTES;
        for (; page < pages && copy->changed[page]; page++, copy->changed_count--)
            copy->changed[page] = false;
        size_t length = least(page * PAGE_BYTES, copy->size) - start;
        if (length > 0)
            glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)start, (GLsizeiptr)length,
                            copy->bytes + start);
        *bytes_sent += length;
    }
    return true;
}

void mirror_bind_texture(mirror *copy, GLenum format, int unit) {
    if (!copy->texture)
        glGenTextures(1, &copy->texture);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_BUFFER, copy->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, copy->buffer);
}

size_t mirror_memory(const mirror *copy) {
    return copy->capacity + copy->changed_capacity + copy->buffer_size;
}

void mirror_free(mirror *copy) {
    glDeleteTextures(1, &copy->texture);
    glDeleteBuffers(1, &copy->buffer);
    free(copy->bytes);
    free(copy->changed);
    *copy = (mirror){0};
}
