/* The handles of a knot: its own where it has them, and else from the chords on either side.
 *
 *         before      knot      after          The automatic tangent is the centripetal
 *     o-------------->  o  ------------>o      Catmull-Rom one, which lies along the bisector
 *               in <----+----> out             of the two chords. Repeated points are passed over.
 *
 * A path and a mesh keep their knots in different ways, so both come here as `struct points`.
 * kernel/shape.h has the same rule for many plain spans at once. */
#ifndef CORE_PATH_HANDLES_H
#define CORE_PATH_HANDLES_H

#include <string.h>
#include <trackmesh/path.h>

#include "base/vec3.h"

#define SAME_PLACE 1e-8 /* metres */
#define REVERSAL 1e-6   /* the sum of two unit chords is this short only where they turn back */
#define IN_LINE 1e-6    /* radians between two handles */

enum { BOTH_HANDLES = TRK_KNOT_IN | TRK_KNOT_OUT };

/* The positions of a path's knots, and how they are joined. */
struct points {
    const char *first_x;
    size_t knot_bytes, axis_bytes; /* to the next knot's x, and from x to y to z */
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

struct handles {
    trk_vec3 in, out;
    bool smooth; /* they are known to be in line */
};

static inline trk_vec3 point_at(const struct points *points, size_t index) {
    const char *x = points->first_x + index * points->knot_bytes;
    trk_vec3 point;
    memcpy(&point.x, x, sizeof point.x);
    memcpy(&point.y, x + points->axis_bytes, sizeof point.y);
    memcpy(&point.z, x + 2 * points->axis_bytes, sizeof point.z);
    return point;
}

static inline struct chord chord_between(trk_vec3 from, trk_vec3 to) {
    trk_vec3 chord = v3_sub(to, from);
    double length = v3_length(chord);
    if (length < SAME_PLACE)
        return (struct chord){0};
    return (struct chord){v3_scale(chord, 1 / length), length, sqrt(length)};
}

/* Between two chords that both have a length. */
static inline struct handles spline_handles(struct chord before, struct chord after,
                                            trk_heights heights) {
    trk_vec3 bisector = v3_add(before.direction, after.direction);
    double scale = before.root * after.root / (3 * (before.root + after.root));
    if (heights == TRK_HEIGHTS_MONOTONE) {
        /* A cubic is monotone while neither handle climbs more than its chord does. */
        double a = before.direction.z * before.root, b = after.direction.z * after.root;
        double most = a * b > 0 ? lesser(fabs(a), fabs(b)) / scale : 0;
        bisector.z = clamp(bisector.z, -most, most);
    }
    return (struct handles){v3_scale(bisector, -scale * before.root),
                            v3_scale(bisector, scale * after.root),
                            v3_dot(bisector, bisector) > REVERSAL * REVERSAL};
}

/* The chord from a knot to the next, even if that repeats it. */
struct chord tm_chord_from(const struct points *points, size_t index);

/* The nearest chord that has a length, on one side of a knot. */
struct chord tm_chord_before(const struct points *points, size_t index);
struct chord tm_chord_after(const struct points *points, size_t index);

/* `flags` says which of `given` the knot has. */
struct handles tm_handles_between(const struct points *points, struct chord before,
                                  struct chord after, uint32_t flags, struct handles given);

#endif
