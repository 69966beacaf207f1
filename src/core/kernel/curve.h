/* Evaluates a span, its frame and its bank in one pass. A lane is a section. */
#ifndef CORE_KERNEL_CURVE_H
#define CORE_KERNEL_CURVE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

/* Where |axis × velocity| is below this share of the span's reach, floats cannot give a frame. */
#define UNSURE 1e-3

/* A span in floats, expanded about one value of its parameter so that they lose the least. */
struct curve {
    float c[4][3]; /* in the offset from `t`; c0 is left to the caller */
    float left[2], right[2], roll[2];
    float unsure;
    const struct span *span;
    double t;
};

struct sections {
    wide3 centre, tangent, side, normal;
    wide left, right;
};

INLINE void set_floats(float to[3], trk_vec3 from, double scale) {
    to[0] = (float)(from.x * scale);
    to[1] = (float)(from.y * scale);
    to[2] = (float)(from.z * scale);
}

INLINE void set_ramp(float to[2], struct ramp from, double t, double scale) {
    to[0] = (float)(ramp_at(from, t) * scale);
    to[1] = (float)(from.change * scale);
}

/* Lengths are multiplied by `scale`. */
INLINE void expand_curve(struct curve *curve, const struct span *span, double t, double scale) {
    set_floats(curve->c[1], t == 0 ? span->c[1] : span_velocity(span, t), scale);
    set_floats(curve->c[2], t == 0 ? span->c[2] : v3_scale(span_acceleration(span, t), 0.5), scale);
    set_floats(curve->c[3], span->c[3], scale);
    set_ramp(curve->left, span->left, t, scale);
    set_ramp(curve->right, span->right, t, scale);
    double roll = ramp_at(span->roll, t), unsure = UNSURE * span->reach * scale;
    curve->roll[0] = (float)(fabs(roll) > PI ? remainder(roll, 2 * PI) : roll);
    curve->roll[1] = (float)span->roll.change;
    curve->unsure = (float)(unsure * unsure);
    curve->span = span;
    curve->t = t;
}

INLINE wide3 curve_velocity(const struct curve *curve, wide offset) {
    wide3 inner = w3_add_scaled(w3_all(curve->c[2]), w3_all(curve->c[3]), 1.5f * offset);
    return w3_add_scaled(w3_all(curve->c[1]), inner, 2 * offset);
}

/* The rare way: at a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
__attribute__((noinline, cold)) static void
redo_in_doubles(const struct curve *curve, const float *offsets, uint32_t lanes, wide3 frames[3]) {
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        double t = curve->t + offsets[lane];
        struct frame frame = trk_span_frame(curve->span, t > 1 - 2e-7 ? 1 : t);
        w3_set_lane(&frames[0], lane, frame.tangent);
        w3_set_lane(&frames[1], lane, frame.side);
        w3_set_lane(&frames[2], lane, frame.normal);
    }
}

INLINE struct sections evaluate(const struct curve *curve, wide offset) {
    struct sections out;
    wide3 c2 = w3_add_scaled(w3_all(curve->c[2]), w3_all(curve->c[3]), offset);
    wide3 c1 = w3_add_scaled(w3_all(curve->c[1]), c2, offset);
    out.centre = w3_add_scaled(w3_all(curve->c[0]), c1, offset);
    out.left = curve->left[0] + curve->left[1] * offset;
    out.right = curve->right[0] + curve->right[1] * offset;

    wide3 velocity = curve_velocity(curve, offset);
    wide3 across = w3_cross(w3_all(curve->span->axis), velocity);
    wide across_squared = w3_dot(across, across), sine, cosine;
    out.tangent = w3_unit(velocity);
    wide3 side = w3_scale(across, wide_rsqrt(across_squared));
    wide3 normal = w3_cross(out.tangent, side);
    wide_sincos(curve->roll[0] + curve->roll[1] * offset, &sine, &cosine);
    out.side = w3_add_scaled(w3_scale(side, cosine), normal, sine);
    out.normal = w3_sub(w3_scale(normal, cosine), w3_scale(side, sine));

    uint32_t unsure = wide_bits(across_squared <= curve->unsure);
    if (__builtin_expect(unsure != 0, 0)) {
        float offsets[LANES];
        wide3 frames[3] = {out.tangent, out.side, out.normal};
        wide_store(offsets, offset);
        redo_in_doubles(curve, offsets, unsure, frames);
        out.tangent = frames[0];
        out.side = frames[1];
        out.normal = frames[2];
    }
    return out;
}

#endif
