/* Evaluating spans in floats: the centre line, the widths and the frame, at a value of t in each
 * lane. The lanes may be sections of one span, sections of several, or a span each. */
#ifndef CORE_KERNEL_CURVE_H
#define CORE_KERNEL_CURVE_H

#include "core/kernel/kernel.h"
#include "core/kernel/wide3.h"

/* A constant wherever it is passed, so that each kind gets code of its own. Each serves the kinds
 * before it too, with the same results. */
enum frame_kind {
    FLAT_FRAMES, /* no climb and no bank, as on most files of circuits */
    ROAD_FRAMES, /* level, and banked by ROAD_BANK at most */
    ANY_FRAMES
};

/* Calls a function whose last argument is the least kind that serves spans with these flags. */
#define WITH_FRAME_KIND(flags, function, ...)                                                      \
    ((flags)&SPAN_ANY_FRAME ? function(__VA_ARGS__, ANY_FRAMES)                                    \
     : (flags)&SPAN_TILTED  ? function(__VA_ARGS__, ROAD_FRAMES)                                   \
                            : function(__VA_ARGS__, FLAT_FRAMES))

/* Polynomials in t. What the kind and the flags do not call for is left zero. */
struct curve {
    wide3 c[4];
    wide left[4], right[4], roll[4];
    wide3 axis;
    uint32_t flags; /* that any of the spans has */
};

struct curve_point {
    wide3 centre, velocity, side, normal;
    wide left, right, roll;
};

INLINE bool has_roll(uint32_t flags, enum frame_kind kind) {
    return kind == ANY_FRAMES || (kind == ROAD_FRAMES && flags & SPAN_BANKED);
}

/* ---- From the store, a lane a span ----------------------------------------------------------- */

/* The velocity is chord + lead at the start, and chord + trail at the end. */
struct shapes {
    wide3 chord, lead, trail;
};

INLINE wide3 load_lead(const struct span_store *store, size_t value, size_t index, bool flat) {
    const float *x = store->curves + value * store->capacity + index;
    return w3_unless_flat(wide_load(x), wide_load(x + store->capacity),
                          wide_load(x + 2 * store->capacity), flat);
}

INLINE struct shapes load_shapes(const struct span_store *store, size_t index, bool flat) {
    const double *x = store_values(store, VALUE_X) + index;
    return (struct shapes){
        w3_unless_flat(wide_differences(x), wide_differences(x + store->capacity),
                       wide_differences(x + 2 * store->capacity), flat),
        load_lead(store, CURVE_LEAD, index, flat), load_lead(store, CURVE_TRAIL, index, flat)};
}

INLINE void load_easing(wide terms[4], const struct span_store *store, enum span_value value,
                        size_t index, uint32_t flags) {
    terms[0] = wide_from_doubles(store_values(store, value) + index);
    terms[1] = wide_differences(store_values(store, value) + index);
    if (!(flags & SPAN_EASED))
        return;
    wide_int word = wide_int_load(store->easings + (value - VALUE_LEFT) * store->capacity + index);
    wide unit = terms[1] * (float)EASING_UNIT;
    wide lead = unit * __builtin_convertvector(((word & 65535) ^ 32768) - 32768, wide);
    terms[3] = lead + unit * __builtin_convertvector(word >> 16, wide);
    terms[2] = -terms[3] - lead;
    terms[1] += lead;
}

/* Less any whole turns, which would cost floats their precision. */
INLINE wide load_angles(const double *from) {
    wide_double angles[2];
    UNROLLED
    for (int half = 0; half < 2; half++) {
        wide_double angle = wide_double_load(from + half * LANES / 2);
        angles[half] = angle - 2 * PI * (angle * (0.5 / PI) + 0x1.8p52 - 0x1.8p52);
    }
    return wide_narrow(angles[0], angles[1]);
}

/* `own` are the lanes that have SPAN_OWN_FRAME. */
INLINE void load_frames(struct curve *curve, const struct span_store *store, size_t index,
                        wide_int own) {
    curve->axis = w3_of((wide){0}, (wide){0}, wide_all(1));
    curve->roll[0] = load_angles(store_values(store, VALUE_BANK) + index);
    if (!(curve->flags & SPAN_OWN_FRAME))
        return;
    size_t capacity = store->capacity;
    const double *x = store->frames + FRAME_AXIS * capacity + index;
    curve->axis = w3_select(own,
                            w3_of(wide_from_doubles(x), wide_from_doubles(x + capacity),
                                  wide_from_doubles(x + 2 * capacity)),
                            curve->axis);
    wide start = load_angles(store->frames + FRAME_ROLL * capacity + index);
    wide change = wide_from_doubles(store->frames + FRAME_ROLL_CHANGE * capacity + index);
    curve->roll[0] = wide_select(own, start, curve->roll[0]);
    curve->roll[1] = wide_select(own, change - (curve->roll[2] + curve->roll[3]), curve->roll[1]);
}

/* In metres from each span's start. `flags` has at least all that the spans do. */
INLINE struct curve load_curve(const struct span_store *store, size_t index,
                               const struct shapes *shapes, uint32_t flags, enum frame_kind kind) {
    wide3 cube = w3_add(shapes->lead, shapes->trail);
    struct curve curve = {.c[0].flat = true,
                          .c[1] = w3_add(shapes->chord, shapes->lead),
                          .c[2] = w3_sub(w3_scale(cube, wide_all(-1)), shapes->lead),
                          .c[3] = cube,
                          .flags = flags};
    load_easing(curve.left, store, VALUE_LEFT, index, flags);
    load_easing(curve.right, store, VALUE_RIGHT, index, flags);
    if (has_roll(flags, kind))
        load_easing(curve.roll, store, VALUE_BANK, index, flags);
    if (kind == ANY_FRAMES)
        load_frames(&curve, store, index,
                    (wide_int_load(store->flags + index) & SPAN_OWN_FRAME) != 0);
    return curve;
}

/* ---- To and from the fields of runs ---------------------------------------------------------- */

INLINE void store_run_vector(float *fields, size_t stride, size_t field, wide3 value) {
    wide_store(fields + field * stride, value.x);
    wide_store(fields + (field + 1) * stride, value.y);
    if (!value.flat)
        wide_store(fields + (field + 2) * stride, value.z);
}

/* All but RUN_C0. Lengths are multiplied by `scale`. */
INLINE void store_run_curve(float *fields, size_t stride, const struct curve *curve, wide scale,
                            enum frame_kind kind) {
    UNROLLED
    for (size_t k = 0; k < 4; k++) {
        if (k)
            store_run_vector(fields, stride, RUN_C0 + 3 * k, w3_scale(curve->c[k], scale));
        if (k > 1 && !(curve->flags & SPAN_EASED))
            continue;
        wide_store(fields + (RUN_LEFT + k) * stride, curve->left[k] * scale);
        wide_store(fields + (RUN_RIGHT + k) * stride, curve->right[k] * scale);
        if (has_roll(curve->flags, kind))
            wide_store(fields + (RUN_ROLL + k) * stride, curve->roll[k]);
    }
    if (kind == ANY_FRAMES)
        store_run_vector(fields, stride, RUN_AXIS, curve->axis);
}

/* The runs that a vector's lanes belong to. They are at most LANES consecutive ones, so each field
 * is one load and one permute. */
struct run_lanes {
    const float *fields; /* of the first lane's run */
    size_t stride;
    uint32_t flags; /* that any of their spans has */
    bool several;
    wide_int runs; /* counted from the first lane's */
};

INLINE struct run_lanes one_run(const float *fields, size_t stride, uint32_t flags) {
    return (struct run_lanes){.fields = fields, .stride = stride, .flags = flags};
}

INLINE wide run_field(struct run_lanes run, int field) {
    const float *from = run.fields + (size_t)field * run.stride;
    return run.several ? wide_permute(from, run.runs) : wide_all(*from);
}

INLINE wide3 run_vector(struct run_lanes run, int field, bool with_z) {
    return w3_unless_flat(run_field(run, field), run_field(run, field + 1),
                          run_field(run, field + 2), !with_z);
}

INLINE wide run_easing(struct run_lanes run, int field, wide t) {
    wide slope = run_field(run, field + 1);
    if (run.flags & SPAN_EASED)
        slope =
            wide_fma(wide_fma(run_field(run, field + 3), t, run_field(run, field + 2)), t, slope);
    return wide_fma(slope, t, run_field(run, field));
}

/* ---- Points ---------------------------------------------------------------------------------- */

INLINE wide3 velocity_at(const wide3 c[4], wide t) {
    return w3_add_scaled(c[1], w3_add_scaled(c[2], c[3], 1.5f * t), t + t);
}

/* `across` is axis × velocity, and `up` is velocity × across. Scaling both last, together with the
 * roll, keeps the square roots off the longest chain of operations. */
INLINE void set_frames(struct curve_point *at, wide3 axis, uint32_t flags, enum frame_kind kind) {
    wide3 v = at->velocity;
    wide3 across = kind == ANY_FRAMES ? w3_cross(axis, v) : w3_flat(-v.y, v.x);
    wide squared = w3_dot(across, across), per_across = wide_rsqrt(squared + TINY);
    if (kind == FLAT_FRAMES) {
        at->side = w3_scale(across, per_across);
        at->normal = w3_of((wide){0}, (wide){0}, wide_all(1));
        return;
    }
    wide3 up =
        kind == ANY_FRAMES ? w3_cross(v, across) : w3_of(-(v.z * v.x), -(v.z * v.y), squared);
    wide per_speed = wide_rsqrt(w3_dot(v, v) + TINY), sine, cosine;
    if (has_roll(flags, kind)) {
        (kind == ANY_FRAMES ? wide_sincos : wide_sincos_small)(at->roll, &sine, &cosine);
        sine *= per_across;
        cosine *= per_across;
        at->side = w3_add_scaled(w3_scale(up, sine * per_speed), across, cosine);
        at->normal = w3_add_scaled(w3_scale(up, cosine * per_speed), across, -sine);
    } else {
        at->side = w3_scale(w3_of(across.x, across.y, (wide){0}), per_across);
        at->normal = w3_scale(up, per_across * per_speed);
    }
    at->normal.z = wide_select(wide_abs(at->normal.x) + wide_abs(at->normal.y) == 0,
                               wide_round(at->normal.z), at->normal.z);
}

INLINE struct curve_point centre_at(const wide3 c[4], wide t, bool flat) {
    wide3 centre = w3_add_scaled(c[0], w3_add_scaled(c[1], w3_add_scaled(c[2], c[3], t), t), t);
    wide3 velocity = velocity_at(c, t);
    return (struct curve_point){.centre = w3_unless_flat(centre.x, centre.y, centre.z, flat),
                                .velocity =
                                    w3_unless_flat(velocity.x, velocity.y, velocity.z, flat)};
}

INLINE wide easing_value(const wide terms[4], wide t, uint32_t flags) {
    wide slope = terms[1];
    if (flags & SPAN_EASED)
        slope = wide_fma(wide_fma(terms[3], t, terms[2]), t, slope);
    return wide_fma(slope, t, terms[0]);
}

INLINE struct curve_point curve_at(const struct curve *curve, wide t, enum frame_kind kind) {
    struct curve_point at = centre_at(curve->c, t, kind == FLAT_FRAMES);
    at.left = easing_value(curve->left, t, curve->flags);
    at.right = easing_value(curve->right, t, curve->flags);
    at.roll = easing_value(curve->roll, t, curve->flags);
    set_frames(&at, curve->axis, curve->flags, kind);
    return at;
}

/* The same for runs, which loads each field only where it is needed. `placed` leaves RUN_C0 in. */
INLINE struct curve_point run_at(struct run_lanes run, wide t, bool placed, enum frame_kind kind) {
    bool tilted = kind != FLAT_FRAMES;
    const wide3 c[4] = {placed ? run_vector(run, RUN_C0, tilted) : (wide3){.flat = true},
                        run_vector(run, RUN_C1, tilted), run_vector(run, RUN_C2, tilted),
                        run_vector(run, RUN_C3, tilted)};
    struct curve_point at = centre_at(c, t, !tilted);
    at.left = run_easing(run, RUN_LEFT, t);
    at.right = run_easing(run, RUN_RIGHT, t);
    if (has_roll(run.flags, kind))
        at.roll = run_easing(run, RUN_ROLL, t);
    set_frames(&at, kind == ANY_FRAMES ? run_vector(run, RUN_AXIS, true) : (wide3){0}, run.flags,
               kind);
    return at;
}

#endif
