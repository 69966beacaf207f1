/* A span's side vector is unit(axis × tangent). With a good axis that is nearly rotation-minimising
 * already, and a linear roll takes out the twist that remains. */
#include "core/span/transport.h"

#define PARALLEL 1e-6

trk_vec3 tm_carry_side(trk_vec3 side, trk_vec3 from, trk_vec3 to) {
    double cosine = v3_dot(from, to);
    if (1 + cosine < PARALLEL * PARALLEL)
        return v3_scale(side, -1);
    return v3_add_scaled(side, v3_add(from, to), -v3_dot(side, to) / (1 + cosine));
}

/* The normal of the plane that the span most nearly lies in. About it, the side hardly twists. */
static void choose_axis(struct span *span) {
    trk_vec3 hodograph[3], axis = {0};
    span_hodograph(span, hodograph);
    for (int i = 0; i < 3; i++) {
        trk_vec3 normal = v3_cross(hodograph[i], hodograph[(i + 1) % 3]);
        axis = v3_add_scaled(axis, normal, v3_dot(axis, normal) < 0 ? -1 : 1);
    }
    double length = v3_length(axis);
    axis = length > PARALLEL * span->reach * span->reach
               ? v3_scale(axis, 1 / length)
               : tm_frame_from_axis((trk_vec3){0, 0, 1}, tm_span_tangent(span, 0)).normal;
    span->axis = axis;
}

/* How far unit(axis × tangent) rolls along the span, against a rotation-minimising frame. */
static double twist_of_axis(const struct span *span) {
    trk_vec3 axis = span->axis;
    double twist = 0, panel = 1.0 / span->panels;
    for (int i = 0; i < span->panels; i++) {
        double rates[GAUSS_POINTS];
        AS_ONE_VECTOR
        for (int k = 0; k < GAUSS_POINTS; k++) {
            double t = (i + gauss_nodes[k]) * panel;
            trk_vec3 velocity = span_velocity(span, t), across = v3_cross(axis, velocity);
            rates[k] = gauss_weights[k] * v3_dot(axis, velocity) *
                       v3_dot(span_acceleration(span, t), across) /
                       (v3_length(velocity) * v3_dot(across, across));
        }
        twist += (rates[0] + rates[1]) + (rates[2] + rates[3]);
    }
    return isfinite(twist) ? clamp(twist * panel, -PI, PI) : 0;
}

static trk_vec3 unrolled_side(const struct span *span, trk_vec3 tangent) {
    trk_vec3 across = v3_cross(span->axis, tangent);
    return v3_dot(across, across) < PARALLEL ? tm_frame_from_axis(span->axis, tangent).side
                                             : across;
}

/* The roll about a unit tangent that turns one side vector into another. */
static double roll_between(trk_vec3 tangent, trk_vec3 from, trk_vec3 to) {
    return atan2(v3_dot(to, v3_cross(tangent, from)), v3_dot(to, from));
}

void tm_transport_span(struct transport *transport, struct span *span) {
    trk_vec3 tangent = transport->tangent, side = transport->side;
    if (span->flags & SPAN_CORNER) {
        tangent = tm_span_tangent(span, 0);
        side = tm_carry_side(side, transport->tangent, tangent);
    }
    choose_axis(span);
    double roll = transport->roll + roll_between(tangent, unrolled_side(span, tangent), side);
    roll -= fabs(roll) > PI ? copysign(2 * PI, roll) : 0;
    double twist = twist_of_axis(span);
    span->roll.start += roll;
    span->roll.change -= twist;
    tangent = tm_span_tangent(span, 1);
    *transport = (struct transport){tangent, unrolled_side(span, tangent), roll - twist};
}

double tm_transport_leftover(const struct transport *transport, trk_vec3 side) {
    return remainder(roll_between(transport->tangent, transport->side, side) - transport->roll,
                     2 * PI);
}
