/* Keys and buttons of actions. */
#include "viewer/ui/action.h"

#include <GLFW/glfw3.h>
#include <assert.h>
#include <stdio.h>

static_assert(SHIFT == GLFW_MOD_SHIFT && CTRL == GLFW_MOD_CONTROL && ALT == GLFW_MOD_ALT,
              "events carry GLFW's modifiers");

static bool is_pressed(shortcut s, const event *input) {
    return s.key != 0 && input->kind == EVENT_KEY && input->code == s.key &&
           (input->modifiers & (CTRL | SHIFT | ALT)) == s.modifiers;
}

bool action_has_key(const action *a, const event *input) {
    return is_pressed(a->key, input) || is_pressed(a->other_key, input);
}

int action_for_key(action_table table, const event *input) {
    for (size_t i = 0; i < table.count; i++)
        if (action_has_key(&table.actions[i], input))
            return (int)i;
    return NO_ACTION;
}

static bool finish_control(const action *a, bool used) {
    char tip[160];
    if (a->key_name)
        snprintf(tip, sizeof tip, "%s (%s)", a->help, a->key_name);
    ui_tooltip(a->key_name ? tip : a->help);
    ui_end_disabled();
    return used;
}

bool action_button(const action *a, bool possible, bool lit) {
    ui_begin_disabled(!possible);
    return finish_control(a, ui_button(a->label, lit));
}

bool action_checkbox(const action *a, bool possible, bool ticked) {
    ui_begin_disabled(!possible);
    return finish_control(a, ui_checkbox(a->label, &ticked));
}

void action_list(const action_table *tables, size_t table_count, int columns) {
    size_t total = 0;
    for (size_t t = 0; t < table_count; t++)
        for (size_t i = 0; i < tables[t].count; i++)
            total += tables[t].actions[i].key_name != NULL;
    size_t room = (total + (size_t)columns - 1) / (size_t)columns;
    size_t in_column = 0;
    ui_begin_columns(columns);
    for (size_t t = 0; t < table_count; t++) {
        for (const action *a = tables[t].actions; a < tables[t].actions + tables[t].count; a++) {
            if (!a->key_name)
                continue;
            if (in_column++ == room) {
                ui_next_column();
                in_column = 1;
            }
            ui_value(a->key_name, "%s", a->help);
        }
    }
    ui_end_columns();
}
