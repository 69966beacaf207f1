/* A road that gives way is cut back to the other's rim, and must meet it there without a step.
 *
 * Each seam notes how far that rim is above the road, and how the two differ in bank. The road is
 * lifted by exactly that much at the seam. Away from it, the lift keeps the other's bank, holds for
 * a width, and then fades. Between seams it is their mean, weighted by nearness. */
#ifndef TRACK_SURFACE_SEAMS_H
#define TRACK_SURFACE_SEAMS_H

#include "track/surface/covers.h"

/* In typical widths. */
#define LIFT_HOLD 1.0
#define LIFT_FADED 4.0              /* this far from a seam, seen from above, it has no effect */
#define LIFT_REACH (LIFT_FADED + 1) /* nor this far along the road */
#define LIFT_STEP 0.25              /* between the sections of a lifted stretch, at most */

enum { MAX_LAYERS = 16 }; /* of roads over one another at one level */

typedef struct seam {
    struct seam_end {
        trk_vec3 position; /* in the track's coordinates, with the lift as its z */
        trk_vec3 tilt;     /* how the lift grows with x and y */
        double v;          /* from the chunk's s */
    } ends[2];
} seam;

typedef struct seam_list {
    seam *items;
    size_t count, capacity;
} seam_list;

/* Lists the seams of a site's chunk. Errors: LIMIT, MEMORY. */
bool tm_seams_find(site *at, seam_list *seams, trk_error *error);

/* Whether the roads already meet along a seam. */
bool tm_seam_is_flush(const seam *along);

/* Whether anything is lifted from `from` to `to`, which lie in this chunk of the road. */
bool tm_is_lifted(const road *on, uint32_t chunk, double from, double to);

/* The lift of a point in this chunk of the road. */
double tm_lift_at(const road *on, uint32_t chunk, trk_vec3 position, double s);

#endif
