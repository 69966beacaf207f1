/* Knots and handles on the screen. */
#ifndef VIEWER_TOOLS_KNOTS_H
#define VIEWER_TOOLS_KNOTS_H

#include "viewer/tools/tools.h"

grip find_grip(tools *t, ui_point cursor);
void paint_knots(tools *t);

#endif
