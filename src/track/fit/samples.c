/* From a range of knots to the points that a curve is fitted to. */
#include "track/fit/samples.h"

#include <assert.h>

#include "platform/memory.h"
#include "track/shape/knots.h"

#define BROKEN_HANDLES (15 * PI / 180) /* a lesser kink is taken as a slip of the hand */
#define POLYLINE_CORNER (30 * PI / 180)
#define LONG_STEP 2.5     /* times as long as a step beside it */
#define GUIDE_SLACK 0.005 /* of the step's length */
#define NOISE_REACH 4.0   /* in tolerances: zigzags shorter than this add nothing to u */
#define LEAST_STRAIGHTNESS 0.1
#define LEAST_STEP 1e-4 /* of the mean step in u; less would make the equations singular */

enum { GUIDE_STEPS = 4, MIN_CURVE_STEPS = 4, MAX_CURVE_STEPS = 64 };

static const trk_knot *knot_at(const fit_range *range, size_t place) {
    return &range->desc.knots[range_index(range, place)];
}

trk_knot tm_range_knot(const fit_range *range, double place) {
    size_t whole = (size_t)place;
    double share = place - (double)whole;
    const trk_knot *from = knot_at(range, whole);
    return tm_knot_between(from, share > 0 ? knot_at(range, whole + 1) : from, share);
}

/* ---- Knots ----------------------------------------------------------------------------------- */

static bool has_handles(const trk_knot *knot) {
    return knot->flags & BOTH_HANDLES;
}

/* Whether the span that leaves a knot has no length. Only handles can make one a loop. */
static bool is_repeat(const trk_knot *from, const trk_knot *to) {
    return is_same_place(from, to) && !(from->flags & TRK_KNOT_OUT && v3_length(from->out) > 0) &&
           !(to->flags & TRK_KNOT_IN && v3_length(to->in) > 0);
}

static bool list_knots(sample_list *samples, const fit_range *range) {
    if (!RESERVE(samples->allocator, samples->at, samples->capacity, range->count + 1))
        return false;
    for (size_t place = 0; place < range->count; place++) {
        const trk_knot *knot = knot_at(range, place);
        if (place == 0 || !is_repeat(knot_at(range, place - 1), knot))
            samples->at[samples->count++] =
                (sample){.position = v3_sub(knot->position, samples->origin),
                         .arrives = (double)place,
                         .weight = 1,
                         .is_plain = true};
        samples->at[samples->count - 1].leaves = (double)place;
        samples->at[samples->count - 1].is_plain &= !has_handles(knot);
    }
    samples->at[samples->count] = samples->at[0];
    samples->at[samples->count].arrives = (double)range->count;
    if (range->loops && samples->count > 1 &&
        is_repeat(knot_at(range, range->count - 1), knot_at(range, 0)))
        samples->count--; /* that last sample closes the loop */
    return true;
}

static trk_knot resolved(const fit_range *range, double place) {
    return trk_path_resolve_knot(range->path, range_index(range, (size_t)place));
}

/* The direction of the old curve at t, of the span that leaves a place. */
static trk_vec3 direction_at_end(const fit_range *range, double place, bool at_start) {
    size_t index = range_index(range, (size_t)place);
    trk_knot from = trk_path_resolve_knot(range->path, index);
    trk_knot to = trk_path_resolve_knot(range->path, (index + 1) % range->desc.knot_count);
    bezier curve = bezier_between(&from, &to);
    for (int i = 1; i < 4; i++) { /* a handle may have no length */
        trk_vec3 way =
            at_start ? v3_sub(curve.at[i], curve.at[0]) : v3_sub(curve.at[3], curve.at[3 - i]);
        if (v3_length(way) > 0)
            return v3_unit(way);
    }
    return (trk_vec3){0};
}

/* Marks what the knots themselves say: corners, and changes that no blend could make. */
static void mark_knots(sample_list *samples, const fit_range *range) {
    bool polyline = range->desc.curve == TRK_CURVE_POLYLINE;
    size_t last = last_sample(samples);
    for (size_t i = samples->loops ? 0 : 1; i < last; i++) {
        sample *at = &samples->at[i];
        double arrives = samples->at[i ? i : last].arrives;
        const trk_knot *knot = knot_at(range, (size_t)at->leaves);
        const trk_knot *before = knot_at(range, (size_t)arrives - 1);
        const trk_knot *after = knot_at(range, (size_t)at->leaves + 1);
        bool ends_pins = knot->flags & TRK_KNOT_UP & ~(before->flags & after->flags);
        at->needs_knot = ends_pins || before->absent_parts != knot->absent_parts ||
                         is_raised(before) != is_raised(knot) ||
                         is_step(knot_at(range, (size_t)arrives), knot);
        if (!at->is_plain || (polyline && samples->noise == 0))
            at->is_corner = angle_between(direction_at_end(range, arrives - 1, false),
                                          direction_at_end(range, at->leaves, true)) >
                            (at->is_plain ? POLYLINE_CORNER : BROKEN_HANDLES);
    }
}

static void hold_directions(sample_list *samples, const fit_range *range) {
    if (range->loops || samples->count < 2)
        return;
    if (range->desc.closed || range->first > 0)
        samples->start_direction = direction_at_end(range, samples->at[0].leaves, true);
    if (range->desc.closed || range->first + range->count < range->desc.knot_count)
        samples->end_direction =
            direction_at_end(range, samples->at[samples->count - 1].arrives - 1, false);
}

/* ---- Between the knots ----------------------------------------------------------------------- */

static double step_length(const sample_list *samples, size_t index, ptrdiff_t offset) {
    double length = v3_distance(sample_beside(samples, index, offset)->position,
                                sample_beside(samples, index, offset + 1)->position);
    return length > 0 ? length : INFINITY;
}

/* The old curve from a sample to the next, and into how many steps it is to be cut. */
typedef struct filling {
    bezier curve;
    size_t steps;
    float slack;
} filling;

static filling plan_filling(const sample_list *samples, const fit_range *range, size_t index,
                            double tolerance) {
    const sample *from = &samples->at[index];
    const sample *to = from + 1;
    double length = v3_distance(from->position, to->position);
    bool drawn = !from->is_plain || !to->is_plain;
    if (to->arrives != from->leaves + 1 ||
        (!drawn && length <= LONG_STEP * lesser(step_length(samples, index, -1),
                                                step_length(samples, index, 1))))
        return (filling){.steps = 1};
    trk_knot start = resolved(range, from->leaves);
    trk_knot end = resolved(range, to->arrives);
    start.position = from->position;
    end.position = to->position;
    trk_vec3 third = v3_scale(v3_sub(end.position, start.position), 1.0 / 3);
    if (from->is_corner && from->is_plain)
        start.out = third;
    if (to->is_corner && to->is_plain)
        end.in = v3_scale(third, -1);
    filling plan = {bezier_between(&start, &end), GUIDE_STEPS, 0};
    double bulge =
        greater(v3_length(offset_from_segment(start.position, end.position, plan.curve.at[1])),
                v3_length(offset_from_segment(start.position, end.position, plan.curve.at[2])));
    if (drawn && tolerance > 0) /* so many that their chords are within the tolerance too */
        plan.steps =
            (size_t)clamp(ceil(2 * sqrt(bulge / tolerance)), MIN_CURVE_STEPS, MAX_CURVE_STEPS);
    else
        plan.slack = (float)(GUIDE_SLACK * length + bulge / 2);
    return plan;
}

static bool fill_steps(sample_list *samples, const fit_range *range, double tolerance) {
    sample_list filled = *samples;
    filled.at = NULL;
    filled.count = filled.capacity = 0;
    size_t last = last_sample(samples);
    for (size_t i = 0; i <= last; i++) {
        filling plan =
            i < last ? plan_filling(samples, range, i, tolerance) : (filling){.steps = 1};
        if (!RESERVE(filled.allocator, filled.at, filled.capacity,
                     filled.count + plan.steps + last - i)) {
            tm_release(filled.allocator, filled.at);
            return false;
        }
        assert(filled.at);
        filled.at[filled.count++] = samples->at[i];
        for (size_t step = 1; step < plan.steps; step++) {
            double t = (double)step / (double)plan.steps;
            double place = samples->at[i].leaves + t;
            filled.at[filled.count++] = (sample){.position = cut_bezier(&plan.curve, t).point,
                                                 .arrives = place,
                                                 .leaves = place,
                                                 .weight = plan.slack > 0 ? 0 : 1,
                                                 .slack = plan.slack};
        }
    }
    filled.count -= samples->loops;
    tm_release(samples->allocator, samples->at);
    *samples = filled;
    return true;
}

/* ---- The parameter --------------------------------------------------------------------------- */

static void measure_chords(sample_list *samples) {
    samples->at[0].u = 0;
    for (sample *at = samples->at; at < samples->at + last_sample(samples); at++)
        at[1].u = at->u + greater(v3_distance(at->position, at[1].position), SAME_PLACE);
}

/* Noise makes the chords longer than the way, and by different amounts in different places. So each
 * is shortened as the zigzag about it would be if it were pulled straight. */
static bool discount_noise(sample_list *samples, double reach) {
    size_t last = last_sample(samples);
    sample *at = samples->at;
    double *steps = tm_allocate(samples->allocator, last, sizeof *steps);
    if (!steps)
        return false;
    for (size_t i = 0, from = 0, to = 0; i < last; i++) {
        while (from < i && at[i].u - at[from].u > reach)
            from++;
        while (to <= i || (to < last && at[to + 1].u - at[i + 1].u <= reach))
            to++;
        double straightness =
            v3_distance(at[from].position, at[to].position) / (at[to].u - at[from].u);
        steps[i] = (at[i + 1].u - at[i].u) * greater(straightness, LEAST_STRAIGHTNESS);
    }
    double least = LEAST_STEP * at[last].u / (double)last;
    for (size_t i = 0; i < last; i++)
        at[i + 1].u = at[i].u + greater(steps[i], least);
    tm_release(samples->allocator, steps);
    return true;
}

bool tm_samples_gather(sample_list *samples, const fit_range *range, double tolerance) {
    samples->loops = range->loops;
    samples->origin = knot_at(range, 0)->position;
    if (!list_knots(samples, range))
        return false;
    if (samples->count < 2)
        return true;
    hold_directions(samples, range);
    tm_samples_measure_noise(samples);
    mark_knots(samples, range);
    if (tolerance > 0) {
        tm_samples_untangle(samples, tolerance);
        tm_samples_drop_wild(samples, tolerance);
    }
    tm_samples_mark_corners(samples);
    if (samples->loops)
        samples->at[samples->count].is_corner = samples->at[0].is_corner;
    if (!fill_steps(samples, range, tolerance))
        return false;
    measure_chords(samples);
    return discount_noise(samples, NOISE_REACH * lesser(tolerance, 5 * samples->noise));
}
