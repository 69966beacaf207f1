/* Choosing a spline's knots.
 *
 * It starts with as few as can be. For some rounds all the knots are laid anew, closer where the
 * error was greater, until it is about even. That gives few knots, and spans of like lengths.
 *
 * Then what still misses is mended. A span that misses a sample by a little first gives that sample
 * more weight, which moves the whole span and adds no wiggle. If it misses by much, or goes on
 * missing, it is split. With a knot at every sample the spline would pass through them all, so this
 * always ends.
 *
 * A long span is judged by a few of its samples until it is nearly right, and a span is measured
 * again only once it may have moved out of the tolerance. So the samples are visited a few times
 * each, however many there are. */
#ifndef TRACK_FIT_REFINE_H
#define TRACK_FIT_REFINE_H

#include "track/fit/spline.h"

/* Fits `curve`, which has only its samples, to within `tolerance`. Returns false if memory runs
 * out. */
bool tm_spline_refine(spline *curve, const fit_range *range, double tolerance);

/* The greatest distance of a sample from the curve, guides apart. */
double tm_spline_greatest_error(const spline *curve);

#endif
