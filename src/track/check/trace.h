/* A track's centre lines as straight segments that turn only a little, for finding where paths
 * meet.
 *
 * A segment is named by the point at which it ends, and starts at the point before. The point that
 * starts a path therefore names none. A few segments in a row make a run, and a tree over the runs'
 * boxes finds those that are near each other. */
#ifndef TRACK_CHECK_TRACE_H
#define TRACK_CHECK_TRACE_H

#include <trackmesh/query.h>

#include "geom/box_tree.h"

typedef struct trace_point {
    trk_vec3 position;
    double s;
    float side_arriving[3], side_leaving[3]; /* they differ at a corner */
    float width_left, width_right;
    uint32_t path;
    bool starts_path, ends_path, is_on_loop;
} trace_point;

/* Starts as zeros, but for the allocator. */
typedef struct trace {
    const trk_allocator *allocator;
    trace_point *points;
    size_t count, capacity;
} trace;

/* Adds the end of a segment, or the start of a path if the last point is on another. */
bool tm_trace_add(trace *lines, size_t path, bool is_loop, const trk_sample *at);

/* Says which way is sideways as the path leaves its last point. */
void tm_trace_turn(trace *lines, trk_vec3 side);

/* The corners of a segment's surface: left and right at its start, and right and left at its end.
 */
void tm_segment_corners(const trace_point *end, trk_vec3 corners[4]);

/* Round a segment's centre line, or its whole surface. */
box3 tm_segment_box(const trace_point *end, bool with_width);

typedef struct segment_run {
    const trace_point *first, *end;
} segment_run;

/* A run's number is its id in the tree. Starts as zeros. */
typedef struct run_tree {
    segment_run *runs;
    size_t count, capacity;
    box_tree boxes;
} run_tree;

/* Free it whatever the result. */
bool tm_run_tree_build(run_tree *tree, const trace *lines, bool with_width);
void tm_run_tree_free(run_tree *tree, const trace *lines);

static inline double width_at(const trace_point *point) {
    return (double)point->width_left + point->width_right;
}

#endif
