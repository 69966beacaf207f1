/* An update brings a mesh up to its path, at the cost of what the splices touched.
 *
 *   ranges.c   which spans and chunks that is
 *   replace.c  puts the new knots in the place of the old spans, and keeps those aside
 *   spans.c    plans the new spans: their shapes, frames, steps and joints
 *   pack.c     plans the chunks that will hold them, and reserves all the memory
 *   build.c    sweeps those chunks, emits each while it is in cache, and repairs their folds
 *
 * Only build.c cannot fail. After a failure before it, the old spans are put back. */
#ifndef CORE_UPDATE_UPDATE_H
#define CORE_UPDATE_UPDATE_H

#include "core/mesh/mesh.h"
#include "core/path/path.h"

/* A range that crosses a loop's seam becomes two. */
enum { MAX_RANGES = 2 * MAX_EDITS + 1 };

/* Spans that are made anew, by their new numbers. */
struct span_range {
    size_t first, end;
    size_t old_count;
};

/* Whole chunks that are packed and built anew. Every span range lies within one. */
struct chunk_range {
    size_t first, end; /* spans */
    struct chunk *old_first;
    size_t old_count;
    size_t first_plan, plan_count;
};

struct update {
    trk_mesh *mesh;
    const trk_path *path;
    bool whole; /* there is one range of each kind, of everything */
    /* The mesh's, as they will be. */
    struct mesh_settings settings;
    struct frame_history frames;
    size_t quad_count;
    struct spacing_cache *spacings; /* or NULL */

    size_t span_range_count, chunk_range_count, plan_count;
    struct span_range span_ranges[MAX_RANGES];
    struct chunk_range chunk_ranges[MAX_RANGES];
};

/* Sets the ranges: for the mesh's edits, or for the whole path. */
void tm_update_find_ranges(struct update *update);
void tm_update_take_all(struct update *update);

/* Once chunks are planned, widens their ranges by any neighbour that would fit in the same chunk.
 * Returns whether it did, and they have to be planned again. */
bool tm_update_take_small_neighbours(struct update *update);

bool tm_update_replace_spans(struct update *update);
void tm_update_restore_spans(struct update *update);

/* Replaces and plans the spans. It takes the whole path instead if the edits turn out to reach
 * further. After a failure, the old spans are back. */
bool tm_update_plan_spans(struct update *update, trk_error *error);

/* Fills the mesh's plans, and sets quad_count. */
bool tm_update_pack(struct update *update, trk_error *error);
bool tm_update_reserve(const struct update *update);

/* `target` may be NULL. */
void tm_update_build(const struct update *update, const trk_target *target);

#endif
