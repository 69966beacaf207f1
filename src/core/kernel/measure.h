/* Measures spans in double precision: their lengths, and the bounds that later steps go by. */
#ifndef CORE_KERNEL_MEASURE_H
#define CORE_KERNEL_MEASURE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide.h"

#define STEEP_SLOPE 0.8 /* just under tan 40° */
#define MILD_CLIMB 0.4  /* the sine of a chord's slope at which a gentle span stays below that */
/* As shares of the chord. A span within both needs one panel, and its speed is nearly a cubic. */
#define GENTLE 0.25     /* from the velocity to the chord */
#define GENTLE_CUBE 0.1 /* the size of c3 */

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

/* The velocity lies in the hull of the hodograph, which so bounds its size and slope. */
static void measure_hull(struct span *span, trk_vec3 chord) {
    trk_vec3 hodograph[3], ahead = v3_unit(chord);
    span_hodograph(span, hodograph);
    double reach = 0, climb = 0, advance = INFINITY;
    for (int i = 0; i < 3; i++) {
        reach = greater(reach, v3_dot(hodograph[i], hodograph[i]));
        climb = greater(climb, fabs(hodograph[i].z));
        advance = lesser(advance, hodograph[i].x * ahead.x + hodograph[i].y * ahead.y);
    }
    span->reach = (float)sqrt(reach);
    span->flags |= climb > 0 && climb > STEEP_SLOPE * advance ? SPAN_STEEP : 0;
}

/* Lengths are squared. `spread` is how far the hodograph strays from the chord. */
INLINE void measure_span(struct span *span) {
    const trk_vec3 *c = span->c;
    trk_vec3 early = v3_add(c[2], c[3]), late = v3_add(early, c[3]), chord = v3_add(c[1], early);
    double length = v3_dot(chord, chord), cube = v3_dot(c[3], c[3]);
    double spread = greater(greater(v3_dot(early, early), v3_dot(late, late)), cube);
    if (!(spread < GENTLE * GENTLE * length && cube < GENTLE_CUBE * GENTLE_CUBE * length)) {
        span->panels = (uint8_t)clamp(1 + PANELS_PER_SPREAD * sqrt(spread / length), 2, MAX_PANELS);
        span->length = span_distance(span, 1);
        memset(span->lead, 0, sizeof span->lead);
        measure_hull(span, chord);
        return;
    }
    measure_gentle_span(span);
    if (chord.z * chord.z > MILD_CLIMB * MILD_CLIMB * length) {
        measure_hull(span, chord);
        return;
    }
    span->reach = (float)(span->length * (1 + GENTLE));
    double width = greater(span->left.start + greater(span->left.change, 0),
                           span->right.start + greater(span->right.change, 0));
    span->flags |=
        width * width * spread < WIDE_BEND * WIDE_BEND * length * length ? SPAN_WIDE_BEND : 0;
}

static struct span_summary measure_spans(struct span *spans, size_t count) {
    struct span_summary summary = {.all_flags = UINT16_MAX};
    for (struct span *span = spans; span < spans + count; span++) {
        if (span->steps)
            measure_span(span);
        merge_summary(&summary, (struct span_summary){span_widest(span), span->reach, span->reach,
                                                      0, span->flags, span->flags});
    }
    summary.farthest = v3_length(spans->c[0]) + summary.total_reach;
    return summary;
}

#endif
