/* The parts of evaluating a span: its centre line, its velocity, and the frame that those give. A
 * lane is a section. */
#ifndef CORE_KERNEL_CURVE_H
#define CORE_KERNEL_CURVE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

/* Where |axis × velocity| is below this share of the span's reach, floats cannot give a frame. */
#define UNSURE 1e-3

#define TINY 1e-30f /* keeps the speed finite where the velocity vanishes */

/* A span in floats, expanded about one value of its parameter so that they lose the least. */
struct curve {
    float c[4][3]; /* in the offset from that value; c0 is left to the caller */
    float left[2], right[2], roll[2];
    float axis[3];
    float unsure;
};

INLINE void set_floats(float to[3], trk_vec3 from) {
    to[0] = (float)from.x;
    to[1] = (float)from.y;
    to[2] = (float)from.z;
}

/* The same curve, with its parameter counted from t. */
static inline struct span shifted(const struct span *span, double t) {
    struct span from_t = *span;
    from_t.c[0] = span_position(span, t);
    from_t.c[1] = span_velocity(span, t);
    from_t.c[2] = v3_scale(span_acceleration(span, t), 0.5);
    from_t.left.start = ramp_at(span->left, t);
    from_t.right.start = ramp_at(span->right, t);
    from_t.roll.start = ramp_at(span->roll, t);
    return from_t;
}

/* Lengths are multiplied by `scale`. */
INLINE void set_curve(struct curve *curve, const struct span *span, double scale) {
    /* A span starts with the same lengths as a curve, in the same order. */
    enum { LENGTHS = offsetof(struct curve, roll) / sizeof(float) };
    _Static_assert(offsetof(struct span, roll) == LENGTHS * sizeof(double), "layouts match");
    for (size_t i = 0; i < LENGTHS; i++) {
        double length;
        memcpy(&length, (const char *)span + i * sizeof length, sizeof length);
        float scaled = (float)(length * scale);
        memcpy((char *)curve + i * sizeof scaled, &scaled, sizeof scaled);
    }
    double roll = span->roll.start, unsure = UNSURE * span->reach * scale;
    curve->roll[0] = (float)(fabs(roll) < PI ? roll : roll - 2 * PI * rint(roll * (0.5 / PI)));
    curve->roll[1] = (float)span->roll.change;
    memcpy(curve->axis, span->axis, sizeof curve->axis);
    curve->unsure = (float)(unsure * unsure);
}

/* A road: level, the right way up, not steep, and banked by 45° at most. It takes a quarter less
 * work, and none of its frames is unsure. */
INLINE bool is_road(const struct span *span) {
    return span->panels == 1 && !(span->flags & SPAN_STEEP) && span->axis[2] == 1 &&
           fabsf(span->axis[0]) + fabsf(span->axis[1]) == 0 &&
           greater(fabs(span->roll.start), fabs(ramp_at(span->roll, 1))) <= PI / 4;
}

INLINE wide ramp_lanes(const float ramp[2], wide offset) {
    return ramp[0] + ramp[1] * offset;
}

INLINE wide3 curve_centre(const struct curve *curve, wide offset) {
    wide3 sum = w3_add_scaled(w3_all(curve->c[2]), w3_all(curve->c[3]), offset);
    sum = w3_add_scaled(w3_all(curve->c[1]), sum, offset);
    return w3_add_scaled(w3_all(curve->c[0]), sum, offset);
}

INLINE wide3 curve_velocity(const struct curve *curve, wide offset) {
    wide3 sum = w3_add_scaled(w3_all(curve->c[2]), w3_all(curve->c[3]), 1.5f * offset);
    return w3_add_scaled(w3_all(curve->c[1]), sum, offset + offset);
}

INLINE wide3 road_across(wide3 velocity) {
    return (wide3){-velocity.y, velocity.x, {0}};
}

/* axis × velocity */
INLINE wide3 curve_across(const struct curve *curve, wide3 velocity, bool road) {
    return road ? road_across(velocity) : w3_cross(w3_all(curve->axis), velocity);
}

/* The lanes whose frames will be no good. */
INLINE uint32_t unsure_lanes(const struct curve *curve, wide3 across, bool road) {
    return road ? 0 : wide_bits(w3_dot(across, across) <= curve->unsure);
}

struct frames {
    wide3 side, normal;
    wide speed;
};

/* `up` is velocity × across. Scaling both last, together with the roll, keeps the square roots off
 * the longest chain of operations. */
INLINE struct frames frames_of(wide3 v, wide3 across, wide roll, bool road) {
    wide plan = v.x * v.x + TINY + v.y * v.y, speed_squared = plan + v.z * v.z, sine, cosine;
    wide3 up = road ? (wide3){-(v.z * v.x), -(v.z * v.y), plan} : w3_cross(v, across);
    wide per_speed = wide_rsqrt(speed_squared);
    wide per_across = wide_rsqrt(road ? plan : w3_dot(across, across));
    if (road)
        wide_sincos_small(roll, &sine, &cosine);
    else
        wide_sincos(roll, &sine, &cosine);
    sine *= per_across;
    cosine *= per_across;
    struct frames out = {w3_scale(up, sine * per_speed), w3_scale(up, cosine * per_speed),
                         speed_squared * per_speed};
    out.side.x += across.x * cosine;
    out.side.y += across.y * cosine;
    out.normal.x -= across.x * sine;
    out.normal.y -= across.y * sine;
    if (!road) {
        out.side.z += across.z * cosine;
        out.normal.z -= across.z * sine;
    }
    return out;
}

#endif
