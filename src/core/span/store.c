/* The memory of a span store, and copying into it. */
#include "core/span/store.h"

#include "base/array.h"
#include "platform/memory.h"

/* The arrays of 32-bit words follow the values in one block, two in the room of each of doubles. */
enum {
    WORD_ARRAYS = CURVE_VALUES + EASED_VALUES + 3,
    BLOCK_ARRAYS = VALUE_COUNT + WORD_ARRAYS / 2
};

/* With a path's limit on knots, this cannot overflow even at 32 bits. A block of values ends in
 * words, and so needs half the tail. */
static size_t doubles_for(size_t arrays, size_t capacity) {
    assert(capacity <= 2 * (size_t)TRK_MAX_KNOTS);
    return arrays * capacity + (arrays == BLOCK_ARRAYS ? STORE_TAIL / 2 + 1 : STORE_TAIL);
}

static double *allocate_arrays(const trk_allocator *allocator, size_t arrays, size_t capacity) {
    size_t count = doubles_for(arrays, capacity), used = arrays * capacity;
    double *block = tm_allocate(allocator, count, sizeof *block);
    if (block)
        memset(block + used, 0, (count - used) * sizeof *block);
    return block;
}

void tm_store_release(struct span_store *store, const trk_allocator *allocator) {
    tm_release(allocator, store->values);
    tm_release(allocator, store->handles);
    tm_release(allocator, store->frames);
    *store = (struct span_store){
        .closed = store->closed, .curve = store->curve, .heights = store->heights};
}

size_t tm_store_bytes(const struct span_store *store) {
    size_t capacity = store->capacity;
    return sizeof(double) * ((store->values ? doubles_for(BLOCK_ARRAYS, capacity) : 0) +
                             (store->handles ? doubles_for(HANDLE_VALUES, capacity) : 0) +
                             (store->frames ? doubles_for(FRAME_VALUES, capacity) : 0));
}

static bool add_optional_arrays(struct span_store *store, const trk_allocator *allocator,
                                bool handles, bool frames) {
    if (handles && !store->handles)
        store->handles = allocate_arrays(allocator, HANDLE_VALUES, store->capacity);
    if (frames && !store->frames)
        store->frames = allocate_arrays(allocator, FRAME_VALUES, store->capacity);
    return (!handles || store->handles) && (!frames || store->frames);
}

bool tm_store_reserve(struct span_store *store, const trk_allocator *allocator, size_t count,
                      bool handles, bool frames) {
    if (count < store->capacity || !count)
        return add_optional_arrays(store, allocator, handles, frames);
    struct span_store grown = *store;
    size_t roomy = store->count + store->count / 2;
    /* An odd length keeps the arrays off each other's cache sets. */
    grown.capacity = ((count > roomy ? count : roomy) + 1) | 1;
    grown.capacity += grown.capacity > 256 && grown.capacity % 16 < 8 ? 8 : 0;
    grown.handles = grown.frames = NULL;
    grown.values = allocate_arrays(allocator, BLOCK_ARRAYS, grown.capacity);
    if (!grown.values || !add_optional_arrays(&grown, allocator, handles || store->handles,
                                              frames || store->frames)) {
        tm_store_release(&grown, allocator);
        return false;
    }
    grown.curves = (float *)store_values(&grown, VALUE_COUNT);
    grown.easings = (uint32_t *)(grown.curves + CURVE_VALUES * grown.capacity);
    grown.steps = grown.easings + EASED_VALUES * grown.capacity;
    grown.flags = grown.steps + grown.capacity;
    grown.knot_flags = grown.flags + grown.capacity;
    tm_store_move(&grown, 0, store, 0, store->count);
    tm_store_release(store, allocator);
    *store = grown;
    tm_store_close(store);
    return true;
}

void tm_store_move(struct span_store *to, size_t to_first, const struct span_store *from,
                   size_t from_first, size_t count) {
    if (!count)
        return;
    assert(to_first + count <= to->capacity && from_first + count <= from->capacity);
    const struct {
        void *to;
        const void *from;
        size_t arrays, size;
    } groups[] = {{to->values, from->values, VALUE_COUNT, sizeof(double)},
                  {to->curves, from->curves, WORD_ARRAYS, sizeof(uint32_t)},
                  {to->handles, from->handles, HANDLE_VALUES, sizeof(double)},
                  {to->frames, from->frames, FRAME_VALUES, sizeof(double)}};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        size_t size = groups[group].size;
        for (size_t i = 0; i < groups[group].arrays && groups[group].from && groups[group].to; i++)
            memmove((char *)groups[group].to + (i * to->capacity + to_first) * size,
                    (const char *)groups[group].from + (i * from->capacity + from_first) * size,
                    count * size);
    }
}

void tm_store_close(struct span_store *store) {
    if (!store->count)
        return;
    size_t end = store->closed ? 0 : store->count - 1;
    for (int value = VALUE_X; value <= VALUE_BANK; value++) {
        double *values = store_values(store, (enum span_value)value);
        values[store->count] = values[end];
    }
    store->knot_flags[store->count] = store->knot_flags[end];
}

static void set_vector(double *arrays, size_t capacity, size_t index, trk_vec3 value) {
    arrays[index] = value.x;
    arrays[capacity + index] = value.y;
    arrays[2 * capacity + index] = value.z;
}

static void copy_handles(struct span_store *store, const trk_knot *knots, size_t first,
                         size_t end) {
    size_t capacity = store->capacity;
    for (size_t i = first; i < end; i++) {
        set_vector(store->handles + HANDLE_IN * capacity, capacity, i, knots[i].in);
        set_vector(store->handles + HANDLE_OUT * capacity, capacity, i, knots[i].out);
    }
}

/* With a `second` of 0 it copies only one. */
static inline void copy_two_knots(double *values, size_t capacity, uint32_t *flags,
                                  const trk_knot *knots, size_t second) {
    typedef double pair __attribute__((vector_size(16)));
    const trk_knot *a = knots, *b = knots + second;
    const pair pairs[] = {[VALUE_X] = {a->position.x, b->position.x},
                          [VALUE_Y] = {a->position.y, b->position.y},
                          [VALUE_Z] = {a->position.z, b->position.z},
                          [VALUE_LEFT] = {a->width_left, b->width_left},
                          [VALUE_RIGHT] = {a->width_right, b->width_right},
                          [VALUE_BANK] = {a->bank, b->bank}};
    for (size_t value = VALUE_X; value <= VALUE_BANK; value++)
        memcpy(values + value * capacity, &pairs[value], (1 + second) * sizeof *values);
    flags[0] = a->flags & ~(uint32_t)TRK_KNOT_RAISED;
    flags[second] = b->flags & ~(uint32_t)TRK_KNOT_RAISED;
}

void tm_store_copy_knots(struct span_store *store, const trk_knot *knots, size_t first,
                         size_t end) {
    size_t i = first;
    for (; i + 2 <= end; i += 2)
        copy_two_knots(store->values + i, store->capacity, store->knot_flags + i, knots + i, 1);
    if (i < end)
        copy_two_knots(store->values + i, store->capacity, store->knot_flags + i, knots + i, 0);
    if (store->handles)
        copy_handles(store, knots, first, end);
}

void tm_store_set_frame(struct span_store *store, size_t index, trk_vec3 axis, struct easing roll) {
    assert(store->frames);
    size_t capacity = store->capacity;
    set_vector(store->frames + FRAME_AXIS * capacity, capacity, index, axis);
    store->frames[FRAME_ROLL * capacity + index] = roll.start;
    store->frames[FRAME_ROLL_CHANGE * capacity + index] = roll.change;
    store->flags[index] |= SPAN_OWN_FRAME;
}
