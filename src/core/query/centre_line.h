/* Places on the centre line, and the way from a point in the world to one. All of these need a mesh
 * that is not empty, and finite arguments. */
#ifndef CORE_QUERY_CENTRE_LINE_H
#define CORE_QUERY_CENTRE_LINE_H

#include <trackmesh/query.h>

#include "core/mesh/mesh.h"

struct span_place {
    size_t span; /* a live one */
    double t;
};

/* Roughly where a share of the way through a quad is. `before` is the chunk's tree_before. */
static inline struct span_place place_in_quad(const struct span_store *spans,
                                              const struct chunk *chunk, struct totals before,
                                              uint32_t quad, double share) {
    const float *parameters = chunk->planes + quad;
    uint32_t number = (uint32_t)parameters[0];
    double from = (double)parameters[0] - number, to = lesser((double)parameters[1] - number, 1);
    struct span_place place = {chunk_first_span(chunk, before) + number,
                               clamp(from + share * (to - from), 0, 1)};
    if (place.span >= spans->count || !spans->steps[place.span])
        place = (struct span_place){store_live_span(spans, place.span, false), 1}; /* rounded up */
    return place;
}

/* s wraps on a closed path, and is clamped to an open one. It makes the place's span too. */
struct span_place tm_place_at(const trk_mesh *mesh, double s, struct span *span);

/* The s at which a span starts. */
double tm_span_start(const trk_mesh *mesh, size_t span);

/* The same, quicker if the span starts in this chunk. */
static inline double span_start_near(const trk_mesh *mesh, size_t span, const struct chunk *chunk,
                                     struct totals before) {
    return span - before.spans < chunk->content.span_count
               ? before.length + store_values(&mesh->spans, VALUE_START)[span]
               : tm_span_start(mesh, span);
}

/* Follows the centre line from `place` to where its side vector points at (x, y) in plan, or for at
 * most `limit` metres. The result is a miss with every other field set. */
trk_location tm_solve_in_plan(const trk_mesh *mesh, struct span_place place, double x, double y,
                              double limit);

/* The same in 3D, for a point on the surface. */
trk_location tm_solve_in_space(const trk_mesh *mesh, struct span_place place, trk_vec3 point);

/* The common case alone: the answer is on the same span, and near. Returns false if not. `start` is
 * the span's s. */
bool tm_solve_quickly(const struct span *span, double start, double t, trk_location *location);

/* A loop's end is its start. */
static inline double wrapped(const struct tree *tree, double s) {
    return tree->closed && s >= tree->totals.length * (1 - 1e-12) ? 0 : s;
}

#endif
