/* The peers that need no library. The two that regenerate are handed finished control points, and
 * make a flat ribbon in floats, with no bank, error bound, fold repair, pick tree, profile or
 * junction. */
#ifndef BENCH_PEERS_BASELINES_H
#define BENCH_PEERS_BASELINES_H

#include "bench/subject.h"

/* One cubic Bézier span. */
typedef struct ribbon_span {
    trk_vec3 points[4];
    float start_width, end_width;
    const struct ribbon_span *following; /* NULL at an open end */
} ribbon_span;

/* The textbook method: scalar code that averages the side vectors of a node's two steps, and its
 * normal from the faces round it. Each span gets steps + 1 pairs of vertices, with positions from
 * its first point and v from its start. */
void textbook_ribbon(const ribbon_span *spans, size_t count, uint32_t steps, trk_vertex *vertices);

enum { PLAIN_LANES = 16 };

/* Spans side by side, as polynomials in t from the constant up. */
typedef struct plain_block {
    float x[4][PLAIN_LANES], y[4][PLAIN_LANES], z[4][PLAIN_LANES], half_width[2][PLAIN_LANES];
    uint32_t steps;
} plain_block;

/* The limit: a loop that the compiler vectorises, with a lane for each span. It writes a pair of
 * vertices for each lane, step and block in that order, which is not their order along the track.
 */
void plain_loop(const plain_block *blocks, size_t count, trk_isa isa, trk_vertex *vertices);

/* Each makes as many triangles as `like` has, or a few more, and writes to `buffer`. `like` must
 * not have been edited yet. Their work is in vertices. */
bench_method ribbon_by_textbook(const subject *like, bench_buffer *buffer);
bench_method ribbon_by_plain_loop(const subject *like, bench_buffer *buffer);

/* The limits that memory sets. The second writes to a buffer of its own, and its work is the
 * `times` that it does so. */
bench_method memory_filling(bench_run *run, bench_buffer *buffer, size_t size);
bench_method memory_copying(bench_run *run, size_t size, size_t times);

#endif
