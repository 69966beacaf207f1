/* The part of Dear ImGui that the panels use, for C. Lengths are in points. A widget
 * returns true when it is used, and its label is also its identity within the panel. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include <stddef.h>
#include <stdint.h>

#include "base/fail.h"
#include "viewer/window/event.h"

#ifdef __cplusplus
extern "C" {
#endif

#define UI_PRINTF(index) __attribute__((format(PRINTF_STYLE, index, (index) + 1)))

typedef uint32_t ui_colour; /* 0xRRGGBBAA */

/* Nothing here is red, which is kept for the picked triangle. */
#define UI_TEXT 0xe8ecf1ffU
#define UI_DIM 0x98a3b1ffU
#define UI_ACCENT 0x4da3ffffU
#define UI_WARNING 0xffc24dffU
#define UI_MARKER 0xff7a1affU
#define UI_PANEL 0x1b1f26ffU
#define UI_CARD 0x1b1f26e0U
#define UI_WELL 0x12151affU
#define UI_RULE 0x323945ffU

static inline ui_colour ui_faded(ui_colour ink, double opacity) {
    return (ink & ~0xffU) | (ui_colour)((double)(ink & 0xffU) * opacity);
}

/* ---- Frames. A frame sees one event; only the last of a batch need be drawn. ---- */

void ui_open(void);
void ui_close(void);
void ui_begin_frame(const event *input, ui_rect area, double scale);
void ui_end_frame(void);
void ui_draw_frame(void);
bool ui_wants_mouse(void);
bool ui_wants_keys(void);
bool ui_is_typing(void);

/* A widget is being dragged or typed in. */
bool ui_is_busy(void);

/* From now on each frame lists the controls that are in sight, for scripts that work the window.
 * A line has, between tabs: the panel, the name, the value, x, y, width and height in pixels, and
 * "hovered", "clipped", both or neither. The text lasts until the next frame. */
void ui_start_listing(void);
const char *ui_listing(void);

/* Lists a place that is no widget of its own, such as a row that is painted on a canvas. */
void ui_list_place(const char *name, ui_rect place);

/* ---- Containers. Call the `end` of one that returns bool only if it returned true. ---- */

void ui_begin_panel(const char *id, ui_rect place, bool scrolls);
/* A panel as high as its content. Unless it is `solid`, the mouse passes through it. */
void ui_begin_card(const char *id, ui_point corner, double width, bool solid);
void ui_end_panel(void);
void ui_begin_dialog(const char *title, double width);
void ui_end_dialog(void);
void ui_begin_list(const char *id, double height);
void ui_begin_page(size_t id); /* a list with no frame, over the rest of the panel */
void ui_end_list(void);
bool ui_begin_menu(const char *label, const char *chosen, double width); /* 0 fills the row */
void ui_end_menu(void);
void ui_begin_columns(int count);
void ui_next_column(void);
void ui_end_columns(void);
void ui_begin_disabled(bool disabled);
void ui_end_disabled(void);

/* A heading that folds. Returns whether it is open. */
bool ui_section(const char *title, bool starts_open);

/* Between these, widgets differ from others that have the same label. */
void ui_push_id(size_t id);
void ui_pop_id(void);

/* The next `count` buttons, check boxes or unlabelled numbers share a row, in equal widths. */
void ui_share_row(int count);

/* A name over a group of controls, which does not fold. */
void ui_heading(const char *title);

/* Puts the next widget beside the last, `gap` away. */
void ui_beside(double gap);
void ui_space(void);

/* ---- Widgets. Those with a value have their label to the left, unless it starts with #. ---- */

UI_PRINTF(2) void ui_text(ui_colour colour, const char *format, ...);
UI_PRINTF(2) void ui_value(const char *label, const char *format, ...);

/* For the last widget. */
void ui_tooltip(const char *text);

bool ui_button(const char *label, bool lit);
bool ui_checkbox(const char *label, bool *value);

/* A row of a list or a menu. Long text takes several lines. */
bool ui_item(const char *text, ui_colour colour, bool selected);

/* A row of a menu with a tick, which leaves the menu open. */
bool ui_tick_item(const char *text, bool ticked);

/* A menu of the first `offered` names. Returns whether `index` has changed. */
bool ui_choose(const char *label, const char *const *names, size_t offered, int *index);

bool ui_slider(const char *label, double *value, double min, double max, bool logarithmic,
               const char *format);

/* A number to drag or type. */
bool ui_number(const char *label, double *value, double per_point, double min, double max,
               const char *format);

/* sRGB, from 0 to 1: six hexadecimal digits, and a swatch that opens a picker. */
bool ui_colour_box(const char *label, double rgb[3]);

/* Returns true on Enter. With `focus` it takes the keyboard, with all of its text selected. */
bool ui_text_box(const char *label, char *text, size_t size, bool focus);

/* `share` is from 0 to 1, or NaN if it is unknown. */
void ui_progress(double share);

typedef struct ui_canvas {
    ui_rect place;
    ui_point cursor;
    bool hovered, held, clicked; /* the last two by the left button */
    double notches;              /* of the wheel over it */
    double panned;               /* points to the right, in a drag by another button */
} ui_canvas;

/* Room to paint in, across a `share` of the width that is left. A height of 0 takes all. */
ui_canvas ui_add_canvas(const char *id, double share, double height);

/* The part of the current panel or list that is not scrolled out of sight. */
ui_rect ui_visible_area(void);

/* Scrolls the current list so that this height of its content is in the middle. */
void ui_scroll_to(double y);

/* The same for the last widget. */
void ui_reveal(void);

/* ---- Painting: in the current panel or, outside any, between the scene and the panels. ---- */

void ui_paint_line(ui_point a, ui_point b, ui_colour colour, double thickness);
void ui_paint_polyline(const ui_point *points, size_t count, ui_colour colour, double thickness);
void ui_paint_triangle(ui_point a, ui_point b, ui_point c, ui_colour colour);
void ui_paint_disc(ui_point centre, double radius, ui_colour colour);
void ui_paint_ring(ui_point centre, double radius, ui_colour colour, double thickness);
void ui_paint_rect(ui_rect place, ui_colour colour, double rounding);

/* `align` is the share of the text's width that lies left of `top`: 0, 0.5 or 1. */
void ui_paint_text(ui_point top, double align, ui_colour colour, const char *text);
ui_point ui_text_size(const char *text);

/* As much of a user's text as fits in `width`, with an ellipsis if that is not all. */
typedef struct ui_short_text {
    char text[256];
} ui_short_text;
ui_short_text ui_shorten(const char *text, double width);

#ifdef __cplusplus
}
#endif

#endif
