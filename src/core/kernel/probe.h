/* Measures how a part of a span bends and twists, for adaptive subdivision. */
#ifndef CORE_KERNEL_PROBE_H
#define CORE_KERNEL_PROBE_H

#include <float.h>

#include "core/kernel/curve.h"

enum { PROBE_SECTIONS = PROBE_STEPS + 1, PROBE_VECTORS = PROBE_SECTIONS / LANES };

#define NEXT_LANE(i) COUNTING((i) + 1)

/* The sections after those of `a`, which `b` follows. */
INLINE wide3 w3_next(wide3 a, wide3 b) {
    return (wide3){SHUFFLE(a.x, b.x, NEXT_LANE), SHUFFLE(a.y, b.y, NEXT_LANE),
                   SHUFFLE(a.z, b.z, NEXT_LANE)};
}

/* The squared distance from the middle of three points to the chord of the others, given the two
 * steps between them. */
INLINE wide sag_squared(wide3 first, wide3 second) {
    wide3 chord = w3_add_scaled(first, second, wide_all(1));
    wide along = w3_dot(first, chord) / (w3_dot(chord, chord) + FLT_MIN);
    wide3 sag = w3_sub(first, w3_scale(chord, wide_min(wide_max(along, wide_all(0)), wide_all(1))));
    return w3_dot(sag, sag);
}

/* The greatest of a series, counting where it would be one place past either end. */
INLINE float peak(const float *series, int count, float greatest) {
    float before = 2 * series[0] - series[1], after = 2 * series[count - 1] - series[count - 2];
    greatest = before > greatest ? before : greatest;
    return after > greatest ? after : greatest;
}

struct sections {
    wide3 left, right, tangent, side, normal;
};

INLINE struct sections probe_sections(const struct span *span, double t, const struct curve *curve,
                                      wide offset, bool road) {
    wide3 velocity = curve_velocity(curve, offset), across = curve_across(curve, velocity, road);
    struct frames frames = frames_of(velocity, across, ramp_lanes(curve->roll, offset), road);
    struct sections at = {
        .tangent = w3_scale(velocity, 1 / frames.speed), frames.side, frames.normal};
    uint32_t lanes = unsure_lanes(curve, across, road);
    if (lanes) {
        struct sections redone = at; /* a copy, so that `at` can stay in registers */
        for (; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            double exact = t + offset[lane];
            struct frame frame = tm_span_frame(span, exact > 1 - 2 * FLT_EPSILON ? 1 : exact);
            w3_set_lane(&redone.tangent, lane, frame.tangent);
            w3_set_lane(&redone.side, lane, frame.side);
            w3_set_lane(&redone.normal, lane, frame.normal);
        }
        at = redone;
    }
    wide3 centre = curve_centre(curve, offset);
    at.left = w3_add_scaled(centre, at.side, ramp_lanes(curve->left, offset));
    at.right = w3_add_scaled(centre, at.side, -ramp_lanes(curve->right, offset));
    return at;
}

static struct probe probe_span(const struct span *span, double t, double length) {
    struct curve curve;
    if (t == 0) {
        set_curve(&curve, span, 1);
    } else {
        struct span from_t = shifted(span, t);
        set_curve(&curve, &from_t, 1);
    }
    set_floats(curve.c[0], (trk_vec3){0});
    struct sections at[PROBE_VECTORS];
    wide3 left[PROBE_VECTORS], right[PROBE_VECTORS];
    for (int i = 0; i < PROBE_VECTORS; i++) {
        wide number = wide_lane_numbers() + (float)(i * LANES);
        wide offset = number * (float)(length / PROBE_STEPS);
        at[i] = is_road(span) ? probe_sections(span, t, &curve, offset, true)
                              : probe_sections(span, t, &curve, offset, false);
        left[i] = at[i].left;
        right[i] = at[i].right;
    }

    /* From here on the edges hold steps, not points. Lanes past the last section are masked. */
    for (int i = 0; i < PROBE_VECTORS; i++) {
        int next = i + 1 < PROBE_VECTORS ? i + 1 : i;
        left[i] = w3_sub(w3_next(left[i], left[next]), left[i]);
        right[i] = w3_sub(w3_next(right[i], right[next]), right[i]);
    }
    float bends[PROBE_SECTIONS], twists[PROBE_SECTIONS];
    wide most_bend = {0}, most_twist = {0}, most_turn = {0}, all_bend = {0}, all_twist = {0};
    for (int i = 0; i < PROBE_VECTORS; i++) {
        int next = i + 1 < PROBE_VECTORS ? i + 1 : i;
        wide number = wide_lane_numbers() + (float)(i * LANES);
        wide bend = wide_sqrt(wide_max(sag_squared(left[i], w3_next(left[i], left[next])),
                                       sag_squared(right[i], w3_next(right[i], right[next]))));
        wide3 normal =
            w3_add_scaled(at[i].normal, w3_next(at[i].normal, at[next].normal), wide_all(1));
        wide twist = wide_abs(w3_dot(w3_sub(left[i], right[i]), normal)) * 0.125f;
        wide cosine = wide_min(w3_dot(at[i].tangent, w3_next(at[i].tangent, at[next].tangent)),
                               w3_dot(at[i].side, w3_next(at[i].side, at[next].side)));
        bend = wide_keep(number < PROBE_STEPS - 1, bend);
        twist = wide_keep(number < PROBE_STEPS, twist);
        wide_store(bends + i * LANES, bend);
        wide_store(twists + i * LANES, twist);
        most_bend = wide_max(most_bend, bend);
        most_twist = wide_max(most_twist, twist);
        most_turn = wide_max(most_turn, wide_keep(number < PROBE_STEPS, 2 - 2 * cosine));
        all_bend += bend;
        all_twist += twist;
    }
    four most = -wide_least(-most_bend, -most_twist, -most_turn, -most_turn);
    return (struct probe){
        .bend = peak(bends, PROBE_STEPS - 1, most[0]),
        .mean_bend = wide_running_sum(all_bend)[LANES - 1] * (1.0f / (PROBE_STEPS - 1)),
        .twist = peak(twists, PROBE_STEPS, most[1]),
        .mean_twist = wide_running_sum(all_twist)[LANES - 1] * (1.0f / PROBE_STEPS),
        .turn = sqrtf(most[2])};
}

#endif
