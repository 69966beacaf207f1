/* How a mesh keeps its spans: a copy of the knots, and the little that is dear to work out again.
 *
 * There is an array for each quantity, so that the kernel loads many spans at once. Curves are not
 * kept: making one from its four knots costs less than the memory would. Handles and frames have
 * arrays only on a path that needs them. */
#ifndef CORE_SPAN_STORE_H
#define CORE_SPAN_STORE_H

#include <assert.h>
#include <string.h>

#include "core/span/span.h"

enum span_value {
    VALUE_X,
    VALUE_Y,
    VALUE_Z,
    VALUE_LEFT,
    VALUE_RIGHT,
    VALUE_BANK,
    VALUE_LENGTH,
    VALUE_START, /* the span's distance from the start of the chunk that it starts in */
    VALUE_COUNT
};

enum { HANDLE_IN = 0, HANDLE_OUT = 3, HANDLE_VALUES = 6 };
enum { FRAME_AXIS = 0, FRAME_ROLL = 3, FRAME_ROLL_CHANGE = 4, FRAME_VALUES = 5 };

/* The kernel may read this far past either end of any array, and ignores what it finds. */
enum { STORE_LEAD = 1, STORE_TAIL = 16 };

#define NO_SPAN SIZE_MAX

struct span_store {
    size_t count, capacity; /* one span for each knot; each array is `capacity` long */
    double *values;         /* VALUE_COUNT arrays */
    uint32_t *steps, *flags;
    double *handles; /* NULL, or HANDLE_VALUES arrays, which hold what the flags say is given */
    double *frames;  /* NULL, or FRAME_VALUES arrays, for the spans with SPAN_OWN_FRAME */
    bool closed;
    trk_curve curve;
    trk_heights heights;
};

static inline double *store_values(const struct span_store *store, enum span_value value) {
    return store->values + value * store->capacity;
}

/* The knot at which a span ends. */
static inline size_t store_next_knot(const struct span_store *store, size_t index) {
    return index + 1 < store->count ? index + 1 : 0;
}

static inline double store_width(const struct span_store *store, size_t knot) {
    return store_values(store, VALUE_LEFT)[knot] + store_values(store, VALUE_RIGHT)[knot];
}

/* The nearest live span beside `index`, or NO_SPAN past an open end. There must be a live one. */
static inline size_t store_live_span(const struct span_store *store, size_t index, bool forwards) {
    size_t last = store->count - 1;
    do {
        if (index == (forwards ? last : 0) && !store->closed)
            return NO_SPAN;
        index = forwards ? (index == last ? 0 : index + 1) : (index ? index - 1 : last);
    } while (!store->steps[index]);
    return index;
}

/* The first span in [first, end) whose flags, within `mask`, are not `usual`; or `end`. */
static inline size_t store_find_unusual(const struct span_store *store, size_t first, size_t end,
                                        uint32_t mask, uint32_t usual) {
    const uint64_t twice = 0x100000001U, both_usual = usual * twice;
    for (uint64_t pairs[4]; first + 8 <= end; first += 8) {
        memcpy(pairs, store->flags + first, sizeof pairs);
        if (((pairs[0] ^ both_usual) | (pairs[1] ^ both_usual) | (pairs[2] ^ both_usual) |
             (pairs[3] ^ both_usual)) &
            mask * twice)
            break;
    }
    while (first < end && (store->flags[first] & mask) == usual)
        first++;
    return first;
}

/* The first span in [first, end) that has any of these flags, or `end`. */
static inline size_t store_find(const struct span_store *store, size_t first, size_t end,
                                uint32_t flags) {
    return store_find_unusual(store, first, end, flags, 0);
}

/* Makes room for `count` spans, with the optional arrays that are asked for or that it has. After a
 * failure it holds what it held. */
bool tm_store_reserve(struct span_store *store, const trk_allocator *allocator, size_t count,
                      bool handles, bool frames);
void tm_store_release(struct span_store *store, const trk_allocator *allocator);
size_t tm_store_bytes(const struct span_store *store);

/* Copies spans within a store, or to another that has room for them. */
void tm_store_move(struct span_store *to, size_t to_first, const struct span_store *from,
                   size_t from_first, size_t count);

/* Takes the spans in [first, end) from a path's `count` knots. Their flags are then only those in
 * SPAN_GIVEN, and their lengths and steps are not set. */
void tm_store_copy_knots(struct span_store *store, const trk_knot *knots, size_t first, size_t end);

/* Makes a span from its knots alone, with a level frame, and one step if it is live. */
void tm_store_shape_span(const struct span_store *store, size_t index, struct span *span);

/* Makes a span as the last update left it. */
void tm_store_load_span(const struct span_store *store, size_t index, struct span *span);

/* Keeps a span's axis and roll. The store must have arrays for frames. */
void tm_store_set_frame(struct span_store *store, size_t index, trk_vec3 axis, struct linear roll);

#endif
