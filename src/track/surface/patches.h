/* The patches of a meshed track. README.md in this folder has the idea and the words. */
#ifndef TRACK_SURFACE_PATCHES_H
#define TRACK_SURFACE_PATCHES_H

#include <trackmesh/patch.h>

/* Starts as zeros. */
typedef struct patches {
    struct road *roads; /* by id; NULL for as long as no path can need a patch */
    size_t road_count, road_capacity;
    uint64_t seen;     /* the meshed track's revision that they fit */
    uint64_t revision; /* of the newest patch */
    bool junctions;
    size_t bytes;
} patches;

/* Call it when the meshes fit the track and the boxes are settled. It notes each path whose patches
 * change in the meshed track's log. Errors: LIMIT, MEMORY; no patch is then left, and the next
 * call starts afresh. */
bool tm_patches_update(trk_meshed *meshed, trk_error *error);

void tm_patches_free(patches *all, const trk_allocator *allocator);

/* Whether the track has junctions, and the path with this id a deck for them to join. */
bool tm_patches_can_join(const patches *all, uint32_t id);

/* How much of the driving surface of the path with this id is cut away at junctions. */
double tm_patches_hidden_area(const patches *all, uint32_t id);

/* Whether the paths with these ids are joined at these places, where they overlap and are `gap`
 * apart in height. */
bool tm_patches_join(const patches *all, uint32_t a, double s_a, uint32_t b, double s_b,
                     double gap);

/* How far junctions have raised the point at (x, y) and s of the path with this id. `chunk` holds
 * s, or is TRK_NO_CHUNK if that is not known. */
double tm_patches_lift(const patches *all, uint32_t id, uint32_t chunk, double x, double y,
                       double s);

#endif
