/* The laps of some logs.
 *
 * Finding them takes these steps, each linear in the number of fixes:
 *   gather.c      cleans the rows up
 *   gate_place.c  chooses the start and finish line
 *   ordinary.c    finds an ordinary lap, which is the course that cars are followed along
 *   align.c       moves the logs to agree
 *   gaps.c        bridges gaps along that course
 *   progress.c    finds the laps
 *   results.c     judges them, and times their sectors */
#ifndef TRACK_LAPS_LAPS_H
#define TRACK_LAPS_LAPS_H

#include "base/fail.h"
#include "track/laps/course.h"
#include "track/laps/timer.h"

struct trk_laps {
    trk_allocator allocator;
    fix_list fixes;
    stretch_list stretches; /* one for each lap */
    course tracks[2];       /* with the gate and against it; empty unless there is a track */
    bool aligns;            /* the logs are from receivers, whose errors are to be taken out */
    bool are_runs;          /* from the start of an open track to its end */
    trk_lap *laps;
    double *sectors, *sector_ends;
    trk_driver *drivers;
    char **notices;
    size_t notice_capacity;
    trk_laps_info info;
};

/* The shift that best lays the fixes from `first` up to `end` on a course, or NaN. */
trk_vec3 tm_find_shift(const fix_list *fixes, size_t first, size_t end, const course *way);

/* These return false if memory runs out. */

/* Adds a notice, which goes on from the name of a log. */
__attribute__((format(PRINTF_STYLE, 4, 5))) bool
tm_laps_tell(trk_laps *laps, const trk_laps_desc *desc, size_t log, const char *format, ...);

bool tm_align_logs(trk_laps *laps, const trk_laps_desc *desc, const course *way);

/* Lists the stretches as laps. `length` is that of an ordinary one. */
bool tm_list_results(trk_laps *laps, const trk_laps_desc *desc, double length);

/* The course that laps are measured along beside this one: the track, or else this lap, which is
 * made in `own`. Release its stations. Returns NULL if memory runs out. */
const course *tm_laps_course(const trk_laps *laps, size_t lap, course *own);

/* A lap or, from the index `lap_count` on, the first drive of a log that has none. If there is no
 * such thing, it is zero. */
stretch tm_laps_drive(const trk_laps *laps, size_t index);

/* Cuts two drives down to the longest stretch that both cover, and makes the course of the first.
 * Errors: INPUT if there is none, MEMORY. */
bool tm_narrow_to_shared(const fix_list *fixes, stretch parts[2], course *way, trk_error *error);

/* Errors: INPUT if there is no lap of this index. */
bool tm_laps_check_index(const trk_laps *laps, size_t lap, trk_error *error);

/* A lap as a new track of one open path. With `for_loop`, it has only the fixes that tell the
 * circuit's shape: no repeats, and none of a standstill. */
trk_track *tm_laps_copy(const trk_laps *laps, size_t lap, bool for_loop, trk_error *error);

#endif
