/* Where a dragged or a new knot comes to rest: on the grid, on another path, or where it is put. */
#ifndef VIEWER_EDIT_SNAP_H
#define VIEWER_EDIT_SNAP_H

#include "viewer/edit/editor.h"
#include "viewer/edit/motion.h"

/* Zero snaps to nothing. */
typedef struct snapping {
    double grid; /* its step in metres, or 0 */
    bool to_paths;
    const selection *followers; /* optional: knots that move with the dragged ones */
} snapping;

typedef enum snap_kind { SNAP_NONE, SNAP_GRID, SNAP_SURFACE, SNAP_CENTRE, SNAP_KNOT } snap_kind;

typedef struct snapped {
    trk_vec3 place;
    snap_kind kind;
} snapped;

/* For the active knot, dragged to `wanted`. Paths with selected knots move too, so they are not
 * snapped to. The end of an open path also comes to rest anywhere on another's surface. Under a
 * lock, only the grid applies, and only along that axis. */
snapped snap_dragged(const editor *ed, const camera *cam, trk_vec3 wanted, axis_lock lock,
                     snapping to);

/* For a knot that a click would add. It is as high as the one that it continues from; the first of
 * a path is as high as the centre line of the track beside it. `ground` is the height of the
 * scene's grid. Returns false if the cursor is at the horizon or above it. */
bool snap_new_knot(const editor *ed, const camera *cam, screen_point cursor, double ground,
                   snapping to, snapped *result);

#endif
