/* Turning knots into spans. */
#ifndef CORE_SHAPE_H
#define CORE_SHAPE_H

#include "core/path.h"
#include "core/span.h"

/* What the rest of an update needs to know of a run of spans as a whole. */
struct shape_summary {
    double widest, longest, total_reach, farthest;
    unsigned flags; /* of any span */
    bool all_smooth;
};

/* Writes `count` spans from knot `first`, with level frames, and one step if they are live. */
struct shape_summary trk_shape_spans(const trk_path *path, size_t first, size_t count,
                                     struct span *spans);

#endif
