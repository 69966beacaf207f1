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
    double blur; /* the usual distance between the fixes that it is made from, or 0 */
    bool closed; /* s then goes on rising, lap after lap */
} course;

/* Each returns false if memory runs out. Release `stations` with the allocator of `fixes`. A
 * track's course starts at the gate, and runs its way; with no gate, it is open. */
bool tm_course_of_lap(course *way, const fix_list *fixes, const stretch *lap);
bool tm_course_of_track(course *way, const fix_list *fixes, const trk_mesh *track,
                        const trk_gate *gate);

/* The s that is nearest to a car with this heading, anywhere on the course, or NaN if it is off it.
 */
double tm_course_locate(const course *way, trk_vec3 point, trk_vec3 heading);

/* The s, from 0 to the length, of the station that is nearest to a point, however far that is. */
double tm_course_nearest(const course *way, trk_vec3 point);

/* The course at any s. An open one stops at its ends. */
station tm_course_at(const course *way, double s);

/* A car on its way round a course, in either direction. Start it with new_follower. */
typedef struct follower {
    const course *way;
    trk_vec3 shift;    /* added to each fix */
    double s;          /* where it was last on the course; NaN until it has been */
    double sense;      /* 1 with the course, or -1 against it */
    double furthest;   /* in that sense */
    trk_vec3 position; /* at `s`... */
    double travelled;  /* ...with this */
    double searched;   /* what it had travelled at the last search */
    bool is_lost;
} follower;

static inline follower new_follower(const course *way) {
    return (follower){.way = way, .s = NAN, .sense = 1, .searched = -INFINITY, .is_lost = true};
}

/* Takes a later fix of the same drive. Returns its s, or NaN if it is off the course. */
double tm_follow(follower *car, const fix_list *fixes, size_t index);

/* The times at which a lap first reaches `count` places, which rise from 0 to the course's length.
 * They run from the lap's start to its end, and never fall. Its fixes are moved by `shift`. */
void tm_course_times(const course *way, const fix_list *fixes, const stretch *lap, trk_vec3 shift,
                     const double *places, size_t count, double *times);

#endif
