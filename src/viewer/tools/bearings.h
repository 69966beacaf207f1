/* What tells the user where they are: a scale bar, north, and the direction of travel. */
#ifndef VIEWER_TOOLS_BEARINGS_H
#define VIEWER_TOOLS_BEARINGS_H

#include "viewer/scene/view.h"

void paint_scale_and_north(const scene_view *view);
void paint_directions(const scene_view *view, const trk_mesh *mesh, bool closed);

#endif
