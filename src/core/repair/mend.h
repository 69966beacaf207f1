/* A mend is a trim or a ramp: a change to one edge over a stretch of sections. */
#ifndef CORE_REPAIR_MEND_H
#define CORE_REPAIR_MEND_H

#include "core/repair/crossing.h"
#include "core/repair/cursor.h"
#include "geom/plan.h"

/* How far a mend looks each way from its fold's start. It is off 8, so that round numbers never
 * tie. */
#define MEND_WIDTHS 8.001

struct mend {
    int edge;
    /* The sections on either side of it, which stay where they are. */
    struct cursor start;
    int32_t end;
    double from, to; /* its extent, in sections and shares of a step */
    int32_t fold;    /* where the fold starts that it was found for */
    bool is_ramp, dropped;
    bool changes_height; /* it takes some vertex off the height that it was swept at */
    trk_vec3 point;      /* where a trim takes all its sections */
    double slope;        /* of a ramp, for each metre in plan */
};

/* A run of steps over which an edge runs backwards, or stalls. */
struct fold {
    const struct swept_mesh *mesh;
    int edge;
    struct cursor ends[2];
    size_t span;     /* where it starts... */
    double t;        /* ...with this */
    double width;    /* between the edge and its opposite */
    double distance; /* of its start */
    double reach;    /* from there, either way */
};

static inline bool is_within_reach(const struct fold *fold, const struct cursor *cursor) {
    return fabs(distance_at(fold->mesh->spans, cursor) - fold->distance) < fold->reach;
}

/* Sets a fold's span, t, width, distance and reach from its first end. */
void tm_place_fold(struct fold *fold);

/* Returns false if there is no crossing, or none where it is safe to trim. */
bool tm_find_trim(const struct fold *fold, struct mend *trim);

/* Mends of one edge and one kind, in order and apart. */
struct mends {
    const struct mend *items;
    size_t count;
};

/* The first that ends after a section, or their count. */
static inline size_t first_mend_after(struct mends mends, int32_t number) {
    size_t low = 0;
    for (size_t count = mends.count; count;) { /* with no branch to foresee */
        size_t half = count / 2;
        low += mends.items[low + half].end <= number ? count - half : 0;
        count = half;
    }
    return low;
}

struct trimmed_edge {
    const struct swept_mesh *mesh;
    int edge;
    struct mends trims;
};

/* Sets the extent and the slope of a ramp round the sections between a fold's ends, if they need
 * one. */
bool tm_start_ramp(const struct trimmed_edge *edge, const struct fold *fold, struct mend *ramp);

/* Returns whether a ramp is safe. One that has grown since has a slope of NaN, and gets another. */
bool tm_finish_ramp(const struct trimmed_edge *edge, struct mend *ramp);

/* Whether the opposite edge does not fold beside a mend, and every triangle that the mend changes
 * faces up. For a trim, `fold` is the one that it takes away, whose tips must stay covered. */
bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold);

enum { PART_STEPS = 64, PART_FLOATS = PART_STEPS + 8 };

/* Some steps of an edge as a mend leaves it, all within one chunk. */
struct mended_part {
    struct cursor start;
    uint32_t steps;
    double height;                /* of a ramp at the part's end, before rounding */
    float points[3][PART_FLOATS]; /* from the chunk's origin */
};

static inline void start_parts(const struct mend *mend, struct mended_part *part) {
    part->start = mend->start;
    part->steps = 0;
}

/* Goes on to the next part of a mend. Returns false after the last, and leaves `start` at its end.
 */
bool tm_next_part(const struct trimmed_edge *edge, const struct mend *mend,
                  struct mended_part *part);

#endif
