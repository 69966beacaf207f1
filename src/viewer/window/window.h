/* The window, its OpenGL context and its queue of events.
 *
 * Events are queued and taken one by one, so however slow a frame is, no click or key is lost, and
 * each is seen with the cursor where it was. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "gpu/driver.h"
#include "viewer/window/event.h"

typedef struct window {
    struct GLFWwindow *handle;
    gpu_driver driver;
    event state; /* the cursor and modifiers after the last queued event */
    event last_press;
    double last_press_time;
    bool has_swapped, waits_for_display;
    event *queue;
    size_t next, count, capacity;
    char **dropped; /* the files of the last EVENT_DROP */
    size_t dropped_count;
} window;

/* A width of 0 suits the monitor; any other is exact. `w` must be zeroed, and not move until it is
 * closed. Call window_close afterwards, whatever the result. */
bool window_open(window *w, int width, int height, trk_error *error);
void window_close(window *w);

/* Queues events, waiting up to `seconds` for the first. */
void window_wait(window *w, double seconds);

/* Returns false if the queue is empty, with an EVENT_NONE in `next`. */
bool window_next(window *w, event *next);

/* Whether a key is held, or has been tapped since it was last asked about or forgotten. */
bool window_key_is_down(const window *w, int key);
void window_forget_keys(window *w);

/* It is empty while the window is minimised. */
ui_rect window_area(const window *w);

/* Pixels to a point. */
double window_scale(const window *w);

void window_set_title(window *w, const char *title);

/* Whether it is minimised or unmapped. An event comes when it is shown again. */
bool window_is_hidden(const window *w);

/* With `may_wait`, it waits for the display's next refresh. On Wayland a covered window gets none,
 * and is not known to be hidden, so that wait can be of any length. */
void window_show_frame(window *w, bool may_wait);

#endif
