/* Cars on a fixed track, as their fixes arrive: where each is, its lap times and its place.
 *
 * A car's progress is its s, counted on through every lap, and the order is that of progress. Its
 * gap is the time since the first car passed where it is, which a ring of marks round the lap
 * remembers. A fix costs one locate, and nothing grows with time: a race of a day takes the memory
 * of one of a minute. */
#ifndef VIEWER_LIVE_RACE_H
#define VIEWER_LIVE_RACE_H

#include <trackmesh/laps.h>
#include <trackmesh/query.h>

#include "viewer/live/feed.h"

enum { MAX_CARS = 256, TRAIL_POINTS = 32, RACE_MARKS = 256 };

typedef struct car {
    char *name;    /* "" if the rows name no car */
    size_t number; /* in order of appearance */
    trk_location at;
    double time;     /* of its last fix: the row's own, or else when that arrived */
    double progress; /* in laps from s = 0; on an open track, the share of its length */
    double gap;      /* in seconds; NaN until it has passed a mark */
    long laps_down;
    double speed; /* m/s: the row's own, or else over the last half second; NaN until it is known */
    double delta; /* to its best lap, at the last mark; NaN until it has one */
    double lap_start; /* when it passed mark 0; NaN until it has */
    float mark_times[RACE_MARKS],
        best_times[RACE_MARKS]; /* from there; the first is a whole lap's */
    trk_vec3 paced_from;        /* where it was at `paced_time` */
    double paced_time;
    trk_lap_timer *timer;
    trk_vec3 trail[TRAIL_POINTS]; /* a ring; see car_trail */
    size_t trail_count;           /* of all points so far */
    double trail_time;
    double first_progress;
} car;

typedef struct race_mark {
    bool passed;
    long lap;    /* the latest on which a car has passed here */
    double time; /* when the first did */
} race_mark;

/* Starts as zeros. */
typedef struct race {
    car *cars[MAX_CARS]; /* the leader first, as of the last race_poll */
    size_t car_count;
    double time; /* of the latest fix */
    bool runs_backwards;

    trk_gate gate;
    trk_vec3 start; /* by this and the next two, a changed circuit is noticed */
    double length;
    bool closed;
    bool has_lap_offset;
    double lap_offset; /* whole laps of progress, less the number in the rows */
    race_mark marks[RACE_MARKS];
} race;

/* feed_poll into the race, which is held on `circuit`. The race starts
 * again if the file does, or if the circuit has become another. */
bool race_poll(race *r, feed *from, const trk_mesh *circuit, bool closed, double seconds,
               trk_error *error);
void race_clear(race *r);

/* The time on the lap under way; NaN before the car has crossed the line. */
double car_lap_time(const car *c);

/* Whether nothing has come from it for some seconds, by the others' clock. */
bool car_is_silent(const race *r, const car *c);

/* Writes where it has been in the last few seconds, ending where it is, and returns the count. */
size_t car_trail(const car *c, trk_vec3 points[TRAIL_POINTS + 1]);

#endif
