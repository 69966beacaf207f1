/* Charts in the window: a painter for those that it shares with `render`, and their axes. */
#ifndef VIEWER_UI_PLOT_H
#define VIEWER_UI_PLOT_H

#include "render/colouring.h"
#include "render/painter.h"
#include "viewer/ui/ui.h"

/* It paints where ui_paint_line does. */
painter window_painter(void);

colour from_ui_colour(ui_colour c);

/* ---- From a distance and a value to a place in a chart, and back. Nothing is clamped. ---- */

typedef struct plot_axes {
    ui_rect place;
    value_range s;      /* at the left and right edges */
    value_range values; /* at the bottom and the top */
} plot_axes;

double plot_x(const plot_axes *axes, double s);
double plot_y(const plot_axes *axes, double value);
double plot_s_at(const plot_axes *axes, double x);
double plot_value_at(const plot_axes *axes, double y);

static inline ui_colour to_ui_colour(colour c) {
    return (ui_colour)(c.r * 255) << 24 | (ui_colour)(c.g * 255) << 16 |
           (ui_colour)(c.b * 255) << 8 | 0xff;
}

#endif
