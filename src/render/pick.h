/* Picking over all of a track's paths. It makes no GL call, and always uses the full mesh. */
#ifndef RENDER_PICK_H
#define RENDER_PICK_H

#include "render/camera.h"

typedef struct track_pick {
    size_t path;
    /* On a miss, the nearest place; its s is NaN if there is none, as under the sky. */
    trk_location location;
    trk_hit hit; /* if location.hit */
} track_pick;

/* Seen from above: the highest surface, and at one height the one with the smaller |d|. */
track_pick pick_from_above(trk_mesh *const *meshes, size_t count, double x, double y);

/* The triangle that the cursor covers: from above in the top view, else along the cursor's ray. A
 * miss is located where the cursor meets the horizontal plane at `ground`. */
track_pick pick_under_cursor(trk_mesh *const *meshes, size_t count, const camera *cam,
                             screen_point cursor, double ground);

#endif
