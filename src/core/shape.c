/* Resolves automatic handles, and turns each pair of knots into a cubic polynomial. */
#include "core/shape.h"

#define SAME_PLACE 1e-8 /* metres */
#define REVERSAL 1e-6   /* the sum of two unit chords is this short only where they turn back */
#define IN_LINE 1e-6    /* radians between two handles */

enum { BOTH_HANDLES = TRK_KNOT_IN | TRK_KNOT_OUT };

/* The chord between two neighbouring distinct points, or zeros where there is none. */
struct leg {
    trk_vec3 direction;
    double length, root; /* root² = length */
};

struct handles {
    trk_vec3 in, out;
    bool smooth;
};

static inline struct leg leg_between(const trk_knot *from, const trk_knot *to) {
    trk_vec3 chord = v3_sub(to->position, from->position);
    double length = v3_length(chord);
    if (length < SAME_PLACE)
        return (struct leg){0};
    return (struct leg){v3_scale(chord, 1 / length), length, sqrt(length)};
}

/* The leg that leaves a knot for the next one, even if that repeats it. */
static inline struct leg leg_from(const trk_path *path, size_t index) {
    size_t next = path_next_knot(path, index);
    if (!next && !path->closed)
        return (struct leg){0};
    return leg_between(&path->knots[index], &path->knots[next]);
}

static struct leg leg_after(const trk_path *path, size_t index) {
    struct leg leg = leg_from(path, index);
    size_t left = path->closed ? path->knot_count - 1 : path->knot_count - 1 - index;
    for (; left && leg.length == 0; left--) {
        index = path_next_knot(path, index);
        leg = leg_from(path, index);
    }
    return leg;
}

static struct leg leg_before(const trk_path *path, size_t index) {
    struct leg leg = {0};
    for (size_t left = path->closed ? path->knot_count : index; left && leg.length == 0; left--) {
        index = (index ? index : path->knot_count) - 1;
        leg = leg_from(path, index);
    }
    return leg;
}

/* A lone handle's direction is mirrored, at the length that a chord would give. */
static trk_vec3 mirrored(trk_vec3 handle, trk_vec3 chord_direction, double chord_length) {
    double length = v3_length(handle);
    return length > 0 ? v3_scale(handle, -chord_length / (3 * length))
                      : v3_scale(chord_direction, chord_length / 3);
}

static inline struct handles given_handles(const trk_knot *knot, struct leg before,
                                           struct leg after) {
    trk_vec3 in = knot->in, out = knot->out;
    if (!(knot->flags & TRK_KNOT_IN))
        in = mirrored(out, v3_scale(before.direction, -1), before.length);
    if (!(knot->flags & TRK_KNOT_OUT))
        out = mirrored(in, after.direction, after.length);
    trk_vec3 kink = v3_cross(in, out);
    double along = -v3_dot(in, out);
    return (struct handles){in, out,
                            along > REVERSAL * before.length * after.length &&
                                v3_dot(kink, kink) < IN_LINE * IN_LINE * along * along};
}

static inline struct handles handles_at(const trk_path *path, const trk_knot *knot,
                                        struct leg before, struct leg after) {
    if (knot->flags & BOTH_HANDLES)
        return given_handles(knot, before, after);
    if (path->curve == TRK_CURVE_POLYLINE || before.length == 0 || after.length == 0)
        return (struct handles){v3_scale(before.direction, before.length * (-1.0 / 3)),
                                v3_scale(after.direction, after.length * (1.0 / 3)), false};
    /* The centripetal Catmull-Rom tangent reduces to a multiple of the chords' bisector. */
    trk_vec3 bisector = v3_add(before.direction, after.direction);
    double scale = before.root * after.root / (3 * (before.root + after.root));
    if (path->heights == TRK_HEIGHTS_MONOTONE) {
        /* A cubic is monotone while neither handle climbs more than its chord does. */
        double climb_before = before.direction.z * before.root;
        double climb_after = after.direction.z * after.root;
        double most = climb_before * climb_after > 0
                          ? lesser(fabs(climb_before), fabs(climb_after)) / scale
                          : 0;
        bisector.z = clamp(bisector.z, -most, most);
    }
    return (struct handles){v3_scale(bisector, -scale * before.root),
                            v3_scale(bisector, scale * after.root),
                            v3_dot(bisector, bisector) > REVERSAL * REVERSAL};
}

trk_knot trk_path_resolve_knot(const trk_path *path, size_t index) {
    trk_knot knot = path->knots[index];
    struct handles handles =
        handles_at(path, &knot, leg_before(path, index), leg_after(path, index));
    knot.in = handles.in;
    knot.out = handles.out;
    return knot;
}

static inline void set_ends(struct span *span, const trk_knot *from, const trk_knot *to) {
    span->c[0] = from->position;
    span->left = (struct ramp){from->width_left, to->width_left - from->width_left};
    span->right = (struct ramp){from->width_right, to->width_right - from->width_right};
    span->roll = (struct ramp){from->bank, to->bank - from->bank};
    span->axis[0] = span->axis[1] = 0;
    span->axis[2] = 1;
    span->bank = (float)span->roll.start;
    span->bank_change = (float)span->roll.change;

    span->flags = (uint16_t)((from->flags & TRK_KNOT_UP ? SPAN_PINNED : 0) |
                             ((from->flags | to->flags) & BOTH_HANDLES ? SPAN_HANDLES : 0));
}

static inline void set_curve(struct span *span, trk_vec3 end, trk_vec3 out, trk_vec3 in) {
    trk_vec3 chord = v3_sub(end, span->c[0]);
    span->c[1] = v3_scale(out, 3);
    span->c[2] = v3_scale(v3_add_scaled(v3_add(chord, in), out, -2), 3);
    span->c[3] = v3_add_scaled(v3_scale(v3_sub(out, in), 3), chord, -2);
    span->steps = 1;
}

/* Between knots at one place, only given handles make a curve. */
static void shape_repeat(const trk_path *path, size_t index, struct span *span) {
    size_t next = path_next_knot(path, index);
    const trk_knot *from = &path->knots[index], *to = &path->knots[next];
    bool exists = (next || path->closed) && next != index;
    trk_vec3 out = from->flags & TRK_KNOT_OUT ? from->out : (trk_vec3){0};
    trk_vec3 in = to->flags & TRK_KNOT_IN ? to->in : (trk_vec3){0};
    *span = (struct span){0};
    set_ends(span, from, exists ? to : from);
    span->flags |= SPAN_REPEAT;
    if (exists && greater(v3_length(out), v3_length(in)) >= SAME_PLACE)
        set_curve(span, to->position, out, in);
}

void tm_shape_spans(const trk_path *path, size_t first, size_t count, struct span *spans) {
    struct leg leg = {0};
    struct handles start = {0};
    bool carried = false; /* whether the span before left this one's leg and handles behind */
    for (size_t index = first; index < first + count; index++) {
        struct span *span = &spans[index - first];
        if (!carried) {
            leg = leg_from(path, index);
            if (leg.length == 0) {
                shape_repeat(path, index, span);
                continue;
            }
            start = handles_at(path, &path->knots[index], leg_before(path, index), leg);
            start.smooth =
                start.smooth && leg_from(path, (index ? index : path->knot_count) - 1).length > 0;
        }
        size_t next = path_next_knot(path, index);
        struct leg following = leg_from(path, next);
        carried = following.length > 0;
        if (!carried)
            following = leg_after(path, next);
        struct handles end = handles_at(path, &path->knots[next], leg, following);

        set_ends(span, &path->knots[index], &path->knots[next]);
        set_curve(span, path->knots[next].position, start.out, end.in);
        if (start.smooth)
            span->flags |= SPAN_SMOOTH;
        leg = following;
        start = end;
    }
}
