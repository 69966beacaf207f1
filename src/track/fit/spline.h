/* A cubic B-spline that is fitted to samples by least squares.
 *
 * Its knots are at samples, and its curvature is continuous at all but corners. Each span keeps the
 * sums over its samples that the normal equations need. So when a knot is added, only two spans are
 * summed again, and solving costs the same for each span however many samples it has.
 *
 * See Dierckx, Curve and Surface Fitting with Splines, for the method. */
#ifndef TRACK_FIT_SPLINE_H
#define TRACK_FIT_SPLINE_H

#include "track/fit/samples.h"

typedef struct fit_span {
    size_t first, last;            /* samples */
    double extent;                 /* of u */
    bool starts_sharp, ends_sharp; /* at a corner or an open end, where three knots coincide */
    size_t stride;     /* between those that are in the sums; 0 if the sums are out of date */
    double moments[7]; /* the sums of weight * t^k */
    trk_vec3 pulls[4]; /* the sums of weight * t^k * position */
    trk_vec3 curve[4]; /* the coefficients of t^k, for t from 0 to 1 */
    double drift;      /* how far the curve may have moved since this was last set to 0 */

    /* For choosing knots. */
    double error;  /* the greatest, as a share of what is allowed */
    size_t worst;  /* the sample that has it */
    size_t tries;  /* at meeting the tolerance with no new knot */
    size_t split;  /* the sample at which to add a knot, or 0 */
    double demand; /* how many spans it should become */
} fit_span;

/* Starts with only its samples. */
typedef struct spline {
    sample_list *samples;
    fit_span *spans;
    size_t count, capacity;
} spline;

/* Each function that returns bool returns false if memory runs out. */

/* Makes the spans between the ends, the corners and the samples that need a knot. */
bool tm_spline_start(spline *curve);
void tm_spline_free(spline *curve);

/* Adds the knots that the spans' `split` ask for. */
bool tm_spline_split(spline *curve);

/* Moves the knots that may move, and adds or removes some, as the spans' `demand` asks. */
bool tm_spline_respace(spline *curve);

/* The sample of a span, ends included, whose parameter is nearest to `u`. */
size_t tm_span_sample_near(const spline *curve, const fit_span *span, double u);

/* Sums every `stride`th sample of a span. */
void tm_spline_sum(const spline *curve, fit_span *span, size_t stride);

/* Sets each span's curve. Sums that are out of date are first made from all samples. */
bool tm_spline_solve(spline *curve);

static inline trk_vec3 span_point(const fit_span *span, double t) {
    const trk_vec3 *c = span->curve;
    return v3_add_scaled(c[0], v3_add_scaled(c[1], v3_add_scaled(c[2], c[3], t), t), t);
}

/* The derivative by t. */
static inline trk_vec3 span_slope(const fit_span *span, double t) {
    const trk_vec3 *c = span->curve;
    return v3_add_scaled(c[1], v3_add_scaled(v3_scale(c[2], 2), c[3], 3 * t), t);
}

#endif
