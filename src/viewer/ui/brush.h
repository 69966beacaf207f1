/* The window as a painter, for the charts and legends that it shares with `render`. */
#ifndef VIEWER_UI_BRUSH_H
#define VIEWER_UI_BRUSH_H

#include "render/painter.h"
#include "viewer/ui/ui.h"

/* It paints where ui_paint_line does. */
painter window_brush(void);

colour from_ui_colour(ui_colour c);

#endif
