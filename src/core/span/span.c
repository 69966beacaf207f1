/* A span in double precision, for queries and for what the kernel cannot do in floats. */
#include "core/span/span.h"

#define VANISHING 1e-9 /* as a share of a vector's usual size */

enum { MAX_ITERATIONS = 60 };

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
    double roll = easing_at(span->roll, t);
    if (roll == 0)
        return frame;
    double sine = sin(roll), cosine = cos(roll);
    return (struct frame){frame.tangent,
                          v3_add_scaled(v3_scale(frame.side, cosine), frame.normal, sine),
                          v3_add_scaled(v3_scale(frame.normal, cosine), frame.side, -sine)};
}
