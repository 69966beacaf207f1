/* Bridging the gaps in logs.
 *
 * A straight line across a gap cuts the circuit's corners, and may miss the gate. So the car is
 * taken to have gone the way of an ordinary lap, at a pace in proportion to that lap's. */
#ifndef TRACK_LAPS_GAPS_H
#define TRACK_LAPS_GAPS_H

#include "track/laps/course.h"

/* Moves the rows within each gap. A gap that could hide a whole lap ends its drive. */
void tm_bridge_gaps(fix_list *fixes, const course *ordinary);

#endif
