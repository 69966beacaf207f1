/* Setting up the start and finish line. */
#ifndef TRACK_LAPS_GATE_H
#define TRACK_LAPS_GATE_H

#include "track/laps/course.h"
#include "track/laps/timer.h"

/* In grains: how far from a gate's centre a car passes on the track itself, and in the pit lane. */
#define TRACK_REACH 1.5
#define PIT_REACH 10.0
#define NEAR_ENOUGH 25.0 /* and at most, for the gate to be of this circuit */

/* Between the directions of two passes of a place. */
#define SAME_ANGLE (25 * PI / 180)
#define OTHER_ANGLE (50 * PI / 180)

/* Sets the gate's source, centre and direction, and `*offset`, the distance at which the logs pass
 * its centre. The source is TRK_GATE_NONE if there is nothing to go by. */
bool tm_gate_place(trk_gate *gate, double *offset, const fix_list *fixes, const trk_laps_desc *desc,
                   trk_error *error);

/* The place that the logs pass most often, and of several such the fastest; or no gate. */
trk_gate tm_busiest_gate(const fix_list *fixes);

/* Sets the rest of a placed gate to suit a course, along which it is at `gate_s`. */
void tm_gate_size(trk_gate *gate, const course *way, double gate_s);

/* These two make the course of an ordinary lap, or leave it as it is if there is none. They return
 * false if memory runs out. The first takes a lap from a placed gate. The second takes a drive that
 * is one lap, and sets a gate between its ends. */
bool tm_ordinary_lap_at(trk_gate gate, double offset, const fix_list *fixes, course *ordinary);
bool tm_ordinary_lap_of_drive(const fix_list *fixes, course *ordinary, trk_gate *gate);

#endif
