/* Rounding to a lattice whose step is a power of two. */
#ifndef GEOM_LATTICE_H
#define GEOM_LATTICE_H

#include <float.h>

#include "base/vec3.h"

/* The nearest whole number, for a value below 2^51. Plain x86-64 has no instruction for it. */
static inline double nearest_whole(double value) {
#if FLT_EVAL_METHOD == 0
    return value + 0x1.8p52 - 0x1.8p52;
#else
    return rint(value);
#endif
}

static inline trk_vec3 on_lattice(trk_vec3 point, double step) {
    point = v3_scale(point, 1 / step);
    return v3_scale(
        (trk_vec3){nearest_whole(point.x), nearest_whole(point.y), nearest_whole(point.z)}, step);
}

#endif
