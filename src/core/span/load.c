/* Makes one span's cubic polynomial, in doubles, from a store.
 *
 * Given handles and the spline's are worked out again from the knots, at full precision. The smooth
 * curve's depend on too many knots for that, and are those that the kernel left. */
#include "core/span/store.h"

static trk_vec3 vector_at(const double *arrays, size_t capacity, size_t index) {
    return (trk_vec3){arrays[index], arrays[capacity + index], arrays[2 * capacity + index]};
}

static inline struct easing easing_of(const struct span_store *store, enum span_value value,
                                      size_t index) {
    const double *values = store_values(store, value) + index;
    struct easing easing = {.start = values[0], .change = values[1] - values[0]};
    if (store->flags[index] & SPAN_EASED) {
        uint32_t word = store->easings[(value - VALUE_LEFT) * store->capacity + index];
        easing.lead = easing.change * EASING_UNIT * (int16_t)word;
        easing.trail = easing.change * EASING_UNIT * (int16_t)(word >> 16);
    }
    return easing;
}

static inline trk_vec3 handle_of(const struct span_store *store, const struct points *points,
                                 size_t index, trk_vec3 chord, bool out) {
    if (store->flags[index] & (out ? SPAN_START_HANDLES : SPAN_END_HANDLES))
        return given_handle(points, out ? index : end_of_span(points, index), chord, out);
    if (store->curve == TRK_CURVE_SMOOTH)
        return v3_scale(store_velocity(store, index, !out), out ? 1.0 / 3 : -1.0 / 3);
    return automatic_handle(points, chord_of(chord), chord_beside(points, index, !out), out);
}

static inline void set_curve(const struct span_store *store, size_t index, struct span *span) {
    const struct points points = store_points(store);
    span->c[0] = point_at(&points, index);
    trk_vec3 chord = v3_sub(point_at(&points, index + 1), span->c[0]), out, in;
    if (span->flags & SPAN_REPEAT) {
        loop_handles(&points, index, &out, &in);
    } else {
        out = handle_of(store, &points, index, chord, true);
        in = handle_of(store, &points, index, chord, false);
    }
    span->c[1] = v3_scale(out, 3);
    span->c[2] = v3_scale(v3_add_scaled(v3_add(chord, in), out, -2), 3);
    span->c[3] = v3_add_scaled(v3_scale(v3_sub(out, in), 3), chord, -2);
}

/* The velocity lies in the hull of the hodograph. */
static double reach_of(const struct span *span) {
    trk_vec3 hodograph[3];
    span_hodograph(span, hodograph);
    double squared = 0;
    for (int i = 0; i < 3; i++)
        squared = greater(squared, v3_dot(hodograph[i], hodograph[i]));
    return sqrt(squared);
}

void tm_store_load_span(const struct span_store *store, size_t index, struct span *span) {
    assert(index < store->count);
    span->flags = store->flags[index];
    span->steps = store->steps[index];
    span->length = store_values(store, VALUE_LENGTH)[index];
    span->panels = 1 + (int)((span->flags & SPAN_PANELS) >> SPAN_PANELS_SHIFT);
    set_curve(store, index, span);
    span->reach = span->panels == 1 ? (1 + GENTLE) * span->length : reach_of(span);
    span->left = easing_of(store, VALUE_LEFT, index);
    span->right = easing_of(store, VALUE_RIGHT, index);
    span->roll = span->bank = easing_of(store, VALUE_BANK, index);
    span->axis = (trk_vec3){0, 0, 1};
    if (span->flags & SPAN_OWN_FRAME) {
        size_t capacity = store->capacity;
        span->axis = vector_at(store->frames + FRAME_AXIS * capacity, capacity, index);
        span->roll.start = store->frames[FRAME_ROLL * capacity + index];
        span->roll.change = store->frames[FRAME_ROLL_CHANGE * capacity + index];
    }
}

struct frame tm_store_end_frame(const struct span_store *store, size_t index, bool at_end) {
    if (store->flags[index] & (SPAN_BANKED | SPAN_OWN_FRAME | SPAN_REPEAT | SPAN_SHARP)) {
        struct span span;
        tm_store_load_span(store, index, &span);
        return tm_span_frame(&span, at_end);
    }
    const struct points points = store_points(store);
    trk_vec3 chord = v3_sub(store_knot(store, index + 1), store_knot(store, index));
    trk_vec3 handle = handle_of(store, &points, index, chord, !at_end);
    double sign = at_end ? -1 : 1, plan = handle.x * handle.x + handle.y * handle.y;
    trk_vec3 side = v3_scale((trk_vec3){-handle.y, handle.x, 0}, sign / sqrt(plan));
    if (handle.z == 0)
        return (struct frame){{side.y, -side.x, 0}, side, {0, 0, 1}};
    trk_vec3 tangent = v3_scale(handle, sign / sqrt(plan + handle.z * handle.z));
    return (struct frame){tangent, side, v3_cross(tangent, side)};
}
