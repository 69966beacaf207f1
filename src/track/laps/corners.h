/* The corners of a course, and how laps take them.
 *
 * A corner is a stretch over which the course keeps bending one way, by enough in all. So the
 * halves of a chicane are two, and the wobble of a receiver or a driver is none. */
#ifndef TRACK_LAPS_CORNERS_H
#define TRACK_LAPS_CORNERS_H

#include "track/laps/course.h"

/* Writes the place, turn, entry and exit of up to one corner for every four stations, and returns
 * how many; or SIZE_MAX if memory runs out. */
size_t tm_find_corners(const course *way, const trk_allocator *allocator, trk_corner *corners);

/* Sets the rest of the table's corners, and fills `passes` with those of one trace after another.
 */
void tm_measure_corners(const trk_comparison *table, trk_corner *corners, trk_corner_pass *passes);

/* The row of a comparison that is nearest to s. */
static inline size_t row_at(const trk_comparison *table, double s) {
    double last = (double)table->row_count - 1;
    return (size_t)clamp(round(share_between(0, table->s[table->row_count - 1], s) * last), 0,
                         last);
}

#endif
