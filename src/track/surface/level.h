/* Whether two roads that overlap, seen from above, meet or pass one over the other. */
#ifndef TRACK_SURFACE_LEVEL_H
#define TRACK_SURFACE_LEVEL_H

#include "base/vec3.h"

#define MAX_LEVEL_GAP 2.0 /* metres; nothing drives under a bridge as low as this */
#define LEVEL_GAP_WIDTHS 0.2
#define LEAST_NORMAL_Z 0.5 /* a surface that is steeper than 60 degrees is a wall */

/* A road that ends on another is no bridge, so it may end further above or below it. Roads that
 * have met stay joined over a wider gap still. */
#define END_LENIENCY 1.5
#define JOINED_LENIENCY 2.0

/* The greatest difference in height at which two roads meet. */
static inline double level_gap(double wider_width) {
    return lesser(LEVEL_GAP_WIDTHS * wider_width, MAX_LEVEL_GAP);
}

#endif
