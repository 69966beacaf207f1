/* Making a junction from the stretches of road that lie in it. It depends on those stretches alone,
 * and on no other junction. */
#ifndef TRACK_SURFACE_JUNCTION_H
#define TRACK_SURFACE_JUNCTION_H

#include "track/surface/overlaps.h"
#include "track/surface/pavement.h"

/* How far a junction reaches along a road, past where it overlaps another. */
double tm_junction_margin(const surface *all, const road *on);

/* It sorts the ranges. `paved` lends its memory. Errors: LIMIT, MEMORY. */
junction *tm_junction_create(trk_meshed *meshed, road_range *ranges, size_t count, pavement *paved,
                             trk_error *error);

/* Accepts NULL. */
void tm_junction_destroy(junction *own, const trk_allocator *allocator);

/* In the track's coordinates. */
box3 tm_junction_bounds(const junction *own);

#endif
