/* Evaluating spans in floats: the centre line, the widths and the frame, at a value of t in each
 * lane. The lanes may be sections of one span, sections of several, or a span each. */
#ifndef CORE_KERNEL_CURVE_H
#define CORE_KERNEL_CURVE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

#define TINY 1e-30f /* keeps the speed finite where the velocity vanishes */

/* A constant wherever it is passed, so that each kind gets code of its own. A span's kind depends
 * on the span alone, since the three round differently. */
enum frame_kind {
    FLAT_FRAMES, /* no climb and no bank, as on most files of circuits */
    ROAD_FRAMES, /* see span_is_road */
    ANY_FRAMES
};

/* What a kind does not use is left zero. */
struct curve {
    wide3 c[4];
    wide left[2], right[2], roll[2];
    wide3 axis;
    wide unsure;
};

struct curve_point {
    wide3 centre, velocity, side, normal;
    wide left, right;
    uint32_t unsure; /* the lanes whose frames are no good */
};

/* The runs that a vector's lanes belong to. Consecutive sections belong to at most LANES
 * consecutive runs, so each field is one load and one permute. */
struct run_lanes {
    const float *fields; /* of the first lane's run */
    size_t stride;
    bool several;
    wide_int runs; /* counted from the first lane's */
};

INLINE struct run_lanes one_run(const float *fields, size_t stride) {
    return (struct run_lanes){.fields = fields, .stride = stride};
}

INLINE wide run_field(struct run_lanes run, int field) {
    const float *from = run.fields + (size_t)field * run.stride;
    return run.several ? wide_permute(from, run.runs) : wide_all(*from);
}

INLINE wide3 run_vector(struct run_lanes run, int field, bool with_z) {
    return w3_unless_flat(run_field(run, field), run_field(run, field + 1),
                          run_field(run, field + 2), !with_z);
}

INLINE struct curve run_curve(struct run_lanes run, enum frame_kind kind) {
    bool tilted = kind != FLAT_FRAMES;
    struct curve curve = {.c = {run_vector(run, RUN_C0, tilted), run_vector(run, RUN_C1, tilted),
                                run_vector(run, RUN_C2, tilted), run_vector(run, RUN_C3, tilted)},
                          .left = {run_field(run, RUN_LEFT), run_field(run, RUN_LEFT + 1)},
                          .right = {run_field(run, RUN_RIGHT), run_field(run, RUN_RIGHT + 1)}};
    for (int i = 0; i < 2 && tilted; i++)
        curve.roll[i] = run_field(run, RUN_ROLL + i);
    if (kind == ANY_FRAMES) {
        curve.axis = run_vector(run, RUN_AXIS, true);
        curve.unsure = run_field(run, RUN_UNSURE);
    }
    return curve;
}

INLINE wide3 curve_velocity(const struct curve *curve, wide t) {
    return w3_add_scaled(curve->c[1], w3_add_scaled(curve->c[2], curve->c[3], 1.5f * t), t + t);
}

/* `across` is axis × velocity, and `up` is velocity × across. Scaling both last, together with the
 * roll, keeps the square roots off the longest chain of operations. */
INLINE void set_frames(struct curve_point *at, const struct curve *curve, wide t,
                       enum frame_kind kind) {
    wide3 v = at->velocity, across = w3_flat(-v.y, v.x);
    wide plan = wide_fma(v.y, v.y, wide_fma(v.x, v.x, wide_all(TINY)));
    wide sine = {0}, cosine = wide_all(1);
    if (kind == FLAT_FRAMES) {
        at->side = w3_scale(across, wide_rsqrt(plan));
        at->normal = w3_of((wide){0}, (wide){0}, wide_all(1));
        return;
    }
    wide3 up = w3_of(-(v.z * v.x), -(v.z * v.y), plan);
    wide across_squared = plan, roll = wide_fma(curve->roll[1], t, curve->roll[0]);
    if (kind == ROAD_FRAMES) {
        wide_sincos_small(roll, &sine, &cosine);
    } else {
        across = w3_cross(curve->axis, v);
        up = w3_cross(v, across);
        across_squared = w3_dot(across, across);
        at->unsure = wide_bits(across_squared <= curve->unsure);
        if (wide_bits(roll != 0))
            wide_sincos(roll, &sine, &cosine);
    }
    wide per_speed = wide_rsqrt(wide_fma(v.z, v.z, plan)), per_across = wide_rsqrt(across_squared);
    sine *= per_across;
    cosine *= per_across;
    wide3 rolled_up = w3_scale(up, sine * per_speed), kept_up = w3_scale(up, cosine * per_speed);
    at->side = w3_add_scaled(rolled_up, across, cosine);
    at->normal = w3_add_scaled(kept_up, across, -sine);
}

INLINE struct curve_point curve_at(const struct curve *curve, wide t, enum frame_kind kind) {
    const wide3 *c = curve->c;
    struct curve_point at = {
        .centre = w3_add_scaled(c[0], w3_add_scaled(c[1], w3_add_scaled(c[2], c[3], t), t), t),
        .velocity = curve_velocity(curve, t),
        .left = wide_fma(curve->left[1], t, curve->left[0]),
        .right = wide_fma(curve->right[1], t, curve->right[0])};
    if (kind == FLAT_FRAMES) {
        at.centre = w3_flat(at.centre.x, at.centre.y);
        at.velocity = w3_flat(at.velocity.x, at.velocity.y);
    }
    set_frames(&at, curve, t, kind);
    return at;
}

#endif
