/* How many even steps keep a gentle span within the error bound. A lane is a span.
 *
 * Both edges are evaluated at five sections. Each three in a row give the sag of an edge, and each
 * two the twist of a quad. A gentle span's sags and twists change slowly, so they are carried on to
 * its ends, where they are often greatest. With n steps the error is bend / n² + twist / n, where
 * the bend is that of the worst step. */
#ifndef CORE_KERNEL_STEPS_H
#define CORE_KERNEL_STEPS_H

#include "core/kernel/curve.h"

enum { SAMPLES = 5 };

/* A step's bend is about that of its middle. So of n steps, even the worst is this share of 1 / n
 * of the way back from the greatest bend to that in the middle of the span. */
#define INWARDS 0.8f

/* Squares of second differences. */
struct bend {
    wide middle, peak;
};

/* Of a quadratic, from its values at three places; the peak may be one place beyond each end. */
INLINE struct bend bend_of(const wide3 at[3], bool only_z) {
    wide3 before = w3_add_scaled(at[2], w3_sub(at[0], at[1]), wide_all(3));
    wide3 after = w3_add_scaled(at[0], w3_sub(at[2], at[1]), wide_all(3));
    if (only_z)
        return (struct bend){at[1].z * at[1].z, wide_max(before.z * before.z, after.z * after.z)};
    return (struct bend){w3_dot(at[1], at[1]),
                         wide_max(w3_dot(before, before), w3_dot(after, after))};
}

/* Across the edge's own direction. Where it may fold it has no direction to speak of, so all of the
 * difference counts. */
INLINE struct bend edge_bend(const wide3 points[SAMPLES], wide_int may_fold, bool flat) {
    wide3 differences[3], sags[3];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        wide3 chord = w3_sub(points[i + 2], points[i]);
        differences[i] =
            w3_add_scaled(w3_add(points[i], points[i + 2]), points[i + 1], wide_all(-2));
        sags[i] =
            w3_scale(w3_cross(differences[i], chord), wide_rsqrt_estimate(w3_dot(chord, chord)));
    }
    struct bend bend = bend_of(sags, flat);
    if (!wide_bits(may_fold))
        return bend;
    struct bend whole = bend_of(differences, false);
    return (struct bend){wide_select(may_fold, whole.middle, bend.middle),
                         wide_select(may_fold, whole.peak, bend.peak)};
}

/* The greatest distance of a quad's diagonal from its centre, if the span were one quad. */
INLINE wide greatest_twist(const wide3 left[SAMPLES], const wide3 right[SAMPLES],
                           const wide3 normals[SAMPLES]) {
    wide twists[SAMPLES - 1];
    UNROLLED
    for (int i = 0; i < SAMPLES - 1; i++)
        twists[i] = w3_dot(w3_sub(w3_sub(left[i + 1], right[i + 1]), w3_sub(left[i], right[i])),
                           w3_add(normals[i], normals[i + 1]));
    wide start = 1.875f * twists[0] - 1.25f * twists[1] + 0.375f * twists[2];
    wide end = 1.875f * twists[3] - 1.25f * twists[2] + 0.375f * twists[1];
    wide middle = (7 * (twists[1] + twists[2]) - (twists[0] + twists[3])) * (1.0f / 12);
    wide inner = wide_max(wide_max(wide_abs(twists[1]), wide_abs(twists[2])), wide_abs(middle));
    return 0.5f * wide_max(wide_max(wide_abs(start), wide_abs(end)), inner);
}

INLINE wide steps_for(wide bend, wide twist, bool flat) {
    return flat ? wide_sqrt_estimate(bend)
                : twist + wide_sqrt_estimate(wide_fma(twist, twist, bend));
}

/* Not yet rounded up. */
INLINE wide steps_for_error(const struct curve *curve, wide_int may_fold, float error,
                            enum frame_kind kind) {
    bool flat = kind == FLAT_FRAMES;
    wide3 left[SAMPLES], right[SAMPLES], normals[SAMPLES];
    UNROLLED
    for (int i = 0; i < SAMPLES; i++) {
        struct curve_point at = curve_at(curve, wide_all((float)i / (SAMPLES - 1)), kind);
        left[i] = w3_add_scaled(at.centre, at.side, at.left);
        right[i] = w3_add_scaled(at.centre, at.side, -at.right);
        normals[i] = at.normal;
    }
    struct bend a = edge_bend(left, may_fold, flat), b = edge_bend(right, may_fold, flat);
    /* A sag is an eighth of the second derivative, which is 16 times these differences. */
    float scale = (float)(2 * STEP_SAFETY * STEP_SAFETY) / error;
    wide middle = wide_max(a.middle, b.middle);
    wide peak = scale * wide_sqrt_estimate(wide_max(wide_max(a.peak, b.peak), middle));
    wide spared = INWARDS * (peak - scale * wide_sqrt_estimate(middle));
    wide twist = flat ? (wide){0}
                      : greatest_twist(left, right, normals) * ((float)STEP_SAFETY / (2 * error));
    wide steps = steps_for(peak, twist, flat),
         fewer = wide_max(wide_round(steps - 0.5f), wide_all(1));
    /* Would the next whole number down do? And would one? */
    wide_int fewer_do = (peak - fewer * (fewer - 2 * twist)) * fewer < spared;
    steps = wide_select(fewer_do, fewer - 0.5f, steps);
    return wide_keep(peak - spared + 2 * twist >= 1, steps);
}

#endif
