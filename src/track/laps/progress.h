/* Timing laps by each car's progress round a course.
 *
 * A car's s goes on rising from lap to lap, so the line is at every whole number of laps from the
 * gate's s. A lap is the way from one of those to the next, in either direction:
 *
 *     line 2  ________________/___
 *                       _/\__/
 *     line 1  ____/\___/__________      crossing one line again starts no lap
 *             ___/  \_/
 *
 * So a car is timed however wide of the gate it passes, and never by another part of the circuit
 * that meets the gate's line. That line only gives the moment of a crossing. */
#ifndef TRACK_LAPS_PROGRESS_H
#define TRACK_LAPS_PROGRESS_H

#include "track/laps/course.h"

/* Adds every lap to `laps`. On an open course they are the runs from its start to its end, and
 * `gate` is NULL. Returns false if memory runs out. */
bool tm_time_laps(const fix_list *fixes, const course *way, const trk_gate *gate, double gate_s,
                  stretch_list *laps);

#endif
