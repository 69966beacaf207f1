/* The handles of a knot: its own where it has them, and else from the chords on either side.
 *
 *         before      knot      after          The automatic tangent is the centripetal
 *     o-------------->  o  ------------>o      Catmull-Rom one, which lies along the bisector
 *               in <----+----> out             of the two chords. Repeated points are passed over.
 *
 * A path and a mesh keep their knots in different ways, so both come here as `struct points`. This
 * is the rule in doubles, for queries. kernel/shape.h has it in floats, and the smooth curve too.
 */
#ifndef CORE_PATH_HANDLES_H
#define CORE_PATH_HANDLES_H

#include <assert.h>
#include <string.h>
#include <trackmesh/path.h>

#include "base/vec3.h"

#define SAME_PLACE 1e-8 /* metres */
#define NO_SPAN SIZE_MAX

enum { BOTH_HANDLES = TRK_KNOT_IN | TRK_KNOT_OUT };

/* The positions and handles of a path's knots, and how they are joined. */
struct points {
    const char *first_x, *first_flags;
    const char *first_in, *first_out; /* NULL if no knot has a handle */
    size_t knot_bytes, axis_bytes;    /* to the next knot's x, and from x to y to z */
    size_t flag_bytes;
    size_t count;
    bool closed;
    trk_curve curve;
    trk_heights heights;
};

/* From one point to the next, or zeros where there is none. */
struct chord {
    trk_vec3 direction;
    double length, root; /* root² = length */
};

static inline trk_vec3 vector_in(const struct points *points, const char *first, size_t index) {
    const char *x = first + index * points->knot_bytes;
    trk_vec3 vector;
    memcpy(&vector.x, x, sizeof vector.x);
    memcpy(&vector.y, x + points->axis_bytes, sizeof vector.y);
    memcpy(&vector.z, x + 2 * points->axis_bytes, sizeof vector.z);
    return vector;
}

static inline trk_vec3 point_at(const struct points *points, size_t index) {
    return vector_in(points, points->first_x, index);
}

static inline uint32_t handle_flags(const struct points *points, size_t index) {
    uint32_t flags;
    memcpy(&flags, points->first_flags + index * points->flag_bytes, sizeof flags);
    return flags & BOTH_HANDLES;
}

/* The knot at which a span ends. The last of an open path ends where it starts. */
static inline size_t end_of_span(const struct points *points, size_t span) {
    return span + 1 < points->count ? span + 1 : points->closed ? 0 : span;
}

static inline trk_vec3 chord_vector(const struct points *points, size_t span) {
    return v3_sub(point_at(points, end_of_span(points, span)), point_at(points, span));
}

static inline bool is_repeat(trk_vec3 chord) {
    return v3_dot(chord, chord) < SAME_PLACE * SAME_PLACE;
}

static inline struct chord chord_of(trk_vec3 vector) {
    if (is_repeat(vector))
        return (struct chord){0};
    double length = v3_length(vector);
    return (struct chord){v3_scale(vector, 1 / length), length, sqrt(length)};
}

/* The nearest span beside `span` whose chord has a length, or NO_SPAN. */
static inline size_t span_beside(const struct points *points, size_t span, bool forwards) {
    size_t last = points->count - 1, left = points->closed ? last + 1 : span;
    if (forwards && !points->closed)
        left = span < last ? last - span - 1 : 0;
    size_t knot = forwards ? end_of_span(points, span) : span;
    for (trk_vec3 from = point_at(points, knot), to; left--; from = to) {
        size_t next = forwards ? (knot == last ? 0 : knot + 1) : (knot ? knot - 1 : last);
        to = point_at(points, next);
        if (!is_repeat(v3_sub(to, from)))
            return forwards ? knot : next;
        knot = next;
    }
    return NO_SPAN;
}

static inline struct chord chord_beside(const struct points *points, size_t span, bool forwards) {
    span = span_beside(points, span, forwards);
    return span == NO_SPAN ? (struct chord){0} : chord_of(chord_vector(points, span));
}

/* The functions below give the handle on one side of a knot, the `out` or the `in`. `own` is the
 * chord on that side, and `other` the one across the knot. */

static inline trk_vec3 automatic_handle(const struct points *points, struct chord own,
                                        struct chord other, bool out) {
    double sign = out ? 1 : -1;
    if (points->curve == TRK_CURVE_POLYLINE || own.length == 0 || other.length == 0)
        return v3_scale(own.direction, own.length * (sign / 3));
    trk_vec3 bisector = v3_add(own.direction, other.direction);
    double scale = own.root * other.root / (3 * (own.root + other.root));
    if (points->heights == TRK_HEIGHTS_MONOTONE) {
        /* A cubic is monotone while neither handle climbs more than its chord does. */
        double a = own.direction.z * own.root, b = other.direction.z * other.root;
        double most = a * b > 0 ? lesser(fabs(a), fabs(b)) / scale : 0;
        bisector.z = clamp(bisector.z, -most, most);
    }
    return v3_scale(bisector, sign * scale * own.root);
}

/* For a knot that has a handle on either side. A lone one's direction is mirrored, at the length
 * that a chord would give. */
static inline trk_vec3 given_handle(const struct points *points, size_t knot, trk_vec3 own,
                                    bool out) {
    assert(points->first_in && points->first_out);
    if (handle_flags(points, knot) & (out ? TRK_KNOT_OUT : TRK_KNOT_IN))
        return vector_in(points, out ? points->first_out : points->first_in, knot);
    trk_vec3 lone = vector_in(points, out ? points->first_in : points->first_out, knot);
    double length = v3_length(lone);
    return length > 0 ? v3_scale(lone, -v3_length(own) / (3 * length))
                      : v3_scale(own, out ? 1.0 / 3 : -1.0 / 3);
}

/* Between knots at one place, only given handles make a curve. Returns whether they do. */
static inline bool loop_handles(const struct points *points, size_t span, trk_vec3 *out,
                                trk_vec3 *in) {
    size_t end = end_of_span(points, span);
    *out = *in = (trk_vec3){0};
    if (end == span || !points->first_in)
        return false;
    if (handle_flags(points, span) & TRK_KNOT_OUT)
        *out = vector_in(points, points->first_out, span);
    if (handle_flags(points, end) & TRK_KNOT_IN)
        *in = vector_in(points, points->first_in, end);
    return !is_repeat(*out) || !is_repeat(*in);
}

#endif
