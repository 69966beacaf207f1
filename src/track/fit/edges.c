/* Knots for the sake of the edges. */
#include "track/fit/edges.h"

#include "track/shape/knots.h"

#define SURE_SHARE 0.97 /* of the tolerance, as only the old knots are measured */

enum { LONG_SPAN = 256 };

/* How far an edge would be from its place, as widths, bank and up are blended along a span. The
 * knot `own` is `aside` to the left of the new centre line. A smooth curve eases each from knot to
 * knot, by at most t (1 - t) of its change. */
static double edge_error(const trk_knot *from, const trk_knot *to, double t, const trk_knot *own,
                         double aside, bool eases) {
    double ease = eases ? t * (1 - t) : 0, reach = greater(own->width_left, own->width_right);
    double roll = to->bank - from->bank;
    double turn = fabs(from->bank + t * roll - own->bank) + ease * fabs(roll);
    if (from->flags & to->flags & own->flags & TRK_KNOT_UP)
        turn +=
            v3_distance(v3_unit(v3_lerp(v3_unit(from->up), v3_unit(to->up), t)), v3_unit(own->up));
    double left = to->width_left - from->width_left, right = to->width_right - from->width_right;
    return greater(
        greater(fabs(from->width_left + t * left - own->width_left - aside) + ease * fabs(left),
                fabs(from->width_right + t * right - own->width_right + aside) +
                    ease * fabs(right)),
        turn * reach);
}

static bool edges_vary(const fit_range *range) {
    const trk_knot *first = &range->desc.knots[range->first];
    for (size_t place = 0; place < range->count; place++) {
        const trk_knot *knot = &range->desc.knots[range_index(range, place)];
        if (is_step(first, knot) || knot->flags & TRK_KNOT_UP)
            return true;
    }
    return false;
}

/* The sample at which to split a span, or 0. A long span is cut near its middle at worst, so that a
 * slow change costs no more than a few passes over the samples. */
static size_t worst_edge(const spline *curve, const fit_range *range, const fit_span *span,
                         double allowed) {
    const sample *at = curve->samples->at;
    trk_knot from = tm_range_knot(range, at[span->first].leaves);
    trk_knot to = tm_range_knot(range, at[span->last].arrives);
    size_t worst = 0;
    for (size_t i = span->first + 1; i < span->last; i++) {
        size_t place = (size_t)at[i].leaves;
        if (at[i].leaves != (double)place)
            continue; /* between knots they are a blend already */
        double t = (at[i].u - at[span->first].u) / span->extent;
        trk_vec3 offset = v3_sub(at[i].position, span_point(span, t));
        double aside = at[i].slack > 0 ? 0 : v3_cross(v3_unit(span_slope(span, t)), offset).z;
        double error = edge_error(&from, &to, t, &range->desc.knots[range_index(range, place)],
                                  aside, range->desc.curve == TRK_CURVE_SMOOTH);
        worst = error > allowed ? i : worst;
        allowed = greater(allowed, error);
    }
    size_t margin = span->last - span->first > LONG_SPAN ? (span->last - span->first) / 4 : 0;
    return worst ? (size_t)clamp((double)worst, (double)(span->first + margin),
                                 (double)(span->last - margin))
                 : 0;
}

bool tm_mark_edge_misses(spline *curve, const fit_range *range, double tolerance) {
    bool misses = false;
    for (size_t i = edges_vary(range) ? curve->count : 0; i-- > 0;) {
        fit_span *span = &curve->spans[i];
        span->split = worst_edge(curve, range, span, SURE_SHARE * tolerance);
        if (span->split)
            curve->samples->at[span->split].weight = 1;
        misses |= span->split != 0;
    }
    return misses;
}
