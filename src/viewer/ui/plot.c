/* Axes. */
#include "viewer/ui/plot.h"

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
