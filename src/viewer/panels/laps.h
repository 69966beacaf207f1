/* The side panel's list of laps, from which a few are chosen, and its table of their corners. */
#ifndef VIEWER_PANELS_LAPS_H
#define VIEWER_PANELS_LAPS_H

#include "render/chart/chart.h"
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

/* A click on a row zooms the chart to that corner, or out again. One on the heading switches
 * between the order of the lap and that of the time lost. */
void show_corner_list(const comparison *laps, chart *graph, bool *by_loss);

#endif
