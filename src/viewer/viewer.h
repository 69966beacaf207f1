/* The viewer: a window in which to look at a track, edit it, study a lap and watch rows arrive. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "render/chart/chart.h"
#include "render/scene.h"

/* What it points to must last as long as the viewer. */
typedef struct viewer_desc {
    char *const *files; /* none, and no live track, shows the demo */
    size_t file_count;
    const trk_read_desc *read;
    const trk_shape_desc *shape;
    trk_mesh_desc mesh;
    bool finds_laps; /* files that are logs are shown as laps, on a track made from the best */

    const char *const *lines; /* racing lines or logs */
    size_t line_count;
    const trk_read_desc *line_read; /* for those, and for live cars */
    /* Optional. Once the files are read, it may choose laps, and rows for the chart, which is shown
     * if it then has any. `laps` may be NULL. */
    bool (*choose)(const void *context, comparison *laps, const trk_meshed *track, chart *graph,
                   trk_error *error);
    const void *context;
    bool names_laps; /* its choice is the user's, and stays when a log grows */

    /* At most one of these: a file or pipe of CSV to follow. */
    const char *live_track; /* its rows are knots; there are then no `files` */
    const char *live_cars;  /* its rows are places of cars on the track */

    const double *mark; /* optional: the x and y of a pick to show */
    int width, height;  /* 0 suits the monitor */
    camera_mode view;
    bool has_view; /* the user has chosen it */
    scene_look look;
    bool has_quality;             /* if not, it suits the renderer */
    const gpu_strategy *strategy; /* NULL is the default */
    uint64_t frames;              /* if not 0, draw this many without waiting, and end */

    const char *controls_file; /* optional: kept up to date with ui_listing */
    void (*on_click)(size_t path, const trk_location *location); /* optional */
    void (*on_notice)(const char *text); /* told of guesses and warnings, from any thread */
} viewer_desc;

typedef struct viewer viewer;

/* Reads the files or, if they are large, starts to; viewer_run then gives any error. It needs no
 * display. */
viewer *viewer_create(const viewer_desc *desc, trk_error *error);

/* Accepts NULL. */
void viewer_destroy(viewer *v);

bool viewer_open_window(viewer *v, trk_error *error);

/* Returns when the window is closed. */
bool viewer_run(viewer *v, trk_error *error);

#endif
