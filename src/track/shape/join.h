/* One path of the pieces in which a map holds a road. */
#ifndef TRACK_SHAPE_JOIN_H
#define TRACK_SHAPE_JOIN_H

#include <trackmesh/shape.h>

#define PIECES_TEXT "some paths meet end to end; the option `join` makes one path of them"

/* Whether joining would join any paths, and lose nothing. Errors: MEMORY. */
bool tm_has_pieces(const trk_track *track, bool *found, trk_error *error);

/* A new track, in which open paths whose ends meet, two at a place, are one. Errors: INPUT if that
 * would lose something, LIMIT, MEMORY. */
trk_track *tm_join_pieces(const trk_track *track, const trk_shape_desc *wanted, trk_error *error);

#endif
