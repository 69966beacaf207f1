/* Something that the user can ask for by a key or a button. Each part of the viewer keeps a table
 * of its own, which serves its keys, its buttons and the list that F1 shows. */
#ifndef VIEWER_UI_ACTION_H
#define VIEWER_UI_ACTION_H

#include "viewer/ui/ui.h"

enum { SHIFT = 1, CTRL = 2, ALT = 4 }; /* GLFW's modifier bits */
enum { NO_ACTION = -1 };
enum { BUTTON_GAP = 2, GROUP_GAP = 12 }; /* in the tool bar */

typedef struct shortcut {
    int key; /* GLFW's, or 0 for none */
    int modifiers;
} shortcut;

/* One with no key is only a line of the list, such as for the mouse. */
typedef struct action {
    const char *label, *help, *key_name;
    shortcut key;
    shortcut other_key; /* that people try */
} action;

typedef struct action_table {
    const action *actions;
    size_t count;
} action_table;

bool action_has_key(const action *a, const event *input);

/* Its index in the table, or NO_ACTION. */
int action_for_key(action_table table, const event *input);

/* These return whether the action is asked for. */
bool action_button(const action *a, bool possible, bool lit);
bool action_checkbox(const action *a, bool possible, bool ticked);

/* Lists keys and what they do, in columns. */
void action_list(const action_table *tables, size_t table_count, int columns);

#endif
