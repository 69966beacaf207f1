/* Made-up logs: a car drives round a route of known length, with all that goes wrong in real ones.
 */
#ifndef TESTS_TRACK_LAPS_LOGS_H
#define TESTS_TRACK_LAPS_LOGS_H

#include "io/tracks.h"

typedef struct route {
    trk_vec3 (*at)(double s); /* for s from 0 to the length */
    double length;
} route;

extern const route circle;   /* of radius 100, anticlockwise from (100, 0) */
extern const route hairpins; /* two legs of 300 that are 12 apart, from (0, 0) along x */
extern const route eight;    /* two loops, whose legs cross at right angles at the start, (0, 0) */

trk_vec3 route_at(const route *way, double s, double offset);

typedef struct logger {
    const route *way;
    double s, time; /* of the car */
    double offset;  /* to the left of the route */
    double noise;   /* the standard deviation of each coordinate */
    double rate;    /* rows a second; 0 is 10 */
    size_t repeats; /* rows after each fix that repeat it */
    bool is_off;    /* it writes no rows */
    uint64_t random;
    size_t tick;
    trk_knot *knots;
    double *times, *speeds;
    size_t count, capacity;
} logger;

void drive(logger *log, double distance, double speed);
void stand(logger *log, double seconds, double jitter);

/* A whole turn to the right of the route, round a circle of this radius. */
void spin(logger *log, double radius, double seconds);

/* The log as a track, with times and speeds. It frees the logger's rows. */
trk_track *finish_log(logger *log);

/* A run-up of 50, a lap at 20 m/s, a lap at 25 m/s, and a run-out of 50. */
trk_track *two_laps(logger log);

/* The route as a loop of many knots. */
trk_track *route_as_track(const route *way);

/* With the gate at a point, or anywhere for NULL. It fails the test on an error. */
trk_laps *laps_of(const trk_track *log, const trk_vec3 *gate);

double gaussian(uint64_t *random);

#endif
