/* The one line in the scene's corner that tells the user what has just happened. */
#ifndef VIEWER_UI_BANNER_H
#define VIEWER_UI_BANNER_H

#include <trackmesh/base.h>

#include "viewer/ui/ui.h"

typedef struct banner {
    char text[2 * TRK_MESSAGE_SIZE];     /* empty for none */
    double until;                        /* infinite for a warning */
    void (*on_notice)(const char *text); /* told of every warning */
} banner;

/* News fades after a few seconds. A warning stays until it is dismissed. */
UI_PRINTF(2) void banner_say(banner *b, const char *format, ...);
UI_PRINTF(2) void banner_warn(banner *b, const char *format, ...);

/* A warning that `on_notice` has had already. */
void banner_keep(banner *b, const char *text);

void banner_dismiss(banner *b);
bool banner_is_warning(const banner *b);

/* Returns whether the news has just faded. */
bool banner_update(banner *b, double now);

/* At the top right of `area`. A warning gets a second button if `offer` is not NULL, and the
 * result is whether that was pressed. */
bool banner_show(banner *b, ui_rect area, const char *offer);

#endif
