/* Measures spans in double precision. The four lanes are points of one span. */
#ifndef CORE_KERNEL_MEASURE_H
#define CORE_KERNEL_MEASURE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide.h"

#define STEEP_SLOPE 0.8 /* just under tan 40° */
#define GENTLE 0.25     /* a velocity this near to the chord, as a share of it, needs one panel */

enum { MAX_PANELS = 16, PANELS_PER_SPREAD = 6 };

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
    span->panels = 1;
    if (!(MOST(spread) < GENTLE * GENTLE * chord_squared))
        span->panels =
            (uint8_t)lesser(1 + PANELS_PER_SPREAD * sqrt(MOST(spread) / chord_squared), MAX_PANELS);
    if (!(MOST(excess) < 0) && MOST(climb) > 0)
        span->flags |= SPAN_STEEP;
#undef MOST
    span->length = span_distance(span, 1);
}

static struct span_summary measure_spans(struct span *spans, size_t count) {
    struct span_summary summary = {.all_flags = UINT8_MAX};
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
