/* What planning needs to know of spans that are not mild: those that bend much, climb steeply or
 * have frames of their own. A lane is a span.
 *
 * The velocity is a quadratic Bézier curve, the hodograph, so it lies in the hull of three points.
 * Those bound the speed, the slope and the curvature. */
#ifndef CORE_KERNEL_BENDS_H
#define CORE_KERNEL_BENDS_H

#include "core/kernel/curve.h"

#define STEEP_SLOPE 0.8f /* just under tan 40° */
#define STRAIGHT 1e-6f   /* of the speed: no more than the rounding of floats */
#define PANELS_PER_SPREAD 6

/* A span with no handles is a tangle if it bends far more tightly than any track of its width
 * would. A short one that also climbs steeply need not bend as much. */
#define TANGLE_RADIUS 0.25f /* widths */
#define TANGLE_LENGTH 2
#define TANGLE_SLOPE 0.3f /* a sine */
#define TANGLE_TURN 0.6f  /* radians, roughly */

/* A velocity's parts along the chord, and products of those across it. */
struct leads {
    wide3 direction;
    wide length; /* of the chord */
    wide lead_along, trail_along, leads, mixed, trails;
};

INLINE struct leads split_leads(const struct shapes *shapes) {
    wide squared = w3_dot(shapes->chord, shapes->chord), per_length = wide_rsqrt(squared + TINY);
    struct leads split = {.direction = w3_scale(shapes->chord, per_length),
                          .length = squared * per_length};
    split.lead_along = w3_dot(shapes->lead, split.direction);
    split.trail_along = w3_dot(shapes->trail, split.direction);
    wide3 lead = w3_add_scaled(shapes->lead, split.direction, -split.lead_along);
    wide3 trail = w3_add_scaled(shapes->trail, split.direction, -split.trail_along);
    split.leads = w3_dot(lead, lead);
    split.mixed = w3_dot(lead, trail);
    split.trails = w3_dot(trail, trail);
    return split;
}

/* What the speed at t has over its part along the chord, which is 0 on a straight. Summed, it says
 * how much longer a span is than its chord, which a sum of speeds would lose to rounding. */
INLINE wide excess_speed(const struct leads *split, wide t, bool gentle) {
    wide a = (1 - t) * (1 - 3 * t), b = t * (3 * t - 2);
    wide along = wide_fma(split->lead_along, a, wide_fma(split->trail_along, b, split->length));
    wide across =
        wide_fma(split->leads, a * a, wide_fma(split->mixed, 2 * a * b, split->trails * (b * b)));
    wide squared = wide_fma(along, along, across);
    if (gentle)
        return across / (wide_sqrt_of_positive(squared) + along);
    wide speed = wide_sqrt_of_positive(wide_max(squared, wide_all(TINY)));
    return wide_select(along > 0, across / (speed + along), speed - along);
}

/* Lanes with no panels give 0. */
INLINE wide excess_length(const struct leads *split, wide panels) {
    wide sum = {0}, width = 1 / wide_max(panels, wide_all(1));
    int most = (int)-wide_least_lane(-panels);
    for (int panel = 0; panel < most; panel++) {
        wide part = {0};
        UNROLLED
        for (int k = 0; k < GAUSS_POINTS; k++) {
            wide t = ((float)panel + (float)gauss_nodes[k]) * width;
            part = wide_scale_add(excess_speed(split, t, false), (float)gauss_weights[k], part);
        }
        sum += wide_keep(panels > (float)panel, part);
    }
    return sum * width;
}

INLINE wide least_along(const wide3 hodograph[3], wide3 direction) {
    return wide_min(wide_min(w3_dot(hodograph[0], direction), w3_dot(hodograph[1], direction)),
                    w3_dot(hodograph[2], direction));
}

/* Whether a line `width` to the side may stall or run backwards. The curvature is |v × a| / |v|³.
 */
INLINE wide_int bends_tightly(const wide3 hodograph[3], wide slowest, wide width) {
    wide most = {0};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        wide3 turn = w3_cross(hodograph[i], hodograph[(i + 1) % 3]);
        most = wide_max(most, (i == 2 ? 1.0f : 4.0f) * w3_dot(turn, turn));
    }
    return ~(width * wide_sqrt_estimate(most) < (float)SAFE_BEND * slowest * slowest * slowest);
}

/* Whether one quad is exact, however long the span: a probe in floats could not be sure. */
INLINE wide_int is_straight(const struct curve *curve, const struct leads *split, wide reach) {
    wide noise = STRAIGHT * reach, start = split->length + split->lead_along;
    wide end = split->length + split->trail_along;
    wide middle = split->length - split->lead_along - split->trail_along;
    wide_int onwards =
        (wide_min(start, end) > -noise) & ((middle >= 0) | (middle * middle < start * end));
    wide_int even = wide_abs(split->lead_along) + wide_abs(split->trail_along) < 2 * noise;
    wide eased = {0};
    UNROLLED
    for (int k = 2; k < 4; k++)
        eased += wide_abs(curve->left[k]) + wide_abs(curve->right[k]) + wide_abs(curve->roll[k]);
    return (wide_max(split->leads, split->trails) < noise * noise) & onwards &
           (eased + wide_abs(curve->roll[1]) == 0) &
           (even | (wide_abs(curve->left[1]) + wide_abs(curve->right[1]) == 0));
}

INLINE wide_int is_tangled(const wide3 hodograph[3], wide3 ahead, wide widths) {
    wide3 start = w3_direction(hodograph[0]), end = w3_direction(hodograph[2]);
    wide turn = w3_length(w3_sub(start, ahead)) + w3_length(w3_sub(end, ahead));
    wide slope = wide_max(wide_abs(ahead.z), wide_max(wide_abs(start.z), wide_abs(end.z)));
    return (widths < TANGLE_RADIUS * turn) |
           ((slope > TANGLE_SLOPE) & (turn > TANGLE_TURN) & (widths < TANGLE_LENGTH));
}

INLINE wide_int is_steep(const wide3 hodograph[3], wide3 ahead) {
    wide climb = wide_max(wide_max(wide_abs(hodograph[0].z), wide_abs(hodograph[1].z)),
                          wide_abs(hodograph[2].z));
    return (climb > 0) & (climb >= STEEP_SLOPE * least_along(hodograph, w3_flat(ahead.x, ahead.y)));
}

/* What is known of each lane's span, before and after it is looked at here. */
struct span_lanes {
    wide_int flags, live, gentle;
    wide width, half_width; /* the greatest; the second with the profile's overhang */
    wide excess;            /* of its length over its chord */
    wide reach, slowest;    /* bounds on its speed; the second only if it is gentle */
    wide_int straight;
};

/* Returns the flags that the spans gain. `hodograph` is in shares of their reach. */
INLINE wide_int bend_flags(const struct curve *curve, const struct leads *split,
                           const struct span_lanes *spans, const wide3 hodograph[3]) {
    wide3 across[3];
    UNROLLED
    for (int i = 0; i < 3; i++)
        across[i] = w3_cross(curve->axis, hodograph[i]);
    wide width = spans->half_width / spans->reach;
    wide least_across = least_along(across, w3_direction(w3_cross(curve->axis, split->direction)));
    wide_int steep = is_steep(hodograph, split->direction);
    wide_int upright = (spans->flags & SPAN_ANY_FRAME) == 0;
    wide_int folds = bends_tightly(hodograph, least_along(hodograph, split->direction), width) |
                     (upright & (bends_tightly(across, least_across, width) |
                                 (steep & ((spans->flags & SPAN_BANKED) != 0))));
    wide_int tangled =
        ((spans->flags & SPAN_HANDLES) == 0) &
        is_tangled(hodograph, split->direction, (split->length + spans->excess) / spans->width);
    return (steep & SPAN_STEEP) | (folds & ~spans->straight & (SPAN_MAY_FOLD | SPAN_TIGHT)) |
           ((least_across < (float)(2 * UNSURE)) & SPAN_SHARP) | (tangled & SPAN_TANGLED);
}

/* Completes the live lanes of the spans from `index`. */
NOT_INLINE void inspect_bends(struct span_lanes *spans, const struct span_store *store,
                              size_t index, uint32_t flags) {
    const struct shapes shapes = load_shapes(store, index, false);
    const struct curve curve = load_curve(store, index, &shapes, flags, ANY_FRAMES);
    const struct leads split = split_leads(&shapes);
    wide3 hodograph[3] = {curve.c[1], w3_add(curve.c[1], curve.c[2]),
                          w3_add(shapes.chord, shapes.trail)};
    const wide3 leads[3] = {shapes.lead, curve.c[3], shapes.trail};
    wide reach = wide_all(TINY), spread = {0};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        reach = wide_max(reach, w3_dot(hodograph[i], hodograph[i]));
        spread = wide_max(spread, w3_dot(leads[i], leads[i]));
    }
    reach = wide_sqrt(reach);
    wide panels = 0.5f + PANELS_PER_SPREAD * wide_sqrt(spread) / (split.length + TINY);
    panels = wide_keep(spans->live & ~spans->gentle,
                       wide_round(wide_min(wide_max(panels, wide_all(2)), wide_all(MAX_PANELS))));
    spans->excess = wide_select(panels > 0, excess_length(&split, panels), spans->excess);
    spans->reach = wide_select(spans->live, reach, spans->reach);
    spans->straight = spans->live & is_straight(&curve, &split, reach);
    UNROLLED
    for (int i = 0; i < 3; i++)
        hodograph[i] = w3_scale(hodograph[i], 1 / reach);
    spans->flags |=
        (spans->live & bend_flags(&curve, &split, spans, hodograph)) |
        ((panels > 0) & (__builtin_convertvector(panels - 1, wide_int) * (1 << SPAN_PANELS_SHIFT)));
}

#endif
