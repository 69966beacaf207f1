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

/* Moves 32-bit words from their places in the window's body to `places`. Those of repeats become 0.
 */
static void spread_words(void *words, size_t span_count, const uint8_t *places, size_t count) {
    uint32_t packed[BLOCK_SPANS], spread[BLOCK_SPANS];
    memcpy(packed, words, count * sizeof *packed);
    memset(spread, 0, span_count * sizeof *spread);
    for (size_t i = 0; i < count; i++)
        spread[places[i]] = packed[i];
    memcpy(words, spread, span_count * sizeof *spread);
}

void tm_store_spread(struct span_store *store, size_t first, size_t end,
                     const struct window *window, uint32_t *flags, float *setbacks) {
    uint8_t places[BLOCK_SPANS];
    size_t count = window->count,
           rows = CURVE_VALUES + (store->curve == TRK_CURVE_SMOOTH ? EASED_VALUES : 0);
    for (size_t i = 0; i < count; i++)
        places[i] = (uint8_t)(window->spans[WINDOW_BODY + i] - first);
    for (size_t i = 0; i < rows; i++)
        spread_words(store->curves + i * store->capacity + first, end - first, places, count);
    spread_words(flags, end - first, places, count);
    spread_words(setbacks, end - first, places, count);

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
