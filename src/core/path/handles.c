/* Resolves a knot's handles. */
#include "core/path/handles.h"

#include "core/path/path.h"

struct chord tm_chord_from(const struct points *points, size_t index) {
    size_t next = index + 1 < points->count ? index + 1 : 0;
    if (!next && !points->closed)
        return (struct chord){0};
    return chord_between(point_at(points, index), point_at(points, next));
}

struct chord tm_chord_after(const struct points *points, size_t index) {
    struct chord chord = tm_chord_from(points, index);
    size_t left = points->closed ? points->count - 1 : points->count - 1 - index;
    for (; left && chord.length == 0; left--) {
        index = index + 1 < points->count ? index + 1 : 0;
        chord = tm_chord_from(points, index);
    }
    return chord;
}

struct chord tm_chord_before(const struct points *points, size_t index) {
    struct chord chord = {0};
    for (size_t left = points->closed ? points->count : index; left && chord.length == 0; left--) {
        index = (index ? index : points->count) - 1;
        chord = tm_chord_from(points, index);
    }
    return chord;
}

/* A lone handle's direction is mirrored, at the length that a chord would give. */
static trk_vec3 mirrored(trk_vec3 handle, trk_vec3 chord_direction, double chord_length) {
    double length = v3_length(handle);
    return length > 0 ? v3_scale(handle, -chord_length / (3 * length))
                      : v3_scale(chord_direction, chord_length / 3);
}

static struct handles completed(struct handles given, uint32_t flags, struct chord before,
                                struct chord after) {
    if (!(flags & TRK_KNOT_IN))
        given.in = mirrored(given.out, v3_scale(before.direction, -1), before.length);
    if (!(flags & TRK_KNOT_OUT))
        given.out = mirrored(given.in, after.direction, after.length);
    trk_vec3 kink = v3_cross(given.in, given.out);
    double along = -v3_dot(given.in, given.out);
    given.smooth = along > REVERSAL * before.length * after.length &&
                   v3_dot(kink, kink) < IN_LINE * IN_LINE * along * along;
    return given;
}

struct handles tm_handles_between(const struct points *points, struct chord before,
                                  struct chord after, uint32_t flags, struct handles given) {
    if (flags & BOTH_HANDLES)
        return completed(given, flags, before, after);
    if (points->curve == TRK_CURVE_POLYLINE || before.length == 0 || after.length == 0)
        return (struct handles){v3_scale(before.direction, before.length * (-1.0 / 3)),
                                v3_scale(after.direction, after.length * (1.0 / 3)), false};
    return spline_handles(before, after, points->heights);
}

trk_knot trk_path_resolve_knot(const trk_path *path, size_t index) {
    const struct points points = {.first_x =
                                      (const char *)path->knots + offsetof(trk_knot, position),
                                  .knot_bytes = sizeof(trk_knot),
                                  .axis_bytes = sizeof(double),
                                  .count = path->knot_count,
                                  .closed = path->closed,
                                  .curve = path->curve,
                                  .heights = path->heights};
    trk_knot knot = path->knots[index];
    struct handles handles =
        tm_handles_between(&points, tm_chord_before(&points, index), tm_chord_after(&points, index),
                           knot.flags, (struct handles){knot.in, knot.out, false});
    knot.in = handles.in;
    knot.out = handles.out;
    return knot;
}
