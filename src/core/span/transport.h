/* Rotation-minimising frames, as an axis and a roll for each span. */
#ifndef CORE_SPAN_TRANSPORT_H
#define CORE_SPAN_TRANSPORT_H

#include "core/span/span.h"

/* A frame on its way along a path: `side`, which need not be a unit vector, rolled by `roll`. */
struct transport {
    trk_vec3 tangent, side;
    double roll;
};

/* Turns a side vector as little as a corner needs. A reversal keeps the normal. */
trk_vec3 tm_carry_side(trk_vec3 side, trk_vec3 from, trk_vec3 to);

/* Sets a span's axis, adds the frame to its roll, and carries the frame to its end. */
void tm_transport_span(struct transport *transport, struct span *span);

/* The further roll, of half a turn at most, that would bring the frame to `side`. */
double tm_transport_leftover(const struct transport *transport, trk_vec3 side);

#endif
