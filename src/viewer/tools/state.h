/* What each tool remembers between events. Zero is at rest. */
#ifndef VIEWER_TOOLS_STATE_H
#define VIEWER_TOOLS_STATE_H

#include "viewer/edit/knots.h"
#include "viewer/edit/proposal.h"
#include "viewer/edit/reshape.h"
#include "viewer/edit/snap.h"
#include "viewer/ui/ui.h"

/* A part of a knot. */
typedef struct grip {
    size_t path, knot;
    knot_part part;
} grip;

#define NO_GRIP ((grip){.knot = NO_KNOT})

typedef enum drag_tool { TOOL_MOVE, TOOL_ROTATE, TOOL_SCALE } drag_tool;

/* The user's choices. A length is 0 until it is first needed, and then suits the track. */
typedef struct drag_options {
    drag_tool tool;
    axis_lock lock;
    bool soft, to_grid, ignores_paths;
    double falloff, grid;
} drag_options;

/* dragging.c */
typedef struct scene_drag {
    grip grabbed;
    bool moves_knots, draws_box;
    grab held;
    trk_vec3 origin, pivot; /* the grabbed part at the start; what a turn or a scale is about */
    axis_lock lock;
    ui_point anchor; /* the cursor and the grabbed place, when the drag last changed plane */
    trk_vec3 anchor_place;
    double angle; /* so far, with whole turns */
    snapped place;
    char progress[160];
} scene_drag;

/* knots_tab.c: a number that is being dragged or typed */
typedef struct value_drag {
    const char *field; /* its label */
    grab held;
    selection_summary before;
    double first_value, value;
    uint64_t stamp; /* of the editor, once `value` was applied */
} value_drag;

/* chart.c */
typedef struct chart_drag {
    bool was_held, edits;
    grab held;
    double start_y, last_y;
    double rate; /* the change for each point */
} chart_drag;

/* knots.c: what is costly to find for a large selection */
typedef struct selection_cache {
    uint64_t stamp;
    double falloff;
    selection_summary summary;
    selection reach;
} selection_cache;

/* preview.c */
typedef struct preview_state {
    bool shown;
    bool chose_path; /* the selection is its own doing */
    proposal_kind kind;
    double metres[PROPOSE_SMOOTH + 1];
    uint64_t stamp; /* of the editor when `made` was; 0 if the options have changed since */
    proposal made;
    trk_error error; /* if it is empty */
} preview_state;

/* tracing.c */
typedef struct tracing_state {
    journal_mark shown; /* the scene has the picture as it was then */
    bool measuring;
    size_t point_count;
    trk_vec3 points[2];
    char distance[32];
    bool wants_focus, leaves_track, hides_picture;
} tracing_state;

/* dress_tab.c */
typedef struct dressing_state {
    double bank_speed, max_bank; /* in m/s and radians */
    size_t material, prop_row;   /* those that are shown, of the active path */
    size_t listed_rows;          /* so that a row which is added is scrolled to */

} dressing_state;

enum { MAX_LISTED_LAPS = 256 };

/* path_tab.c */
typedef struct lap_menu {
    journal_mark found;
    double times[MAX_LISTED_LAPS];
    size_t count, best;
} lap_menu;

#endif
