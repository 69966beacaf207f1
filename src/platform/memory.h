/* Memory from a program's allocator or, where that is NULL or zero, from the C library.
 *
 * Sizes are given as a count and an item's size, so that no product can overflow unseen. Each
 * function that allocates returns NULL if it cannot. A large block is put on huge pages, where the
 * system has them. */
#ifndef PLATFORM_MEMORY_H
#define PLATFORM_MEMORY_H

#include <trackmesh/host.h>

enum { CACHE_LINE = 64 };

void *tm_allocate(const trk_allocator *allocator, size_t count, size_t item_size);
void *tm_allocate_zeroed(const trk_allocator *allocator, size_t count, size_t item_size);

/* As realloc: the first `old_count` items are kept, and after a failure so is `memory`. */
void *tm_resize(const trk_allocator *allocator, void *memory, size_t old_count, size_t count,
                size_t item_size);

/* Accepts NULL. */
void tm_release(const trk_allocator *allocator, void *memory);

/* Starts on a cache line. */
void *tm_allocate_aligned(const trk_allocator *allocator, size_t count, size_t item_size);
void tm_release_aligned(const trk_allocator *allocator, void *memory);

/* Makes room for `count` items behind the pointer `items`, and updates the size_t `capacity`.
 * Returns false, with both as they were, if memory runs out. */
#define RESERVE(allocator, items, capacity, count)                                                 \
    ((count) <= (capacity) || tm_grow(allocator, &(items), &(capacity), (count), sizeof *(items)))

bool tm_grow(const trk_allocator *allocator, void *items_address, size_t *capacity, size_t count,
             size_t item_size);

/* Starts to bring memory into the cache, a line for each CACHE_LINE bytes. It need not be valid, as
 * nothing is read. */
static inline void fetch_lines(const void *first, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE)
        __builtin_prefetch((const char *)first + offset);
}

/* For each item of a walk through a large array, which the processor foresees less far. */
static inline void fetch_ahead(const void *item, size_t bytes) {
    enum { AHEAD = 4096 };
    fetch_lines((const char *)item + AHEAD, bytes);
}

/* Copies a host that a program gave, or zero for NULL. Errors: INPUT for half an allocator. */
bool tm_host_copy(trk_host *copy, const trk_host *host, trk_error *error);

#endif
