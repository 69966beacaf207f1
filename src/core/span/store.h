/* How a mesh keeps its spans: a copy of the knots, and the little that is dear to work out again.
 *
 * There is an array for each quantity, so that the kernel loads many spans at once. Handles and
 * frames have arrays only on a path that needs them. After the last knot comes a copy of the one at
 * which the last span ends, so that the kernel needs no case for it. */
#ifndef CORE_SPAN_STORE_H
#define CORE_SPAN_STORE_H

#include <assert.h>
#include <string.h>

#include "core/span/span.h"
#include "core/span/window.h"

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

/* What the kernel has made of the knots, in floats. The velocity is chord + lead at a span's start,
 * and chord + trail at its end. */
enum { CURVE_LEAD = 0, CURVE_TRAIL = 3, CURVE_VALUES = 6 };

/* The left width, the right width and the bank are eased. Each has a word, whose low and high
 * halves are its lead and its trail, in this share of its change. */
enum { EASED_VALUES = 3 };
#define EASING_UNIT 0x1p-13

enum { HANDLE_IN = 0, HANDLE_OUT = 3, HANDLE_VALUES = 6 };
enum { FRAME_AXIS = 0, FRAME_ROLL = 3, FRAME_ROLL_CHANGE = 4, FRAME_VALUES = 5 };

/* The kernel may read this far past the end of any array, and ignores what it finds. */
enum { STORE_TAIL = 17 };

struct span_store {
    size_t count, capacity; /* one span for each knot; each array is `capacity` long */
    double *values;         /* VALUE_COUNT arrays */
    float *curves;          /* CURVE_VALUES arrays */
    uint32_t *easings;      /* EASED_VALUES arrays */
    uint32_t *steps, *flags;
    uint32_t *knot_flags; /* apart, as one thread reads them while another plans their spans */
    double *handles; /* NULL, or HANDLE_VALUES arrays, which hold what the flags say is given */
    double *frames;  /* NULL, or FRAME_VALUES arrays, for the spans with SPAN_OWN_FRAME */
    bool closed;
    trk_curve curve;
    trk_heights heights;
};

static inline double *store_values(const struct span_store *store, enum span_value value) {
    return store->values + value * store->capacity;
}

static inline struct points store_points(const struct span_store *store) {
    const double *handles = store->handles;
    return (struct points){
        .first_x = (const char *)store_values(store, VALUE_X),
        .first_in = handles ? (const char *)(handles + HANDLE_IN * store->capacity) : NULL,
        .first_out = handles ? (const char *)(handles + HANDLE_OUT * store->capacity) : NULL,
        .first_flags = (const char *)store->knot_flags,
        .knot_bytes = sizeof(double),
        .axis_bytes = store->capacity * sizeof(double),
        .flag_bytes = sizeof *store->knot_flags,
        .count = store->count,
        .closed = store->closed,
        .curve = store->curve,
        .heights = store->heights};
}

/* The knot at which a span ends. */
static inline size_t store_next_knot(const struct span_store *store, size_t index) {
    return index + 1 < store->count ? index + 1 : 0;
}

static inline trk_vec3 store_knot(const struct span_store *store, size_t knot) {
    const double *x = store_values(store, VALUE_X) + knot;
    return (trk_vec3){x[0], x[store->capacity], x[2 * store->capacity]};
}

/* At one end of a span that is not a repeat, as the kernel has it. */
static inline trk_vec3 store_velocity(const struct span_store *store, size_t span, bool at_end) {
    size_t capacity = store->capacity;
    const float *x = store->curves + (at_end ? CURVE_TRAIL : CURVE_LEAD) * capacity + span;
    return v3_add(v3_sub(store_knot(store, span + 1), store_knot(store, span)),
                  (trk_vec3){x[0], x[capacity], x[2 * capacity]});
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

/* The first span in [first, end) that has any of these flags, or `end`. */
static inline size_t store_find(const struct span_store *store, size_t first, size_t end,
                                uint32_t flags) {
    for (uint64_t pairs[4]; first + 8 <= end; first += 8) {
        memcpy(pairs, store->flags + first, sizeof pairs);
        if ((pairs[0] | pairs[1] | pairs[2] | pairs[3]) & flags * (uint64_t)0x100000001)
            break;
    }
    while (first < end && !(store->flags[first] & flags))
        first++;
    return first;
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

/* Takes the knots in [first, end) from a path's, and leaves their spans to be planned. */
void tm_store_copy_knots(struct span_store *store, const trk_knot *knots, size_t first, size_t end);

/* Renews the copy after the last knot. */
void tm_store_close(struct span_store *store);

/* The curves of a window's body have been stored from `first` on, one after another. This moves
 * them and their `flags` and `setbacks` to their own spans, and shapes the repeats between. */
void tm_store_spread(struct span_store *store, size_t first, size_t end,
                     const struct window *window, uint32_t *flags, float *setbacks);

/* Makes a span as the last update left it. */
void tm_store_load_span(const struct span_store *store, size_t index, struct span *span);

/* The frame at one end of a live span. */
struct frame tm_store_end_frame(const struct span_store *store, size_t index, bool at_end);

/* Keeps a span's axis and roll, which is eased as its bank is. The store must have arrays for
 * frames. */
void tm_store_set_frame(struct span_store *store, size_t index, trk_vec3 axis, struct easing roll);

#endif
