/* Double-precision vector arithmetic. */
#ifndef BASE_VEC3_H
#define BASE_VEC3_H

#include <math.h>
#include <trackmesh/base.h>

#define PI 3.14159265358979323846

/* Unlike fmin and fmax, these compile to one instruction. With a NaN they return b. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

static inline trk_vec3 v3_of_floats(const float *v) {
    return (trk_vec3){v[0], v[1], v[2]};
}

static inline void v3_to_floats(trk_vec3 v, float *to) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static inline trk_vec3 v3_add(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline trk_vec3 v3_sub(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline trk_vec3 v3_scale(trk_vec3 a, double k) {
    return (trk_vec3){a.x * k, a.y * k, a.z * k};
}

/* a + k * b */
static inline trk_vec3 v3_add_scaled(trk_vec3 a, trk_vec3 b, double k) {
    return v3_add(a, v3_scale(b, k));
}

static inline trk_vec3 v3_lerp(trk_vec3 a, trk_vec3 b, double t) {
    return v3_add_scaled(a, v3_sub(b, a), t);
}

static inline trk_vec3 v3_min(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline trk_vec3 v3_max(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

static inline double v3_dot(trk_vec3 a, trk_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline trk_vec3 v3_cross(trk_vec3 a, trk_vec3 b) {
    return (trk_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double v3_length(trk_vec3 a) {
    return sqrt(v3_dot(a, a));
}

static inline double v3_distance(trk_vec3 a, trk_vec3 b) {
    return v3_length(v3_sub(a, b));
}

/* The zero vector stays zero. */
static inline trk_vec3 v3_unit(trk_vec3 a) {
    double length = v3_length(a);
    return length > 0 ? v3_scale(a, 1 / length) : a;
}

#endif
