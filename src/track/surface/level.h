/* Whether two roads that overlap, seen from above, meet or pass one over the other. */
#ifndef TRACK_SURFACE_LEVEL_H
#define TRACK_SURFACE_LEVEL_H

#include "base/vec3.h"

#define MAX_LEVEL_GAP 2.0 /* metres; nothing drives under a bridge as low as this */
#define LEVEL_GAP_WIDTHS 0.2

/* A path that ends on another is no bridge, so it may end further above or below it. It stays
 * joined over a wider gap still, so that it is never joined on one side alone. */
#define END_LENIENCY 1.5
#define ENDING_LENIENCY 2.0
#define MAX_JOINED_GAP (ENDING_LENIENCY * MAX_LEVEL_GAP)

/* `gap` is the difference in height of their surfaces there, or that of their centre lines if that
 * is less: a banked road meets a flat one, though their edges are far apart. */
static inline bool tm_at_one_level(double gap, double wider_width) {
    return fabs(gap) <= lesser(LEVEL_GAP_WIDTHS * wider_width, MAX_LEVEL_GAP);
}

#endif
