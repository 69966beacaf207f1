/* The mouse as an editing tool. */
#ifndef VIEWER_TOOLS_POINTER_H
#define VIEWER_TOOLS_POINTER_H

#include "viewer/tools/tools.h"

/* Returns whether it has used the gesture. */
bool follow_pointer(tools *t, const gesture *made);

/* Where a click would put a knot, joined to the one that it would follow. */
void paint_next_knot(const tools *t);

#endif
