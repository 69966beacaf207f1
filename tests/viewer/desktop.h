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

/* Launches `trackmesh --print-picks ARGUMENTS`, and waits for its first frame. */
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
