/* Turning knots into spans. */
#ifndef CORE_SHAPE_H
#define CORE_SHAPE_H

#include "core/path.h"
#include "core/span.h"

/* Writes `count` spans from knot `first`, with level frames, and one step if they are live. The
 * kernel measures them. */
void tm_shape_spans(const trk_path *path, size_t first, size_t count, struct span *spans);

#endif
