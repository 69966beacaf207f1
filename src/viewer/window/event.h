/* What the user does, one event at a time.
 *
 * The viewer measures the window in points, from its top left. A point is one pixel on an ordinary
 * display and window_scale pixels on a dense one. */
#ifndef VIEWER_EVENT_H
#define VIEWER_EVENT_H

#include <stdbool.h>

typedef struct ui_point {
    double x, y;
} ui_point;

typedef struct ui_rect {
    double x, y, width, height;
} ui_rect;

typedef enum event_kind {
    EVENT_NONE, /* time has passed, or the window needs drawing */
    EVENT_MOVE, /* the cursor or the modifiers have changed */
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_SCROLL,
    EVENT_KEY, /* pressed, or repeating */
    EVENT_TEXT,
    EVENT_DROP,
    EVENT_CLOSE
} event_kind;

typedef struct event {
    event_kind kind;
    ui_point cursor; /* every kind has the cursor and the modifiers as they were at the time */
    bool inside;     /* the cursor is over the window */
    int modifiers;   /* GLFW_MOD_ bits */
    int code;        /* a GLFW button, a GLFW key or a Unicode character */
    int clicks;      /* of a press and its release: 2 for a double click */
    double scroll;   /* notches away from the user */
} event;

#endif
