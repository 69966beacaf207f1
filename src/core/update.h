/* The steps of an update. All but the last leave the mesh as it is, so any of them may fail.
 *
 *   ranges.c    which spans and chunks the splices touch
 *   stage.c     those spans, made anew beside the old ones
 *   pack.c      the chunks that will hold them, and their memory
 *   update.c    the change itself, with build.c for each chunk and repair.c for folds */
#ifndef CORE_UPDATE_H
#define CORE_UPDATE_H

#include "core/mesh.h"
#include "core/shape.h"

/* A range that crosses a loop's seam becomes two, and the seam's repair may add one. */
enum { MAX_RANGES = 4 * MAX_EDITS + 1 };

/* Spans that are made anew. */
struct stage {
    size_t first, count;
    size_t old_first, old_count;
    size_t offset; /* in the workspace's spans */
};

/* Whole chunks that are packed and built anew. Every stage lies within one. */
struct region {
    size_t first, end; /* spans */
    struct chunk *old_first;
    size_t old_count;
    size_t first_plan, plan_count;
};

/* A run of staged spans that one thread takes at a time. */
struct batch {
    struct span_summary summary;
    bool divided;
};

struct chunk_plan {
    struct chunk *chunk;
    uint32_t first_span;
    uint32_t first_step; /* steps of the first span that earlier chunks hold */
    uint32_t quad_count, span_count;
};

struct update {
    trk_mesh *mesh;
    const trk_path *path;
    bool whole; /* there is one stage and one region, of everything */
    bool framed, forced;
    struct scale scale;
    size_t stage_count, staged_count, region_count, plan_count;
    struct stage stages[MAX_RANGES];
    struct region regions[MAX_RANGES];
};

/* The span that will be at `index`. Only a staged one may be changed. */
static inline struct span *update_span(const struct update *update, size_t index) {
    if (update->whole)
        return &update->mesh->workspace.spans[index];
    size_t low = 0, high = update->stage_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (update->stages[middle].first <= index)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return &update->mesh->spans[index];
    const struct stage *stage = &update->stages[low - 1];
    index -= stage->first;
    if (index < stage->count)
        return &update->mesh->workspace.spans[stage->offset + index];
    return &update->mesh->spans[stage->old_first + stage->old_count + index - stage->count];
}

/* As mesh_live_span, among the spans that will be. `index` itself must be live. */
static inline size_t update_live_span(const struct update *update, size_t index, bool forwards) {
    size_t last = update->path->knot_count - 1;
    do {
        if (index == (forwards ? last : 0) && !update->path->closed)
            return NO_SPAN;
        index = forwards ? (index == last ? 0 : index + 1) : (index ? index - 1 : last);
    } while (!update_span(update, index)->steps);
    return index;
}

/* Sets the stages and regions: for the mesh's edits, or for the whole path. */
void tm_update_find_ranges(struct update *update);
void tm_update_take_all(struct update *update);

/* Fills the stages, and takes the whole path instead if the edits turn out to reach further. */
bool tm_update_stage(struct update *update, trk_error *error);

/* Resolves or coarsens update->scale to suit the staged spans. */
bool tm_update_fit_scale(struct update *update, const struct span_summary *summary,
                         trk_error *error);

/* Gives the spans of a stage their frames. Returns false if that would change others too. */
bool tm_update_frame(struct update *update, const struct stage *stage);

/* Plans the regions' chunks, and reserves all the memory that the change needs. */
bool tm_update_pack(struct update *update, trk_error *error);

/* Fills a planned chunk's header, and `planes`, from the mesh's spans. */
void tm_build_chunk(trk_mesh *mesh, const struct chunk_plan *plan, float *planes,
                    struct backlog *backlog);

#endif
