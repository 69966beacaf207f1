/* Cuts chunks' headers and planes from blocks, and keeps those that are given back. */
#include "core/chunk/storage.h"

#include <string.h>

enum {
    GROWTH_SHARE = 16, /* a mesh that needs more full chunks gets a sixteenth more at least */
    FIRST_CLASS_WITH_SLABS = 2
};

static void push(struct free_list *list, void *item) {
    memcpy(item, &list->first, sizeof list->first);
    list->first = item;
    list->count++;
}

static void *pop(struct free_list *list) {
    assert(list->count);
    void *item = list->first;
    memcpy(&list->first, item, sizeof list->first);
    list->count--;
    return item;
}

/* The largest size is laid out as chunks are made, so that they can be swept in place. */
static uint32_t stride_of(int size_class) {
    return size_class == SIZE_CLASSES - 1 ? PLANE_FLOATS : ((uint32_t)LEAF_QUADS << size_class) + 1;
}

static size_t edge_bytes(const struct chunk_storage *storage, int size_class) {
    return 3 * (size_t)storage->edge_count * stride_of(size_class) * sizeof(float);
}

static size_t plane_lines(const struct chunk_storage *storage, int size_class) {
    size_t bytes = stride_of(size_class) * sizeof(float) + edge_bytes(storage, size_class);
    return (bytes + CACHE_LINE - 1) / CACHE_LINE;
}

static size_t slab_lines(int size_class) {
    return size_class >= FIRST_CLASS_WITH_SLABS ? sizeof(struct slabs) / CACHE_LINE : 0;
}

/* The planes, then any slabs, and then the marks. */
static size_t all_lines(const struct chunk_storage *storage, int size_class) {
    size_t mark_words = (((size_t)LEAF_QUADS << size_class) + 63) / 64;
    return plane_lines(storage, size_class) + slab_lines(size_class) +
           mark_words * sizeof(struct fold_marks) / CACHE_LINE;
}

/* The edges, and then which of their points have moved. */
static size_t repair_bytes(const struct chunk_storage *storage, int size_class) {
    return edge_bytes(storage, size_class) + sizeof(struct moved_points);
}

static size_t shortage(const struct free_list *list, ptrdiff_t needed) {
    return needed > (ptrdiff_t)list->count ? (size_t)needed - list->count : 0;
}

/* Sizes are summed in cache lines and 64 bits, and the allocator checks the last product. */
static bool add_block(struct chunk_storage *storage, size_t headers,
                      const size_t planes[SIZE_CLASSES]) {
    uint64_t lines = 1 + (uint64_t)headers * (sizeof(struct chunk) / CACHE_LINE);
    for (int i = 0; i < SIZE_CLASSES; i++)
        lines += (uint64_t)planes[i] * all_lines(storage, i);
    if (lines == 1)
        return true;
    char *block = (size_t)lines == lines
                      ? tm_allocate_aligned(storage->allocator, (size_t)lines, CACHE_LINE)
                      : NULL;
    if (!block)
        return false;
    push(&storage->blocks, block);
    storage->block_bytes += (size_t)lines * CACHE_LINE;

    struct chunk *header = (struct chunk *)(block + CACHE_LINE);
    while (headers--)
        storage->chunks[storage->header_count++] = header++;
    /* Pushed from the end, so that they are taken in the order of their addresses. */
    char *end = block + (size_t)lines * CACHE_LINE;
    for (int i = 0; i < SIZE_CLASSES; i++)
        for (size_t k = 0; k < planes[i]; k++)
            push(&storage->planes[i], end -= all_lines(storage, i) * CACHE_LINE);
    assert(end == (char *)header);
    return true;
}

static bool add_repair(struct chunk_storage *storage, int size_class) {
    void *repair = tm_allocate(storage->allocator, 1, repair_bytes(storage, size_class));
    if (!repair)
        return false;
    push(&storage->repairs[size_class], repair);
    storage->repair_bytes += repair_bytes(storage, size_class);
    return true;
}

bool tm_storage_reserve(struct chunk_storage *storage, const struct storage_needs *needs) {
    size_t had = storage->header_count, least = had / GROWTH_SHARE, planes[SIZE_CLASSES];
    size_t headers = needs->chunk_count > had ? needs->chunk_count - had : 0;
    headers = headers && headers < least ? least : headers;
    for (int i = 0; i < SIZE_CLASSES; i++)
        planes[i] = shortage(&storage->planes[i], needs->planes[i]);
    size_t *full = &planes[SIZE_CLASSES - 1];
    *full = *full && *full < least ? least : *full;
    if (!RESERVE(storage->allocator, storage->chunks, storage->chunk_capacity, had + headers) ||
        !RESERVE(storage->allocator, storage->revisions, storage->revision_capacity,
                 had + headers) ||
        !add_block(storage, headers, planes))
        return false;
    for (int i = 0; i < SIZE_CLASSES; i++)
        while (shortage(&storage->repairs[i], needs->repairs[i]))
            if (!add_repair(storage, i))
                return false;
    return true;
}

void tm_storage_drop_spare_repairs(struct chunk_storage *storage) {
    for (int i = 0; i < SIZE_CLASSES; i++) {
        while (storage->repairs[i].count) {
            tm_release(storage->allocator, pop(&storage->repairs[i]));
            storage->repair_bytes -= repair_bytes(storage, i);
        }
    }
}

void tm_storage_release(struct chunk_storage *storage) {
    for (size_t id = 0; id < storage->slot_count; id++)
        tm_release(storage->allocator, storage->chunks[id]->repaired);
    tm_storage_drop_spare_repairs(storage);
    while (storage->blocks.count)
        tm_release_aligned(storage->allocator, pop(&storage->blocks));
    tm_release(storage->allocator, storage->chunks);
    tm_release(storage->allocator, storage->revisions);
}

size_t tm_storage_bytes(const struct chunk_storage *storage) {
    return storage->block_bytes + storage->repair_bytes +
           storage->chunk_capacity * sizeof *storage->chunks +
           storage->revision_capacity * sizeof *storage->revisions;
}

struct chunk *tm_storage_take_chunk(struct chunk_storage *storage) {
    struct chunk *chunk = storage->unused;
    if (chunk) {
        storage->unused = chunk->next;
        return chunk;
    }
    assert(storage->slot_count < storage->header_count);
    chunk = storage->chunks[storage->slot_count];
    *chunk = (struct chunk){.id = (uint32_t)storage->slot_count++};
    return chunk;
}

void tm_storage_give_chunk(struct chunk_storage *storage, struct chunk *chunk) {
    assert(!chunk->planes && !chunk->repaired);
    storage->revisions[chunk->id] = 0;
    chunk->next = storage->unused;
    storage->unused = chunk;
}

void tm_storage_take_planes(struct chunk_storage *storage, struct chunk *chunk,
                            uint8_t size_class) {
    assert(!chunk->planes);
    chunk->size_class = size_class;
    chunk->stride = stride_of(size_class);
    chunk->planes = pop(&storage->planes[size_class]);
    chunk->marks = (struct fold_marks *)((char *)chunk->planes + (plane_lines(storage, size_class) +
                                                                  slab_lines(size_class)) *
                                                                     CACHE_LINE);
    chunk->edges = chunk_swept_edges(chunk);
}

void tm_storage_give_planes(struct chunk_storage *storage, struct chunk *chunk) {
    assert(!chunk->repaired);
    push(&storage->planes[chunk->size_class], chunk->planes);
    chunk->planes = NULL;
}

struct slabs *tm_storage_slabs(const struct chunk_storage *storage, const struct chunk *chunk) {
    if (chunk->size_class < FIRST_CLASS_WITH_SLABS)
        return NULL;
    return (struct slabs *)((char *)chunk->planes +
                            plane_lines(storage, chunk->size_class) * CACHE_LINE);
}

bool tm_storage_take_repair(struct chunk_storage *storage, struct chunk *chunk) {
    struct free_list *list = &storage->repairs[chunk->size_class];
    if (chunk->repaired)
        return true;
    if (!list->count && !add_repair(storage, chunk->size_class))
        return false;
    chunk->edges = chunk->repaired = pop(list);
    chunk->moved =
        (struct moved_points *)((char *)chunk->repaired + edge_bytes(storage, chunk->size_class));
    return true;
}

void tm_storage_give_repair(struct chunk_storage *storage, struct chunk *chunk) {
    if (!chunk->repaired)
        return;
    push(&storage->repairs[chunk->size_class], chunk->repaired);
    chunk->repaired = NULL;
    chunk->edges = chunk_swept_edges(chunk);
}

void tm_copy_planes(const struct chunk *chunk, float *to, size_t to_stride, const float *from,
                    size_t from_stride, int count) {
    size_t bytes = (chunk_leaf_count(chunk) * LEAF_QUADS + 1) * sizeof *to;
    for (int plane = 0; plane < count; plane++, to += to_stride, from += from_stride)
        memcpy(to, from, bytes);
}
