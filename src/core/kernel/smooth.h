/* The tangents of the smooth curve. A lane is a knot, or the chord that leaves it.
 *
 * It is Hobby's curve ("Smooth, easy to compute interpolating splines", 1986), written with vectors
 * in the place of angles so that it holds in any plane. Each tangent starts as that of the circle
 * through its knot and the two beside. A span whose tangents are mirror images is an arc, and any
 * other is askew, which makes the curvature jump at its ends. Small rotations of the tangents take
 * those jumps out. They solve a tridiagonal system, and a fixed number of Jacobi sweeps over it
 * keeps each tangent a function of the knots nearby.
 *
 * Points on a circle need no rotation, and are left alone. Where knots are far from any one circle,
 * two things that would spoil a road are held back:
 *
 * - A chord that is much longer than its neighbour is a straight, and is made stiff.
 * - A sharp turn is a corner or noise, and fades into the spline, so as to make no loop of its own.
 */
#ifndef CORE_KERNEL_SMOOTH_H
#define CORE_KERNEL_SMOOTH_H

#include "core/kernel/chords.h"

/* Each pair is where something begins to apply, and where it does so in full. */
#define OFF_CIRCLE 0.25f, 2.0f /* the squared change of curvature nearby, over the knot's own */
#define MUCH_LONGER                                                                                \
    0.333f, 0.555f                  /* the difference of two chords over their sum: 2 to 3.5 times \
                                     */
#define SHARP_TURN 0.3f, -0.2f      /* cosines: 73° to 102° */
#define SHARP_BESIDE -0.2f, -0.6f   /* the same at the next knot: 102° to 127° */
#define TURNING_BACK -0.85f, -0.95f /* 148° to 162°, on a circle or not */

/* Within these, neither of those applies. */
#define EVEN_CHORDS 0.33f
#define EVEN_TURN 0.31f

/* The system's eigenvalues are within ±1/2, so Chebyshev's weights leave 1/26 of the jumps. */
static const float sweep_weights[] = {1.7637079f, 1, 0.6978305f};

/* A cubic is monotone while no velocity climbs by over three times what its chord does. */
#define MONOTONE_SLOPE 2.0f /* of a tangent, in those of the chords beside it */
#define MONOTONE_SPEED 1.5f /* in chords */

#define ROUNDING 5e-7f /* of unit vectors. A span that bends no more is exactly its chord. */

struct tangents {
    alignas(CACHE_LINE) float at[WINDOW_VECTOR];
    float sharpness[WINDOW_ROW]; /* 1 where the knot is the spline's */
};

/* Curvatures and rotations lie along the normal of their plane, so a flat path has only their z. */
struct smoother {
    alignas(CACHE_LINE) float curvatures[WINDOW_VECTOR];
    float changes[WINDOW_ROW];    /* of curvature along a chord, squared */
    float weights[2][WINDOW_ROW]; /* of the spans before and after a knot, in its equation */
    float skews[WINDOW_VECTOR];
    float rotations[2][WINDOW_VECTOR];
};

INLINE wide3 load_normal(const float rows[WINDOW_VECTOR], size_t i, bool flat) {
    return flat ? w3_of((wide){0}, (wide){0}, wide_load(rows + 2 * WINDOW_ROW + i))
                : load_row(rows, i, false);
}

INLINE void store_normal(float rows[WINDOW_VECTOR], size_t i, wide3 value, bool flat) {
    if (flat)
        wide_store(rows + 2 * WINDOW_ROW + i, value.z);
    else
        store_row(rows, i, value);
}

INLINE wide normal_squared(wide3 normal, bool flat) {
    return flat ? normal.z * normal.z : w3_dot(normal, normal);
}

/* 0 up to `from`, and 1 from `to` on. */
INLINE wide ramp(wide value, float from, float to) {
    wide share = wide_scale_add(value, 1 / (to - from), wide_all(from / (from - to)));
    return wide_min(wide_max(share, (wide){0}), wide_all(1));
}

INLINE void find_curvatures(struct smoother *smoother, const struct window *window,
                            const struct chords *chords, bool flat) {
    EACH_CHORD(window, i) {
        wide3 across =
            w3_add(load_row(window->chords, i - 1, flat), load_row(window->chords, i, flat));
        wide3 turn = w3_cross(direction_at(chords, i - 1, flat), direction_at(chords, i, flat));
        store_normal(smoother->curvatures, i,
                     w3_scale(turn, wide_rsqrt(w3_dot(across, across) + TINY)), flat);
    }
    EACH_CHORD(window, i) {
        wide3 change = w3_sub(load_normal(smoother->curvatures, i + 1, flat),
                              load_normal(smoother->curvatures, i, flat));
        wide_int known = wide_min(length_at(chords, i - 1), length_at(chords, i + 1)) > 0;
        wide_store(smoother->changes + i, wide_keep(known, normal_squared(change, flat)));
    }
}

INLINE wide off_circle(const struct smoother *smoother, size_t i, bool flat) {
    const float *changes = smoother->changes + i;
    wide most = wide_max(wide_max(wide_load(changes - 2), wide_load(changes - 1)),
                         wide_max(wide_load(changes), wide_load(changes + 1)));
    wide own = normal_squared(load_normal(smoother->curvatures, i, flat), flat);
    return ramp(most / (own + TINY), OFF_CIRCLE);
}

/* A knot with a handle, or at an open end, is not rotated. A span at an open end is made an arc
 * afterwards, so it has no weight. */
INLINE void set_weights(struct smoother *smoother, const struct window *window, size_t i,
                        wide share, wide freedom) {
    wide_int before = wide_int_load(window->flags + i - 1),
             after = wide_int_load(window->flags + i);
    wide of_before = wide_keep((before & CHORD_OPEN_START) == 0, share);
    wide of_after = wide_keep((after & CHORD_OPEN_END) == 0, 1 - share);
    wide_int is_free = ((before & CHORD_GIVEN_END) | (after & CHORD_GIVEN_START)) == 0;
    wide gain = wide_keep(is_free, freedom / (-1 - of_before - of_after));
    wide_store(smoother->weights[0] + i, gain * of_before);
    wide_store(smoother->weights[1] + i, gain * of_after);
}

/* The circle's tangent takes more from the shorter chord, and a stiff one's from the longer. */
INLINE void start_tangent(struct tangents *tangents, struct smoother *smoother,
                          const struct window *window, const struct chords *chords, size_t i,
                          bool with_curvatures, bool flat) {
    wide3 in = direction_at(chords, i - 1, flat), out = direction_at(chords, i, flat);
    wide before = length_at(chords, i - 1), after = length_at(chords, i);
    wide_int inner = wide_min(before, after) > 0;
    wide excess = wide_keep(inner, (after - before) / (after + before));
    wide cosine = w3_dot(in, out), sharpness = {0}, stiffness = {0};
    if (with_curvatures) {
        wide odd = off_circle(smoother, i, flat);
        wide beside = wide_min(w3_dot(direction_at(chords, i - 2, flat), in),
                               w3_dot(out, direction_at(chords, i + 1, flat)));
        sharpness = odd * wide_max(ramp(cosine, SHARP_TURN), ramp(beside, SHARP_BESIDE));
        sharpness = wide_keep(inner, wide_max(sharpness, ramp(cosine, TURNING_BACK)));
        /* Any three points are on a circle, so a path of no more says nothing by it. */
        odd =
            wide_select(length_at(chords, i - 2) + length_at(chords, i + 1) > 0, odd, wide_all(1));
        stiffness = odd * ramp(wide_abs(excess), MUCH_LONGER);
    }
    wide share = wide_fma((0.5f - stiffness) * (1 - sharpness), excess, wide_all(0.5f));
    store_row(tangents->at, i, w3_direction(w3_add_scaled(out, w3_sub(in, out), share)));
    wide_store(tangents->sharpness + i, sharpness);
    set_weights(smoother, window, i, share, wide_keep(inner, 1 - sharpness));
}

/* Whether no knot has a sharp turn, or a much longer chord on one side. A survey has none. */
INLINE bool is_even(const struct window *window, const struct chords *chords, bool flat) {
    wide_int uneven = {0};
    EACH_CHORD(window, i) {
        wide before = length_at(chords, i - 1), after = length_at(chords, i);
        wide cosine = w3_dot(direction_at(chords, i - 1, flat), direction_at(chords, i, flat));
        wide number = wide_lane_numbers() + (float)(int)i;
        uneven |=
            (number > WINDOW_FIRST) & (number < (float)(int)window_end(window)) &
            ((cosine < EVEN_TURN) | (wide_abs(after - before) > EVEN_CHORDS * (after + before)));
    }
    return !wide_bits(uneven);
}

/* At the start of the chords from `i`, or at their end. */
INLINE wide3 tangent_at(const struct tangents *tangents, const struct window *window,
                        const struct chords *chords, size_t i, bool at_end, bool flat) {
    wide3 tangent = load_row(tangents->at, i + at_end, flat);
    if (!window->has_handles)
        return tangent;
    return w3_select(is_given(window, i, at_end), heading_at(window, chords, i, at_end, flat),
                     tangent);
}

INLINE void solve_rotations(struct smoother *smoother, const struct window *window, int axis) {
    const float *skews = smoother->skews + axis * WINDOW_ROW;
    UNROLLED
    for (int sweep = 0; sweep < 3; sweep++) {
        const float *old = smoother->rotations[!(sweep % 2)] + axis * WINDOW_ROW;
        EACH_CHORD(window, i) {
            wide before = wide_load(skews + i - 1), after = wide_load(skews + i), own = {0};
            if (sweep) {
                before += wide_load(old + i - 1);
                after += wide_load(old + i + 1);
                own = wide_load(old + i);
            }
            wide wanted = wide_fma(wide_load(smoother->weights[0] + i), before,
                                   wide_load(smoother->weights[1] + i) * after);
            wide_store(smoother->rotations[sweep % 2] + axis * WINDOW_ROW + i,
                       wide_scale_add(wanted - own, sweep_weights[sweep], own));
        }
    }
}

/* `slope`, kept between 0 and what is monotone beside two chords. */
INLINE wide monotone_slope(wide slope, wide a, wide b) {
    wide low = MONOTONE_SLOPE * wide_min(wide_max(a, b), (wide){0});
    wide high = MONOTONE_SLOPE * wide_max(wide_min(a, b), (wide){0});
    return wide_min(wide_max(slope, low), high);
}

/* Returns whether the window is even. */
INLINE bool find_tangents(struct tangents *tangents, const struct window *window,
                          const struct chords *chords, bool flat) {
    struct smoother smoother;
    bool even = is_even(window, chords, flat);
    if (even) {
        EACH_CHORD(window, i)
        start_tangent(tangents, &smoother, window, chords, i, false, flat);
    } else {
        find_curvatures(&smoother, window, chords, flat);
        EACH_CHORD(window, i)
        start_tangent(tangents, &smoother, window, chords, i, true, flat);
    }
    EACH_CHORD(window, i) {
        wide3 both = w3_add(tangent_at(tangents, window, chords, i, false, flat),
                            tangent_at(tangents, window, chords, i, true, flat));
        store_normal(smoother.skews, i, w3_cross(direction_at(chords, i, flat), both), flat);
    }
    for (int axis = flat ? 2 : 0; axis < 3; axis++)
        solve_rotations(&smoother, window, axis);
    EACH_CHORD(window, i) {
        wide3 tangent = load_row(tangents->at, i, flat);
        wide3 turn = w3_cross(load_normal(smoother.rotations[0], i, flat), tangent);
        tangent = w3_direction(w3_add(tangent, w3_unless_flat(turn.x, turn.y, turn.z, flat)));
        if (!flat && window->heights == TRK_HEIGHTS_MONOTONE)
            tangent.z = monotone_slope(tangent.z, direction_at(chords, i - 1, flat).z,
                                       direction_at(chords, i, flat).z);
        store_row(tangents->at, i, tangent);
    }
    return even;
}

/* The tangent at an open end mirrors the one at the span's other end, as far as that is smooth. */
INLINE wide3 open_tangent(wide3 other, wide sharpness, wide3 direction, bool monotone) {
    wide3 aside = w3_add_scaled(other, direction, -w3_dot(other, direction));
    wide3 mirrored = w3_add_scaled(other, aside, wide_all(-2));
    wide3 tangent = w3_add_scaled(mirrored, w3_sub(direction, mirrored), sharpness);
    if (monotone && !tangent.flat)
        tangent.z = monotone_slope(tangent.z, direction.z, direction.z);
    return tangent;
}

/* Both handles of a span have the length that is best for an arc. */
INLINE void smooth_velocities(const struct tangents *tangents, const struct window *window,
                              const struct chords *chords, size_t i, wide3 velocities[2],
                              bool flat) {
    bool monotone = window->heights == TRK_HEIGHTS_MONOTONE;
    wide3 direction = direction_at(chords, i, flat);
    wide3 ends[2] = {tangent_at(tangents, window, chords, i, false, flat),
                     tangent_at(tangents, window, chords, i, true, flat)};
    const wide sharpness[2] = {wide_load(tangents->sharpness + i),
                               wide_load(tangents->sharpness + i + 1)};
    wide_int flags = wide_int_load(window->flags + i);
    if (wide_bits((flags & (CHORD_OPEN_START | CHORD_OPEN_END)) != 0)) {
        UNROLLED
        for (int end = 0; end < 2; end++)
            ends[end] = w3_select((flags & (CHORD_OPEN_START << end)) != 0,
                                  open_tangent(ends[!end], sharpness[!end], direction, monotone),
                                  ends[end]);
    }
    wide cosines = wide_max(w3_dot(w3_add(ends[0], ends[1]), direction),
                            wide_all(monotone ? 4 / MONOTONE_SPEED - 2 : 0));
    wide speed = 4 * length_at(chords, i) / (2 + cosines);
    wide3 bends[2] = {w3_sub(ends[0], direction), w3_sub(ends[1], direction)};
    wide_int straight =
        w3_dot(bends[0], bends[0]) + w3_dot(bends[1], bends[1]) < ROUNDING * ROUNDING;
    UNROLLED
    for (int end = 0; end < 2; end++) {
        velocities[end] =
            w3_select(straight, load_row(window->chords, i, flat), w3_scale(ends[end], speed));
        if (wide_bits(sharpness[end] > 0))
            velocities[end] =
                w3_add_scaled(w3_scale(velocities[end], 1 - sharpness[end]),
                              spline_velocity(window, chords, i, end, flat), sharpness[end]);
    }
}

#endif
