/* A mend is a trim or a ramp: a change to one edge over a stretch of sections. */
#ifndef CORE_REPAIR_MEND_H
#define CORE_REPAIR_MEND_H

#include "core/repair/crossing.h"
#include "core/repair/cursor.h"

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

/* Walks along an edge as its trims leave it. */
struct edge_walk {
    struct cursor cursor;
    size_t trim;  /* the first that ends after the section */
    bool trimmed; /* it moves the section */
    trk_vec3 point;
};

static inline void look_at_section(const struct trimmed_edge *edge, struct edge_walk *walk) {
    const struct mend *trims = edge->trims.items;
    walk->trimmed = walk->trim < edge->trims.count &&
                    number_at(&trims[walk->trim].start) < number_at(&walk->cursor);
    walk->point =
        walk->trimmed ? trims[walk->trim].point : edge_point_at(&walk->cursor, edge->edge);
}

static inline void start_walk(const struct trimmed_edge *edge, const struct cursor *cursor,
                              struct edge_walk *walk) {
    walk->cursor = *cursor;
    walk->trim = first_mend_after(edge->trims, number_at(cursor));
    look_at_section(edge, walk);
}

/* The cursor must have prepared the step. */
static inline void take_step(const struct trimmed_edge *edge, struct edge_walk *walk,
                             bool forwards) {
    const struct mend *trims = edge->trims.items;
    walk->cursor.section += forwards ? 1 : UINT32_MAX;
    int32_t number = number_at(&walk->cursor);
    if (forwards)
        walk->trim += walk->trim < edge->trims.count && trims[walk->trim].end <= number;
    else
        walk->trim -= walk->trim > 0 && trims[walk->trim - 1].end > number;
    look_at_section(edge, walk);
}

/* Sets the extent and the slope of a ramp round the sections between a fold's ends, if they need
 * one. */
bool tm_start_ramp(const struct trimmed_edge *edge, const struct fold *fold, struct mend *ramp);

/* Returns whether a ramp is safe. One that has grown since has a slope of NaN, and gets another. */
bool tm_finish_ramp(const struct trimmed_edge *edge, struct mend *ramp);

/* Whether the opposite edge does not fold beside a mend, and every triangle that the mend changes
 * faces up. For a trim, `fold` is the one that it takes away, whose tips must stay covered. */
bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold);

static inline double plan_distance(trk_vec3 a, trk_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* Walks along an edge as a mend leaves it. */
struct mended_edge {
    struct edge_walk walk;
    double height; /* of a ramp, in lattice steps, before rounding */
    double slope;  /* in those for each metre */
};

static inline void start_of_mend(const struct trimmed_edge *edge, const struct mend *mend,
                                 struct mended_edge *mended) {
    double scale = 1 / edge->mesh->settings->scale.step;
    start_walk(edge, &mend->start, &mended->walk);
    mended->height = mended->walk.point.z * scale;
    mended->slope = mend->slope * scale;
}

static inline void step_along_mend(const struct trimmed_edge *edge, const struct mend *mend,
                                   struct mended_edge *mended) {
    struct edge_walk *walk = &mended->walk;
    trk_vec3 last = walk->point;
    prepare_step(edge->mesh->tree, &walk->cursor, true);
    take_step(edge, walk, true);
    if (mend->is_ramp && number_at(&walk->cursor) < mend->end) {
        mended->height += mended->slope * plan_distance(last, walk->point);
        walk->point.z = nearest_whole(mended->height) * edge->mesh->settings->scale.step;
    }
}

#endif
