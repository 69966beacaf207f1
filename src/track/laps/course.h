/* The way round a circuit, against which laps are measured.
 *
 * A course is a row of evenly spaced stations from the gate to the gate. Each has a line across the
 * direction of travel, and a car is at a station's s when it crosses that line:
 *
 *        |     |     |      \
 *     ---o-----o-----o--._   \    /
 *     . .|. . .|. . .|.   `o  \  /     the car may take any line
 *        |     |     |  ` . \  o
 *
 * A car is followed from station to station, so it keeps to its own leg of a hairpin, and its own
 * branch where the circuit crosses itself. */
#ifndef TRACK_LAPS_COURSE_H
#define TRACK_LAPS_COURSE_H

#include "track/laps/fixes.h"

typedef struct station {
    trk_vec3 position, forward;
    double time; /* from the gate, on a course that is made from a lap */
} station;

/* Starts as zeros. */
typedef struct course {
    station *stations;
    size_t count; /* at least two */
    double length, spacing;
    double grain;
} course;

/* Each returns false if memory runs out. Release `stations` with the allocator of `fixes`. */
bool tm_course_of_lap(course *way, const fix_list *fixes, const stretch *lap);
bool tm_course_of_track(course *way, const fix_list *fixes, const trk_mesh *track,
                        const trk_gate *gate);

/* The s that is nearest to a car with this heading, anywhere on the course, or NaN if it is off it.
 */
double tm_course_locate(const course *way, trk_vec3 point, trk_vec3 heading);

/* The course at an s from 0 to its length. */
station tm_course_at(const course *way, double s);

/* The times at which a lap first reaches the ends of `parts` equal parts of the course. It writes
 * parts + 1 of them, from the lap's start to its end, and they never fall. */
void tm_course_times(const course *way, const fix_list *fixes, const stretch *lap, size_t parts,
                     double *times);

#endif
