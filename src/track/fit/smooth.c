/* Smoothing: the old knots move onto a least-squares spline whose own knots are evenly spaced.
 *
 * Unlike an average of neighbours, that does not pull a bend inwards, and its cost does not depend
 * on the length that is smoothed over. */
#include "platform/memory.h"
#include "track/fit/fit.h"
#include "track/fit/spline.h"
#include "track/shape/knots.h"

#define KNOT_SPACING 0.75 /* of the length; a spline follows only waves of over two spans */
#define NOISE_SHARE 0.02  /* of the length, which serves as the tolerance in telling noise */

/* Corners are smoothed too, and guides hold the curve over long steps. */
static void space_knots(sample_list *samples, double length) {
    size_t last = last_sample(samples);
    double total = samples->at[last].u;
    double spacing =
        total / greater(round(total / (KNOT_SPACING * length)), samples->loops ? 4 : 1);
    double next = spacing;
    size_t count = 1;
    for (size_t i = 0; i <= last; i++) {
        sample *at = &samples->at[i];
        at->is_corner = false;
        at->weight = 1;
        at->needs_knot =
            i > 0 && i < last &&
            ((at->u + at[1].u) / 2 >= next || (samples->loops && count + last - i <= 3));
        if (at->needs_knot) {
            next = (round(at->u / spacing) + 1) * spacing;
            count++;
        }
    }
}

/* Walks along a spline, from one old knot to the next. */
typedef struct sample_cursor {
    const spline *curve;
    const sample *at;
    const fit_span *span;
    double t;
} sample_cursor;

static double u_per_place(const sample *from) {
    return (from[1].u - from->u) / (from[1].arrives - from->leaves);
}

static void move_to(sample_cursor *walk, double place) {
    const sample_list *samples = walk->curve->samples;
    const sample *last = samples->at + last_sample(samples);
    while (walk->at < last && walk->at[1].arrives <= place)
        walk->at++;
    const sample *at = walk->at;
    while (at >= samples->at + walk->span->last && samples->at + walk->span->last < last)
        walk->span++;
    double u =
        at->u + (at < last && place > at->leaves ? (place - at->leaves) * u_per_place(at) : 0);
    walk->t = (u - samples->at[walk->span->first].u) / walk->span->extent;
}

static sample_cursor start_of(const spline *curve) {
    return (sample_cursor){.curve = curve, .at = curve->samples->at, .span = curve->spans};
}

/* Handles keep their lengths, and turn with the curve. */
static void move_knots(new_knots *result, const spline *curve) {
    sample_cursor walk = start_of(curve);
    for (size_t place = 0; place < result->count; place++) {
        trk_knot *knot = &result->knots[place];
        move_to(&walk, (double)place);
        trk_vec3 position = v3_add(curve->samples->origin, span_point(walk.span, walk.t));
        trk_vec3 forward = v3_unit(span_slope(walk.span, walk.t));
        result->greatest_error =
            greater(result->greatest_error, v3_distance(position, knot->position));
        knot->position = position;
        knot->in = v3_scale(forward, -v3_length(knot->in));
        knot->out = v3_scale(forward, v3_length(knot->out));
    }
}

/* Widths and bank take the place of x, y and z in the same spline. A step in them is meant, and a
 * spline would ring at it, so then they stay as they are. */
static bool smooth_edges(new_knots *result, const fit_range *range, spline *curve) {
    sample_list *samples = curve->samples;
    trk_knot first = tm_range_knot(range, 0);
    trk_vec3 base = {first.width_left, first.width_right, first.bank};
    for (sample *at = samples->at; at <= samples->at + last_sample(samples); at++) {
        trk_knot arriving = tm_range_knot(range, at->arrives);
        trk_knot leaving = tm_range_knot(range, at->leaves);
        if (is_step(&arriving, &leaving) ||
            (at == samples->at + samples->count && is_step(&arriving, &first)))
            return true;
        at->position =
            v3_sub((trk_vec3){arriving.width_left, arriving.width_right, arriving.bank}, base);
    }
    samples->start_direction = samples->end_direction = (trk_vec3){0};
    for (size_t i = 0; i < curve->count; i++)
        curve->spans[i].stride = 0;
    if (!tm_spline_solve(curve))
        return false;
    sample_cursor walk = start_of(curve);
    for (size_t place = !range->loops; place + !range->loops < result->count; place++) {
        move_to(&walk, (double)place);
        trk_vec3 edges = v3_add(base, span_point(walk.span, walk.t));
        result->knots[place].width_left = greater(edges.x, 0);
        result->knots[place].width_right = greater(edges.y, 0);
        result->knots[place].bank = edges.z;
    }
    return true;
}

bool tm_smooth_range(new_knots *result, const fit_range *range, double length) {
    sample_list samples = {.allocator = result->allocator};
    spline curve = {.samples = &samples};
    bool done = tm_new_knots_copy(result, range) &&
                (range->count < 3 || length == 0 ||
                 tm_samples_gather(&samples, range, NOISE_SHARE * length));
    if (done && samples.count >= 3) {
        space_knots(&samples, length);
        done = tm_spline_start(&curve) && tm_spline_solve(&curve);
        if (done) {
            move_knots(result, &curve);
            tm_new_knots_join(result, range);
            done = smooth_edges(result, range, &curve);
        }
    }
    tm_spline_free(&curve);
    tm_release(samples.allocator, samples.at);
    return done;
}
