/* Dragging the selection or a handle in the scene. */
#ifndef VIEWER_TOOLS_DRAGGING_H
#define VIEWER_TOOLS_DRAGGING_H

#include "viewer/tools/tools.h"

/* Follows one step of a drag of `t->drag.grabbed`. */
void drag_follow(tools *t, const gesture *made);

/* Does the drag so far again, after an option has changed. */
void drag_redo(tools *t);

/* Leaves what has been done as it is. */
void drag_end(scene_drag *drag);

/* The box, the locked axis, the pivot, and what is snapped to. */
void paint_drag(tools *t);

#endif
