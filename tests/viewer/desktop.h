/* Running the viewer on the test's own X server: xdotool works the mouse and keys, and Xlib reads
 * the title and the pixels. With no window manager, the window is at the screen's corner. */
#ifndef VIEWER_DESKTOP_H
#define VIEWER_DESKTOP_H

#include <trackmesh/query.h>

#include "platform/clock.h"
#include "viewer/scratch.h"
#include "viewer/window/event.h"

#define desktop_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, desktop_clear)

/* Polls until the condition holds. Only a failure takes long, however slow the machine. */
#define WAIT_FOR(condition)                                                                        \
    for (double since = clock_seconds(); !(condition);)                                            \
    keep_waiting(since, #condition, __FILE__, __LINE__)

void keep_waiting(double since, const char *condition, const char *file, int line);

int desktop_connect(void **state);
int desktop_disconnect(void **state);
int desktop_clear(void **state);
void desktop_set_dpi(int dpi);

/* Runs a shell command in which $trackmesh is the program. Its standard input is a pipe, and it
 * writes to the files "out" and "err". */
void launch(const char *script);

/* Launches `trackmesh --print-picks ARGUMENTS`, and waits for its first frame. It lists its
 * controls in the file "controls". */
void open_viewer(const char *arguments);

/* Waits for the end. */
void expect_exit(int expected);

/* Sends the signal, and waits until it has ended the viewer. */
void end_by_signal(int number);

void send_input(const char *text);
void end_input(void);

__attribute__((format(printf, 1, 2))) void xdotool(const char *format, ...);
void hover(ui_point place);
void click(ui_point place);
void drag(ui_point from, ui_point to);
void press_close_button(void);
void set_window_mapped(bool mapped);
void set_keyboard_layout(const char *layout); /* and its variant, as setxkbmap names them */
void drop_file(const char *file);

/* Clicks in the scene and returns the row that is printed, by which time the viewer has taken every
 * earlier event. */
trk_location pick(ui_point place);

/* A control that is in sight. Its name is its label, or PANEL/LABEL where several have that. */
typedef struct control {
    bool found, hovered;
    ui_rect place;
    char value[256];
} control;
control find_control(const char *name);
bool control_shows(const char *name, const char *value); /* as a part of its value */
bool panel_says(const char *text);

/* These wait for the control. The others also wait until the viewer has the mouse on it. */
ui_rect control_place(const char *name);
ui_point hover_control(const char *name);
void press(const char *name);
void choose(const char *menu, const char *item);
void type_into(const char *name, const char *text);

bool title_has(const char *text);

/* The pixels of `area` within 40 in each channel of a colour given as 0xRRGGBB. */
typedef struct patch {
    size_t count;
    ui_point centre;
} patch;
patch find_colour(ui_rect area, uint32_t rgb);

/* Changes with any pixel of `area`. */
uint64_t fingerprint(ui_rect area);

/* The share of a core that the viewer uses over the next half second. */
double processor_share(void);

#endif
