/* Noding: splitting segments wherever they cross or touch in plan, so that they meet at points
 * alone.
 *
 * What lies within a tolerance is taken to touch. Two such points become the earlier one, and a
 * segment bends to pass through such a point. So lines that run along each other, but for rounding,
 * come out with the very same points. */
#ifndef GEOM_NODING_H
#define GEOM_NODING_H

#include "geom/run_tree.h"

typedef struct segment {
    uint32_t from, to; /* points */
    uint32_t line;     /* segments of one line that share a point are not compared */
} segment;

typedef struct split {
    uint32_t segment, point;
    double share; /* of the way along the segment */
} split;

/* Starts as zeros, but for the allocator. Give it points and segments, and then node it. */
typedef struct noding {
    const trk_allocator *allocator;
    trk_vec3 *points; /* it adds those where segments cross, on the earlier segment */
    segment *segments;
    uint32_t *merged; /* for each point, the one that stands for it */
    split *splits;    /* by segment, and along it */
    size_t point_count, segment_count, split_count;
    size_t point_capacity, segment_capacity, merged_capacity, split_capacity;
    run_boxes boxes;
} noding;

/* Returns false if memory runs out, or if there would be more than `max_splits`. */
bool tm_node(noding *lines, double tolerance, size_t max_splits);

void tm_noding_free(noding *lines);

#endif
