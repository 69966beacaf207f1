/* Fold repair, the scalar pass over the few chunks that the kernel flags.
 *
 * A chunk keeps its edges as they were swept, and a repaired copy beside them. Trims are found from
 * swept edges alone, within a bounded distance, so an edit redoes only the repairs near it and gets
 * what a fresh build would. */
#ifndef CORE_REPAIR_H
#define CORE_REPAIR_H

#include "core/chunk.h"

#define TRIM_WIDTHS                                                                                \
    8.001 /* how far a trim looks each way; off 8 so that round numbers never tie                  \
           */

enum { MAX_TRIMS = CHUNK_QUADS };

/* Sections of one edge that all move to the point where it crosses itself. */
struct trim {
    int32_t first, last; /* counted from the start of the chunk where the fold starts */
    float point[3];      /* from that chunk's origin */
    int32_t edge;
};

struct repair {
    uint32_t trim_count, next_unused;
    struct trim trims[MAX_TRIMS];
    float edges[];
};

struct repairs {
    char *records;
    size_t record_bytes, capacity;
    size_t extent, count; /* records ever used, and in use */
    uint32_t unused;
    size_t folded_count; /* chunks */
    size_t seam_span;    /* closing a loop changed the chunks from this span on; or NO_SPAN */
    bool unfinished;     /* memory ran out */
};

static inline struct repair *repair_at(const struct repairs *repairs, uint32_t index) {
    return (struct repair *)(repairs->records + index * repairs->record_bytes);
}

static inline size_t repair_edge_bytes(const struct repairs *repairs) {
    return repairs->record_bytes - sizeof(struct repair);
}

void tm_repairs_init(struct repairs *repairs, int edge_count);

/* Makes room for `built` chunks and a few beside them to need records. Untouched room costs only
 * addresses, and tm_repairs_shrink gives it back. */
bool tm_repairs_reserve(struct repairs *repairs, size_t built, size_t chunk_count);
void tm_repairs_shrink(struct repairs *repairs);

/* The chunk's record. A new one has no trims, and the swept edges. Sets `unfinished` and returns
 * NULL if memory runs out. It may move every record. */
struct repair *tm_repairs_open(struct repairs *repairs, struct chunk *chunk);
void tm_repairs_close(struct repairs *repairs, struct chunk *chunk);

/* For a chunk that is about to be rebuilt or removed. */
void tm_repairs_forget(struct repairs *repairs, struct chunk *chunk);

/* Finds the trims of the folds that start in a chunk. */
void tm_find_trims(trk_mesh *mesh, struct chunk *chunk);

/* Collapses each step that turns a triangle over, from the chunk's first section to its last or
 * the other way. `edges` is a copy of the chunk's; the section that it starts from stays. */
void tm_collapse(const trk_mesh *mesh, const struct chunk *chunk, float *edges, bool forwards);

/* How far along the track a trim can reach from the start of its fold. */
double tm_repair_reach(const trk_mesh *mesh);

struct update;

/* Redoes the repairs that the update's new chunks can affect. */
void tm_repair_folds(const struct update *update);

#endif
