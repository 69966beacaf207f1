/* Measures how a part of a careful span bends and twists, at 16 sections. A lane is a section. */
#ifndef CORE_KERNEL_PROBE_H
#define CORE_KERNEL_PROBE_H

#include <float.h>

#include "core/kernel/curve.h"

enum { PROBE_SECTIONS = PROBE_STEPS + 1, PROBE_VECTORS = PROBE_SECTIONS / LANES };

#define UNEVEN_SPEED 1.25f /* where the speed changes more in a step, a bend can hide within it */

#define NEXT_LANE(i) COUNTING((i) + 1)

/* The sections after those of `a`, which `b` follows. */
INLINE wide3 w3_next(wide3 a, wide3 b) {
    return w3_of(SHUFFLE(a.x, b.x, NEXT_LANE), SHUFFLE(a.y, b.y, NEXT_LANE),
                 SHUFFLE(a.z, b.z, NEXT_LANE));
}

/* The squared distance from the middle of three points to the chord of the others, given the two
 * steps between them. */
INLINE wide sag_squared(wide3 first, wide3 second) {
    wide3 chord = w3_add(first, second);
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

struct probed {
    wide3 left, right, tangent, side, normal;
    wide speed;
};

INLINE struct probed probe_sections(struct run_lanes run, const struct span *span, double t,
                                    wide offset, enum frame_kind kind) {
    const struct curve curve = run_curve(run, kind);
    struct curve_point point = curve_at(&curve, offset, kind);
    wide speed = wide_sqrt(w3_dot(point.velocity, point.velocity) + TINY);
    struct probed at = {
        .tangent = w3_scale(point.velocity, 1 / speed), point.side, point.normal, speed};
    if (point.unsure) {
        struct probed redone = at; /* a copy, so that `at` can stay in registers */
        for (uint32_t lanes = point.unsure; lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctz(lanes);
            double exact = t + offset[lane];
            struct frame frame = tm_span_frame(span, exact > 1 - 2 * FLT_EPSILON ? 1 : exact);
            w3_set_lane(&redone.tangent, lane, frame.tangent);
            w3_set_lane(&redone.side, lane, frame.side);
            w3_set_lane(&redone.normal, lane, frame.normal);
        }
        at = redone;
    }
    at.left = w3_add_scaled(point.centre, at.side, point.left);
    at.right = w3_add_scaled(point.centre, at.side, -point.right);
    return at;
}

static struct probe probe_run(const float run[RUN_FIELDS], const struct span *span, double t) {
    const struct run_lanes lanes = one_run(run, 1);
    struct probed at[PROBE_VECTORS];
    wide3 left[PROBE_VECTORS], right[PROBE_VECTORS];
    for (int i = 0; i < PROBE_VECTORS; i++) {
        wide offset = (wide_lane_numbers() + (float)(i * LANES)) * run[RUN_DT];
        at[i] = span_is_road(span) ? probe_sections(lanes, span, t, offset, ROAD_FRAMES)
                                   : probe_sections(lanes, span, t, offset, ANY_FRAMES);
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
    wide most_bend = {0}, most_twist = {0}, most_turn = {0}, hidden = {0}, all_bend = {0},
         all_twist = {0};
    for (int i = 0; i < PROBE_VECTORS; i++) {
        int next = i + 1 < PROBE_VECTORS ? i + 1 : i;
        wide number = wide_lane_numbers() + (float)(i * LANES);
        wide bend = wide_sqrt(wide_max(sag_squared(left[i], w3_next(left[i], left[next])),
                                       sag_squared(right[i], w3_next(right[i], right[next]))));
        wide3 normal = w3_add(at[i].normal, w3_next(at[i].normal, at[next].normal));
        wide twist = wide_abs(w3_dot(w3_sub(left[i], right[i]), normal)) * 0.125f;
        wide cosine = wide_min(w3_dot(at[i].tangent, w3_next(at[i].tangent, at[next].tangent)),
                               w3_dot(at[i].side, w3_next(at[i].side, at[next].side)));
        bend = wide_keep(number < PROBE_STEPS - 1, bend);
        twist = wide_keep(number < PROBE_STEPS, twist);
        wide_store(bends + i * LANES, bend);
        wide_store(twists + i * LANES, twist);
        most_bend = wide_max(most_bend, bend);
        most_twist = wide_max(most_twist, twist);
        wide turn = wide_keep(number < PROBE_STEPS, 2 - 2 * cosine);
        wide speed = at[i].speed, next_speed = SHUFFLE(speed, at[next].speed, NEXT_LANE);
        most_turn = wide_max(most_turn, turn);
        hidden = wide_max(hidden, wide_keep(wide_max(speed, next_speed) >
                                                UNEVEN_SPEED * wide_min(speed, next_speed),
                                            turn));
        all_bend += bend;
        all_twist += twist;
    }
    four most = -wide_least(-most_bend, -most_twist, -most_turn, -hidden);
    return (struct probe){
        .bend = peak(bends, PROBE_STEPS - 1, most[0]),
        .mean_bend = wide_running_sum(all_bend)[LANES - 1] * (1.0f / (PROBE_STEPS - 1)),
        .twist = peak(twists, PROBE_STEPS, most[1]),
        .mean_twist = wide_running_sum(all_twist)[LANES - 1] * (1.0f / PROBE_STEPS),
        .turn = sqrtf(most[2]),
        .hidden_turn = sqrtf(most[3])};
}

#endif
