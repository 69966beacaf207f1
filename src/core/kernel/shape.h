/* Makes the curves of many spans from their knots. A lane is a span.
 *
 * This is the rule of path/handles.h, for spans whose four knots are distinct and whose handles are
 * automatic or given in pairs. Differences of neighbouring knots are taken in doubles and then
 * rounded, so a span's curve depends on nothing but its own knots. */
#ifndef CORE_KERNEL_SHAPE_H
#define CORE_KERNEL_SHAPE_H

#include "core/kernel/curve.h"
#include "core/path/handles.h"

enum { BLOCK_SPANS = 128, BLOCK_CHORDS = BLOCK_SPANS + MAX_LANES };

/* The chords of a block of spans, after the one before its first span. */
struct chords {
    alignas(CACHE_LINE) float vectors[3][BLOCK_CHORDS];
    float directions[3][BLOCK_CHORDS];
    float lengths[BLOCK_CHORDS], roots[BLOCK_CHORDS];
};

/* The velocity is chord + lead at the start, and chord + trail at the end. */
struct shapes {
    wide3 chord, direction, lead, trail;
    wide length;
    wide_int sound; /* the lanes that this rule holds for, and that start smoothly */
};

INLINE wide3 load_chords(const float planes[3][BLOCK_CHORDS], size_t index, bool flat) {
    return w3_unless_flat(wide_load(planes[0] + index), wide_load(planes[1] + index),
                          wide_load(planes[2] + index), flat);
}

INLINE void store_chords(float planes[3][BLOCK_CHORDS], size_t index, wide3 value) {
    wide_store(planes[0] + index, value.x);
    wide_store(planes[1] + index, value.y);
    if (!value.flat)
        wide_store(planes[2] + index, value.z);
}

/* `flat` promises that none of the chords climbs. */
INLINE void find_chords(struct chords *chords, const struct span_store *store, size_t first,
                        size_t count, bool flat) {
    const double *x = store_values(store, VALUE_X) + first - 1;
    const double *y = x + store->capacity, *z = y + store->capacity;
    for (size_t i = 0; i < count + 2; i += LANES) {
        wide3 chord = w3_unless_flat(wide_differences(x + i), wide_differences(y + i),
                                     wide_differences(z + i), flat);
        wide squared = w3_dot(chord, chord), length = wide_sqrt(squared);
        store_chords(chords->vectors, i, chord);
        store_chords(chords->directions, i, w3_scale(chord, wide_rsqrt(squared)));
        wide_store(chords->lengths + i, length);
        wide_store(chords->roots + i, wide_sqrt_of_positive(length));
    }
}

/* The velocity at one end of the spans: `beside` is the chord beyond that end. */
INLINE wide3 spline_velocity(const struct chords *chords, size_t own, size_t beside, bool monotone,
                             bool flat) {
    wide3 direction = load_chords(chords->directions, own, flat);
    wide3 other = load_chords(chords->directions, beside, flat);
    wide root = wide_load(chords->roots + own), other_root = wide_load(chords->roots + beside);
    wide3 velocity = w3_scale(w3_add(direction, other), wide_load(chords->lengths + own) *
                                                            (other_root / (root + other_root)));
    if (monotone && !flat) {
        wide a = direction.z * root, b = other.z * other_root;
        wide most = wide_keep(a * b > 0, 3 * root * wide_min(wide_abs(a), wide_abs(b)));
        velocity.z = wide_min(wide_max(velocity.z, -most), most);
    }
    return velocity;
}

INLINE wide3 load_handles(const struct span_store *store, int handle, size_t index, bool flat) {
    const double *x = store->handles + (size_t)handle * store->capacity + index;
    return w3_unless_flat(wide_from_doubles(x), wide_from_doubles(x + store->capacity),
                          wide_from_doubles(x + 2 * store->capacity), flat);
}

/* Puts given handles in the place of automatic ones. Returns the lanes where that is all there is
 * to do: no handle is alone, and those at the start are in line. */
INLINE wide_int use_given_handles(const struct span_store *store, size_t index, wide least_along,
                                  wide3 *start, wide3 *end) {
    wide_int flags = wide_int_load(store->flags + index);
    wide_int start_flags = flags & SPAN_START_HANDLES, end_flags = flags & SPAN_END_HANDLES;
    wide_int start_given = start_flags == SPAN_START_HANDLES;
    wide_int end_given = end_flags == SPAN_END_HANDLES;
    wide_int automatic = (wide_int){0} - (store->curve == TRK_CURVE_SPLINE);
    wide3 in = load_handles(store, HANDLE_IN, index, start->flat),
          out = load_handles(store, HANDLE_OUT, index, start->flat);
    *start = w3_select(start_given, w3_scale(out, wide_all(3)), *start);
    *end = w3_select(end_given,
                     w3_scale(load_handles(store, HANDLE_IN, index + 1, end->flat), wide_all(-3)),
                     *end);
    wide along = -w3_dot(in, out);
    wide3 kink = w3_scale(w3_cross(in, out), 1 / along);
    wide_int in_line = (along > least_along) & (w3_dot(kink, kink) < (float)(IN_LINE * IN_LINE));
    return ((start_given & in_line) | ((start_flags == 0) & automatic)) &
           (end_given | ((end_flags == 0) & automatic));
}

/* The spans from `index`, which is span `offset` of the block that `chords` are of. `flat`
 * promises that none of them climbs. */
INLINE struct shapes shape_spans(const struct span_store *store, const struct chords *chords,
                                 size_t index, size_t offset, bool flat) {
    bool monotone = store->heights == TRK_HEIGHTS_MONOTONE;
    wide3 start = spline_velocity(chords, offset + 1, offset, monotone, flat);
    wide3 end = spline_velocity(chords, offset + 1, offset + 2, monotone, flat);
    wide before = wide_load(chords->lengths + offset),
         after = wide_load(chords->lengths + offset + 2);
    struct shapes shapes = {.chord = load_chords(chords->vectors, offset + 1, flat),
                            .direction = load_chords(chords->directions, offset + 1, flat),
                            .length = wide_load(chords->lengths + offset + 1)};
    const float least = (float)(2 * SAME_PLACE);
    shapes.sound = (before > least) & (shapes.length > least) & (after > least);
    if (store->handles)
        shapes.sound &= use_given_handles(
            store, index, (float)(2 * REVERSAL) * before * shapes.length, &start, &end);
    else if (store->curve != TRK_CURVE_SPLINE)
        shapes.sound = (wide_int){0};
    shapes.lead = w3_sub(start, shapes.chord);
    shapes.trail = w3_sub(end, shapes.chord);
    return shapes;
}

/* In metres from each span's start. The roll is left for a caller that needs it. */
INLINE struct curve curve_of(const struct span_store *store, size_t index,
                             const struct shapes *shapes) {
    const double *left = store_values(store, VALUE_LEFT) + index;
    const double *right = store_values(store, VALUE_RIGHT) + index;
    wide3 cube = w3_add(shapes->lead, shapes->trail);
    return (struct curve){.c[0].flat = true,
                          .c[1] = w3_add(shapes->chord, shapes->lead),
                          .c[2] = w3_sub(w3_scale(cube, wide_all(-1)), shapes->lead),
                          .c[3] = cube,
                          .left = {wide_from_doubles(left), wide_differences(left)},
                          .right = {wide_from_doubles(right), wide_differences(right)}};
}

INLINE void set_roll(struct curve *curve, const struct span_store *store, size_t index) {
    const double *bank = store_values(store, VALUE_BANK) + index;
    curve->roll[0] = wide_from_doubles(bank);
    curve->roll[1] = wide_differences(bank);
}

#endif
