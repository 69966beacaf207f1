/* Fold repair.
 *
 * In a bend that is tighter than the half-width, the inner edge runs backwards and crosses itself,
 * and the triangles on that stretch are turned over:
 *
 *     ------X--+
 *           | /
 *           |/
 *           +
 *
 * A trim moves the loop's vertices to the crossing X, which leaves a fan from X to the outer edge.
 * Nothing is then covered twice. It is made only where that fan is seen to face up and to hold the
 * loop (trim.c). Anywhere else a cut shortens each folded section, along its own line, to where it
 * meets its neighbour. The surface then overlaps, but that always works (kernel/cut.h). Both keep
 * all the surface that the sections sweep.
 *
 * On a slope, an edge that hardly advances still has to climb, which would make steep triangles
 * right across the track. A ramp spreads that climb along the edge (ramp.c).
 *
 * Trims are found first, from the edges as they were swept. Ramps and cuts follow from the trims
 * that are kept. None reads an earlier update's repairs, or looks past a bounded distance, so an
 * edit redoes only those near it, and gets what a fresh build would. */
#ifndef CORE_REPAIR_REPAIR_H
#define CORE_REPAIR_REPAIR_H

#include "core/chunk/storage.h"
#include "core/sweep/settings.h"

/* What a mesh keeps of repair between updates. */
struct repair_state {
    size_t folded_count; /* chunks */
    bool unfinished;     /* memory ran out */
    struct mend *mends;  /* room for a list of them */
    size_t mend_capacity;
};

/* The parts of a mesh that repair reads. */
struct swept_mesh {
    const struct mesh_settings *settings;
    const struct span_store *spans;
    const struct tree *tree;
};

struct repair_job {
    struct swept_mesh mesh;
    struct chunk_storage *storage;
    struct repair_state *state;
    void (*changed)(void *context, struct chunk *chunk); /* its edges and boxes are new */
    void *context;
};

/* How far along the track a repair can reach from the start of its fold, but for a few sections. */
double tm_repair_reach(const struct mesh_settings *settings);

/* Makes room for about what this many spans that may fold will need. */
bool tm_repair_reserve(struct repair_state *state, const trk_allocator *allocator, size_t spans);
void tm_repair_release(struct repair_state *state, const trk_allocator *allocator);
size_t tm_repair_bytes(const struct repair_state *state);

/* Redoes every repair that `count` new chunks from `first` can affect. */
void tm_repair_around(const struct repair_job *job, struct chunk *first, size_t count);

#endif
