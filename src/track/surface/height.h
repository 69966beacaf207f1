/* The one height of the surface, for whoever asks.
 *
 * Within a junction it is that of the junction's triangles. A road that was raised there leaves
 * through a portal with some lift, and a ramp takes that back: a vertical curve, an even grade and
 * another curve, as a road is designed. A ramp ends before the next portal, so no junction depends
 * on another, and it is worked out whenever it is needed, so it is never out of date. */
#ifndef TRACK_SURFACE_HEIGHT_H
#define TRACK_SURFACE_HEIGHT_H

#include "track/surface/surface.h"

#define MAX_RAMP_WIDTHS 30.0

typedef struct ramp {
    double s;      /* of its portal */
    double length; /* 0 if there is no lift to take back */
    lift start;    /* whose slopes are away from the portal */
    double step;   /* between rows that follow it closely enough */
} ramp;

/* A road from one piece to the next. On a loop, its positions and s may pass either end. */
typedef struct approach {
    interval along;
    const piece *pieces[2]; /* before and after it; NULL at an open end */
    double piece_start;     /* the position of the one before */
    ramp ramps[2];
} approach;

/* That before the road's piece of this number, which may be their count. It lacks its ramps. */
approach tm_bare_approach(const road *on, size_t number);

approach tm_with_ramps(const road *on, approach way);

static inline approach tm_approach(const road *on, size_t number) {
    return tm_with_ramps(on, tm_bare_approach(on, number));
}

/* The greatest slope that it adds to the centre line. */
double tm_ramp_grade(const ramp *own);

lift tm_approach_lift(const approach *way, double s);

/* The step of the ramps that reach between two values of s; infinite if none does. */
double tm_approach_step(const approach *way, double from, double to);

/* The piece that holds a place of the path with this id, or NULL. */
const piece *tm_piece_at(const surface *all, uint32_t id, double s);

/* How far the surface is above a point of the path's own mesh, whose s is given. */
double tm_lift_at(const surface *all, uint32_t id, trk_vec3 point, double s);

/* A point of a junction's deck. */
typedef struct deck_hit {
    const piece *on;
    trk_vec3 corners[3], point;
    double distance; /* from the point that was asked about, or along the ray */
    double v;
} deck_hit;

/* The nearest point within `tolerance` in plan. */
bool tm_junction_pick(const junction *own, double x, double y, double tolerance, deck_hit *hit);

/* `direction` is a unit vector. */
bool tm_junction_pick_ray(const junction *own, trk_vec3 origin, trk_vec3 direction, deck_hit *hit);

/* The position on its road that is beside a hit. */
double tm_hit_position(const surface *all, const deck_hit *hit);

#endif
