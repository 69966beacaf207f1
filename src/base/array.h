/* Arrays on the C library's heap. The libraries use RESERVE instead, which takes an allocator. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdlib.h>
#include <string.h>

#include "platform/memory.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define ARRAY_RESERVE(items, capacity, count) RESERVE(NULL, items, capacity, count)

typedef struct id_list {
    uint32_t *items;
    size_t count, capacity;
} id_list;

#endif
