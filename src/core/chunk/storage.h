/* The memory of a mesh's chunks, and their ids.
 *
 * A chunk's planes come in five sizes, for 16 to 256 quads, so that a short path stays small. They
 * are cut from large blocks, which keeps a long one on few pages, and are used again once given
 * back. An update reserves all that it will take before it changes anything. */
#ifndef CORE_CHUNK_STORAGE_H
#define CORE_CHUNK_STORAGE_H

#include "core/chunk/chunk.h"

enum { SIZE_CLASSES = 5 };

struct free_list {
    void *first; /* each item starts with the address of the next */
    size_t count;
};

struct chunk_storage {
    const trk_allocator *allocator;
    int edge_count;

    /* By id. A chunk keeps its id and its header while its slot is unused. */
    struct chunk **chunks;
    uint64_t *revisions; /* 0 for an unused slot */
    size_t slot_count, header_count, chunk_capacity, revision_capacity;
    struct chunk *unused; /* linked by `next` */

    struct free_list blocks;
    struct free_list planes[SIZE_CLASSES];
    struct free_list repairs[SIZE_CLASSES]; /* each is an allocation of its own */
    size_t block_bytes, repair_bytes;
};

/* What an update will take, less what it will give back first. */
struct storage_needs {
    size_t chunk_count; /* at most, in all */
    ptrdiff_t planes[SIZE_CLASSES], repairs[SIZE_CLASSES];
};

static inline uint8_t size_class_for(uint32_t quad_count) {
    uint8_t size_class = 0;
    while ((uint32_t)LEAF_QUADS << size_class < quad_count)
        size_class++;
    assert(size_class < SIZE_CLASSES);
    return size_class;
}

/* Returns NULL if no chunk has this id. */
static inline const struct chunk *storage_chunk(const struct chunk_storage *storage, uint32_t id) {
    return id < storage->slot_count && storage->revisions[id] ? storage->chunks[id] : NULL;
}

/* For a walk along the path, whose chunks mostly have their ids in order. */
static inline void storage_fetch_ahead(const struct chunk_storage *storage,
                                       const struct chunk *chunk) {
    enum { AHEAD = 8 };
    if (chunk->id + AHEAD >= storage->slot_count)
        return;
    const char *ahead = (const char *)storage->chunks[chunk->id + AHEAD];
    for (size_t line = 0; line < offsetof(struct chunk, leaves); line += CACHE_LINE)
        __builtin_prefetch(ahead + line, 1);
}

bool tm_storage_reserve(struct chunk_storage *storage, const struct storage_needs *needs);
void tm_storage_release(struct chunk_storage *storage);
size_t tm_storage_bytes(const struct chunk_storage *storage);

/* A chunk with an id and no planes, and the way back for one that has none. */
struct chunk *tm_storage_take_chunk(struct chunk_storage *storage);
void tm_storage_give_chunk(struct chunk_storage *storage, struct chunk *chunk);

void tm_storage_take_planes(struct chunk_storage *storage, struct chunk *chunk, uint8_t size_class);
void tm_storage_give_planes(struct chunk_storage *storage, struct chunk *chunk);

/* Where the chunk's slabs would go, or NULL if it is too small to gain by them. */
struct slabs *tm_storage_slabs(const struct chunk_storage *storage, const struct chunk *chunk);

/* Gives a chunk room for repaired edges, which it then draws. This allocates, and so can fail, only
 * if too few were reserved. */
bool tm_storage_take_repair(struct chunk_storage *storage, struct chunk *chunk);

/* The chunk draws its swept edges again. It need not have been repaired. */
void tm_storage_give_repair(struct chunk_storage *storage, struct chunk *chunk);

/* Frees the room for repairs that was reserved and not taken. */
void tm_storage_drop_spare_repairs(struct chunk_storage *storage);

/* Copies `count` planes of a chunk's sections from one stride to another, to the end of its last
 * leaf. */
void tm_copy_planes(const struct chunk *chunk, float *to, size_t to_stride, const float *from,
                    size_t from_stride, int count);

#endif
