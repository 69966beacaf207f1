/* The viewer: a window in which to look at a track, edit it, study a lap and watch rows arrive. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "render/scene.h"

/* What it points to must last as long as the viewer. */
typedef struct viewer_desc {
    char *const *files; /* none shows the demo */
    size_t file_count;
    bool live; /* follow the one file as it grows */
    const trk_read_desc *read;
    trk_mesh_desc mesh;
    const char *line;   /* optional: a racing line or a logged lap */
    const double *mark; /* optional: the x and y of a pick to show */

    int width, height; /* 0 suits the monitor */
    camera_mode view;
    scene_look look;
    const gpu_strategy *strategy; /* NULL is the default */
    uint64_t frames;              /* if not 0, draw this many without waiting, and end */

    void (*on_click)(size_t path, const trk_location *location); /* optional */
    void (*on_notice)(const char *text); /* told what reading guessed, and of every warning */
} viewer_desc;

typedef struct viewer viewer;

/* Reads the files. It needs no display. */
viewer *viewer_create(const viewer_desc *desc, trk_error *error);

/* Accepts NULL. */
void viewer_destroy(viewer *v);

/* NULL without a line. */
const lap *viewer_lap(const viewer *v);

/* Colours and charts the line by one of the lap's channels. */
void viewer_show_channel(viewer *v, size_t channel);

bool viewer_open_window(viewer *v, trk_error *error);

/* Returns when the window is closed. */
bool viewer_run(viewer *v, trk_error *error);

#endif
