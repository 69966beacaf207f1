/* Plans spans: finds each one's kind, length and number of steps. A lane is a span.
 *
 * Nearly every span of a surveyed track is mild: gently bent, not steep and not banked much. Five
 * sections then give its number of even steps (steps.h). The others are looked at more closely
 * (bends.h), and are probed one by one (spacing.h). */
#ifndef CORE_KERNEL_PLAN_H
#define CORE_KERNEL_PLAN_H

#include "core/kernel/bends.h"
#include "core/kernel/shape.h"
#include "core/kernel/spacing.h"
#include "core/kernel/steps.h"

#define MILD_CLIMB 0.4f   /* the sine of a chord's slope at which a gentle span stays below 40° */
#define FLOAT_NOISE 2e-6f /* of a sag, as a share of the span's size */

/* Uneven steps take longer to sweep, so even ones serve while they are not many more. */
#define EVEN_SHARE 1.2f
#define EVEN_EXTRA 1.5f
enum { MOST_UNPROBED_STEPS = 48 };

/* What has been planned so far, in each lane. */
struct wide_summary {
    wide widest, longest;
    wide_int flags;
};

struct planner {
    struct wide_summary summary;
    struct shaped shaped;
    struct span_store *store;
    const struct step_rule *rule;
    size_t first, count; /* of the block */
    uint32_t flags; /* that its spans may have, of SPAN_TILTED, _BANKED, _EASED and _OWN_FRAME */
};

INLINE void store_lengths(struct span_store *store, size_t index, size_t count, wide excess,
                          wide_int live, bool flat) {
    wide_double lengths[2];
    half_wide halves[2][2];
    const wide factors[2] = {excess, wide_keep(live, wide_all(1))};
    memcpy(halves, factors, sizeof halves);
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
            wide_double_sqrt(squared) * __builtin_convertvector(halves[1][half], wide_double) +
            __builtin_convertvector(halves[0][half], wide_double);
    }
    double *to = store_values(store, VALUE_LENGTH) + index;
    wide_store_some(to, (wide)lengths[0], 2 * count);
    if (count > LANES / 2)
        wide_store_some(to + LANES / 2, (wide)lengths[1], 2 * count - LANES);
}

/* The flags that follow from the knots alone. */
INLINE wide_int knot_flags(const struct planner *planner, size_t offset,
                           const struct shapes *shapes, bool flat) {
    const struct span_store *store = planner->store;
    size_t index = planner->first + offset;
    wide_int flags =
        wide_int_load(planner->shaped.flags + offset) | wide_int_load(store->knot_flags + index) |
        (wide_int_load(store->knot_flags + index + 1) & SPAN_START_HANDLES) * (1 << SPAN_END_SHIFT);
    if (planner->flags & SPAN_OWN_FRAME)
        flags |= wide_int_load(store->flags + index) & SPAN_OWN_FRAME;
    if (flat)
        return flags;
    const double *banks = store_values(store, VALUE_BANK) + index;
    wide bank =
        wide_max(wide_abs(wide_from_doubles(banks)), wide_abs(wide_from_doubles(banks + 1)));
    wide climb = wide_abs(shapes->chord.z) + wide_abs(shapes->lead.z) + wide_abs(shapes->trail.z);
    return flags | ((climb + bank > 0) & SPAN_TILTED) | ((bank > 0) & SPAN_BANKED) |
           ((bank > (float)ROAD_BANK) & SPAN_ROLLED);
}

/* For a mild span. The curvature is at most the acceleration, which is greatest at an end, over the
 * speed squared. Seen from above, a slope slows the span, and a roll on it swings the sections. */
INLINE wide_int may_fold(const struct curve *curve, wide climb, wide slowest, wide half_width) {
    wide3 late = w3_add_scaled(curve->c[2], curve->c[3], wide_all(3));
    wide bend = wide_sqrt_estimate(wide_max(w3_dot(curve->c[2], curve->c[2]), w3_dot(late, late)));
    wide room = (float)(SAFE_BEND / 2) * slowest * slowest;
    if (!late.flat) {
        bend += wide_abs(climb) * (wide_abs(curve->roll[1]) + wide_abs(curve->roll[2]));
        room -= (float)(SAFE_BEND / 2) * climb * climb;
    }
    return half_width * bend >= room;
}

/* Counts are capped at the limit of vertices, so that it is reported and nothing overflows. */
INLINE wide_int whole_steps(wide steps) {
    return __builtin_convertvector(wide_min(steps, wide_all(TRK_MAX_VERTICES)), wide_int) + 1;
}

/* Sets the steps of some lanes' spans in the store, and SPAN_UNEVEN. */
NOT_INLINE void probe_spans(const struct planner *planner, size_t index, uint32_t lanes) {
    struct span_store *store = planner->store;
    alignas(CACHE_LINE) float fields[RUN_FIELDS * LANES];
    make_probe_runs(fields, store, index, planner->flags);
    for (; lanes; lanes &= lanes - 1) {
        size_t lane = (size_t)__builtin_ctz(lanes), span = index + lane;
        struct spacing spacing;
        float most = space_run(&spacing, one_run(fields + lane, LANES, store->flags[span]), 1,
                               store, span, planner->rule);
        float steps = (float)STEP_SAFETY * spacing.steps;
        float even = (float)STEP_SAFETY * even_steps(&spacing);
        bool uneven = even > EVEN_SHARE * steps + EVEN_EXTRA || even >= most;
        steps = uneven ? steps : even;
        store->steps[span] = steps < most ? (uint32_t)steps + 1 : (uint32_t)most;
        if (!uneven)
            continue;
        store->flags[span] |= SPAN_UNEVEN;
        tm_spacing_cache_add(planner->rule->spacings, span, &spacing);
    }
}

/* Probes those that need it, and adds the flags that depend on the steps. */
INLINE void finish_lanes(struct planner *planner, size_t offset, const struct span_lanes *spans,
                         wide_int steps, wide_int probed, wide length) {
    struct span_store *store = planner->store;
    size_t index = planner->first + offset, count = planner->count - offset;
    wide_int flags = spans->flags, live = spans->live;
    if (wide_bits(probed)) {
        wide_store_some(store->flags + index, (wide)flags, count);
        probe_spans(planner, index, wide_bits(probed));
        flags = wide_int_load(store->flags + index);
        steps =
            (wide_int)wide_select(probed, (wide)wide_int_load(store->steps + index), (wide)steps);
    }
    wide eaten = spans->half_width * wide_load(planner->shaped.setbacks + offset);
    wide_int mitres_fold = eaten * __builtin_convertvector(steps, wide) > (float)SAFE_BEND * length;
    wide_int large = (steps > CHUNK_QUADS - BEVEL_QUADS) |
                     (spans->reach > (float)(0.999 * planner->rule->extent));
    flags |= live & ((mitres_fold & SPAN_MAY_FOLD) | (large & SPAN_LARGE));
    wide_store_some(store->flags + index, (wide)flags, count);
    wide_store_some(store->steps + index, (wide)(steps & live), count);
    wide width = wide_keep(wide_lane_numbers() < (float)count, spans->width);
    planner->summary.widest = wide_max(planner->summary.widest, width);
    planner->summary.longest = wide_max(planner->summary.longest, wide_keep(live, length));
    planner->summary.flags |= flags & live;
}

/* What any span has: its flags so far, its widths, and its length if it is gentle. */
INLINE struct span_lanes measure_spans(const struct planner *planner, size_t offset,
                                       const struct shapes *shapes, const struct leads *split,
                                       bool flat) {
    const double *left = store_values(planner->store, VALUE_LEFT) + planner->first + offset;
    const double *right = left + planner->store->capacity;
    const wide lefts[2] = {wide_from_doubles(left), wide_from_doubles(left + 1)};
    const wide rights[2] = {wide_from_doubles(right), wide_from_doubles(right + 1)};
    struct span_lanes spans = {
        .flags = knot_flags(planner, offset, shapes, flat),
        .width = wide_max(lefts[0] + rights[0], lefts[1] + rights[1]),
        .half_width = wide_max(wide_max(lefts[0], lefts[1]), wide_max(rights[0], rights[1])) +
                      (float)planner->rule->overhang,
        .reach = (float)(1 + GENTLE) * split->length};
    wide_int repeat = (spans.flags & SPAN_REPEAT) != 0;
    wide3 cube = w3_add(shapes->lead, shapes->trail);
    wide spread =
        wide_max(w3_dot(shapes->lead, shapes->lead), w3_dot(shapes->trail, shapes->trail));
    wide squared = w3_dot(shapes->chord, shapes->chord);
    spans.live =
        (wide_lane_numbers() < (float)(planner->count - offset)) & (~repeat | (spread > 0));
    spans.gentle = ~repeat & (spread < (float)(GENTLE * GENTLE) * squared) &
                   (w3_dot(cube, cube) < (float)(GENTLE_CUBE * GENTLE_CUBE) * squared);
    spans.slowest = split->length - wide_sqrt_estimate(wide_max(spread, w3_dot(cube, cube)));
    UNROLLED
    for (int k = 0; k < GAUSS_POINTS; k++)
        spans.excess = wide_scale_add(excess_speed(split, wide_all((float)gauss_nodes[k]), true),
                                      (float)gauss_weights[k], spans.excess);
    spans.excess = wide_keep(spans.gentle, spans.excess);
    return spans;
}

INLINE wide_int is_mild(const struct span_lanes *spans, const struct leads *split,
                        const struct step_rule *rule) {
    wide_int mild = spans->live & spans->gentle & (wide_abs(split->direction.z) < MILD_CLIMB) &
                    ((spans->flags & SPAN_ANY_FRAME) == 0) & (spans->reach < (float)rule->extent);
    if (!rule->subdivisions)
        mild &= (split->length + spans->width) * FLOAT_NOISE < (float)rule->max_error;
    return mild;
}

INLINE void plan_vector(struct planner *planner, size_t offset, enum frame_kind kind) {
    const struct step_rule *rule = planner->rule;
    struct span_store *store = planner->store;
    size_t index = planner->first + offset;
    bool flat = kind == FLAT_FRAMES;
    const struct shapes shapes = load_shapes(store, index, flat);
    const struct leads split = split_leads(&shapes);
    struct span_lanes spans = measure_spans(planner, offset, &shapes, &split, flat);
    wide_int mild = is_mild(&spans, &split, rule), others = spans.live & ~mild;
    wide_int steps = (wide_int){0} + (int32_t)rule->subdivisions, probed = {0};

    const struct curve curve = load_curve(store, index, &shapes, planner->flags, kind);
    wide_int folding = mild & may_fold(&curve, shapes.chord.z, spans.slowest, spans.half_width);
    spans.flags |= folding & (SPAN_MAY_FOLD | SPAN_TIGHT);
    if (!rule->subdivisions && wide_bits(mild)) {
        steps = whole_steps(steps_for_error(&curve, folding, (float)rule->max_error, kind));
        probed = mild & (steps > MOST_UNPROBED_STEPS);
    }
    if (wide_bits(others)) {
        struct span_lanes closer = spans; /* a copy, so that `spans` can stay in registers */
        closer.live = others;
        inspect_bends(&closer, store, index, planner->flags);
        closer.live = spans.live;
        spans = closer;
        wide least = spans.reach / (float)rule->extent;
        steps = (wide_int)wide_select(mild | (least < (float)rule->subdivisions), (wide)steps,
                                      (wide)whole_steps(least));
        if (!rule->subdivisions)
            probed |= others & ~spans.straight;
    }
    store_lengths(store, index, planner->count - offset, spans.excess, spans.live, flat);
    finish_lanes(planner, offset, &spans, steps, probed, split.length + spans.excess);
}

INLINE bool has_bank(const struct span_store *store, size_t first, size_t count) {
    const double *banks = store_values(store, VALUE_BANK) + first;
    uint64_t any = 0;
    for (size_t i = 0; i <= count; i++) {
        uint64_t bits;
        memcpy(&bits, banks + i, sizeof bits);
        any |= bits;
    }
    return any << 1 != 0;
}

NOT_INLINE void plan_block(struct planner *planner) {
    shape_block(&planner->shaped, planner->store, planner->first, planner->first + planner->count);
    planner->flags =
        planner->shaped.any | (planner->rule->framed ? SPAN_OWN_FRAME : 0) |
        (has_bank(planner->store, planner->first, planner->count) ? SPAN_TILTED | SPAN_BANKED : 0);
    for (size_t offset = 0; offset < planner->count; offset += LANES) {
        if (planner->flags & SPAN_TILTED)
            plan_vector(planner, offset, ROAD_FRAMES);
        else
            plan_vector(planner, offset, FLAT_FRAMES);
    }
}

static struct span_summary plan_spans(struct span_store *store, size_t first, size_t end,
                                      const struct step_rule *rule) {
    struct planner planner;
    planner.summary = (struct wide_summary){0};
    planner.store = store;
    planner.rule = rule;
    for (planner.first = first; planner.first < end; planner.first += BLOCK_SPANS) {
        planner.count = end - planner.first < BLOCK_SPANS ? end - planner.first : BLOCK_SPANS;
        plan_block(&planner);
    }
    return (struct span_summary){.widest = -wide_least_lane(-planner.summary.widest),
                                 .longest = -wide_least_lane(-planner.summary.longest),
                                 .flags = wide_any_bits(planner.summary.flags)};
}

#endif
