/* The side panel: what is open, the laps or the race, the editor's sections, and the display. */
#ifndef VIEWER_SIDEBAR_H
#define VIEWER_SIDEBAR_H

#include "viewer/parts.h"

void show_sidebar(viewer *v, ui_rect place);

#endif
