/* The side panel's table of corners. */
#ifndef VIEWER_PANELS_CORNER_LIST_H
#define VIEWER_PANELS_CORNER_LIST_H

#include "render/chart/chart.h"

/* A click on a row zooms the chart to that corner, or out again. One on the heading switches
 * between the order of the lap and that of the time lost. */
void show_corner_list(const comparison *laps, chart *graph, bool *by_loss);

#endif
