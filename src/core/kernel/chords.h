/* The rows of a window, as vectors. A lane is a chord, or the knot at which it starts.
 *
 * Each pass runs over the whole window, and reads a few places to either side. What lies outside is
 * unset, and spoils a place more with each pass, but never reaches the body. `flat` promises that
 * nothing in the window climbs; the results are the same without it. */
#ifndef CORE_KERNEL_CHORDS_H
#define CORE_KERNEL_CHORDS_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

#define EACH_CHORD(window, i) for (size_t i = WINDOW_FIRST; (i) < window_end(window); (i) += LANES)

struct chords {
    alignas(CACHE_LINE) float directions[WINDOW_VECTOR];
    float lengths[WINDOW_ROW];
    bool may_have_corners; /* between any two */
};

INLINE wide3 load_row(const float rows[WINDOW_VECTOR], size_t i, bool flat) {
    return w3_unless_flat(wide_load(rows + i), wide_load(rows + WINDOW_ROW + i),
                          wide_load(rows + 2 * WINDOW_ROW + i), flat);
}

INLINE void store_row(float rows[WINDOW_VECTOR], size_t i, wide3 value) {
    wide_store(rows + i, value.x);
    wide_store(rows + WINDOW_ROW + i, value.y);
    if (!value.flat)
        wide_store(rows + 2 * WINDOW_ROW + i, value.z);
}

INLINE wide3 direction_at(const struct chords *chords, size_t i, bool flat) {
    return load_row(chords->directions, i, flat);
}

INLINE wide length_at(const struct chords *chords, size_t i) {
    return wide_load(chords->lengths + i);
}

INLINE void measure_chords(struct chords *chords, const struct window *window, bool flat) {
    EACH_CHORD(window, i) {
        wide3 chord = load_row(window->chords, i, flat);
        wide squared = w3_dot(chord, chord), per_length = wide_rsqrt(squared + TINY);
        store_row(chords->directions, i, w3_scale(chord, per_length));
        wide_store(chords->lengths + i, squared * per_length);
    }
}

INLINE wide_int is_given(const struct window *window, size_t i, bool at_end) {
    return (wide_int_load(window->flags + i) & (CHORD_GIVEN_START << at_end)) != 0;
}

/* The direction of a velocity that is set. One of no length counts as its chord. */
INLINE wide3 heading_at(const struct window *window, const struct chords *chords, size_t i,
                        bool at_end, bool flat) {
    wide3 velocity = load_row(window->velocities[at_end], i, flat);
    return w3_select(w3_dot(velocity, velocity) > 0, w3_direction(velocity),
                     direction_at(chords, i, flat));
}

/* The rule of path/handles.h. */
INLINE wide3 spline_velocity(const struct window *window, const struct chords *chords, size_t i,
                             bool at_end, bool flat) {
    size_t beside = at_end ? i + 1 : i - 1;
    wide3 direction = direction_at(chords, i, flat), other = direction_at(chords, beside, flat);
    wide length = length_at(chords, i), other_length = length_at(chords, beside);
    wide root = wide_sqrt_of_positive(length + TINY);
    wide other_root = wide_sqrt_of_positive(other_length + TINY);
    wide3 velocity =
        w3_scale(w3_add(direction, other), length * (other_root / (root + other_root)));
    if (!flat && window->heights == TRK_HEIGHTS_MONOTONE) {
        wide a = direction.z * root, b = other.z * other_root;
        wide most = wide_keep(a * b > 0, 3 * root * wide_min(wide_abs(a), wide_abs(b)));
        velocity.z = wide_min(wide_max(velocity.z, -most), most);
    }
    return w3_select(other_length > 0, velocity, load_row(window->chords, i, flat));
}

#endif
