/* A painter's calls, passed on to the panels' painting; and axes. */
#include "viewer/ui/plot.h"

colour from_ui_colour(ui_colour c) {
    return (colour){(float)(c >> 24) / 255, (float)(c >> 16 & 0xff) / 255,
                    (float)(c >> 8 & 0xff) / 255};
}

static void fill(void *context, rectangle area, colour ink, double opacity, double rounding) {
    (void)context;
    ui_paint_rect((ui_rect){area.x, area.y, area.width, area.height},
                  ui_faded(to_ui_colour(ink), opacity), rounding);
}

/* Points that all but coincide are left out: ImGui would draw a spike at each. */
static void polyline(void *context, const screen_point *points, size_t count, colour ink,
                     double width) {
    enum { PIECE = 256 };
    (void)context;
    ui_point piece[PIECE];
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        ui_point next = {points[i].x, points[i].y};
        if (size > 0 && i + 1 < count &&
            fabs(next.x - piece[size - 1].x) + fabs(next.y - piece[size - 1].y) < width)
            continue;
        piece[size++] = next;
        if (size == PIECE || i + 1 == count) {
            ui_paint_polyline(piece, size, to_ui_colour(ink), width);
            piece[0] = next;
            size = 1;
        }
    }
}

static void text(void *context, screen_point top_left, colour ink, const char *utf8) {
    (void)context;
    ui_paint_text((ui_point){top_left.x, top_left.y}, 0, to_ui_colour(ink), utf8);
}

static screen_point text_size(void *context, const char *utf8) {
    (void)context;
    ui_point size = ui_text_size(utf8);
    return (screen_point){size.x, size.y};
}

painter window_painter(void) {
    return (painter){.fill = fill,
                     .polyline = polyline,
                     .text = text,
                     .text_size = text_size,
                     .theme = {.text = from_ui_colour(UI_TEXT),
                               .dim = from_ui_colour(UI_DIM),
                               .rule = from_ui_colour(UI_RULE),
                               .well = from_ui_colour(UI_WELL)}};
}

/* ---- Axes ---- */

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
