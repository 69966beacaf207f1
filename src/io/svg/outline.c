/* Everything that SVG draws becomes cubic Bézier spans, which a transform maps exactly. A line gets
 * handles along itself, so that its corners stay sharp. An arc is cut into eighths of a turn or
 * less, each within 5 millionths of its radius. */
#include "io/svg/outline.h"

#include "base/fail.h"
#include "track/text.h"

#define MAX_ARC_STEP (PI / 4)
#define ROUNDING_GAP 2e-5 /* of a loop's length: relative steps, each rounded, miss its start */

static bool add_knot(outline *shape, trk_vec3 point) {
    if (!RESERVE(shape->allocator, shape->knots, shape->capacity, shape->count + 1))
        return fail_memory(shape->error);
    shape->knots[shape->count++] = (trk_knot){
        .position = svg_apply(&shape->matrix, point), .width_left = NAN, .width_right = NAN};
    return true;
}

static bool add_span(outline *shape, trk_vec3 first, trk_vec3 second, trk_vec3 to) {
    if ((shape->count == 0 && !add_knot(shape, shape->at)) || !add_knot(shape, to))
        return false;
    trk_knot *end = &shape->knots[shape->count - 1];
    trk_knot *start = end - 1;
    start->out = v3_sub(svg_apply(&shape->matrix, first), start->position);
    start->flags |= TRK_KNOT_OUT;
    end->in = v3_sub(svg_apply(&shape->matrix, second), end->position);
    end->flags |= TRK_KNOT_IN;
    shape->length += v3_distance(start->position, end->position);
    shape->at = to;
    return true;
}

bool tm_outline_curve(outline *shape, trk_vec3 first, trk_vec3 second, trk_vec3 to) {
    trk_vec3 from = shape->at;
    if (v3_distance(from, to) > 0)
        return add_span(shape, first, second, to);
    if (v3_distance(from, first) + v3_distance(from, second) == 0)
        return true;
    /* Knots in one place make no span, so a curve that comes back to its start is halved. */
    trk_vec3 a = v3_lerp(from, first, 0.5);
    trk_vec3 b = v3_lerp(first, second, 0.5);
    trk_vec3 c = v3_lerp(second, to, 0.5);
    trk_vec3 ab = v3_lerp(a, b, 0.5);
    trk_vec3 bc = v3_lerp(b, c, 0.5);
    return add_span(shape, a, ab, v3_lerp(ab, bc, 0.5)) && add_span(shape, bc, c, to);
}

bool tm_outline_line(outline *shape, trk_vec3 to) {
    return tm_outline_curve(shape, v3_lerp(shape->at, to, 1.0 / 3), v3_lerp(shape->at, to, 2.0 / 3),
                            to);
}

/* A point of the unit circle, `handle` along its tangent. */
static trk_vec3 on_circle(double angle, double handle) {
    return (trk_vec3){cos(angle) - handle * sin(angle), sin(angle) + handle * cos(angle), 0};
}

/* We work where the ellipse is the unit circle, and the chord's middle is at zero. */
bool tm_outline_arc(outline *shape, svg_arc arc, trk_vec3 to) {
    double cosine = cos(arc.rotation_deg * RADIANS_PER_DEGREE);
    double sine = sin(arc.rotation_deg * RADIANS_PER_DEGREE);
    trk_vec3 half = v3_scale(v3_sub(shape->at, to), 0.5);
    trk_vec3 start = {(cosine * half.x + sine * half.y) / fabs(arc.radius_x),
                      (cosine * half.y - sine * half.x) / fabs(arc.radius_y), 0};
    double half_chord = v3_length(start);
    if (!(half_chord > 0 && isfinite(half_chord)))
        return tm_outline_line(shape, to);
    double growth = greater(half_chord, 1); /* of radii that are too small to reach */
    start = v3_scale(start, 1 / growth);
    half_chord /= growth;

    double rise = sqrt(1 - half_chord * half_chord) * (arc.large != arc.sweeps_up ? 1 : -1);
    trk_vec3 centre = v3_scale((trk_vec3){start.y, -start.x, 0}, rise / half_chord);
    double first = atan2(start.y - centre.y, start.x - centre.x);
    double sweep = arc.large ? 2 * (PI - asin(half_chord)) : 2 * asin(half_chord);
    double x = fabs(arc.radius_x) * growth;
    double y = fabs(arc.radius_y) * growth;
    svg_matrix ellipse = tm_svg_multiply(
        (svg_matrix){x * cosine, x * sine, -y * sine, y * cosine, to.x + half.x, to.y + half.y},
        (svg_matrix){1, 0, 0, 1, centre.x, centre.y});

    int steps = (int)greater(ceil(sweep / MAX_ARC_STEP - 1e-6), 1);
    double step = (arc.sweeps_up ? sweep : -sweep) / steps;
    double handle = 4.0 / 3 * tan(step / 4);
    for (int i = 1; i <= steps; i++) {
        double angle = first + i * step;
        if (!tm_outline_curve(shape, svg_apply(&ellipse, on_circle(angle - step, handle)),
                              svg_apply(&ellipse, on_circle(angle, -handle)),
                              i == steps ? to : svg_apply(&ellipse, on_circle(angle, 0))))
            return false;
    }
    return true;
}

bool tm_outline_end(outline *shape, bool closed) {
    bool ends_meet = shape->count > 2 &&
                     v3_distance(shape->knots[shape->count - 1].position, shape->knots->position) <=
                         ROUNDING_GAP * shape->length;
    if (ends_meet)
        shape->knots[shape->count - 1].position = shape->knots->position;
    else if (closed && shape->count > 0 && !tm_outline_line(shape, shape->start))
        return false;
    size_t count = shape->count;
    shape->count = 0;
    shape->length = 0;
    if (closed)
        shape->at = shape->start;
    trk_closure closure = closed      ? TRK_CLOSURE_CLOSED
                          : ends_meet ? TRK_CLOSURE_AUTO
                                      : TRK_CLOSURE_OPEN;
    return count == 0 || shape->receive(shape->context, shape->knots, count, closure);
}

bool tm_outline_move(outline *shape, trk_vec3 to) {
    bool ended = tm_outline_end(shape, false);
    shape->start = shape->at = to;
    return ended;
}
