/* Measures how a part of a span bends and twists, at 16 sections, and so how many steps each
 * interval between them needs. A lane is a section, and then the interval that follows it. */
#ifndef CORE_KERNEL_PROBE_H
#define CORE_KERNEL_PROBE_H

#include "core/kernel/curve.h"

enum { PROBE_SECTIONS = 16, PROBE_INTERVALS = PROBE_SECTIONS - 1 };
enum { PROBE_VECTORS = PROBE_SECTIONS / LANES };

/* Past either of these in one interval, a bend can hide within it. */
#define BLIND_TURN 0.2f   /* radians */
#define BLIND_SPEED 1.25f /* the speed at one end over that at the other */

/* An edge may stall if two of its steps differ by a sixth of their sum. This is half that, squared.
 */
#define STALLING (1.0f / 144)
#define FAST_ROLL 0.07f   /* radians in an interval, past which its two ends understate its twist */
#define LEAST_STEPS 0.02f /* in an interval */

/* Lengths are in the units of the run. */
struct prober {
    struct run_lanes run;
    const struct span_store *store;
    size_t span;
    float error, extent;
};

struct probe {
    alignas(CACHE_LINE) float steps[PROBE_SECTIONS];
    float bend_steps[PROBE_SECTIONS]; /* without the twist */
    uint32_t blind;                   /* a bit for each interval that needs a closer look */
};

struct probed {
    wide3 left, right, tangent, side, normal;
    wide speed, width, roll;
};

INLINE wide3 w3_next(wide3 a, wide3 b) {
    return w3_unless_flat(wide_next(a.x, b.x), wide_next(a.y, b.y), wide_next(a.z, b.z), a.flat);
}

/* At a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
NOT_INLINE void redo_frames(const struct prober *prober, uint32_t lanes, const wide *t,
                            wide3 frames[3]) {
    struct span span;
    tm_store_load_span(prober->store, prober->span, &span);
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        struct frame frame =
            tm_span_frame(&span, (*t)[lane] > 1 - 2 * FLT_EPSILON ? 1 : (*t)[lane]);
        w3_set_lane(&frames[0], lane, frame.tangent);
        w3_set_lane(&frames[1], lane, frame.side);
        w3_set_lane(&frames[2], lane, frame.normal);
    }
}

INLINE uint32_t unsure_lanes(struct run_lanes run, wide3 velocity, enum frame_kind kind) {
    wide3 across = kind == ANY_FRAMES ? w3_cross(run_vector(run, RUN_AXIS, true), velocity)
                                      : w3_flat(velocity.x, velocity.y);
    wide3 square = run_vector(run, RUN_C2, kind != FLAT_FRAMES);
    wide3 first = run_vector(run, RUN_C1, kind != FLAT_FRAMES);
    wide size = wide_max(w3_dot(square, square), w3_dot(first, first));
    return wide_bits(w3_dot(across, across) <= (float)(UNSURE * UNSURE) * size);
}

INLINE struct probed probe_sections(const struct prober *prober, wide t, enum frame_kind kind) {
    bool flat = kind == FLAT_FRAMES;
    struct curve_point point = run_at(prober->run, t, false, kind);
    wide squared = w3_dot(point.velocity, point.velocity) + TINY, per_speed = wide_rsqrt(squared);
    struct probed at = {.tangent = w3_scale(point.velocity, per_speed),
                        .side = point.side,
                        .normal = point.normal,
                        .speed = squared * per_speed,
                        .width = point.left + point.right,
                        .roll = point.roll};
    uint32_t unsure =
        prober->run.flags & SPAN_SHARP ? unsure_lanes(prober->run, point.velocity, kind) : 0;
    if (unsure) {
        wide3 frames[3] = {at.tangent, at.side, at.normal}; /* so that `at` stays in registers */
        redo_frames(prober, unsure, &(wide[]){t}[0], frames);
        at.tangent = w3_unless_flat(frames[0].x, frames[0].y, frames[0].z, flat);
        at.side = w3_unless_flat(frames[1].x, frames[1].y, frames[1].z, flat);
        at.normal = w3_of(frames[2].x, frames[2].y, frames[2].z);
    }
    at.left = w3_add_scaled(point.centre, at.side, point.left);
    at.right = w3_add_scaled(point.centre, at.side, -point.right);
    return at;
}

/* The squared distance from the middle of three points to the chord of the others, given the two
 * steps between them. An edge that nearly stops may turn back within a step, and then overshoots
 * its chord lengthways, though by no more than the sections `swing`. */
INLINE wide sag_squared(wide3 first, wide3 second, wide swing, uint32_t flags) {
    wide3 chord = w3_add(first, second), change = w3_sub(second, first);
    wide length = w3_dot(chord, chord), along = w3_dot(first, chord) / (length + FLT_MIN);
    wide3 sag = w3_add_scaled(first, chord, -wide_min(wide_max(along, (wide){0}), wide_all(1)));
    if (!(flags & SPAN_TIGHT))
        return w3_dot(sag, sag);
    wide overshoot = 0.25f * w3_dot(change, change);
    return wide_max(w3_dot(sag, sag),
                    wide_keep(overshoot > STALLING * length, wide_min(overshoot, swing)));
}

/* The vectors that hold the lanes before and after those of vector `i`, where there are any. */
#define BEFORE(i) ((i) > 0 ? (i)-1 : 0)
#define AFTER(i) ((i) + 1 < PROBE_VECTORS ? (i) + 1 : (i))

/* The greatest that a series can be one place past `last`. Its values have lost their signs, so one
 * of two differences may hide a change of sign. */
INLINE wide extrapolated(wide last, wide second, wide third) {
    return last + wide_max(wide_abs(last - second), wide_abs(second - third));
}

/* `sags` are at the end of each interval but the last. */
INLINE wide greater_sag(const wide sags[PROBE_VECTORS], int i, wide number) {
    wide end = sags[i], earlier = sags[BEFORE(i)], later = sags[AFTER(i)];
    wide start = wide_previous(earlier, end);
    wide first = extrapolated(end, LANES_FROM(1, end, later), LANES_FROM(2, end, later));
    wide last = extrapolated(start, LANES_FROM(LANES - 2, earlier, end),
                             LANES_FROM(LANES - 3, earlier, end));
    return wide_max(wide_select(number == 0, first, start),
                    wide_select(number == PROBE_INTERVALS - 1, last, end));
}

/* `twists` are the means over each interval, and its ends or its middle may have more. */
INLINE wide greater_twist(const wide twists[PROBE_VECTORS], int i, wide number) {
    wide own = twists[i], before = wide_previous(twists[BEFORE(i)], own);
    wide after = wide_next(own, twists[AFTER(i)]);
    wide start = own + wide_select(number == 0, own + own - after, before);
    wide end = own + wide_select(number == PROBE_INTERVALS - 1, own + own - before, after);
    wide bulge = wide_abs(0.25f * (start + end) - own);
    return wide_max(wide_abs(own), 0.5f * wide_max(wide_abs(start), wide_abs(end))) + bulge;
}

INLINE uint32_t blind_lanes(const struct probed *at, const struct probed *next, wide roll, float dt,
                            float error, enum frame_kind kind) {
    wide cosine = w3_dot(at->tangent, w3_next(at->tangent, next->tangent));
    if (kind != FLAT_FRAMES)
        cosine = wide_min(cosine, w3_dot(at->side, w3_next(at->side, next->side)));
    wide turn = wide_sqrt_estimate(wide_max(2 - 2 * cosine, (wide){0})) - roll;
    wide next_speed = wide_next(at->speed, next->speed), faster = wide_max(at->speed, next_speed);
    wide_int uneven = faster > BLIND_SPEED * wide_min(at->speed, next_speed);
    return wide_bits((turn > BLIND_TURN) |
                     (uneven & (turn * wide_scale_add(faster, dt, at->width) > error)));
}

/* With n steps in an interval, the error is bend / n² + twist / n. */
INLINE void probe_part(struct probe *probe, const struct prober *prober, float t, float dt,
                       enum frame_kind kind) {
    struct probed at[PROBE_VECTORS];
    wide3 left[PROBE_VECTORS], right[PROBE_VECTORS];
    wide sags[PROBE_VECTORS], twists[PROBE_VECTORS];
    for (int i = 0; i < PROBE_VECTORS; i++)
        at[i] = probe_sections(
            prober, wide_scale_add(wide_lane_numbers() + (float)(i * LANES), dt, wide_all(t)),
            kind);
    for (int i = 0; i < PROBE_VECTORS; i++) {
        left[i] = w3_sub(w3_next(at[i].left, at[AFTER(i)].left), at[i].left);
        right[i] = w3_sub(w3_next(at[i].right, at[AFTER(i)].right), at[i].right);
    }
    for (int i = 0; i < PROBE_VECTORS; i++) {
        wide3 swing = w3_sub(left[i], right[i]);
        wide swings = w3_dot(swing, swing);
        sags[i] = wide_sqrt_estimate(wide_max(
            sag_squared(left[i], w3_next(left[i], left[AFTER(i)]), swings, prober->run.flags),
            sag_squared(right[i], w3_next(right[i], right[AFTER(i)]), swings, prober->run.flags)));
        wide3 normal = w3_add(at[i].normal, w3_next(at[i].normal, at[AFTER(i)].normal));
        twists[i] = w3_dot(swing, normal);
    }
    uint32_t blind = 0;
    float per_error = 1 / prober->error;
    for (int i = 0; i < PROBE_VECTORS; i++) {
        wide number = wide_lane_numbers() + (float)(i * LANES), twist = {0}, roll = {0};
        wide bend = greater_sag(sags, i, number) * (0.25f * per_error);
        wide least = wide_max(wide_max(at[i].speed, wide_next(at[i].speed, at[AFTER(i)].speed)) *
                                  (dt / prober->extent),
                              wide_all(LEAST_STEPS));
        wide steps = wide_max(wide_sqrt_estimate(bend), least);
        wide_store(probe->bend_steps + i * LANES, steps);
        if (kind != FLAT_FRAMES) {
            roll = wide_abs(wide_next(at[i].roll, at[AFTER(i)].roll) - at[i].roll);
            twist = wide_max(0.5f * greater_twist(twists, i, number),
                             wide_keep(roll > FAST_ROLL, roll * at[i].width)) *
                    (0.125f * per_error);
            steps = wide_max(twist + wide_sqrt_estimate(wide_fma(twist, twist, bend)), least);
        }
        wide_store(probe->steps + i * LANES, steps);
        blind |= blind_lanes(&at[i], &at[AFTER(i)], roll, dt, prober->error, kind) << (i * LANES);
    }
    probe->blind = blind & ((1U << PROBE_INTERVALS) - 1);
}

#undef BEFORE
#undef AFTER

#endif
