/* Knots as files give them, in which a height, width or bank may be missing, and is then NaN. */
#ifndef IO_VALUES_KNOT_H
#define IO_VALUES_KNOT_H

#include <trackmesh/read.h>

#include "base/vec3.h"

/* The core's check of a knot, made early so that a reader can say where. What is missing passes. */
bool tm_validate_any_knot(const trk_knot *knot, trk_error *error);

/* The same, with no call for nearly all of a file's millions. */
static inline bool validate_knot(const trk_knot *knot, trk_error *error) {
    double sum = fabs(knot->position.x) + fabs(knot->position.y) +
                 greater(fabs(knot->position.z), 0) + greater(fabs(knot->bank), 0) +
                 greater(knot->width_left, 0) + greater(knot->width_right, 0);
    return (sum <= TRK_MAX_COORDINATE && !knot->flags && !(knot->width_left < 0) &&
            !(knot->width_right < 0)) ||
           tm_validate_any_knot(knot, error);
}

/* Checks the options that the readers of files and of rows share. */
bool tm_validate_read_desc(const trk_read_desc *desc, trk_error *error);

static inline trk_vec3 from_y_up(trk_vec3 v) {
    return (trk_vec3){v.x, 0 - v.z, v.y};
}

#endif
