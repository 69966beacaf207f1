/* The outline in plan of a strip of triangles that may cross and cover itself, as polygons that are
 * valid by the OGC's Simple Features: no ring crosses another or touches itself.
 *
 * The strip's edges and folds are noded and triangulated, so that each region between them is all
 * covered or all bare. Covered regions that share an edge are one polygon. Its corners have whole
 * coordinates, so it is still valid once they are printed.
 *
 * Most of a road meets nothing, and is spared all that. Such a run is cut out, which leaves a gate
 * at either end. What reaches one gate goes on from the other, and a ring copies the run's side.
 *
 *           gate              gate
 *     ---------+- - - - - - - - -+---+  +---
 *     noded    |    cut out      |    \/
 *     ---------+- - - - - - - - -+----/\----
 */
#ifndef GEOM_OUTLINE_H
#define GEOM_OUTLINE_H

#include <trackmesh/host.h>

typedef struct outline_desc {
    /* Its left and right points in turn. x and y are whole, and within MAX_GRID_COORDINATE. */
    const trk_vec3 *strip;
    size_t count;
    double cut_x; /* no polygon crosses this whole x; it may be infinite */
} outline_desc;

typedef struct outline_ring {
    size_t polygon;
    size_t first, count; /* corners; the first is not repeated */
    double area;         /* negative for a hole, which runs clockwise */
} outline_ring;

/* Starts as zeros, but for the allocator. */
typedef struct outline_rings {
    const trk_allocator *allocator;
    trk_vec3 *corners;
    outline_ring *rings; /* by polygon, with its outer ring first */
    size_t corner_count, ring_count, polygon_count;
    size_t corner_capacity, ring_capacity;
} outline_rings;

/* Free the rings in any case. Errors: LIMIT if the edges cross millions of times; MEMORY. */
bool tm_outline_trace(outline_rings *made, const outline_desc *desc, trk_error *error);

void tm_outline_free(outline_rings *made);

#endif
