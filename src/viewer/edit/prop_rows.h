/* Carrying rows of props over to a path that is made from a piece of their own. Rows go by s, so
 * they must be cut and renumbered for the props to stay where they are. */
#ifndef VIEWER_EDIT_PROP_ROWS_H
#define VIEWER_EDIT_PROP_ROWS_H

#include <trackmesh/track.h>

/* Zero is empty. Names are borrowed from the paths that the rows came from. */
typedef struct prop_rows {
    trk_prop_row *rows;
    size_t count, capacity;
} prop_rows;

/* The part of a path from `from` to `to`, which on a loop may pass the start. */
typedef struct path_piece {
    trk_path_details details;
    double length;
    bool closed;
    double from, to;
    double new_start; /* the s that `from` has on the new path */
} path_piece;

/* Adds the piece's rows. One that runs the whole length does so on the new path too. */
bool prop_rows_add(prop_rows *list, const path_piece *piece, trk_error *error);

void prop_rows_free(prop_rows *list);

#endif
