/* LANES three-dimensional vectors at a time.
 *
 * Most real tracks are flat. A vector that is known to have no z says so, and as that is a constant
 * wherever it is used, the work on z is compiled away. The results are the same either way. */
#ifndef CORE_KERNEL_WIDE3_H
#define CORE_KERNEL_WIDE3_H

#include "core/kernel/wide.h"

#define TINY 1e-30f /* keeps a quotient finite where a vector vanishes */

typedef struct wide3 {
    wide x, y, z;
    bool flat; /* z is 0 */
} wide3;

/* Leaves z out if it is `flat`. */
INLINE wide3 w3_unless_flat(wide x, wide y, wide z, bool flat) {
    return (wide3){x, y, flat ? (wide){0} : z, flat};
}

INLINE wide3 w3_of(wide x, wide y, wide z) {
    return (wide3){x, y, z, false};
}

INLINE wide3 w3_flat(wide x, wide y) {
    return (wide3){x, y, {0}, true};
}

INLINE wide3 w3_load(const float *planes) {
    return w3_of(wide_load(planes), wide_load(planes + PLANE_FLOATS),
                 wide_load(planes + 2 * PLANE_FLOATS));
}

INLINE void w3_store(float *planes, wide3 a) {
    wide_store(planes, a.x);
    wide_store(planes + PLANE_FLOATS, a.y);
    wide_store(planes + 2 * PLANE_FLOATS, a.z);
}

INLINE wide3 w3_add(wide3 a, wide3 b) {
    return w3_unless_flat(a.x + b.x, a.y + b.y, a.z + b.z, a.flat && b.flat);
}

INLINE wide3 w3_select(wide_int mask, wide3 a, wide3 b) {
    return w3_unless_flat(wide_select(mask, a.x, b.x), wide_select(mask, a.y, b.y),
                          wide_select(mask, a.z, b.z), a.flat && b.flat);
}

INLINE wide3 w3_sub(wide3 a, wide3 b) {
    return w3_unless_flat(a.x - b.x, a.y - b.y, a.z - b.z, a.flat && b.flat);
}

INLINE wide3 w3_scale(wide3 a, wide k) {
    return w3_unless_flat(a.x * k, a.y * k, a.z * k, a.flat);
}

/* a + k * b */
INLINE wide3 w3_add_scaled(wide3 a, wide3 b, wide k) {
    return w3_unless_flat(wide_fma(b.x, k, a.x), wide_fma(b.y, k, a.y),
                          b.flat ? a.z : wide_fma(b.z, k, a.z), a.flat && b.flat);
}

INLINE wide w3_dot(wide3 a, wide3 b) {
    wide in_plan = wide_fma(a.y, b.y, a.x * b.x);
    return a.flat || b.flat ? in_plan : wide_fma(a.z, b.z, in_plan);
}

INLINE wide3 w3_cross(wide3 a, wide3 b) {
    return w3_of(wide_fma(a.y, b.z, -(a.z * b.y)), wide_fma(a.z, b.x, -(a.x * b.z)),
                 wide_fma(a.x, b.y, -(a.y * b.x)));
}

INLINE wide w3_length(wide3 a) {
    return wide_sqrt(w3_dot(a, a));
}

INLINE wide3 w3_unit(wide3 a) {
    return w3_scale(a, wide_rsqrt(w3_dot(a, a)));
}

/* The same to 11 bits. */
INLINE wide3 w3_roughly_unit(wide3 a) {
    return w3_scale(a, wide_rsqrt_estimate(w3_dot(a, a)));
}

/* The same, where zero stays zero. */
INLINE wide3 w3_direction(wide3 a) {
    return w3_scale(a, wide_rsqrt(w3_dot(a, a) + TINY));
}

INLINE wide3 w3_round(wide3 a) {
    return w3_unless_flat(wide_round(a.x), wide_round(a.y), wide_round(a.z), a.flat);
}

INLINE void w3_set_lane(wide3 *a, int lane, trk_vec3 value) {
    a->x[lane] = (float)value.x;
    a->y[lane] = (float)value.y;
    a->z[lane] = (float)value.z;
    a->flat = false;
}

#endif
