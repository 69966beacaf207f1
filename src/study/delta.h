/* How far one lap is behind another along the track, and where that changes. */
#ifndef STUDY_DELTA_H
#define STUDY_DELTA_H

#include "study/comparison.h"

/* Sets the `delta` of each lap after the first that can be timed against that one. `entries` are
 * those that `chosen` refers to. */
bool set_deltas(chosen_lap *chosen, size_t count, const lap_entry *entries, const trk_laps *laps,
                trk_error *error);

/* Lists the corners of the reference, once the laps are chosen and the rival is known. */
bool place_corners(comparison *laps, trk_error *error);

/* Fills `rates` with the seconds that a lap loses in 100 m, evenly along a path of this length.
 * Returns the rate that all but the greatest few stay within. */
double find_loss_rates(const chosen_lap *rival, size_t path, double length,
                       double rates[BAND_COLOURS]);

#endif
