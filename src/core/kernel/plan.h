/* Plans spans: finds each one's kind, length and number of steps. A lane is a span.
 *
 * Nearly every span of a real track is gentle, and is finished here. The rest are only flagged as
 * careful, and scalar code takes them. */
#ifndef CORE_KERNEL_PLAN_H
#define CORE_KERNEL_PLAN_H

#include "core/kernel/shape.h"
#include "core/kernel/steps.h"

#define MILD_CLIMB 0.4f   /* the sine of a chord's slope at which a gentle span stays below 40° */
#define FLOAT_NOISE 2e-6f /* of a sag, as a share of the span's size */

/* What has been planned so far, in each lane. */
struct wide_summary {
    wide widest, longest;
    wide_int flags;
};

/* Stores the first `count` lanes, and leaves the spans after them to other threads. */
INLINE void store_lanes(void *to, const void *lanes, size_t count, size_t lane_bytes) {
    if (count >= LANES)
        memcpy(to, lanes, LANES * lane_bytes);
    else
        for (size_t i = 0; i < count; i++)
            memcpy((char *)to + i * lane_bytes, (const char *)lanes + i * lane_bytes, lane_bytes);
}

/* How much longer the spans are than their chords. Summing speeds would lose that to rounding, so
 * this sums what the speed has over its part along the chord, which is 0 on a straight. */
INLINE wide excess_length(const struct shapes *shapes) {
    wide lead_along = w3_dot(shapes->lead, shapes->direction);
    wide trail_along = w3_dot(shapes->trail, shapes->direction);
    wide3 lead = w3_add_scaled(shapes->lead, shapes->direction, -lead_along);
    wide3 trail = w3_add_scaled(shapes->trail, shapes->direction, -trail_along);
    wide leads = w3_dot(lead, lead), mixed = w3_dot(lead, trail), trails = w3_dot(trail, trail);
    wide sum = {0};
    UNROLLED
    for (int k = 0; k < GAUSS_POINTS; k++) {
        double t = gauss_nodes[k];
        float a = (float)((1 - t) * (1 - 3 * t)), b = (float)(t * (3 * t - 2));
        wide along = wide_scale_add(lead_along, a, wide_scale_add(trail_along, b, shapes->length));
        wide across =
            wide_scale_add(leads, a * a, wide_scale_add(mixed, 2 * a * b, trails * (b * b)));
        wide speed = wide_sqrt_of_positive(wide_fma(along, along, across));
        sum = wide_scale_add(across / (speed + along), (float)gauss_weights[k], sum);
    }
    return sum;
}

INLINE void store_lengths(struct span_store *store, size_t index, size_t count, wide excess,
                          bool flat) {
    wide_double lengths[2];
    half_wide halves[2];
    memcpy(halves, &excess, sizeof halves);
    UNROLLED
    for (size_t half = 0; half < 2; half++) {
        const double *from = store_values(store, VALUE_X) + index + half * LANES / 2;
        wide_double squared = {0};
        UNROLLED
        for (int axis = 0; axis < 3 - flat; axis++, from += store->capacity) {
            wide_double chord = wide_double_load(from + 1) - wide_double_load(from);
            squared = axis ? squared + chord * chord : chord * chord;
        }
        lengths[half] =
            wide_double_sqrt(squared) + __builtin_convertvector(halves[half], wide_double);
    }
    store_lanes(store_values(store, VALUE_LENGTH) + index, lengths, count, sizeof(double));
}

/* The lanes that are gentle roads. `slowest` is a bound on their speed. */
INLINE wide_int gentle_roads(const struct shapes *shapes, const struct curve *curve,
                             wide *slowest) {
    wide squared = shapes->length * shapes->length;
    wide spread =
        wide_max(w3_dot(shapes->lead, shapes->lead), w3_dot(shapes->trail, shapes->trail));
    wide cube = w3_dot(curve->c[3], curve->c[3]);
    wide bank = wide_max(wide_abs(curve->roll[0]), wide_abs(curve->roll[0] + curve->roll[1]));
    *slowest = shapes->length - wide_sqrt_estimate(wide_max(spread, cube));
    return shapes->sound & (spread < (float)(GENTLE * GENTLE) * squared) &
           (cube < (float)(GENTLE_CUBE * GENTLE_CUBE) * squared) &
           (wide_abs(shapes->direction.z) < MILD_CLIMB) & (bank <= (float)ROAD_BANK);
}

/* The curvature is at most the acceleration, which is greatest at an end, over the speed squared.
 */
INLINE wide_int may_fold(const struct curve *curve, wide slowest, float overhang) {
    wide3 late = w3_add_scaled(curve->c[2], curve->c[3], wide_all(3));
    wide half_acceleration = wide_max(w3_dot(curve->c[2], curve->c[2]), w3_dot(late, late));
    wide width = wide_max(wide_max(curve->left[0], curve->left[0] + curve->left[1]),
                          wide_max(curve->right[0], curve->right[0] + curve->right[1])) +
                 overhang;
    return width * wide_sqrt_estimate(half_acceleration) >=
           (float)(SAFE_BEND / 2) * slowest * slowest;
}

INLINE wide_int adaptive_steps(const struct curve *curve, wide_int flat, wide_int tilted,
                               wide_int folding, float error) {
    wide steps = {0};
    if (wide_bits(flat))
        steps = steps_for_error(curve, folding, error, FLAT_FRAMES);
    if (!curve->c[1].flat && wide_bits(tilted))
        steps = wide_select(tilted, steps_for_error(curve, folding, error, ROAD_FRAMES), steps);
    steps = wide_keep(flat | tilted, wide_min(steps, wide_all(TRK_MAX_VERTICES)));
    return __builtin_convertvector(steps, wide_int) + 1;
}

/* `wanted` are the lanes that have a knot before them and two after, and are among the `count`. */
INLINE void plan_vector(struct wide_summary *summary, struct span_store *store,
                        const struct chords *chords, size_t index, size_t offset, size_t count,
                        wide_int wanted, const struct step_rule *rule, bool flat) {
    struct shapes shapes = shape_spans(store, chords, index, offset, flat);
    struct curve curve = curve_of(store, index, &shapes);
    if (!flat)
        set_roll(&curve, store, index);
    wide slowest, excess = excess_length(&shapes), length = shapes.length + excess;
    wide width =
        curve.left[0] + curve.right[0] + wide_max(curve.left[1] + curve.right[1], (wide){0});
    wide_int plain = wanted & gentle_roads(&shapes, &curve, &slowest) &
                     (length < (float)(rule->extent / (1 + GENTLE)));
    if (!rule->subdivisions)
        plain &= (length + width) * FLOAT_NOISE < (float)rule->max_error;
    wide tilt = wide_abs(shapes.chord.z) + wide_abs(shapes.lead.z) + wide_abs(shapes.trail.z) +
                wide_abs(curve.roll[0]) + wide_abs(curve.roll[1]);
    wide_int tilted = flat ? (wide_int){0} : plain & (tilt > 0);
    wide_int folding = plain & may_fold(&curve, slowest, (float)rule->overhang);
    wide_int steps = rule->subdivisions ? (wide_int){0} + (int32_t)rule->subdivisions
                                        : adaptive_steps(&curve, plain & ~tilted, tilted, folding,
                                                         (float)rule->max_error);
    plain &= steps < CHUNK_QUADS; /* so that no chunk has to cut it */
    wide_int flags = (wide_int_load(store->flags + index) & SPAN_GIVEN) | (~plain & SPAN_CAREFUL) |
                     (plain & ((tilted & SPAN_TILTED) | (folding & SPAN_MAY_FOLD)));
    store_lengths(store, index, count, excess, flat);
    store_lanes(store->flags + index, &flags, count, sizeof *store->flags);
    store_lanes(store->steps + index, &steps, count, sizeof *store->steps);
    summary->widest = wide_max(summary->widest, wide_keep(plain, width));
    summary->longest = wide_max(summary->longest, wide_keep(plain, length));
    summary->flags |= flags & plain;
}

/* Whether the knots that shape these spans have one height, no bank and no handles. */
INLINE bool is_flat_block(const struct span_store *store, size_t first, size_t end) {
    const double *heights = store_values(store, VALUE_Z), *banks = store_values(store, VALUE_BANK);
    uint64_t level, differences = 0;
    memcpy(&level, heights + first, sizeof level);
    for (size_t i = first - (first > 0); i < (end + 2 < store->count ? end + 2 : store->count);
         i++) {
        uint64_t height, bank;
        memcpy(&height, heights + i, sizeof height);
        memcpy(&bank, banks + i, sizeof bank);
        differences |= (height ^ level) | bank;
    }
    return !differences && !store->handles;
}

INLINE void plan_block(struct wide_summary *summary, struct span_store *store, size_t first,
                       size_t count, const struct step_rule *rule, bool flat) {
    const wide_int lanes = {EACH_FOUR(COUNTING)};
    int32_t end = (int32_t)(first + count), last_but_one = (int32_t)store->count - 2;
    end = end < last_but_one ? end : last_but_one;
    struct chords chords;
    find_chords(&chords, store, first, count, flat);
    for (size_t i = 0; i < count; i += LANES) {
        wide_int index = lanes + (int32_t)(first + i);
        plan_vector(summary, store, &chords, first + i, i, count - i, (index > 0) & (index < end),
                    rule, flat);
    }
}

static struct span_summary plan_spans(struct span_store *store, size_t first, size_t end,
                                      const struct step_rule *rule) {
    struct wide_summary lanes = {0};
    for (size_t block = first; block < end; block += BLOCK_SPANS) {
        size_t count = end - block < BLOCK_SPANS ? end - block : BLOCK_SPANS;
        if (is_flat_block(store, block, block + count))
            plan_block(&lanes, store, block, count, rule, true);
        else
            plan_block(&lanes, store, block, count, rule, false);
    }
    struct span_summary summary = {.widest = -wide_least_lane(-lanes.widest),
                                   .longest = -wide_least_lane(-lanes.longest)};
    for (int i = 0; i < LANES; i++)
        summary.flags |= (uint32_t)lanes.flags[i];
    return summary;
}

#endif
