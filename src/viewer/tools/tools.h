/* Editing in the window: the mouse, the keys and the panels that change the track. The edits
 * themselves are in edit/. The rest of the viewer calls only what is declared here. */
#ifndef VIEWER_TOOLS_TOOLS_H
#define VIEWER_TOOLS_TOOLS_H

#include "viewer/edit/problems.h"
#include "viewer/files/files.h"
#include "viewer/scene/view.h"
#include "viewer/tools/state.h"
#include "viewer/ui/plot.h"

typedef struct tools {
    /* The viewer sets these, and zeroes the rest. */
    document *doc;
    scene_view *view;
    banner *banner;
    files *files;
    bool locked;      /* rows are arriving, or the track is a backdrop */
    bool drives;      /* the user does, and may edit from behind the car */
    bool shows_props; /* their tab is open */

    /* The viewer reads these. */
    bool drawing;         /* clicks add knots */
    bool has_work;        /* tools_update has work in hand */
    bool over_chart_knot; /* a drag in the chart would edit */

    grip under;
    drag_options options;
    scene_drag drag;
    value_drag typing;
    chart_drag charting;
    selection_cache cache;
    preview_state preview;
    tracing_state tracing;
    lap_menu laps;
    dressing_state dressing;
    trk_track *clipboard; /* or NULL */
    problem_watch problems;
    size_t next_problem;
    bool lists_problems;
    journal_mark seen; /* by the last tools_update */
    double still_since;
} tools;

/* A quantity of one path, as the chart has just painted it. */
typedef struct track_plot {
    size_t path;
    quantity kind;
    plot_axes axes; /* they hold still while the canvas is held */
    ui_canvas canvas;
} track_plot;

extern const action_table EDIT_ACTIONS;

static inline bool may_edit(const tools *t) {
    return !t->locked && (t->view->cam.mode != CAMERA_RIDE || t->drives);
}

/* For a document that has just been opened or reloaded. */
void tools_reset(tools *t, bool drawing);
void tools_close(tools *t);

/* Called before every frame, and at least four times a second. Returns whether there is something
 * new to draw. */
bool tools_update(tools *t, double now);

/* These see every event's gesture, and every key but Esc, also during a drag. They return whether
 * they have used it. */
bool tools_pointer(tools *t, const gesture *made);
bool tools_key(tools *t, const event *input);

/* Takes back what the held button has done. */
void tools_cancel_drag(tools *t);

/* Esc, when the viewer has nothing else to take back. */
void tools_escape(tools *t);

/* What the mouse would do where it is, or NULL if it would only move the view. */
const char *tools_hint(const tools *t);

void tools_paint(tools *t);        /* over the scene */
void tools_show_buttons(tools *t); /* in the tool bar */

/* In the side panel. */
typedef enum tools_tab { TOOLS_KNOTS, TOOLS_PATH, TOOLS_DRESS, TOOLS_PROPS } tools_tab;
void tools_show_problems(tools *t);
void tools_show_tab(tools *t, tools_tab tab);
void tools_show_meshing(tools *t);

/* Paints over the chart. Returns whether it has used the mouse there. */
bool tools_chart(tools *t, const track_plot *plot);

#endif
