/* Knots as files give them, in which a height, width or bank may be missing, and is then NaN. */
#ifndef IO_VALUES_KNOT_H
#define IO_VALUES_KNOT_H

#include <trackmesh/read.h>

/* The core's check of a knot, made early so that a reader can say where. What is missing passes. */
bool tm_validate_knot(const trk_knot *knot, trk_error *error);

/* Checks the options that the readers of files and of rows share. */
bool tm_validate_read_desc(const trk_read_desc *desc, trk_error *error);

static inline trk_vec3 from_y_up(trk_vec3 v) {
    return (trk_vec3){v.x, 0 - v.z, v.y};
}

#endif
