/* Places on the centre line. */
#ifndef CORE_STATION_H
#define CORE_STATION_H

#include <trackmesh/query.h>

#include "core/mesh.h"

struct station {
    size_t span; /* a live one */
    double t;
};

/* All of these need a mesh that is not empty, and finite arguments. */

/* Roughly where a share of the way through a quad is. `before` is the chunk's tree_before. */
static inline struct station chunk_station(const trk_mesh *mesh, const struct chunk *chunk,
                                           struct totals before, uint32_t quad, double share) {
    const float *parameters = chunk->planes + PLANE_PARAMETER + quad;
    uint32_t number = (uint32_t)parameters[0];
    double from = (double)parameters[0] - number, to = lesser((double)parameters[1] - number, 1);
    struct station station = {before.spans - chunk->continues + number,
                              clamp(from + share * (to - from), 0, 1)};
    if (station.span >= mesh->span_count || !mesh->spans[station.span].steps)
        station = (struct station){mesh_live_span(mesh, station.span, false), 1}; /* rounded up */
    return station;
}

/* s wraps on a closed path, and is clamped to an open one. */
struct station tm_station_at(const trk_mesh *mesh, double s);

double tm_station_distance(const trk_mesh *mesh, struct station station);

/* Follows the centre line from `station` to where its side vector points at (x, y) in plan, or for
 * at most `limit` metres. The result is a miss with every other field set. */
trk_location tm_solve_in_plan(const trk_mesh *mesh, struct station station, double x, double y,
                              double limit);

/* The same in 3D, for a point on the surface. */
trk_location tm_solve_in_space(const trk_mesh *mesh, struct station station, trk_vec3 point);

/* The common case alone: the answer is on the same span, and near. Returns false if not. `base` is
 * the distance to the span's start. */
bool tm_solve_quickly(const struct span *span, double base, double t, trk_location *location);

/* A loop's end is its start. */
static inline double wrapped(const trk_mesh *mesh, double s) {
    return mesh->closed && s >= mesh->tree.totals.length * (1 - 1e-12) ? 0 : s;
}

/* Sets z and the margin from d. */
static inline void set_surface(trk_location *location, const struct span *span, double t,
                               double centre_z, double side_z) {
    double left = ramp_at(span->left, t), right = ramp_at(span->right, t);
    location->z = centre_z + clamp(location->d, -right, left) * side_z;
    location->margin = lesser(left - location->d, right + location->d);
}

#endif
