/* What locating needs of the picks. */
#ifndef TRACK_SURFACE_PICK_H
#define TRACK_SURFACE_PICK_H

#include "track/surface/meshed.h"

#define NO_PATH SIZE_MAX

/* The mesh that can answer for the whole track by itself, or NULL. */
static inline const trk_mesh *only_mesh(const trk_meshed *meshed) {
    return meshed->path_count == 1 && !has_any_junction(&meshed->surface) &&
                   meshed->paths[meshed->ids[0]].start == 0
               ? meshed->paths[meshed->ids[0]].mesh
               : NULL;
}

/* trk_meshed_pick without the mesh of the path `skipped`, which may be NO_PATH. */
bool tm_meshed_pick_except(const trk_meshed *meshed, size_t skipped, double x, double y,
                           double tolerance, trk_hit *hit);

#endif
