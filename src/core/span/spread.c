/* Puts the repeats back among the spans that were shaped without them. */
#include "core/span/store.h"

/* Whether the width or the bank may jump, or a loop may lie, between two spans of a window. */
static bool may_break(const struct span_store *store, size_t before, size_t after) {
    if (before == NO_CHORD || store_next_knot(store, before) == after)
        return false;
    bool differs = store->handles != NULL;
    for (int value = VALUE_LEFT; value <= VALUE_BANK; value++) {
        const double *values = store_values(store, (enum span_value)value);
        differs |= values[before + 1] != values[after];
    }
    return differs;
}

static void shape_loop(struct span_store *store, const struct points *points, size_t span) {
    trk_vec3 out, in;
    if (!loop_handles(points, span, &out, &in))
        return;
    const double leads[CURVE_VALUES] = {out.x, out.y, out.z, -in.x, -in.y, -in.z};
    for (size_t i = 0; i < CURVE_VALUES; i++)
        store->curves[i * store->capacity + span] = (float)(3 * leads[i]);
}

/* The 32-bit `words` count from the span `first`. Those of repeats become 0. */
static void spread_words(void *words, size_t first, size_t end, const struct window *window) {
    uint32_t packed[BLOCK_SPANS];
    memcpy(packed, words, window->count * sizeof *packed);
    memset(words, 0, (end - first) * sizeof *packed);
    for (size_t i = 0; i < window->count; i++)
        memcpy((char *)words + (window->spans[WINDOW_BODY + i] - first) * sizeof *packed,
               &packed[i], sizeof *packed);
}

void tm_store_spread(struct span_store *store, size_t first, size_t end,
                     const struct window *window, uint32_t *flags, float *setbacks) {
    for (size_t i = 0; i < CURVE_VALUES + EASED_VALUES; i++)
        spread_words(store->curves + i * store->capacity + first, first, end, window);
    spread_words(flags, first, end, window);
    spread_words(setbacks, first, end, window);

    const struct points points = store_points(store);
    const uint32_t *live = window->spans + WINDOW_BODY, *last = live + window->count;
    for (size_t span = first; span < end; span++) {
        if (live < last && *live == span) {
            flags[span - first] |= may_break(store, live[-1], span) ? SPAN_CORNER : 0;
            live++;
        } else {
            flags[span - first] = SPAN_REPEAT | SPAN_CORNER;
            shape_loop(store, &points, span);
        }
    }
}
