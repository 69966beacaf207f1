/* The edits that have a key or a button. */
#ifndef VIEWER_TOOLS_ACTIONS_H
#define VIEWER_TOOLS_ACTIONS_H

#include "viewer/tools/tools.h"

typedef enum edit_action {
    EDIT_UNDO,
    EDIT_REDO,
    EDIT_SELECT,
    EDIT_DRAW,
    EDIT_DELETE,
    EDIT_LOOP,
    EDIT_NARROWER,
    EDIT_WIDER,
    EDIT_BANK_LEFT,
    EDIT_BANK_RIGHT
} edit_action;

/* Does nothing if the edit is not possible now. */
void run_edit(tools *t, edit_action id);
void show_edit_button(tools *t, edit_action id, bool lit);
void show_edit_checkbox(tools *t, edit_action id, bool ticked);

/* Reports a failed edit. One that worked holds the view still. */
void finish_edit(tools *t, bool done, const trk_error *error);

#endif
