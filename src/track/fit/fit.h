/* Fitting and smoothing a range of knots.
 *
 *   samples.c  the points to fit, with noise.c and corners.c
 *   spline.c   the least-squares spline for given knots, with band.c
 *   refine.c   chooses knots until it is near enough, with edges.c
 *   fit.c      turns the spline into knots with handles
 *   smooth.c   moves the old knots onto a spline with evenly spaced ones */
#ifndef TRACK_FIT_FIT_H
#define TRACK_FIT_FIT_H

#include "track/fit/samples.h"

/* New knots for a range. Starts with only its allocator; release both arrays with that. */
typedef struct new_knots {
    const trk_allocator *allocator;
    trk_knot *knots;
    double *places; /* in the range, from which each takes its channels */
    size_t count;
    double greatest_error;
    size_t ignored_count;
    double noise;
} new_knots;

fit_range tm_knot_range(const trk_path *path, size_t first, size_t count);

/* Each returns false if memory runs out. */
bool tm_fit_range(new_knots *result, const fit_range *range, double max_error);
bool tm_smooth_range(new_knots *result, const fit_range *range, double length);

/* For those two. */
bool tm_new_knots_reserve(new_knots *result, size_t count);
bool tm_new_knots_copy(new_knots *result, const fit_range *range);
void tm_new_knots_join(new_knots *result, const fit_range *range);

#endif
