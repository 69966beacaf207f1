/* The keys and buttons that change how the track is seen, and the way of a key to its part. */
#ifndef VIEWER_CONTROLS_H
#define VIEWER_CONTROLS_H

#include "viewer/parts.h"

void handle_key(viewer *v, const event *input);

void show_view_buttons(viewer *v);  /* in the tool bar */
void show_look_switches(viewer *v); /* in the side panel */
void show_key_list(viewer *v, const event *input);

#endif
