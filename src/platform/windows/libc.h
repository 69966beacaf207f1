/* The little of POSIX's C library that the project uses and MinGW lacks. The build puts this in
 * front of every file, so that none needs to know. */
#ifndef PLATFORM_WINDOWS_LIBC_H
#define PLATFORM_WINDOWS_LIBC_H

#define _POSIX_THREAD_SAFE_FUNCTIONS 200112L /* NOLINT(*-reserved-identifier): for localtime_r */

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Ours are bytes of UTF-8, and are not held to Windows's old 260 letters. */
#undef PATH_MAX
#define PATH_MAX 4096

#ifndef __cplusplus

#define stpcpy copy_to_end /* the compiler has one of its own, which may end up as a call */
static inline char *copy_to_end(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

static inline void *memrchr(const void *bytes, int wanted, size_t size) {
    for (const unsigned char *at = (const unsigned char *)bytes + size; at != bytes;)
        if (*--at == (unsigned char)wanted)
            return (void *)at;
    return NULL;
}

static inline void *reallocarray(void *items, size_t count, size_t item_size) {
    return item_size && count > SIZE_MAX / item_size ? NULL : realloc(items, count * item_size);
}

#endif

#endif
