/* What junctions change about the answers of a path's own mesh: its height is lifted to meet
 * another path, and where they overlap only one of them is there. Without junctions these do
 * nothing. */
#ifndef TRACK_SURFACE_JUNCTIONS_H
#define TRACK_SURFACE_JUNCTIONS_H

#include "track/surface/meshed.h"

/* How far the surface is lifted at a location, whose `path` is set. */
double tm_junction_lift(const trk_meshed *meshed, const trk_location *at);

void tm_junction_lift_hit(const trk_meshed *meshed, trk_hit *hit);

typedef enum junction_order { NOT_JOINED, FIRST_STAYS, SECOND_STAYS } junction_order;

/* Of two lifted hits on different paths, one behind the other as they are seen. */
junction_order tm_junction_order(const trk_meshed *meshed, const trk_hit *first,
                                 const trk_hit *second);

#endif
