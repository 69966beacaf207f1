/* Knots for the sake of the edges.
 *
 * Widths, bank and up vectors are blended along each span, so where they change on a straight, the
 * centre line's knots are too few. Surveyed widths are also noisy, and to follow every ripple would
 * undo the fit. So the worst are followed first, and the least only while few knots are added. */
#ifndef TRACK_FIT_EDGES_H
#define TRACK_FIT_EDGES_H

#include "track/fit/spline.h"

/* Splits spans. Returns false if memory runs out. */
bool tm_follow_edges(spline *curve, const knot_range *range, double tolerance);

#endif
