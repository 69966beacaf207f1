/* Whether two roads that overlap, seen from above, meet or pass one over the other. */
#ifndef TRACK_PATCH_LEVEL_H
#define TRACK_PATCH_LEVEL_H

#include "base/vec3.h"

#define MAX_LEVEL_GAP 2.0 /* metres; nothing drives under a bridge as low as this */
#define LEVEL_GAP_WIDTHS 0.2

/* `gap` is the difference in height of their surfaces there, or that of their centre lines if that
 * is less: a banked road meets a flat one, though their edges are far apart. */
static inline bool tm_at_one_level(double gap, double wider_width) {
    return fabs(gap) <= lesser(LEVEL_GAP_WIDTHS * wider_width, MAX_LEVEL_GAP);
}

#endif
