/* The edits that have a key or a button. */
#ifndef VIEWER_TOOLS_ACTIONS_H
#define VIEWER_TOOLS_ACTIONS_H

#include "viewer/tools/tools.h"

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
    EDIT_DELETE_PATH,
    EDIT_NEXT_PROBLEM,
    EDIT_ACTION_COUNT
} edit_action;

/* Does nothing if the edit is not possible now. */
void run_edit(tools *t, edit_action id);

/* Each is lit or ticked if what it switches is on. */
void show_edit_button(tools *t, edit_action id);
void show_edit_buttons(tools *t, edit_action first, edit_action last); /* in a row */
void show_edit_checkbox(tools *t, edit_action id);

/* Reports a failed edit. One that worked holds the view still. */
void finish_edit(tools *t, bool done, const trk_error *error);

/* The usual width of the active path, which the tools' steps and defaults go by. */
double working_width(const editor *ed);

/* These are 0 if they are switched off. */
double falloff_in_use(tools *t);
snapping snapping_in_use(const tools *t);

double grid_step(const tools *t);

#endif
