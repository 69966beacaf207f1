/* From a fitted spline to ordinary knots with handles. */
#include "track/fit/fit.h"

#include "platform/memory.h"
#include "track/fit/refine.h"
#include "track/shape/knots.h"

fit_range tm_knot_range(const trk_path *path, size_t first, size_t count) {
    trk_path_desc desc = trk_path_describe(path);
    return (fit_range){path, desc, first, count, desc.closed && count == desc.knot_count};
}

bool tm_new_knots_reserve(new_knots *result, size_t count) {
    result->knots = tm_allocate(result->allocator, count, sizeof *result->knots);
    result->places = tm_allocate(result->allocator, count, sizeof *result->places);
    return result->knots && result->places;
}

bool tm_new_knots_copy(new_knots *result, const fit_range *range) {
    if (!tm_new_knots_reserve(result, range->count))
        return false;
    for (result->count = 0; result->count < range->count; result->count++) {
        result->knots[result->count] = range->desc.knots[range_index(range, result->count)];
        result->places[result->count] = (double)result->count;
    }
    return true;
}

/* An automatic handle depends on the knots on both sides, so the outer one is written down. */
void tm_new_knots_join(new_knots *result, const fit_range *range) {
    if (range->loops)
        return;
    size_t last = range_index(range, range->count - 1);
    trk_knot *start = result->knots;
    trk_knot *end = &result->knots[result->count - 1];
    trk_knot old_start = tm_knot_frozen(range->path, range->first);
    trk_knot old_end = tm_knot_frozen(range->path, last);
    start->position = old_start.position;
    end->position = old_end.position;
    if (old_start.flags & TRK_KNOT_IN) {
        start->in = old_start.in;
        start->flags |= TRK_KNOT_IN;
    }
    if (old_end.flags & TRK_KNOT_OUT) {
        end->out = old_end.out;
        end->flags |= TRK_KNOT_OUT;
    }
}

static trk_knot *add_knot(new_knots *result, const fit_range *range, double place,
                          trk_vec3 position) {
    trk_knot *knot = &result->knots[result->count];
    result->places[result->count++] = place;
    *knot = tm_range_knot(range, place);
    knot->position = position;
    return knot;
}

static void set_in(trk_knot *knot, const fit_span *span) {
    knot->in = v3_scale(span_slope(span, 1), -1.0 / 3);
    knot->flags |= TRK_KNOT_IN;
}

/* A repeated point stays two knots if the track steps there, or if it closes a loop, as its
 * channels may end on other values than they start with. */
static void write_knots(new_knots *result, const fit_range *range, const spline *curve,
                        bool exact) {
    const sample_list *samples = curve->samples;
    for (const fit_span *span = curve->spans; span < curve->spans + curve->count; span++) {
        const sample *at = &samples->at[span->first];
        trk_knot arriving = tm_range_knot(range, at->arrives);
        trk_knot leaving = tm_range_knot(range, at->leaves);
        bool is_knot = at->arrives == floor(at->arrives);
        trk_vec3 position =
            exact && is_knot ? arriving.position : v3_add(samples->origin, span->curve[0]);
        trk_knot *knot = add_knot(result, range, at->arrives, position);
        if (span > curve->spans)
            set_in(knot, span - 1);
        if (is_step(&arriving, &leaving))
            knot = add_knot(result, range, at->leaves, position);
        copy_span_details(knot, &leaving);
        knot->out = v3_scale(span_slope(span, 0), 1.0 / 3);
        knot->flags |= TRK_KNOT_OUT;
    }
    const sample *end = &samples->at[last_sample(samples)];
    trk_knot *knot = result->knots;
    if (!samples->loops)
        knot = add_knot(result, range, end->leaves, knot->position); /* joining moves it */
    else if (end->arrives < (double)range->count)
        knot = add_knot(result, range, end->arrives, knot->position);
    set_in(knot, &curve->spans[curve->count - 1]);
}

bool tm_fit_range(new_knots *result, const fit_range *range, double max_error) {
    sample_list samples = {.allocator = result->allocator};
    spline curve = {.samples = &samples};
    bool done = range->count == 0 || tm_samples_gather(&samples, range, max_error);
    if (done && samples.count < (range->loops ? 3 : 2)) {
        done = tm_new_knots_copy(result, range);
    } else if (done) {
        done = tm_spline_refine(&curve, range, max_error) &&
               tm_new_knots_reserve(result, 2 * curve.count + 1);
        if (done) {
            write_knots(result, range, &curve, max_error == 0);
            tm_new_knots_join(result, range);
            result->greatest_error = max_error > 0 ? tm_spline_greatest_error(&curve) : 0;
            result->ignored_count = samples.ignored_count;
            result->noise = samples.noise;
        }
    }
    tm_spline_free(&curve);
    tm_release(samples.allocator, samples.at);
    return done;
}
