/* The panel under the scene: the replay's controls, and a strip chart of one quantity against s. */
#ifndef VIEWER_PANELS_CHART_H
#define VIEWER_PANELS_CHART_H

#include "viewer/study/series.h"
#include "viewer/study/study.h"
#include "viewer/tools/tools.h"

typedef struct chart {
    const editor *ed;
    lap_study *study;
    scene_view *view;
    tools *tools;

    bool shown;
    bool of_line; /* its channel; otherwise `kind` of the track */
    quantity kind;
    bool stale;
    size_t path;
    series values;
    double hovered_s; /* NaN unless the cursor is over the chart */
} chart;

extern const action PLAY_ACTION;

/* These also colour the line or the track by it. */
void chart_show_channel(chart *c, size_t channel);
void chart_show_quantity(chart *c, quantity kind);

void chart_show(chart *c, ui_rect place);

#endif
