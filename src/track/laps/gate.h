/* Setting up the start and finish line. */
#ifndef TRACK_LAPS_GATE_H
#define TRACK_LAPS_GATE_H

#include "track/laps/course.h"
#include "track/laps/timer.h"

/* In grains: how far from a gate's centre a car passes on the track itself, and in the pit lane. */
#define TRACK_REACH 1.5
#define PIT_REACH 10.0

/* Sets the gate's source, centre and direction, and `*offset`, the distance at which the logs pass
 * its centre. The source is TRK_GATE_NONE if there is nothing to go by. */
bool tm_gate_place(trk_gate *gate, double *offset, const fix_list *fixes, const trk_laps_desc *desc,
                   trk_error *error);

/* Sets the rest of a placed gate to suit an ordinary lap, whose course it makes. If there is none,
 * that stays empty. Returns false if memory runs out. */
bool tm_gate_size(trk_gate *gate, double offset, const fix_list *fixes, course *ordinary);

#endif
