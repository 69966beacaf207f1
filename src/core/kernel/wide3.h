/* LANES three-dimensional vectors at a time. */
#ifndef CORE_KERNEL_WIDE3_H
#define CORE_KERNEL_WIDE3_H

#include "core/kernel/wide.h"

typedef struct wide3 {
    wide x, y, z;
} wide3;

INLINE wide3 w3_load(const float *planes) {
    return (wide3){wide_load(planes), wide_load(planes + PLANE_FLOATS),
                   wide_load(planes + 2 * PLANE_FLOATS)};
}

INLINE void w3_store(float *planes, wide3 a) {
    wide_store(planes, a.x);
    wide_store(planes + PLANE_FLOATS, a.y);
    wide_store(planes + 2 * PLANE_FLOATS, a.z);
}

INLINE wide3 w3_add(wide3 a, wide3 b) {
    return (wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE wide3 w3_select(wide_int mask, wide3 a, wide3 b) {
    return (wide3){wide_select(mask, a.x, b.x), wide_select(mask, a.y, b.y),
                   wide_select(mask, a.z, b.z)};
}

INLINE wide3 w3_sub(wide3 a, wide3 b) {
    return (wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE wide3 w3_scale(wide3 a, wide k) {
    return (wide3){a.x * k, a.y * k, a.z * k};
}

/* a + k * b */
INLINE wide3 w3_add_scaled(wide3 a, wide3 b, wide k) {
    return (wide3){wide_fma(b.x, k, a.x), wide_fma(b.y, k, a.y), wide_fma(b.z, k, a.z)};
}

INLINE wide w3_dot(wide3 a, wide3 b) {
    return wide_fma(a.z, b.z, wide_fma(a.y, b.y, a.x * b.x));
}

INLINE wide3 w3_cross(wide3 a, wide3 b) {
    return (wide3){wide_fma(a.y, b.z, -(a.z * b.y)), wide_fma(a.z, b.x, -(a.x * b.z)),
                   wide_fma(a.x, b.y, -(a.y * b.x))};
}

INLINE wide w3_length(wide3 a) {
    return wide_sqrt(w3_dot(a, a));
}

INLINE wide3 w3_unit(wide3 a) {
    return w3_scale(a, wide_rsqrt(w3_dot(a, a)));
}

INLINE wide3 w3_round(wide3 a) {
    return (wide3){wide_round(a.x), wide_round(a.y), wide_round(a.z)};
}

INLINE void w3_set_lane(wide3 *a, int lane, trk_vec3 value) {
    a->x[lane] = (float)value.x;
    a->y[lane] = (float)value.y;
    a->z[lane] = (float)value.z;
}

#endif
