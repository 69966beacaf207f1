/* Bytes that grow at their end. Once memory has run out, adding does nothing, so a writer need only
 * look at `failed` when it is done. */
#ifndef IO_WRITE_BYTES_H
#define IO_WRITE_BYTES_H

#include "base/fail.h"
#include "platform/memory.h"

typedef struct byte_list {
    const trk_allocator *allocator;
    char *items;
    size_t size, capacity;
    bool failed;
} byte_list;

/* Adds `size` bytes, and returns them to be filled in; or NULL. */
static inline void *extend_bytes(byte_list *bytes, size_t size) {
    if (bytes->failed ||
        !RESERVE(bytes->allocator, bytes->items, bytes->capacity, bytes->size + size + 1)) {
        bytes->failed = true;
        return NULL;
    }
    bytes->size += size;
    return bytes->items + bytes->size - size;
}

void tm_bytes_add(byte_list *bytes, const void *from, size_t size);

/* A zero follows the text, but is not counted. */
__attribute__((format(PRINTF_STYLE, 2, 3))) void tm_bytes_print(byte_list *bytes,
                                                                const char *format, ...);

void tm_bytes_free(byte_list *bytes);

#endif
