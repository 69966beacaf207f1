/* What tells the user where they are: a scale bar, north, and the direction of travel. */
#ifndef VIEWER_TOOLS_BEARINGS_H
#define VIEWER_TOOLS_BEARINGS_H

#include "viewer/edit/editor.h"
#include "viewer/scene/view.h"

void paint_bearings(const scene_view *view, const editor *ed);

#endif
