/* From a junction's pavement to the triangles of its pieces: the deck, a roadside swept along the
 * boundary, and an underside that is the deck again, stretched to the roadsides' feet. A profile
 * that is closed stays closed. */
#ifndef TRACK_SURFACE_SOLID_H
#define TRACK_SURFACE_SOLID_H

#include "track/surface/pavement.h"

/* It moves the boundary's stations to their mitres. Returns false if memory runs out. */
bool tm_make_solid(pavement *paved);

/* In mitres.c. Gives the two edges at each point of a ring one frame for their roadsides. */
void tm_mitre_ring(const pavement *paved, ring loop);

#endif
