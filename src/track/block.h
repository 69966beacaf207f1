/* Deep copies that take one allocation. The copying runs twice: once into a block with no memory,
 * which only adds up the sizes, and then for real. */
#ifndef TRACK_BLOCK_H
#define TRACK_BLOCK_H

#include <stdalign.h>
#include <stddef.h>
#include <string.h>

struct block {
    char *memory;
    size_t size;
};

/* Returns the copy, or NULL if there is nothing to copy or the block is only being measured. */
static inline void *block_copy(struct block *block, const void *from, size_t size) {
    size_t start = (block->size + alignof(double) - 1) / alignof(double) * alignof(double);
    if (!from || !size)
        return NULL;
    block->size = start + size;
    return block->memory ? memcpy(block->memory + start, from, size) : NULL;
}

static inline const char *block_copy_text(struct block *block, const char *text) {
    return text ? block_copy(block, text, strlen(text) + 1) : NULL;
}

#endif
