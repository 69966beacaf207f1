/* See window.h. */
#include "core/span/window.h"

static void set_vector(float rows[WINDOW_VECTOR], size_t chord, trk_vec3 value) {
    rows[chord] = (float)value.x;
    rows[WINDOW_ROW + chord] = (float)value.y;
    rows[2 * WINDOW_ROW + chord] = (float)value.z;
}

static inline void set_chord(struct window *window, const struct points *points, size_t chord,
                             size_t span) {
    window->spans[chord] = (uint32_t)span;
    set_vector(window->chords, chord, span == NO_SPAN ? (trk_vec3){0} : chord_vector(points, span));
}

/* Goes on from the chord of `span` to one end of the window. */
static void extend(struct window *window, const struct points *points, size_t chord, size_t span,
                   bool forwards) {
    while (chord != (forwards ? window_end(window) - 1 : WINDOW_FIRST)) {
        chord = forwards ? chord + 1 : chord - 1;
        span = span == NO_SPAN ? span : span_beside(points, span, forwards);
        set_chord(window, points, chord, span);
    }
}

static void take_handles(struct window *window, const struct points *points) {
    /* Only the smooth curve looks past the chords beside the body. */
    size_t unused = points->curve == TRK_CURVE_SMOOTH ? 0 : WINDOW_MARGIN - 1;
    for (size_t chord = WINDOW_FIRST + unused; chord < window_end(window) - unused; chord++) {
        size_t span = window->spans[chord];
        for (int side = 0; side < 2 && span != NO_CHORD; side++) {
            size_t knot = side ? end_of_span(points, span) : span;
            if (!handle_flags(points, knot))
                continue;
            trk_vec3 handle = given_handle(points, knot, chord_vector(points, span), !side);
            set_vector(window->velocities[side], chord, v3_scale(handle, side ? -3 : 3));
            window->flags[chord] |= side ? CHORD_GIVEN_END : CHORD_GIVEN_START;
            window->has_handles = true;
        }
    }
}

static void mark_open_ends(struct window *window) {
    size_t first = WINDOW_FIRST, last = window_end(window) - 1;
    bool starts = window->spans[first] == NO_CHORD, ends = window->spans[last] == NO_CHORD;
    while (first < last && window->spans[first] == NO_CHORD)
        first++;
    while (first < last && window->spans[last] == NO_CHORD)
        last--;
    if (starts && !(window->flags[first] & CHORD_GIVEN_START))
        window->flags[first] |= CHORD_OPEN_START;
    if (ends && !(window->flags[last] & CHORD_GIVEN_END))
        window->flags[last] |= CHORD_OPEN_END;
}

static void set_flags(struct window *window, const struct points *points) {
    window->curve = points->curve;
    window->heights = points->heights;
    window->has_handles = false;
    memset(window->flags, 0, (window_end(window) + MAX_LANES) * sizeof *window->flags);
    if (points->first_in)
        take_handles(window, points);
    mark_open_ends(window);
}

void tm_window_complete(struct window *window, const struct points *points, size_t first,
                        size_t end) {
    extend(window, points, first, window->spans[first], false);
    extend(window, points, end - 1, window->spans[end - 1], true);
    set_flags(window, points);
}

void tm_window_gather(struct window *window, const struct points *points, size_t first,
                      size_t end) {
    assert(first < end && end - first <= BLOCK_SPANS);
    size_t count = 0;
    for (size_t span = first; span < end; span++) {
        set_chord(window, points, WINDOW_BODY + count, span);
        count += !is_repeat(chord_vector(points, span));
    }
    window->count = count;
    extend(window, points, WINDOW_BODY, first, false);
    extend(window, points, WINDOW_BODY + count - 1, end - 1, true);
    set_flags(window, points);
}
