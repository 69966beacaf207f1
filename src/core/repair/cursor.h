/* Walking from section to section of the swept edges, across chunks and round a loop. */
#ifndef CORE_REPAIR_CURSOR_H
#define CORE_REPAIR_CURSOR_H

#include "core/repair/repair.h"

/* A section. Numbers and distances count from the chunk where the walk started, and go on rising
 * however often it goes round a loop. */
struct cursor {
    const struct chunk *chunk;
    uint32_t section;
    int32_t offset; /* the number of the chunk's first section */
    double s;       /* and its distance */
    size_t first_span;
};

static inline struct cursor cursor_at_start(const struct tree *tree, const struct chunk *chunk,
                                            int32_t offset, double s) {
    return (struct cursor){chunk, 0, offset, s, chunk_first_span(chunk, tree_before(tree, chunk))};
}

/* Moves to the start of the chunk beside. Returns false at an open end. */
static inline bool enter_chunk_beside(const struct tree *tree, struct cursor *cursor,
                                      bool forwards) {
    const struct chunk *chunk = cursor->chunk, *next = tree_beside(tree, chunk, forwards);
    if (!next)
        return false;
    if (forwards) {
        size_t end = cursor->first_span + chunk_continues(chunk) + chunk->content.span_count;
        *cursor = (struct cursor){next, 0, cursor->offset + (int32_t)chunk->content.quad_count,
                                  cursor->s + chunk->length,
                                  next->previous ? end - chunk_continues(next) : 0};
    } else {
        size_t end =
            chunk->previous ? cursor->first_span + chunk_continues(chunk) : tree->totals.spans;
        *cursor = (struct cursor){next, 0, cursor->offset - (int32_t)next->content.quad_count,
                                  cursor->s - next->length,
                                  end - next->content.span_count - chunk_continues(next)};
    }
    return true;
}

/* Leaves the cursor at its section, but where it has a step to take within its chunk. Returns false
 * at an open end. */
static inline bool prepare_step(const struct tree *tree, struct cursor *cursor, bool forwards) {
    if (cursor->section != (forwards ? cursor->chunk->content.quad_count : 0))
        return true;
    if (!enter_chunk_beside(tree, cursor, forwards))
        return false;
    cursor->section = forwards ? 0 : cursor->chunk->content.quad_count;
    return true;
}

/* It stops at an open end. */
static inline struct cursor moved(const struct tree *tree, struct cursor cursor, uint32_t steps,
                                  bool forwards) {
    while (steps && prepare_step(tree, &cursor, forwards)) {
        uint32_t room =
            forwards ? cursor.chunk->content.quad_count - cursor.section : cursor.section;
        uint32_t taken = steps < room ? steps : room;
        cursor.section += forwards ? taken : -taken;
        steps -= taken;
    }
    return cursor;
}

/* Whether an edge runs backwards over the step that the cursor has prepared. */
static inline bool next_step_is_backward(const struct cursor *cursor, int edge, bool forwards) {
    return chunk_runs_backwards(cursor->chunk, edge, cursor->section - !forwards);
}

/* Whether an edge runs forwards over all of some steps from a cursor. */
static inline bool is_unfolded(const struct tree *tree, struct cursor cursor, int edge,
                               bool forwards, int32_t steps) {
    while (steps > 0 && prepare_step(tree, &cursor, forwards)) {
        const struct chunk *chunk = cursor.chunk;
        int32_t section = (int32_t)cursor.section, last = (int32_t)chunk->content.quad_count;
        int32_t first = forwards ? section : section > steps ? section - steps : 0;
        int32_t end = !forwards ? section : steps < last - section ? section + steps : last;
        for (int32_t word = first / 64; chunk->folded && 64 * word < end; word++)
            if (chunk->marks[word].backward[edge] & bits_between(word, first, end))
                return false;
        cursor.section = (uint32_t)(forwards ? end : first);
        steps -= end - first;
    }
    return true;
}

static inline int32_t number_at(const struct cursor *cursor) {
    return cursor->offset + (int32_t)cursor->section;
}

/* The x of an edge from the cursor's section on. Its y and z follow, each a stride of the chunk on.
 */
static inline const float *swept_points(const struct cursor *cursor, int edge) {
    const struct chunk *chunk = cursor->chunk;
    return chunk_swept_edges(chunk) + 3 * (size_t)chunk->stride * (size_t)edge + cursor->section;
}

static inline trk_vec3 edge_point_at(const struct cursor *cursor, int edge) {
    const struct chunk *chunk = cursor->chunk;
    return v3_add(chunk->origin,
                  chunk_point(chunk, chunk_swept_edges(chunk), edge, cursor->section));
}

/* The live span that the section belongs to, and its t there. */
static inline size_t span_at_cursor(const struct span_store *spans, const struct cursor *cursor,
                                    double *t) {
    const struct chunk *chunk = cursor->chunk;
    float parameter = chunk->planes[cursor->section];
    uint32_t number = (uint32_t)parameter,
             last = chunk_continues(chunk) + chunk->content.span_count - 1;
    number = number < last ? number : last;
    while (!spans->steps[cursor->first_span + number])
        number--;
    *t = lesser((double)parameter - number, 1);
    return cursor->first_span + number;
}

/* Roughly, but the same however the path is cut into chunks. */
static inline double distance_at(const struct span_store *spans, const struct cursor *cursor) {
    double t;
    size_t span = span_at_cursor(spans, cursor, &t);
    double start =
        span == cursor->first_span ? -cursor->chunk->lead : store_values(spans, VALUE_START)[span];
    return cursor->s + start + t * store_values(spans, VALUE_LENGTH)[span];
}

#endif
