/* Allocation: the one place where the libraries call the C library's allocator. */
#include "platform/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#ifndef _WIN32
#include <sys/mman.h>
#include <unistd.h>
#endif
#ifdef MADV_HUGEPAGE
#include <malloc.h>
#endif

#include "base/fail.h"

#define HUGE_PAGE ((size_t)2 << 20)

static bool is_given(const trk_allocator *allocator) {
    return allocator && allocator->allocate;
}

/* The size to ask for: at least 1, or 0 if the product, rounded up to a page, would overflow. */
static size_t total_bytes(size_t count, size_t item_size) {
    if (item_size && count > (SIZE_MAX - HUGE_PAGE) / item_size)
        return 0;
    return count && item_size ? count * item_size : 1;
}

/* A first touch of each small page would take longer than filling it. The hint covers all of the C
 * library's block, which could not grow in place once it had two kinds of page. */
static void *on_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (memory && bytes >= HUGE_PAGE) {
        size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)memory - lead, lead + malloc_usable_size(memory), MADV_HUGEPAGE);
    }
#endif
    (void)bytes;
    return memory;
}

void *tm_allocate(const trk_allocator *allocator, size_t count, size_t item_size) {
    size_t bytes = total_bytes(count, item_size);
    if (!bytes)
        return NULL;
    return is_given(allocator)
               ? allocator->allocate(allocator->context, bytes, alignof(max_align_t))
               : on_huge_pages(malloc(bytes), bytes);
}

void *tm_allocate_zeroed(const trk_allocator *allocator, size_t count, size_t item_size) {
    size_t bytes = total_bytes(count, item_size);
    if (!is_given(allocator))
        return bytes ? on_huge_pages(calloc(1, bytes), bytes) : NULL;
    void *memory = tm_allocate(allocator, count, item_size);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *tm_resize(const trk_allocator *allocator, void *memory, size_t old_count, size_t count,
                size_t item_size) {
    size_t bytes = total_bytes(count, item_size);
    if (!is_given(allocator))
        return bytes ? on_huge_pages(realloc(memory, bytes), bytes) : NULL;
    void *moved = tm_allocate(allocator, count, item_size);
    if (moved && memory) {
        memcpy(moved, memory, (old_count < count ? old_count : count) * item_size);
        tm_release(allocator, memory);
    }
    return moved;
}

void tm_release(const trk_allocator *allocator, void *memory) {
    if (!is_given(allocator))
        free(memory);
    else if (memory)
        allocator->release(allocator->context, memory);
}

#ifdef _WIN32

/* Windows has no aligned_alloc. The byte before the block says how far back its allocation is. */
static void *system_allocate_aligned(size_t bytes) {
    unsigned char *memory = malloc(bytes + CACHE_LINE);
    if (!memory)
        return NULL;
    size_t gap = CACHE_LINE - (uintptr_t)memory % CACHE_LINE;
    memory[gap - 1] = (unsigned char)gap;
    return memory + gap;
}

static void system_release_aligned(void *memory) {
    unsigned char *block = memory;
    free(block - block[-1]);
}

#else

static void *system_allocate_aligned(size_t bytes) {
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    return on_huge_pages(aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment),
                         bytes);
}

static void system_release_aligned(void *memory) {
    free(memory);
}

#endif

void *tm_allocate_aligned(const trk_allocator *allocator, size_t count, size_t item_size) {
    size_t bytes = total_bytes(count, item_size);
    if (!bytes)
        return NULL;
    return is_given(allocator) ? allocator->allocate(allocator->context, bytes, CACHE_LINE)
                               : system_allocate_aligned(bytes);
}

void tm_release_aligned(const trk_allocator *allocator, void *memory) {
    if (is_given(allocator))
        tm_release(allocator, memory);
    else if (memory)
        system_release_aligned(memory);
}

bool tm_grow(const trk_allocator *allocator, void *items_address, size_t *capacity, size_t count,
             size_t item_size) {
    size_t roomy = *capacity + *capacity / 2;
    size_t wanted = count > roomy ? count : roomy;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = tm_resize(allocator, items, *capacity, wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}

bool tm_host_copy(trk_host *copy, const trk_host *host, trk_error *error) {
    if (host && !host->allocator.allocate != !host->allocator.release)
        return FAIL(error, TRK_ERROR_INPUT, "an allocator needs both of its functions");
    *copy = host ? *host : (trk_host){0};
    return true;
}
