/* Measures spans in double precision. The four lanes are points of one span. */
#ifndef CORE_KERNEL_MEASURE_H
#define CORE_KERNEL_MEASURE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide.h"

#define STEEP_SLOPE 0.8 /* just under tan 40° */
#define GENTLE 0.25     /* a velocity this near to the chord, as a share of it, needs one panel */

/* A gentle span's speed is over 3/4 of its chord, and its acceleration under four spreads. So its
 * edges go forwards, with room to spare, while width * spread is below this share of chord². */
#define WIDE_BEND 0.1

enum { MAX_PANELS = 16, PANELS_PER_SPREAD = 6 };

/* The length, and the lead of the cubic that has the span's speeds at the Gauss nodes. */
INLINE void measure_gentle_span(struct span *span) {
    static const double weights[GAUSS_POINTS][4] = {
        {1.3528607029, -2.9201511010, 1.8551350170, 0.17392742256872693},
        {-1.1397050269, 5.7638784359, -4.6988623519, 0.32607257743127307},
        {0.0746889429, -3.6338462679, 4.6988623519, 0.32607257743127307},
        {-0.2878446189, 0.7901189330, -1.8551350170, 0.17392742256872693}};
    double speeds[GAUSS_POINTS], sums[4];
    AS_ONE_VECTOR
    for (int k = 0; k < GAUSS_POINTS; k++)
        speeds[k] = v3_length(span_velocity(span, gauss_nodes[k]));
    AS_ONE_VECTOR
    for (int i = 0; i < 4; i++)
        sums[i] = (speeds[0] * weights[0][i] + speeds[1] * weights[1][i]) +
                  (speeds[2] * weights[2][i] + speeds[3] * weights[3][i]);
    for (int i = 0; i < 3; i++)
        span->lead[i] = (float)sums[i];
    span->length = sums[3];
    span->panels = 1;
}

/* The velocity lies in the hull of the hodograph, which so bounds its size, spread and slope. Its
 * three points take three lanes, and the chord takes the last. */
INLINE void measure_span(struct span *span) {
    static const double squares[4] = {0, 1, 2, 1}, cubes[4] = {0, 0, 3, 1};
    const trk_vec3 *c = span->c;
    trk_vec3 chord = v3_add(c[1], v3_add(c[2], c[3]));
    double chord_squared = v3_dot(chord, chord), least_advance = STEEP_SLOPE / sqrt(chord_squared);
    double reach[4], spread[4], excess[4], climb[4];
    AS_ONE_VECTOR
    for (int k = 0; k < 4; k++) {
        trk_vec3 point = v3_add_scaled(v3_add_scaled(c[1], c[2], squares[k]), c[3], cubes[k]);
        trk_vec3 deviation = v3_sub(point, chord);
        reach[k] = v3_dot(point, point);
        spread[k] = v3_dot(deviation, deviation);
        climb[k] = fabs(point.z);
        excess[k] = climb[k] - (point.x * chord.x + point.y * chord.y) * least_advance;
    }
#define MOST(lanes) greater(greater((lanes)[0], (lanes)[1]), (lanes)[2])
    span->reach = (float)sqrt(MOST(reach));
    double most_spread = MOST(spread);
    bool steep = !(MOST(excess) < 0) && MOST(climb) > 0;
#undef MOST
    if (most_spread < GENTLE * GENTLE * chord_squared) {
        double width = greater(span->left.start + greater(span->left.change, 0),
                               span->right.start + greater(span->right.change, 0));
        double room = WIDE_BEND * chord_squared;
        span->flags |= !steep && width * width * most_spread < room * room ? SPAN_WIDE_BEND : 0;
        measure_gentle_span(span);
    } else {
        span->panels =
            (uint8_t)lesser(1 + PANELS_PER_SPREAD * sqrt(most_spread / chord_squared), MAX_PANELS);
        span->length = span_distance(span, 1);
    }
    span->flags |= steep ? SPAN_STEEP : 0;
}

static struct span_summary measure_spans(struct span *spans, size_t count) {
    struct span_summary summary = {.all_flags = UINT16_MAX};
    for (struct span *span = spans; span < spans + count; span++) {
        if (span->steps)
            measure_span(span);
        trk_vec3 place = span->c[0];
        merge_summary(&summary, (struct span_summary){span_widest(span), span->reach, span->reach,
                                                      fabs(place.x) + fabs(place.y) + fabs(place.z),
                                                      span->flags, span->flags});
    }
    return summary;
}

#endif
