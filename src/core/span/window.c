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

static inline bool take_handle(struct window *window, const struct points *points, size_t chord,
                               bool at_end) {
    size_t span = window->spans[chord], knot = at_end ? end_of_span(points, span) : span;
    if (!handle_flags(points, knot))
        return false;
    trk_vec3 handle = given_handle(points, knot, chord_vector(points, span), !at_end);
    set_vector(window->velocities[at_end], chord, v3_scale(handle, at_end ? -3 : 3));
    return true;
}

static void take_handles(struct window *window, struct points points) {
    /* Only the smooth curve looks past the chords beside the body. */
    size_t unused = points.curve == TRK_CURVE_SMOOTH ? 0 : WINDOW_MARGIN - 1;
    uint32_t any = 0, all = CHORD_GIVEN_START | CHORD_GIVEN_END;
    for (size_t chord = WINDOW_FIRST + unused; chord < window_end(window) - unused; chord++) {
        uint32_t flags = 0;
        if (window->spans[chord] != NO_CHORD)
            flags = (take_handle(window, &points, chord, false) ? CHORD_GIVEN_START : 0) |
                    (take_handle(window, &points, chord, true) ? CHORD_GIVEN_END : 0);
        window->flags[chord] = flags;
        any |= flags;
        all &= flags;
    }
    window->has_handles = any;
    window->all_given = all == (CHORD_GIVEN_START | CHORD_GIVEN_END);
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
    window->has_handles = window->all_given = false;
    memset(window->flags, 0, (window_end(window) + MAX_LANES) * sizeof *window->flags);
    if (points->first_in)
        take_handles(window, *points);
    mark_open_ends(window);
}

void tm_window_complete(struct window *window, const struct points *points, size_t first,
                        size_t end, size_t at) {
    extend(window, points, first, first < end ? window->spans[first] : at, false);
    extend(window, points, end - 1, first < end ? window->spans[end - 1] : at, true);
    set_flags(window, points);
}

void tm_window_gather(struct window *window, const struct points *points, size_t first,
                      size_t end) {
    assert(first < end && end - first <= BLOCK_SPANS);
    const struct points own = *points; /* which no store to the window can change */
    size_t count = 0;
    for (size_t span = first; span < end; span++) {
        window->spans[WINDOW_BODY + count] = (uint32_t)span;
        count += !is_repeat(chord_vector(&own, span));
    }
    for (size_t chord = WINDOW_BODY; chord < WINDOW_BODY + count; chord++)
        set_chord(window, &own, chord, window->spans[chord]);
    window->count = count;
}
