/* Turns outlines into columns with their normals, the strips between them, and caps. */
#ifndef CORE_PROFILE_COLUMNS_H
#define CORE_PROFILE_COLUMNS_H

#include <trackmesh/sweep.h>

#include "core/profile/outlines.h"

/* Room for the largest profile. */
struct columns {
    trk_column items[2 * TRK_MAX_PROFILE_POINTS];
    uint8_t strips[TRK_MAX_PROFILE_POINTS][2];
    uint8_t cap[3 * TRK_MAX_PROFILE_POINTS];
    uint32_t count, strip_count, cap_index_count;
    double overhang;
};

/* The counts do not depend on `width`. */
void tm_columns_build(struct columns *columns, const struct outline_point *points,
                      uint32_t point_count, double width);

#endif
