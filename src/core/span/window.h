/* A window: the chords of some spans, and of enough on either side to shape them.
 *
 *     before     body                  after        Repeated points are left out, a loop's seam is
 *     o--o--o--o o--o--o--o--o--o--o--o o--o--o--o  passed, and beyond an open end the chords are
 *                ^ WINDOW_BODY                      zero. So the kernel has one case, a lane a
 * chord. */
#ifndef CORE_SPAN_WINDOW_H
#define CORE_SPAN_WINDOW_H

#include "core/chunk/chunk.h"
#include "core/path/handles.h"

enum {
    SMOOTH_REACH = 6, /* a smooth span depends on this many chords on either side */
    WINDOW_MARGIN = SMOOTH_REACH + 2,
    BLOCK_SPANS = 128,        /* that the kernel takes at a time */
    WINDOW_FIRST = MAX_LANES, /* the kernel may read before this, and a vector past the last */
    WINDOW_BODY = WINDOW_FIRST + WINDOW_MARGIN,
    WINDOW_ROW = WINDOW_BODY + BLOCK_SPANS + WINDOW_MARGIN + MAX_LANES,
    WINDOW_VECTOR = 3 * WINDOW_ROW /* x, y and z are rows one after another */
};

#define NO_CHORD UINT32_MAX

enum chord_flag {
    CHORD_GIVEN_START = 1, /* a handle gives the velocity there */
    CHORD_GIVEN_END = 2,
    CHORD_OPEN_START = 4, /* the path starts there, with no handle */
    CHORD_OPEN_END = 8
};

struct window {
    alignas(CACHE_LINE) float chords[WINDOW_VECTOR];
    float velocities[2][WINDOW_VECTOR]; /* at the start and the end: given ones in, and all out */
    uint32_t flags[WINDOW_ROW];
    uint32_t spans[WINDOW_ROW]; /* whose chords these are, or NO_CHORD */
    size_t count;               /* of the body */
    bool has_handles, all_given;
    trk_curve curve;
    trk_heights heights;
};

static inline size_t window_end(const struct window *window) {
    return WINDOW_BODY + window->count + WINDOW_MARGIN;
}

/* Sets the body to the spans in [first, end), which are BLOCK_SPANS at most. */
void tm_window_gather(struct window *window, const struct points *points, size_t first, size_t end);

/* Completes a window that has its count, and the chords and spans in [first, end), among which is
 * all of its body. An empty body stands for the repeat `at`. */
void tm_window_complete(struct window *window, const struct points *points, size_t first,
                        size_t end, size_t at);

#endif
