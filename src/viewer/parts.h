/* The viewer as the sum of its parts. Only the files of this folder see all of them: each part, in
 * a folder below, is handed the few others that it needs. Calls run one way:
 *
 *     viewer.c (the loop) → layout.c → controls.c
 *                         → updates.c → contents.c
 */
#ifndef VIEWER_PARTS_H
#define VIEWER_PARTS_H

#include "viewer/files/files.h"
#include "viewer/live/live.h"
#include "viewer/panels/chart.h"
#include "viewer/panels/performance.h"
#include "viewer/viewer.h"
#include "viewer/window/window.h"

struct viewer {
    viewer_desc desc;

    /* What is shown. */
    document doc;
    lap_study study;
    live feed;
    bool is_demo, demo_moves;
    double demo_time;
    double last_tick, last_poll;

    /* How it is shown and worked on. */
    window win;
    scene_view view;
    banner message;
    tools editing;
    files filing;
    chart strip;
    performance costs;
    bool sidebar_shown, keys_shown;
    char title[2 * TRK_MESSAGE_SIZE];
};

static inline model *viewer_model(viewer *v) {
    return &v->doc.editor.model;
}

static inline bool is_following(const viewer *v) {
    return v->feed.rows != NULL;
}

#endif
