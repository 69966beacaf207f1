/* Evaluates a span, its frame and its bank in one pass. A lane is a section. */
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

struct sections {
    wide3 centre, velocity, side, normal;
    wide left, right;
    wide speed, half_speed_change;
    uint32_t unsure; /* the lanes whose side and normal are no good */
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
    curve->roll[0] = (float)(roll - 2 * PI * rint(roll * (0.5 / PI)));
    curve->roll[1] = (float)span->roll.change;
    memcpy(curve->axis, span->axis, sizeof curve->axis);
    curve->unsure = (float)(unsure * unsure);
}

/* A road: level, the right way up, and banked by 45° at most. It takes a quarter less work. */
INLINE bool is_road(const struct span *span) {
    return span->axis[2] == 1 && span->axis[0] == 0 && span->axis[1] == 0 &&
           greater(fabs(span->roll.start), fabs(ramp_at(span->roll, 1))) <= PI / 4;
}

/* `across` is axis × velocity and `up` is velocity × across. Scaling them last, together with the
 * roll, keeps the square roots off the longest chain of operations. */
INLINE struct sections evaluate(const struct curve *curve, wide offset, bool road) {
    struct sections out;
    wide3 c3 = w3_all(curve->c[3]), c2 = w3_add_scaled(w3_all(curve->c[2]), c3, offset);
    wide3 c1 = w3_add_scaled(w3_all(curve->c[1]), c2, offset);
    out.centre = w3_add_scaled(w3_all(curve->c[0]), c1, offset);
    c2 = w3_add_scaled(c2, c3, offset);
    wide3 v = out.velocity = w3_add_scaled(c1, c2, offset);
    out.left = curve->left[0] + curve->left[1] * offset;
    out.right = curve->right[0] + curve->right[1] * offset;

    wide3 across = road ? (wide3){-v.y, v.x, {0}} : w3_cross(w3_all(curve->axis), v);
    wide plan = v.x * v.x + TINY + v.y * v.y, speed_squared = plan + v.z * v.z;
    wide across_squared = road ? plan : w3_dot(across, across);
    wide3 up = road ? (wide3){-(v.z * v.x), -(v.z * v.y), plan} : w3_cross(v, across);
    wide per_speed = wide_rsqrt(speed_squared), per_across = wide_rsqrt(across_squared);
    out.speed = speed_squared * per_speed;
    out.half_speed_change = w3_dot(v, w3_add_scaled(c2, c3, offset)) * per_speed;
    out.unsure = wide_bits(across_squared <= curve->unsure);

    wide roll = curve->roll[0] + curve->roll[1] * offset, sine, cosine;
    if (road)
        wide_sincos_small(roll, &sine, &cosine);
    else
        wide_sincos(roll, &sine, &cosine);
    sine *= per_across;
    cosine *= per_across;
    out.side = w3_scale(up, sine * per_speed);
    out.normal = w3_scale(up, cosine * per_speed);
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
