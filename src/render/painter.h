/* Flat painting, so that one chart or legend serves both a window and a PNG file. Places are in the
 * painter's own units, from the top left. */
#ifndef RENDER_PAINTER_H
#define RENDER_PAINTER_H

#include "render/camera.h"
#include "render/colouring.h"

typedef struct rectangle {
    double x, y, width, height;
} rectangle;

typedef struct paint_theme {
    colour text, dim; /* of letters */
    colour rule;      /* of grid lines */
    colour well;      /* behind a plot */
} paint_theme;

typedef struct painter {
    void *context; /* the first argument of each */
    void (*fill)(void *context, rectangle area, colour ink, double opacity, double rounding);
    void (*polyline)(void *context, const screen_point *points, size_t count, colour ink,
                     double width);
    void (*text)(void *context, screen_point top_left, colour ink, const char *utf8);
    screen_point (*text_size)(void *context, const char *utf8); /* one line's width and height */
    paint_theme theme;
} painter;

/* `align` is 0 to start the text at `place`, and 1 to end it there. Returns its width. */
static inline double paint_text(const painter *brush, screen_point place, double align, colour ink,
                                const char *utf8) {
    double width = brush->text_size(brush->context, utf8).x;
    brush->text(brush->context, (screen_point){place.x - align * width, place.y}, ink, utf8);
    return width;
}

static inline void paint_line(const painter *brush, screen_point from, screen_point to, colour ink,
                              double width) {
    brush->polyline(brush->context, (const screen_point[]){from, to}, 2, ink, width);
}

static inline double paint_line_height(const painter *brush) {
    return brush->text_size(brush->context, "0").y;
}

#endif
