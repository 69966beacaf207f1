/* The careful evaluation of a span, for queries and for what the kernel cannot do in floats. */
#include "core/span/span.h"

#define VANISHING 1e-9 /* as a share of a vector's usual size */

#define STEEP_SLOPE 0.8 /* just under tan 40° */

enum { MAX_ITERATIONS = 60, MAX_PANELS = 16, PANELS_PER_SPREAD = 6 };

static double squared(trk_vec3 a) {
    return v3_dot(a, a);
}

/* The velocity lies in the hull of the hodograph, which so bounds its size and its slope. */
void tm_span_bound(struct span *span) {
    trk_vec3 hodograph[3], chord = v3_add(span->c[1], v3_add(span->c[2], span->c[3]));
    span_hodograph(span, hodograph);
    double length = squared(chord), reach = 0, spread = 0, climb = 0, advance = INFINITY;
    for (int i = 0; i < 3; i++) {
        reach = greater(reach, squared(hodograph[i]));
        spread = greater(spread, squared(i == 1 ? span->c[3] : v3_sub(hodograph[i], chord)));
        climb = greater(climb, fabs(hodograph[i].z));
        advance = lesser(advance, hodograph[i].x * chord.x + hodograph[i].y * chord.y);
    }
    bool gentle = spread < GENTLE * GENTLE * length &&
                  squared(span->c[3]) < GENTLE_CUBE * GENTLE_CUBE * length;
    span->panels =
        gentle ? 1 : (int)clamp(1 + PANELS_PER_SPREAD * sqrt(spread / length), 2, MAX_PANELS);
    span->reach = sqrt(reach);
    if (climb > 0 && climb * sqrt(length) >= STEEP_SLOPE * advance)
        span->flags |= SPAN_STEEP;
}

/* The curvature is |v × a| / |v|³. Both are bounded by their control points, the speed by its part
 * along the chord. */
bool tm_span_bends_tightly(const struct span *span, double width) {
    trk_vec3 hodograph[3], ahead = v3_unit(v3_add(span->c[1], v3_add(span->c[2], span->c[3])));
    span_hodograph(span, hodograph);
    double slowest = INFINITY, bend = 0;
    for (int i = 0; i < 3; i++) {
        slowest = lesser(slowest, v3_dot(hodograph[i], ahead));
        trk_vec3 turn = v3_cross(hodograph[i], hodograph[(i + 1) % 3]);
        bend = greater(bend, (i == 2 ? 1 : 2) * v3_length(turn));
    }
    return !(width * bend < SAFE_BEND * slowest * slowest * slowest);
}

double tm_span_parameter(const struct span *span, double distance) {
    double low = 0, high = 1, t = clamp(distance / span->length, 0, 1);
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        double excess = span_distance(span, t) - distance;
        if (fabs(excess) <= 1e-12 * span->length)
            break;
        *(excess > 0 ? &high : &low) = t;
        t -= excess / v3_length(span_velocity(span, t));
        if (!(t > low && t < high))
            t = (low + high) / 2;
    }
    return t;
}

trk_vec3 tm_span_tangent(const struct span *span, double t) {
    trk_vec3 direction = span_velocity(span, t);
    double least = VANISHING * span->reach;
    if (v3_dot(direction, direction) < least * least) {
        direction = v3_scale(span_acceleration(span, t), t < 1 ? 1 : -1);
        if (v3_length(direction) < least)
            direction = span->c[3];
    }
    return v3_unit(direction);
}

struct frame tm_frame_from_axis(trk_vec3 axis, trk_vec3 tangent) {
    trk_vec3 side = v3_cross(axis, tangent);
    if (v3_dot(side, side) < VANISHING * VANISHING) {
        trk_vec3 any = fabs(tangent.y) < 0.9 ? (trk_vec3){0, 1, 0} : (trk_vec3){1, 0, 0};
        side = v3_add_scaled(any, tangent, -v3_dot(any, tangent));
    }
    side = v3_unit(side);
    return (struct frame){tangent, side, v3_cross(tangent, side)};
}

struct frame tm_span_frame(const struct span *span, double t) {
    struct frame frame = tm_frame_from_axis(span->axis, tm_span_tangent(span, t));
    double roll = linear_at(span->roll, t);
    if (roll == 0)
        return frame;
    double sine = sin(roll), cosine = cos(roll);
    return (struct frame){frame.tangent,
                          v3_add_scaled(v3_scale(frame.side, cosine), frame.normal, sine),
                          v3_add_scaled(v3_scale(frame.normal, cosine), frame.side, -sine)};
}
