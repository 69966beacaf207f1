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
    int32_t fold;    /* where the fold starts that a trim was found for */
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

/* An edge with its trims, which are in order and apart. */
struct trimmed_edge {
    const struct swept_mesh *mesh;
    int edge;
    const struct mend *trims;
    size_t count;
};

/* The trim that moves a section, or NULL. */
static inline const struct mend *trim_at(const struct trimmed_edge *edge, int32_t number) {
    size_t low = 0, high = edge->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (edge->trims[middle].end <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < edge->count && number_at(&edge->trims[low].start) < number ? &edge->trims[low]
                                                                            : NULL;
}

static inline trk_vec3 trimmed_point_at(const struct trimmed_edge *edge,
                                        const struct cursor *cursor) {
    const struct mend *trim = trim_at(edge, number_at(cursor));
    return trim ? trim->point : edge_point_at(cursor, edge->edge);
}

/* Sets the extent of a ramp round the sections between a fold's ends, if they need one. */
bool tm_start_ramp(const struct trimmed_edge *edge, const struct fold *fold, struct mend *ramp);

/* Sets the slope of a ramp, whose extent may have grown since. Returns whether it is safe. */
bool tm_finish_ramp(const struct trimmed_edge *edge, struct mend *ramp);

/* Whether the opposite edge does not fold beside a mend, and every triangle that the mend changes
 * faces up. For a trim, `fold` is the one that it takes away, whose tips must stay covered. */
bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold);

/* Walks along an edge as a mend leaves it. */
struct mended_edge {
    struct cursor cursor;
    trk_vec3 point;
    double height; /* of a ramp, before rounding */
};

static inline struct mended_edge start_of_mend(const struct trimmed_edge *edge,
                                               const struct mend *mend) {
    trk_vec3 point = trimmed_point_at(edge, &mend->start);
    return (struct mended_edge){mend->start, point, point.z};
}

static inline double plan_distance(trk_vec3 a, trk_vec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

static inline void step_along_mend(const struct trimmed_edge *edge, const struct mend *mend,
                                   struct mended_edge *walk) {
    prepare_step(edge->mesh->tree, &walk->cursor, true);
    walk->cursor.section++;
    trk_vec3 point = trimmed_point_at(edge, &walk->cursor);
    if (mend->is_ramp && number_at(&walk->cursor) < mend->end) {
        double step = edge->mesh->settings->scale.step;
        walk->height += mend->slope * plan_distance(walk->point, point);
        point.z = nearest_whole(walk->height / step) * step;
    }
    walk->point = point;
}

/* A chunk's edges while they are mended, in planes of PLANE_FLOATS. */
struct draft {
    const struct chunk *chunk;
    int32_t offset;                            /* the number of its first section */
    uint64_t moved[MAX_EDGES][QUAD_WORDS + 1]; /* a bit for each section */
    alignas(CACHE_LINE) float edges[MAX_EDGES * VECTOR_FLOATS];
};

/* Does nothing for a section outside the chunk. */
static inline void draft_move(struct draft *draft, int edge, int32_t number, trk_vec3 point) {
    uint32_t section = (uint32_t)(number - draft->offset);
    if (section > draft->chunk->content.quad_count)
        return;
    planes_set(draft->edges + edge * VECTOR_FLOATS, section, v3_sub(point, draft->chunk->origin));
    set_quad_bit(draft->moved[edge], section);
}

/* The folded quads that no trim has taken away, of the draft's chunk and the one on either side. */
struct untrimmed {
    struct cursor starts[3];
    uint64_t quads[3][MAX_EDGES / 2][QUAD_WORDS]; /* for each pair of edges */
};

void tm_apply_cuts(const struct swept_mesh *mesh, const struct untrimmed *untrimmed,
                   struct draft *draft);

#endif
