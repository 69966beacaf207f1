/* Growing arrays. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Makes room for `count` items behind the pointer `items`, and updates the size_t `capacity`.
 * Returns false, with both as they were, if memory runs out. */
#define ARRAY_RESERVE(items, capacity, count)                                                      \
    ((count) <= (capacity) || array_grow(&(items), &(capacity), (count), sizeof *(items)))

static inline bool array_grow(void *items_address, size_t *capacity, size_t count,
                              size_t item_size) {
    size_t roomy = *capacity + *capacity / 2;
    size_t wanted = count > roomy ? count : roomy;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = wanted <= SIZE_MAX / item_size ? realloc(items, wanted * item_size) : NULL;
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}

#endif
