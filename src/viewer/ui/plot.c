/* Axes and numbers. */
#include "viewer/ui/plot.h"

#include <math.h>
#include <stdio.h>

double plot_x(const plot_axes *axes, double s) {
    return axes->place.x + axes->place.width * (s - axes->s.low) / (axes->s.high - axes->s.low);
}

double plot_y(const plot_axes *axes, double value) {
    value_range range = axes->values;
    double share = range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
    return axes->place.y + axes->place.height * (1 - share);
}

double plot_s_at(const plot_axes *axes, double x) {
    return axes->s.low + (axes->s.high - axes->s.low) * (x - axes->place.x) / axes->place.width;
}

double plot_value_at(const plot_axes *axes, double y) {
    double share = 1 - (y - axes->place.y) / axes->place.height;
    return axes->values.low + (axes->values.high - axes->values.low) * share;
}

void paint_number(ui_point top, double align, ui_colour ink, double value) {
    char text[32];
    snprintf(text, sizeof text, fabs(value) >= 1e3 && fabs(value) < 1e12 ? "%.0f" : "%.3g",
             value + 0.0);
    ui_paint_text(top, align, ink, text);
}
