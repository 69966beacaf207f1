/* The laps of some logs.
 *
 * Finding them takes these steps, each linear in the number of fixes:
 *   gather.c      cleans the rows up
 *   gate_place.c  chooses the start and finish line
 *   gate_size.c   finds an ordinary lap, and sizes the gate by it
 *   gaps.c        bridges gaps along that lap
 *   timer.c       finds the crossings
 *   course.c      follows each lap round, for its sectors */
#ifndef TRACK_LAPS_LAPS_H
#define TRACK_LAPS_LAPS_H

#include "track/laps/course.h"
#include "track/laps/timer.h"

struct trk_laps {
    trk_allocator allocator;
    fix_list fixes;
    stretch_list stretches; /* one for each lap */
    course track;           /* empty unless laps are measured along a track */
    trk_lap *laps;
    double *sectors;
    trk_laps_info info;
};

/* Errors: INPUT if there is no lap of this index. */
bool tm_laps_check_index(const trk_laps *laps, size_t lap, trk_error *error);

/* A lap as a new track of one open path. With `for_loop`, it has only the fixes that tell the
 * circuit's shape: no repeats, and none of a standstill. */
trk_track *tm_laps_copy(const trk_laps *laps, size_t lap, bool for_loop, trk_error *error);

#endif
