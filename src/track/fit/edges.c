/* Knots for the sake of the edges. */
#include "track/fit/edges.h"

#include "track/shape/knots.h"

#define COARSEST 0.05 /* of the greatest width: an edge this far off always gets a knot */
#define FINER 0.8
#define SPARE_SHARE 0.25 /* of the centre line's knots, and SPARE_KNOTS more, may be added */

enum { SPARE_KNOTS = 12, LONG_SPAN = 256 };

/* How far an edge would be from its place, as widths, bank and up are blended along a span. */
static double edge_error(const trk_knot *from, const trk_knot *to, double t, const trk_knot *own) {
    double reach = greater(own->width_left, own->width_right);
    double turn = fabs(from->bank + t * (to->bank - from->bank) - own->bank);
    if (from->flags & to->flags & own->flags & TRK_KNOT_UP)
        turn +=
            v3_distance(v3_unit(v3_lerp(v3_unit(from->up), v3_unit(to->up), t)), v3_unit(own->up));
    double left = from->width_left + t * (to->width_left - from->width_left) - own->width_left;
    double right = from->width_right + t * (to->width_right - from->width_right) - own->width_right;
    return greater(greater(fabs(left), fabs(right)), turn * reach);
}

/* The greatest width, or 0 if the edges keep one place beside the centre line. */
static double varying_width(const knot_range *range) {
    const trk_knot *first = &range->desc.knots[range->first];
    double widest = 0;
    bool varies = false;
    for (size_t place = 0; place < range->count; place++) {
        const trk_knot *knot = &range->desc.knots[range_index(range, place)];
        varies |= is_step(first, knot) || knot->flags & TRK_KNOT_UP;
        widest = greater(widest, knot->width_left + knot->width_right);
    }
    return varies ? widest : 0;
}

/* Sets a span's `error`, here in metres, and its `worst` sample. A long span is cut near its middle
 * at worst, so that a slow change costs no more than a few passes over the samples. */
static void measure_edges(const spline *curve, const knot_range *range, fit_span *span) {
    const sample *at = curve->samples->at;
    trk_knot from = tm_range_knot(range, at[span->first].leaves);
    trk_knot to = tm_range_knot(range, at[span->last].arrives);
    double scale = 1 / span->extent;
    span->error = 0;
    for (size_t i = span->first + 1; i < span->last; i++) {
        size_t place = (size_t)at[i].leaves;
        if (at[i].leaves != (double)place)
            continue; /* between knots they are a blend already */
        double error = edge_error(&from, &to, (at[i].u - at[span->first].u) * scale,
                                  &range->desc.knots[range_index(range, place)]);
        if (error > span->error) {
            span->error = error;
            span->worst = i;
        }
    }
    size_t margin = span->last - span->first > LONG_SPAN ? (span->last - span->first) / 4 : 0;
    span->worst = (size_t)clamp((double)span->worst, (double)(span->first + margin),
                                (double)(span->last - margin));
}

static size_t count_misses(const spline *curve, const knot_range *range, double allowed) {
    size_t count = 0;
    for (fit_span *span = curve->spans; span < curve->spans + curve->count; span++) {
        if (isinf(span->error))
            measure_edges(curve, range, span);
        count += span->error > allowed;
    }
    return count;
}

bool tm_follow_edges(spline *curve, const knot_range *range, double tolerance) {
    double width = varying_width(range);
    double coarsest = greater(COARSEST * width, tolerance);
    size_t most = curve->count + (size_t)(SPARE_SHARE * (double)curve->count) + SPARE_KNOTS;
    for (double allowed = coarsest; width > 0;) {
        size_t misses = count_misses(curve, range, allowed);
        if (misses == 0 ? allowed == tolerance : allowed < coarsest && curve->count + misses > most)
            break;
        for (fit_span *span = curve->spans; span < curve->spans + curve->count; span++) {
            if (span->error > allowed) {
                span->split = span->worst;
                curve->samples->at[span->split].weight = 1;
            }
        }
        if (!tm_spline_split(curve))
            return false;
        if (misses == 0)
            allowed = greater(FINER * allowed, tolerance);
    }
    for (size_t i = 0; i < curve->count; i++)
        curve->spans[i].error = INFINITY; /* the centre line's is yet to be measured */
    return true;
}
