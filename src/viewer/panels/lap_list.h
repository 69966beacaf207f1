/* The side panel's list of laps with their times, from which a few are chosen. */
#ifndef VIEWER_PANELS_LAP_LIST_H
#define VIEWER_PANELS_LAP_LIST_H

#include "viewer/document/study.h"

typedef struct lap_click {
    size_t entry; /* SIZE_MAX if none was clicked */
    choice how;
} lap_click;

/* Lists each file, and under it its whole laps. `modifiers` are the keys that are held. With
 * `reveals`, it scrolls to the reference. */
lap_click show_lap_list(const comparison *laps, int modifiers, bool reveals);

/* What colours the lines and the track. Returns whether that has changed. */
bool show_lap_colouring(comparison *laps);

#endif
