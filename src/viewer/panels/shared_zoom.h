/* The map and the chart of laps show the same stretch of track: whichever the user zooms or pans,
 * the other follows. */
#ifndef VIEWER_PANELS_SHARED_ZOOM_H
#define VIEWER_PANELS_SHARED_ZOOM_H

#include "render/chart/chart.h"
#include "viewer/scene/view.h"

/* Both as they last agreed. Starts as zeros. */
typedef struct shared_zoom {
    value_range chart_view;
    trk_vec3 target;
    double distance;
    bool was_fitted;
} shared_zoom;

/* Call it after each event. */
void zoom_together(shared_zoom *zoom, chart *graph, scene_view *view, const model *m);

#endif
