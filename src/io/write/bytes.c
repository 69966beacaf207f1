#include "io/write/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_TEXT = 256 };

void tm_bytes_add(byte_list *bytes, const void *from, size_t size) {
    void *to = extend_bytes(bytes, size);
    if (to && size)
        memcpy(to, from, size);
}

void tm_bytes_print(byte_list *bytes, const char *format, ...) {
    for (size_t room = USUAL_TEXT;;) {
        char *to = extend_bytes(bytes, room);
        if (!to)
            return;
        va_list arguments;
        va_start(arguments, format);
        size_t length = (size_t)vsnprintf(to, room + 1, format, arguments);
        va_end(arguments);
        bytes->size -= room;
        if (length <= room) {
            bytes->size += length;
            return;
        }
        room = length;
    }
}

void tm_bytes_free(byte_list *bytes) {
    tm_release(bytes->allocator, bytes->items);
}
