/* Makes one span's cubic polynomial, in doubles, from the knots in a store. */
#include "core/path/handles.h"
#include "core/span/store.h"

static struct points points_of(const struct span_store *store) {
    return (struct points){.first_x = (const char *)store_values(store, VALUE_X),
                           .knot_bytes = sizeof(double),
                           .axis_bytes = store->capacity * sizeof(double),
                           .count = store->count,
                           .closed = store->closed,
                           .curve = store->curve,
                           .heights = store->heights};
}

static trk_vec3 vector_at(const double *arrays, size_t capacity, size_t index) {
    return (trk_vec3){arrays[index], arrays[capacity + index], arrays[2 * capacity + index]};
}

/* Zero where `flags`, the knot's, give none. */
static struct handles given_handles(const struct span_store *store, size_t index, uint32_t flags) {
    struct handles given = {0};
    size_t capacity = store->capacity;
    if (flags & TRK_KNOT_IN)
        given.in = vector_at(store->handles + HANDLE_IN * capacity, capacity, index);
    if (flags & TRK_KNOT_OUT)
        given.out = vector_at(store->handles + HANDLE_OUT * capacity, capacity, index);
    return given;
}

static inline struct linear linear_between(const struct span_store *store, enum span_value value,
                                           size_t from, size_t to) {
    const double *values = store_values(store, value);
    return (struct linear){values[from], values[to] - values[from]};
}

static inline void set_ends(const struct span_store *store, size_t from, size_t to,
                            struct span *span) {
    span->c[0] = vector_at(store->values, store->capacity, from);
    span->left = linear_between(store, VALUE_LEFT, from, to);
    span->right = linear_between(store, VALUE_RIGHT, from, to);
    span->roll = span->bank = linear_between(store, VALUE_BANK, from, to);
    span->axis = (trk_vec3){0, 0, 1};
}

static inline void set_curve(struct span *span, trk_vec3 end, trk_vec3 out, trk_vec3 in) {
    trk_vec3 chord = v3_sub(end, span->c[0]);
    span->c[1] = v3_scale(out, 3);
    span->c[2] = v3_scale(v3_add_scaled(v3_add(chord, in), out, -2), 3);
    span->c[3] = v3_add_scaled(v3_scale(v3_sub(out, in), 3), chord, -2);
}

/* The tangent of half the turn at a knot. A handle of no length counts as its chord. */
static double setback_at(struct handles handles, struct chord before, struct chord after) {
    if (handles.smooth || before.length == 0 || after.length == 0)
        return 0;
    trk_vec3 in = v3_length(handles.in) > 0 ? v3_scale(v3_unit(handles.in), -1) : before.direction;
    trk_vec3 out = v3_length(handles.out) > 0 ? v3_unit(handles.out) : after.direction;
    return lesser(v3_distance(in, out) / v3_length(v3_add(in, out)), MITRE_LIMIT);
}

/* Sets all but the length. */
static void shape_any(const struct span_store *store, size_t index, struct span *span) {
    const struct points points = points_of(store);
    size_t next = store_next_knot(store, index);
    uint32_t flags = store->flags[index] & SPAN_GIVEN, end_flags = flags >> SPAN_END_SHIFT;
    bool exists = (next || store->closed) && next != index;
    *span = (struct span){.flags = flags | SPAN_CAREFUL | SPAN_ODD_SHAPE | SPAN_CORNER};
    set_ends(store, index, exists ? next : index, span);
    struct handles start = given_handles(store, index, flags);
    struct handles end = given_handles(store, next, end_flags);

    struct chord chord = tm_chord_from(&points, index);
    if (chord.length > 0) {
        struct chord before = tm_chord_from(&points, (index ? index : store->count) - 1);
        bool follows_repeat = before.length == 0;
        if (follows_repeat)
            before = tm_chord_before(&points, index);
        start = tm_handles_between(&points, before, chord, flags, start);
        struct chord after = tm_chord_after(&points, next);
        end = tm_handles_between(&points, chord, after, end_flags, end);
        span->setback = setback_at(start, before, chord) + setback_at(end, chord, after);
        if (start.smooth && !follows_repeat)
            span->flags &= ~(uint32_t)SPAN_CORNER;
    } else {
        /* Between knots at one place, only given handles make a curve. */
        span->flags |= SPAN_REPEAT;
        if (!exists || greater(v3_length(start.out), v3_length(end.in)) < SAME_PLACE)
            return;
    }
    set_curve(span, point_at(&points, next), start.out, end.in);
    span->steps = 1;
    if (fabs(span->c[1].z) + fabs(span->c[2].z) + fabs(span->c[3].z) + fabs(span->bank.start) +
            fabs(span->bank.change) >
        0)
        span->flags |= SPAN_TILTED;
    tm_span_bound(span);
}

void tm_store_shape_span(const struct span_store *store, size_t index, struct span *span) {
    shape_any(store, index, span);
    span->length = span->steps ? span_distance(span, 1) : 0;
}

/* The kernel has found this span gentle, and its four knots distinct and in the arrays' order. */
static void shape_plain(const struct span_store *store, size_t index, struct span *span) {
    const double *values = store->values;
    size_t capacity = store->capacity;
    uint32_t flags = store->flags[index];
    set_ends(store, index, index + 1, span);
    trk_vec3 end = vector_at(values, capacity, index + 1), out, in;
    struct chord chord = {0};
    if ((flags & SPAN_HANDLES) != SPAN_HANDLES)
        chord = chord_between(span->c[0], end);
    if (flags & SPAN_START_HANDLES)
        out = given_handles(store, index, TRK_KNOT_OUT).out;
    else
        out = spline_handles(chord_between(vector_at(values, capacity, index - 1), span->c[0]),
                             chord, store->heights)
                  .out;
    if (flags & SPAN_END_HANDLES)
        in = given_handles(store, index + 1, TRK_KNOT_IN).in;
    else
        in = spline_handles(chord, chord_between(end, vector_at(values, capacity, index + 2)),
                            store->heights)
                 .in;
    set_curve(span, end, out, in);
    span->panels = 1;
    span->setback = 0;
    span->reach = (1 + GENTLE) * store_values(store, VALUE_LENGTH)[index];
}

void tm_store_load_span(const struct span_store *store, size_t index, struct span *span) {
    assert(index < store->count);
    uint32_t flags = store->flags[index];
    if (flags & SPAN_ODD_SHAPE)
        shape_any(store, index, span);
    else
        shape_plain(store, index, span);
    span->flags = flags;
    span->steps = store->steps[index];
    span->length = store_values(store, VALUE_LENGTH)[index];
    if (flags & SPAN_OWN_FRAME) {
        size_t capacity = store->capacity;
        span->axis = vector_at(store->frames + FRAME_AXIS * capacity, capacity, index);
        span->roll = (struct linear){store->frames[FRAME_ROLL * capacity + index],
                                     store->frames[FRAME_ROLL_CHANGE * capacity + index]};
    }
}
