/* Knots for the sake of the edges.
 *
 * Widths, bank and up vectors are blended along each span, so where they change on a straight, the
 * centre line's knots are too few. An edge is off by the error of the centre line and that of the
 * blend together. */
#ifndef TRACK_FIT_EDGES_H
#define TRACK_FIT_EDGES_H

#include "track/fit/spline.h"

/* Asks for a knot in each span of a solved spline that has an edge too far off. Returns whether any
 * has. */
bool tm_mark_edge_misses(spline *curve, const fit_range *range, double tolerance);

#endif
