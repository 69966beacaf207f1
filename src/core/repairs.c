/* The memory of fold repair: a record for each chunk that has been changed by it. */
#include <stdlib.h>
#include <string.h>

#include "core/mesh.h"

enum { SPARE_RECORDS = 8, IDLE_RECORDS = 64 };

void tm_repairs_init(struct repairs *repairs, int edge_count) {
    size_t edge_bytes = (size_t)edge_count * VECTOR_FLOATS * sizeof(float);
    *repairs = (struct repairs){.record_bytes = sizeof(struct repair) + edge_bytes,
                                .unused = NO_REPAIR,
                                .seam_span = NO_SPAN};
}

static bool resize(struct repairs *repairs, size_t capacity) {
    char *records = realloc(repairs->records, capacity * repairs->record_bytes);
    if (!records)
        return false;
    repairs->records = records;
    repairs->capacity = capacity;
    return true;
}

bool tm_repairs_reserve(struct repairs *repairs, size_t built, size_t chunk_count) {
    size_t needed = repairs->count + built + SPARE_RECORDS;
    needed = needed < chunk_count ? needed : chunk_count;
    return needed <= repairs->capacity || resize(repairs, needed + repairs->count / 2);
}

void tm_repairs_shrink(struct repairs *repairs) {
    if (repairs->capacity > 2 * repairs->extent + IDLE_RECORDS)
        resize(repairs, repairs->extent + SPARE_RECORDS);
}

struct repair *tm_repairs_open(struct repairs *repairs, struct chunk *chunk) {
    if (chunk->repair != NO_REPAIR)
        return repair_at(repairs, chunk->repair);
    if (repairs->count == repairs->capacity && !resize(repairs, 2 * repairs->count + 1)) {
        repairs->unfinished = true;
        return NULL;
    }
    if (repairs->unused == NO_REPAIR) {
        chunk->repair = (uint32_t)repairs->extent++;
    } else {
        chunk->repair = repairs->unused;
        repairs->unused = repair_at(repairs, chunk->repair)->next_unused;
    }
    repairs->count++;
    struct repair *repair = repair_at(repairs, chunk->repair);
    repair->trim_count = 0;
    memcpy(repair->edges, chunk->planes + PLANE_EDGES, repair_edge_bytes(repairs));
    return repair;
}

void tm_repairs_close(struct repairs *repairs, struct chunk *chunk) {
    if (chunk->repair == NO_REPAIR)
        return;
    repair_at(repairs, chunk->repair)->next_unused = repairs->unused;
    repairs->unused = chunk->repair;
    repairs->count--;
    chunk->repair = NO_REPAIR;
}

void tm_repairs_forget(struct repairs *repairs, struct chunk *chunk) {
    tm_repairs_close(repairs, chunk);
    repairs->folded_count -= chunk->folded;
}
