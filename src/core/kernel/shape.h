/* Makes the curves of a block of spans from their knots, and leaves them in the store. A lane is a
 * span. Differences of knots are taken in doubles and then rounded, so a span's curve depends on
 * nothing but the knots near it. */
#ifndef CORE_KERNEL_SHAPE_H
#define CORE_KERNEL_SHAPE_H

#include "core/kernel/smooth.h"

#define IN_LINE 1e-6f  /* radians between two velocities */
#define REVERSAL 1e-5f /* their product, over that of their chords, where a curve turns back */

/* What shaping tells planning. */
struct shaped {
    alignas(CACHE_LINE) uint32_t flags[BLOCK_SPANS + MAX_LANES];
    float setbacks[BLOCK_SPANS + MAX_LANES]; /* how far mitres eat into an edge, in half-widths */
    uint32_t any; /* SPAN_TILTED and SPAN_EASED, if any span may have them */
};

INLINE void find_velocities(struct window *window, struct chords *chords, bool flat) {
    struct tangents tangents;
    measure_chords(chords, window, flat);
    chords->may_have_corners = true;
    if (window->all_given)
        return;
    if (window->curve == TRK_CURVE_SMOOTH)
        chords->may_have_corners = !find_tangents(&tangents, window, chords, flat) ||
                                   window->has_handles ||
                                   (!flat && window->heights == TRK_HEIGHTS_MONOTONE);
    EACH_CHORD(window, i) {
        wide3 chord = load_row(window->chords, i, flat), velocities[2] = {chord, chord};
        if (window->curve == TRK_CURVE_SMOOTH)
            smooth_velocities(&tangents, window, chords, i, velocities, flat);
        UNROLLED
        for (int end = 0; end < 2; end++) {
            if (window->curve == TRK_CURVE_SPLINE)
                velocities[end] = spline_velocity(window, chords, i, end, flat);
            if (window->has_handles)
                velocities[end] =
                    w3_select(is_given(window, i, end), load_row(window->velocities[end], i, flat),
                              velocities[end]);
            store_row(window->velocities[end], i, velocities[end]);
        }
    }
}

NOT_INLINE void find_velocities_in_space(struct window *window, struct chords *chords) {
    find_velocities(window, chords, false);
}

static void shape_window(struct window *window) {
    struct chords chords;
    find_velocities_in_space(window, &chords);
}

/* Takes the chords straight from the arrays. Returns false if some knot there may be a repeat. */
INLINE bool take_distinct_chords(struct window *window, const struct span_store *store,
                                 size_t first, size_t end) {
    const wide_int lanes = {EACH_FOUR(COUNTING)};
    size_t chord_count = store->count - !store->closed;
    size_t from = first > WINDOW_MARGIN ? first - WINDOW_MARGIN : 0;
    size_t to = end + WINDOW_MARGIN < chord_count ? end + WINDOW_MARGIN : chord_count;
    size_t shift = WINDOW_BODY - first;
    const double *x = store_values(store, VALUE_X), *y = x + store->capacity;
    const double *z = y + store->capacity;
    wide_int repeats = {0};
    for (size_t span = from; span < to; span += LANES) {
        wide3 chord = w3_of(wide_differences(x + span), wide_differences(y + span),
                            wide_differences(z + span));
        wide_int spans = lanes + (int32_t)span;
        store_row(window->chords, span + shift, chord);
        wide_store(window->spans + (span + shift), (wide)spans);
        repeats |=
            (spans < (int32_t)to) & (w3_dot(chord, chord) < (float)(4 * SAME_PLACE * SAME_PLACE));
    }
    if (first >= to || wide_bits(repeats))
        return false;
    window->count = (end < to ? end : to) - first;
    const struct points points = store_points(store);
    tm_window_complete(window, &points, from + shift, to + shift, first);
    return true;
}

INLINE bool is_flat_window(const struct window *window) {
    const wide_int lanes = {EACH_FOUR(COUNTING)};
    wide_int climbs = {0};
    EACH_CHORD(window, i) {
        wide_int climb = wide_load(window->chords + 2 * WINDOW_ROW + i) != 0;
        for (int end = 0; end < 2 && window->has_handles; end++)
            climb |= is_given(window, i, end) &
                     (wide_load(window->velocities[end] + 2 * WINDOW_ROW + i) != 0);
        climbs |= climb & (lanes < (int32_t)(window_end(window) - i));
    }
    return !wide_bits(climbs);
}

/* At the knots from `i`. Returns the tangent of half the turn, where there is a corner. */
INLINE wide find_corners(const struct window *window, const struct chords *chords, size_t i,
                         wide_int *corners, bool flat) {
    wide3 in = load_row(window->velocities[1], i - 1, flat);
    wide3 out = load_row(window->velocities[0], i, flat);
    wide along = w3_dot(in, out), lengths = length_at(chords, i - 1) * length_at(chords, i);
    wide3 kink = w3_cross(in, out);
    wide size = wide_abs(kink.z);
    if (!flat)
        size = wide_max(size, wide_max(wide_abs(kink.x), wide_abs(kink.y)));
    *corners = ~((along > REVERSAL * lengths) & (size < IN_LINE * along));
    if (!wide_bits(*corners))
        return (wide){0};
    in = heading_at(window, chords, i - 1, true, flat);
    out = heading_at(window, chords, i, false, flat);
    wide3 turn = w3_sub(out, in), mean = w3_add(out, in);
    wide setback = wide_sqrt(w3_dot(turn, turn) / (w3_dot(mean, mean) + TINY));
    return wide_keep(*corners & (lengths > 0), wide_min(setback, wide_all(MITRE_LIMIT)));
}

INLINE void store_curves(struct shaped *shaped, struct span_store *store, size_t first,
                         const struct window *window, const struct chords *chords, bool flat) {
    wide setbacks[BLOCK_SPANS / LANES + 1];
    for (size_t k = 0; k <= window->count; k += LANES) {
        wide_int corners = {0};
        setbacks[k / LANES] = chords->may_have_corners
                                  ? find_corners(window, chords, WINDOW_BODY + k, &corners, flat)
                                  : (wide){0};
        wide_store(shaped->flags + k, (wide)(corners & SPAN_CORNER));
    }
    for (size_t k = 0; k < window->count; k += LANES) {
        wide own = setbacks[k / LANES], next = setbacks[k / LANES + (k + LANES <= window->count)];
        wide_store(shaped->setbacks + k, own + wide_next(own, next));
        wide3 chord = load_row(window->chords, WINDOW_BODY + k, flat);
        UNROLLED
        for (size_t end = 0; end < 2; end++) {
            wide3 lead = w3_sub(load_row(window->velocities[end], WINDOW_BODY + k, flat), chord);
            float *to = store->curves + end * CURVE_TRAIL * store->capacity + first + k;
            wide_store_some(to, lead.x, window->count - k);
            wide_store_some(to + store->capacity, lead.y, window->count - k);
            wide_store_some(to + 2 * store->capacity, lead.z, window->count - k);
        }
    }
}

/* The changes of a value along the body, and along the chord on either side. Returns whether the
 * body has any. */
INLINE bool find_changes(float changes[WINDOW_ROW], const double *values,
                         const struct window *window, bool in_order) {
    const wide_int lanes = {EACH_FOUR(COUNTING)};
    size_t end = WINDOW_BODY + window->count;
    wide_int any = {0};
    for (size_t i = WINDOW_BODY; i < end && !in_order; i++)
        changes[i] = (float)(values[window->spans[i] + 1] - values[window->spans[i]]);
    for (size_t i = WINDOW_BODY; i < end; i += LANES) {
        wide change =
            in_order ? wide_differences(values + window->spans[i]) : wide_load(changes + i);
        wide_store(changes + i, change);
        any |= (change != 0) & (lanes < (int32_t)(end - i));
    }
    for (int side = 0; side < 2; side++) {
        size_t i = side ? end : WINDOW_BODY - 1, span = window->spans[i];
        changes[i] = span == NO_CHORD ? 0 : (float)(values[span + 1] - values[span]);
    }
    return wide_bits(any) != 0;
}

/* The slope at a knot, for each metre, is the mean of those along its two chords, but at most twice
 * the lesser, and level at a peak. That never overshoots (Steffen, 1990). Returns the lead or the
 * trail, as half of an easing. `speed` is in chords. */
INLINE wide_int ease_end(const float changes[WINDOW_ROW], const struct chords *chords, size_t i,
                         bool at_end, wide speed) {
    size_t beside = at_end ? i + 1 : i - 1;
    wide length = length_at(chords, i), other_length = length_at(chords, beside);
    wide change = wide_load(changes + i);
    wide ratio = wide_load(changes + beside) * length / (change * other_length);
    ratio = wide_select(other_length > 0, wide_max(ratio, (wide){0}), wide_all(1));
    wide slope =
        wide_min(wide_min(wide_scale_add(ratio, 0.5f, wide_all(0.5f)), ratio + ratio), wide_all(2));
    wide lead = wide_keep(change != 0, wide_min(slope * speed, wide_all(3)) - 1);
    return __builtin_convertvector(wide_round(lead * (float)(1 / EASING_UNIT)), wide_int);
}

INLINE wide speed_in_chords(const struct window *window, const struct chords *chords, size_t i,
                            bool at_end, bool flat) {
    wide3 velocity = load_row(window->velocities[at_end], i, flat);
    wide squared = w3_dot(velocity, velocity), length = length_at(chords, i);
    return squared * wide_rsqrt(wide_fma(squared, length * length, wide_all(FLT_MIN)));
}

INLINE void store_easings(struct shaped *shaped, struct span_store *store, size_t first,
                          const struct window *window, const struct chords *chords, bool flat) {
    bool in_order = window->spans[WINDOW_BODY + window->count - 1] ==
                    window->spans[WINDOW_BODY] + window->count - 1;
    alignas(CACHE_LINE) float changes[EASED_VALUES][WINDOW_ROW];
    uint32_t *easings = store->easings + first, changing = 0;
    for (size_t value = 0; value < EASED_VALUES; value++) {
        if (find_changes(changes[value], store_values(store, VALUE_LEFT) + value * store->capacity,
                         window, in_order))
            changing |= 1U << value;
        else
            memset(easings + value * store->capacity, 0, window->count * sizeof *easings);
    }
    shaped->any |= changing ? SPAN_EASED : 0;
    for (size_t k = 0, i = WINDOW_BODY; changing && k < window->count; k += LANES, i += LANES) {
        wide start = speed_in_chords(window, chords, i, false, flat);
        wide end = speed_in_chords(window, chords, i, true, flat);
        wide_int any = {0};
        UNROLLED
        for (size_t value = 0; value < EASED_VALUES; value++) {
            if (!(changing >> value & 1))
                continue;
            wide_int word = (ease_end(changes[value], chords, i, false, start) & 65535) |
                            ease_end(changes[value], chords, i, true, end) * 65536;
            wide_store_some(easings + value * store->capacity + k, (wide)word, window->count - k);
            any |= word;
        }
        wide_store(shaped->flags + k,
                   (wide)(wide_int_load(shaped->flags + k) | ((any != 0) & SPAN_EASED)));
    }
}

INLINE void shape_body(struct shaped *shaped, struct span_store *store, size_t first,
                       struct window *window, bool flat) {
    struct chords chords;
    if (flat)
        find_velocities(window, &chords, true);
    else
        find_velocities_in_space(window, &chords);
    store_curves(shaped, store, first, window, &chords, flat);
    if (window->curve == TRK_CURVE_SMOOTH)
        store_easings(shaped, store, first, window, &chords, flat);
}

NOT_INLINE void shape_block(struct shaped *shaped, struct span_store *store, size_t first,
                            size_t end) {
    struct window window;
    const struct points points = store_points(store);
    bool distinct = take_distinct_chords(&window, store, first, end);
    if (!distinct)
        tm_window_gather(&window, &points, first, end);
    /* Loops between repeats may climb. A block of repeats alone looks no further, or a long stop
     * would be walked again for each block of it. */
    shaped->any = !distinct && store->handles ? SPAN_TILTED : 0;
    if (!distinct && window.count)
        tm_window_complete(&window, &points, WINDOW_BODY, WINDOW_BODY + window.count, first);
    if (window.count && is_flat_window(&window)) {
        shape_body(shaped, store, first, &window, true);
    } else if (window.count) {
        shaped->any = SPAN_TILTED;
        shape_body(shaped, store, first, &window, false);
    }
    /* The repeat before a loop's first span is at the other end of the arrays. */
    if (!distinct || window.count < end - first ||
        (first == 0 && store->closed && window.spans[WINDOW_BODY - 1] != store->count - 1))
        tm_store_spread(store, first, end, &window, shaped->flags, shaped->setbacks);
}

#endif
