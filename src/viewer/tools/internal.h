/* What the files of this folder call in each other. The rest of the viewer has tools.h. */
#ifndef VIEWER_TOOLS_INTERNAL_H
#define VIEWER_TOOLS_INTERNAL_H

#include "base/array.h"
#include "viewer/scene/view.h"
#include "viewer/tools/tools.h"

/* ---- actions.c: the edits that have a key or a button ---- */

typedef enum edit_action {
    EDIT_UNDO,
    EDIT_REDO,
    EDIT_SELECT,
    EDIT_DRAW,
    EDIT_NEW_PATH,
    EDIT_SELECT_ALL,
    EDIT_SELECT_PATH,
    EDIT_MOVE,
    EDIT_ROTATE,
    EDIT_SCALE,
    EDIT_LOCK_X,
    EDIT_LOCK_Y,
    EDIT_LOCK_Z,
    EDIT_SOFT,
    EDIT_LESS_FALLOFF,
    EDIT_MORE_FALLOFF,
    EDIT_SNAP_GRID,
    EDIT_SNAP_PATHS,
    EDIT_COPY,
    EDIT_PASTE,
    EDIT_MIRROR,
    EDIT_DELETE,
    EDIT_NARROWER,
    EDIT_WIDER,
    EDIT_BANK_LEFT,
    EDIT_BANK_RIGHT,
    EDIT_LOWER,
    EDIT_RAISE,
    EDIT_FIT,
    EDIT_SMOOTH,
    EDIT_STRAIGHT,
    EDIT_ARC,
    EDIT_FREE_HANDLES,
    EDIT_LOOP,
    EDIT_START,
    EDIT_SPLIT,
    EDIT_JOIN,
    EDIT_REVERSE,
    EDIT_FLATTEN,
    EDIT_KERBS,
    EDIT_BANK_BENDS,
    EDIT_DELETE_PATH,
    EDIT_NEXT_PROBLEM,
    EDIT_ACTION_COUNT
} edit_action;

/* Does nothing if the edit is not possible now. */
void run_edit(tools *t, edit_action id);

/* Each is lit or ticked if what it switches is on. */
void show_edit_button(tools *t, edit_action id);
void show_edit_row(tools *t, const edit_action *ids, size_t count); /* in equal widths */
#define SHOW_EDIT_ROW(t, ...)                                                                      \
    show_edit_row(t, (edit_action[]){__VA_ARGS__}, COUNT_OF(((edit_action[]){__VA_ARGS__})))
void show_edit_checkbox(tools *t, edit_action id);

/* Reports a failed edit. One that worked holds the view still. */
void finish_edit(tools *t, bool done, const trk_error *error);

/* The usual width of the active path, which the tools' steps and defaults go by. */
double working_width(const editor *ed);

/* These are 0 if they are switched off. */
double falloff_in_use(tools *t);
snapping snapping_in_use(const tools *t);

double grid_step(const tools *t);

/* ---- pointer.c: the mouse as an editing tool ---- */

/* Returns whether it has used the gesture. */
bool follow_pointer(tools *t, const gesture *made);

/* Where a click would put a knot, joined to the one that it would follow. */
void paint_next_knot(const tools *t);

/* ---- dragging.c: dragging the selection or a handle ---- */

/* Follows one step of a drag of `t->drag.grabbed`. */
void drag_follow(tools *t, const gesture *made);

/* Does the drag so far again, after an option has changed. */
void drag_redo(tools *t);

/* Leaves what has been done as it is. */
void drag_end(scene_drag *drag);

/* The box, the locked axis, the pivot, and what is snapped to. */
void paint_drag(tools *t);

/* ---- knots.c: knots and handles on the screen ---- */

/* What is shown under the cursor. A knot that is hidden cannot be taken hold of. */
grip find_grip(const tools *t, ui_point cursor);

/* Adds the knots within a box to the selection, or takes them out. Hidden ones count too. A lone
 * knot that was selected gives way to them. */
void select_box(editor *ed, const camera *cam, ui_point a, ui_point b, bool adds);

/* Worked out again only when the track, the selection or the falloff has changed. */
const selection_cache *cached_selection(tools *t);

void paint_knots(tools *t);

/* ---- problems.c: the track's problems, marked and listed ---- */

size_t problem_count(const tools *t);

/* Looks at it from close by, and selects the knot nearest to it. */
void go_to_problem(tools *t, size_t index);

/* Whether a problem's mark is at this place. */
bool find_mark(const tools *t, ui_point cursor, size_t *index);

void paint_marks(const tools *t);

/* ---- preview.c: fitting and smoothing, shown before they change the track ---- */

/* With fewer than two knots selected, it selects the whole active path until it closes. */
void preview_open(tools *t, proposal_kind kind);
void preview_close(preview_state *preview, editor *ed);
void preview_accept(tools *t);

/* The card that adjusts the proposal, and its curve. */
void show_preview(tools *t);
void paint_preview(const tools *t);

/* ---- tracing.c: the reference picture ---- */

/* Takes a picture that has been chosen, and keeps the scene's in step with the track's. Returns
 * whether there is something new to draw. */
bool tracing_update(tools *t);

/* Notes the point under the cursor as one of the two. */
void measure_at_cursor(tools *t);

/* The card that asks for the two points and their distance, and the points. */
void show_measuring(tools *t);
void paint_measuring(const tools *t);

void show_picture_controls(tools *t);

/* ---- compass.c: the scale bar, north, and the direction of travel ---- */

void paint_scale_and_north(const scene_view *view);
void paint_directions(const scene_view *view, const trk_mesh *mesh, bool closed);

/* ---- The tabs of the side panel. All but the first need an active path. ---- */

void show_knots_tab(tools *t); /* knots_tab.c */
void show_path_menu(tools *t); /* path_tab.c */
void show_path_tab(tools *t);
void show_dress_tab(tools *t); /* dress_tab.c */
void show_props_tab(tools *t);

/* Gives the material that the tab shows a texture. */
void set_texture(tools *t, const char *file);

/* Marks the props of the row that the tab shows. */
void paint_prop_row(const tools *t);

#endif
