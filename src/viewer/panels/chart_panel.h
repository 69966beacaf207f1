/* The panel under the scene: the replay's controls, and the chart with its zoom and its menu. */
#ifndef VIEWER_PANELS_CHART_PANEL_H
#define VIEWER_PANELS_CHART_PANEL_H

#include "render/chart/chart.h"
#include "viewer/document/study.h"
#include "viewer/tools/tools.h"

/* The chart and the map, as they last showed the same stretch. */
typedef struct shared_zoom {
    value_range chart_view;
    trk_vec3 target;
    double distance;
    bool was_fitted;
} shared_zoom;

typedef struct chart_panel {
    /* The viewer sets these. */
    const editor *ed;
    lap_study *study;
    scene_view *view;
    tools *tools;

    bool shown;
    chart graph;
    shared_zoom zoom;
    bool has_laps; /* as its rows were last suited to; so is the next */
    bool has_delta;
    size_t edited_row;
    bool was_held, holds_row; /* the button: anywhere in the chart, and in that row */
    size_t rows_at_menu; /* as its menu opened, or 0: the panel must not move from under that */
    double hovered_s;    /* NaN unless the cursor is over the chart */
} chart_panel;

extern const action PLAY_ACTION;

/* Call it when the laps have changed. Rows come and go with the laps that they are of. */
void chart_panel_follow_laps(chart_panel *p);

/* Adds a row for what now colours the track or the lines, or turns a lone row into that. */
void chart_panel_show_quantity(chart_panel *p, quantity kind);
void chart_panel_show_channel(chart_panel *p, const char *name);

/* What it would like, for its rows. */
double chart_panel_height(const chart_panel *p);

/* Without `paints`, it only takes the mouse. */
void chart_panel_show(chart_panel *p, ui_rect place, bool paints);

/* Whichever of the chart and the map the user has zoomed or panned, the other follows. Call it
 * after each event. */
void chart_panel_share_zoom(chart_panel *p);

#endif
