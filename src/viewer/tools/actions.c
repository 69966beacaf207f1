/* The edits that have a key or a button. */
#include "viewer/tools/actions.h"

#include <GLFW/glfw3.h>

#include "base/array.h"
#include "base/vec3.h"

static const double WIDTH_STEP = 1.1;
static const double BANK_STEP = 5 * PI / 180;

/* clang-format off */
static const action actions[] = {
    [EDIT_UNDO]       = {"Undo", "Undo", "Ctrl+Z", {GLFW_KEY_Z, CTRL}},
    [EDIT_REDO]       = {"Redo", "Redo", "Ctrl+Y", {GLFW_KEY_Y, CTRL}, {GLFW_KEY_Z, CTRL | SHIFT}},
    [EDIT_SELECT]     = {"Select", "Clicks select knots", "V", {GLFW_KEY_V}},
    [EDIT_DRAW]       = {"Draw", "Clicks add knots", "D", {GLFW_KEY_D}},
    [EDIT_DELETE]     = {"Delete", "Delete the knot", "Delete", {GLFW_KEY_DELETE}, {GLFW_KEY_BACKSPACE}},
    [EDIT_LOOP]       = {"Closed loop", "Close or open the loop", "L", {GLFW_KEY_L}},
    [EDIT_NARROWER]   = {"Narrower", "Narrow the knot", "Down", {GLFW_KEY_DOWN}},
    [EDIT_WIDER]      = {"Wider", "Widen the knot", "Up", {GLFW_KEY_UP}},
    [EDIT_BANK_LEFT]  = {"Bank left", "Bank the knot to the left", "Left", {GLFW_KEY_LEFT}},
    [EDIT_BANK_RIGHT] = {"Bank right", "Bank the knot to the right", "Right", {GLFW_KEY_RIGHT}},
    {.key_name = "Drag a knot", .help = "Move it; with Shift, in height"},
    {.key_name = "Ctrl+drag", .help = "Move one handle alone"},
    {.key_name = "Ctrl+click", .help = "Insert or add a knot"},
};
/* clang-format on */

const action_table EDIT_ACTIONS = {actions, COUNT_OF(actions)};

static bool is_possible(const tools *t, edit_action id) {
    const editor *ed = &t->doc->editor;
    switch (id) {
    case EDIT_UNDO:
        return ed->history.done > 0;
    case EDIT_REDO:
        return ed->history.done < ed->history.count && !t->locked;
    case EDIT_SELECT:
        return true;
    case EDIT_DRAW:
        return may_edit(t);
    case EDIT_LOOP:
        return !t->locked && ed->path < ed->model.path_count;
    default:
        return may_edit(t) && ed->knot != NO_KNOT;
    }
}

static bool adjust_knot(editor *ed, double width_factor, double bank_step, trk_error *error) {
    trk_knot knot = editor_knot(ed);
    knot.width_left *= width_factor;
    knot.width_right *= width_factor;
    knot.bank += bank_step;
    return editor_set_knot(ed, &knot, error);
}

static bool toggle_loop(editor *ed, trk_error *error) {
    trk_path_desc style = model_path(&ed->model, ed->path);
    style.closed = !style.closed;
    return editor_set_style(ed, &style, error);
}

static bool edit(editor *ed, edit_action id, trk_error *error) {
    switch (id) {
    case EDIT_UNDO:
        return editor_undo(ed, error);
    case EDIT_REDO:
        return editor_redo(ed, error);
    case EDIT_DELETE:
        return editor_delete_knot(ed, error);
    case EDIT_NARROWER:
    case EDIT_WIDER:
        return adjust_knot(ed, id == EDIT_WIDER ? WIDTH_STEP : 1 / WIDTH_STEP, 0, error);
    case EDIT_BANK_LEFT:
    case EDIT_BANK_RIGHT:
        return adjust_knot(ed, 1, id == EDIT_BANK_RIGHT ? BANK_STEP : -BANK_STEP, error);
    default:
        return toggle_loop(ed, error);
    }
}

void finish_edit(tools *t, bool done, const trk_error *error) {
    if (done)
        t->view->keeps_fitted = false;
    else
        banner_say(t->banner, "Not changed: %s", error->message);
}

void run_edit(tools *t, edit_action id) {
    trk_error error;
    if (!is_possible(t, id))
        return;
    if (id == EDIT_SELECT || id == EDIT_DRAW)
        t->drawing = id == EDIT_DRAW;
    else
        finish_edit(t, edit(&t->doc->editor, id, &error), &error);
}

void show_edit_button(tools *t, edit_action id, bool lit) {
    if (action_button(&actions[id], is_possible(t, id), lit))
        run_edit(t, id);
}

void show_edit_checkbox(tools *t, edit_action id, bool ticked) {
    if (action_checkbox(&actions[id], is_possible(t, id), ticked))
        run_edit(t, id);
}

void tools_reset(tools *t, bool drawing) {
    t->drawing = drawing;
    t->under = t->grabbed = NO_GRIP;
}

void tools_close(tools *t) {
    tools_reset(t, false);
}

bool tools_update(tools *t, double now) {
    (void)now;
    bool stops = t->drawing && t->locked;
    t->drawing &= !stops;
    return stops;
}

bool tools_key(tools *t, const event *input) {
    int id = action_for_key(EDIT_ACTIONS, input);
    if (id == NO_ACTION || t->view->held)
        return false;
    run_edit(t, (edit_action)id);
    return true;
}

void tools_cancel_drag(tools *t) {
    editor *ed = &t->doc->editor;
    trk_error error;
    if (t->view->held && !history_cancel_step(&ed->history, &ed->model, &error))
        banner_warn(t->banner, "%s", error.message);
    view_release(t->view);
}

void tools_escape(tools *t) {
    if (t->drawing)
        t->drawing = false;
    else
        t->doc->editor.knot = NO_KNOT;
}

void tools_show_buttons(tools *t) {
    show_edit_button(t, EDIT_UNDO, false);
    ui_beside(BUTTON_GAP);
    show_edit_button(t, EDIT_REDO, false);
    ui_beside(GROUP_GAP);
    show_edit_button(t, EDIT_SELECT, !t->drawing);
    ui_beside(BUTTON_GAP);
    show_edit_button(t, EDIT_DRAW, t->drawing);
}
