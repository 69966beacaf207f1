/* Choosing a spline's knots. */
#include "track/fit/refine.h"

#include <assert.h>

#include "track/fit/edges.h"

#define LEAST_TOLERANCE 1e-7 /* rounding may leave this much */

/* Errors, as shares of what is allowed. */
#define NO_MATTER 0.1
#define AIM 0.7        /* of even spacing */
#define NEAR_MISS 1.5  /* that weights may mend */
#define ROUGH_MISS 2.0 /* that a few of a span's samples are enough to show */
#define FAR_MISS 8.0   /* that a knot in the next span cannot mend */

#define CLEARLY_WORSE 0.9
#define NEW_WEIGHT 0.2 /* of a span's samples together, which those that it misses get */
#define WEIGHT_GROWTH 1.5
#define LEAST_HALF 0.4 /* of a span that is split */
#define UNEVEN 1.5     /* times as long as a span nearby */
#define LEAST_DEMAND 0.5
#define VICTIMS_DEMAND 0.8
#define MOST_DEMAND 4.0

enum { ROUGH_SAMPLES = 32, NEWTON_STEPS = 3, MAX_TRIES = 3, CALM_ROUNDS = 4, PATIENT_ROUNDS = 16 };

typedef struct refinement {
    spline *curve;
    double tolerance;
    bool hurried; /* every miss gets a knot at once, as each round costs a solve of all spans */
} refinement;

/* ---- Errors ---------------------------------------------------------------------------------- */

/* From a sample to the curve: not less than the true distance, and no more than that or `enough`.
 * The nearest place may be a little way along, even in the next span. */
static double distance_to(const spline *curve, const fit_span *span, double t, trk_vec3 point,
                          double enough) {
    const fit_span *last = &curve->spans[curve->count - 1];
    double least = INFINITY;
    for (int step = 0;; step++) {
        trk_vec3 offset = v3_sub(point, span_point(span, t));
        least = lesser(v3_dot(offset, offset), least);
        if (least <= enough * enough || step == NEWTON_STEPS)
            return sqrt(least);
        trk_vec3 slope = span_slope(span, t);
        double along = v3_dot(offset, slope);
        if (along * along <= 1e-4 * least * v3_dot(slope, slope))
            return sqrt(least);
        t += along / v3_dot(slope, slope);
        const fit_span *next = t < 0 && span > curve->spans ? span - 1
                               : t > 1 && span < last       ? span + 1
                                                            : span;
        if (next != span)
            t = (next < span) + (t - (next > span)) * span->extent / next->extent;
        span = next;
        t = clamp(t, 0, 1);
    }
}

/* A sample's distance from the curve, as a share of what is allowed. Below `enough` it is a bound.
 */
static double sample_error(const refinement *fit, const fit_span *span, size_t index,
                           double enough) {
    const sample *at = fit->curve->samples->at;
    double t = (at[index].u - at[span->first].u) / span->extent;
    double allowed = fit->tolerance + at[index].slack;
    return distance_to(fit->curve, span, t, at[index].position, enough * allowed) / allowed;
}

static void measure(const refinement *fit, fit_span *span) {
    span->error = span->drift = 0;
    for (size_t i = span->first; i <= span->last; i += span->stride) {
        double error = sample_error(fit, span, i, greater(span->error, NO_MATTER));
        if (!(error <= span->error)) {
            span->error = error;
            span->worst = i;
        }
    }
}

double tm_spline_greatest_error(const spline *curve) {
    const sample *at = curve->samples->at;
    double greatest = 0;
    for (const fit_span *span = curve->spans; span < curve->spans + curve->count; span++) {
        double scale = 1 / span->extent;
        for (size_t i = span->first; i < span->last; i++)
            if (at[i].slack == 0)
                greatest = greater(greatest,
                                   distance_to(curve, span, (at[i].u - at[span->first].u) * scale,
                                               at[i].position, greatest));
    }
    return greatest;
}

/* ---- Mending a span -------------------------------------------------------------------------- */

static void weigh_misses(const refinement *fit, fit_span *span) {
    sample *at = fit->curve->samples->at;
    double boost = NEW_WEIGHT * (double)(span->last - span->first);
    double misses = 0;
    for (size_t i = span->first; i < span->last; i++)
        misses += sample_error(fit, span, i, 1) > 1;
    for (size_t i = span->first; i < span->last; i++)
        if (sample_error(fit, span, i, 1) > 1)
            at[i].weight = (float)(WEIGHT_GROWTH * at[i].weight + boost / misses);
    span->stride = 0;
}

/* Towards the worst sample, but not so far that the two halves are very unequal. */
static size_t choose_split(const spline *curve, const fit_span *span) {
    const sample *at = curve->samples->at;
    double extent = span->extent;
    double goal = clamp(at[span->worst].u, at[span->first].u + LEAST_HALF * extent,
                        at[span->last].u - LEAST_HALF * extent);
    size_t index = tm_span_sample_near(curve, span, goal);
    return index + (index == span->first) - (index == span->last);
}

/* A guide that becomes a knot must count, or nothing would settle the curve there. */
static void split_at(spline *curve, fit_span *span, size_t index) {
    sample *at = curve->samples->at;
    for (size_t i = span->first; span->tries > 0 && i < span->last; i++)
        at[i].weight = at[i].weight > 0 ? 1.0F : 0.0F;
    at[index].weight = 1;
    span->split = index;
}

static bool can_split(const fit_span *span) {
    return span->last - span->first > 1;
}

static fit_span *span_beside(const spline *curve, size_t index, ptrdiff_t offset) {
    ptrdiff_t count = (ptrdiff_t)curve->count;
    ptrdiff_t place = (ptrdiff_t)index + offset;
    assert(count > 0);
    if (place >= 0 && place < count)
        return &curve->spans[place];
    return &curve
                ->spans[curve->samples->loops ? (place % count + count) % count : (ptrdiff_t)index];
}

/* A span that is too long for its bend pushes its short neighbours off their samples as well. More
 * knots in those would only make a ripple. Returns the span to blame for one's error. */
static fit_span *culprit(const spline *curve, size_t index) {
    fit_span *blamed = &curve->spans[index];
    double longest = UNEVEN * blamed->extent;
    double error = blamed->error;
    for (ptrdiff_t offset = -2; offset <= 2; offset++) {
        fit_span *other = span_beside(curve, index, offset);
        if (other->extent > longest && can_split(other) && other->error >= error / 2) {
            longest = other->extent;
            blamed = other;
        }
    }
    return blamed;
}

/* A span of one step is held off its samples by the spans around, so the nearest of those that has
 * room is split, or `all` of them. Returns false if none has. */
static bool split_nearby(spline *curve, size_t index, bool all) {
    enum { REACH = 8 };
    bool found = false;
    for (ptrdiff_t offset = 1; offset <= REACH && (all || !found);
         offset = offset > 0 ? -offset : 1 - offset) {
        fit_span *other = span_beside(curve, index, offset);
        found |= can_split(other);
        if (can_split(other) && !other->split) {
            other->worst = offset > 0 ? other->first : other->last;
            split_at(curve, other, choose_split(curve, other));
        }
    }
    return found;
}

/* Returns whether the span, or one near it, has changed or will. */
static bool mend(const refinement *fit, size_t index) {
    spline *curve = fit->curve;
    fit_span *span = &curve->spans[index];
    if (span->split)
        return true;
    if (span->stride > 1 && span->error <= ROUGH_MISS) {
        tm_spline_sum(curve, span, 1);
        span->drift = INFINITY;
        return true;
    }
    if (span->error <= 1)
        return false;
    if (!fit->hurried && span->error <= NEAR_MISS && span->tries < MAX_TRIES) {
        span->tries++;
        weigh_misses(fit, span);
        return true;
    }
    /* A knot in a neighbour may well do for both. */
    const fit_span *before = span_beside(curve, index, -1);
    const fit_span *after = span_beside(curve, index, 1);
    if (!fit->hurried && span->error <= FAR_MISS &&
        (before->split || after->split ||
         CLEARLY_WORSE * greater(before->error, after->error) > span->error))
        return false;
    fit_span *blamed = culprit(curve, index);
    if (blamed != span && !blamed->split)
        split_at(curve, blamed, choose_split(curve, blamed));
    if (blamed != span && !fit->hurried)
        return true;
    if (!can_split(span))
        return split_nearby(curve, index, fit->hurried);
    split_at(curve, span, choose_split(curve, span));
    return true;
}

/* ---- Rounds ---------------------------------------------------------------------------------- */

/* A loop needs three spans to enclose anything. */
static void mark_first_knots(sample_list *samples, double tolerance) {
    size_t count = 1;
    for (size_t i = 1; i < samples->count; i++) {
        samples->at[i].needs_knot |= tolerance == 0 && samples->at[i].weight > 0;
        count += samples->at[i].needs_knot || samples->at[i].is_corner;
    }
    for (size_t third = 1; samples->loops && count < 3 && third < 3; third++) {
        sample *at = &samples->at[third * samples->count / 3];
        at->needs_knot = true;
        at->weight = 1;
    }
}

static bool solve_and_measure(const refinement *fit) {
    spline *curve = fit->curve;
    for (fit_span *span = curve->spans; span < curve->spans + curve->count; span++)
        if (span->stride == 0 && span->tries == 0)
            tm_spline_sum(curve, span, (span->last - span->first) / ROUGH_SAMPLES | 1);
    if (!tm_spline_solve(curve))
        return false;
    for (fit_span *span = curve->spans; span < curve->spans + curve->count; span++)
        if (!(span->error + span->drift / fit->tolerance <= 1))
            measure(fit, span);
    return true;
}

/* A cubic's error goes with the fourth power of its length, which tells how many spans each should
 * become. A round is calm if it adds less than half as many again. */
static bool even_out_errors(const refinement *fit) {
    spline *curve = fit->curve;
    for (int calm = 0; calm < CALM_ROUNDS;) {
        size_t count = curve->count;
        if (!solve_and_measure(fit))
            return false;
        for (fit_span *span = curve->spans; span < curve->spans + count; span++)
            span->demand = clamp(sqrt(sqrt(span->error / AIM)), LEAST_DEMAND, MOST_DEMAND);
        for (size_t i = 0; i < count; i++) {
            fit_span *span = &curve->spans[i];
            fit_span *blamed = culprit(curve, i);
            if (blamed != span) {
                blamed->demand = greater(blamed->demand, span->demand);
                span->demand = lesser(span->demand, VICTIMS_DEMAND);
            }
        }
        if (!tm_spline_respace(curve))
            return false;
        calm += 2 * curve->count < 3 * count;
    }
    return true;
}

static bool mend_all(refinement *fit) {
    bool changed = true;
    for (int round = 0; changed; round++) {
        fit->hurried = round >= PATIENT_ROUNDS;
        if (!tm_spline_split(fit->curve) || !solve_and_measure(fit))
            return false;
        changed = false;
        for (size_t i = 0; i < fit->curve->count; i++)
            changed |= mend(fit, i);
    }
    return true;
}

bool tm_spline_refine(spline *curve, const fit_range *range, double tolerance) {
    refinement fit = {curve, greater(tolerance, LEAST_TOLERANCE), false};
    mark_first_knots(curve->samples, tolerance);
    if (!tm_spline_start(curve))
        return false;
    bool done = tolerance == 0 || even_out_errors(&fit);
    do
        done = done && mend_all(&fit);
    while (done && tolerance > 0 && tm_mark_edge_misses(curve, range, tolerance));
    return done;
}
