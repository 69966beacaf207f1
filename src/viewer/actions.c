/* Everything that has a key. One table serves the keys, the buttons and the list of keys. */
#include <GLFW/glfw3.h>

#include "base/array.h"
#include "base/vec3.h"
#include "platform/clock.h"
#include "viewer/state.h"

static const double WIDTH_STEP = 1.1;
static const double BANK_STEP = 5 * PI / 180;

enum {
    CTRL = GLFW_MOD_CONTROL,
    SHIFT = GLFW_MOD_SHIFT,
    ALT = GLFW_MOD_ALT,
};

typedef struct action {
    const char *label;
    const char *help;
    const char *key_name;
    int key, modifiers;
} action;

/* clang-format off */
static const action actions[ACTION_COUNT] = {
    [ACTION_NEW]        = {"New", "Draw a new track", "Ctrl+N", GLFW_KEY_N, CTRL},
    [ACTION_OPEN]       = {"Open", "Open a track", "Ctrl+O", GLFW_KEY_O, CTRL},
    [ACTION_SAVE]       = {"Save", "Save", "Ctrl+S", GLFW_KEY_S, CTRL},
    [ACTION_SAVE_AS]    = {"Save as", "Save under another name", "Ctrl+Shift+S", GLFW_KEY_S, CTRL | SHIFT},
    [ACTION_EXPORT]     = {"Export", "Export GLB, OBJ or CSV", "Ctrl+E", GLFW_KEY_E, CTRL},
    [ACTION_QUIT]       = {"Quit", "Quit", "Ctrl+Q", GLFW_KEY_Q, CTRL},
    [ACTION_UNDO]       = {"Undo", "Undo", "Ctrl+Z", GLFW_KEY_Z, CTRL},
    [ACTION_REDO]       = {"Redo", "Redo", "Ctrl+Y", GLFW_KEY_Y, CTRL},
    [ACTION_SELECT]     = {"Select", "Clicks select knots", "V", GLFW_KEY_V, 0},
    [ACTION_DRAW]       = {"Draw", "Clicks add knots", "D", GLFW_KEY_D, 0},
    [ACTION_DELETE]     = {"Delete", "Delete the knot", "Delete", GLFW_KEY_DELETE, 0},
    [ACTION_LOOP]       = {"Closed loop", "Close or open the loop", "L", GLFW_KEY_L, 0},
    [ACTION_NARROWER]   = {"Narrower", "Narrow the knot", "Down", GLFW_KEY_DOWN, 0},
    [ACTION_WIDER]      = {"Wider", "Widen the knot", "Up", GLFW_KEY_UP, 0},
    [ACTION_BANK_LEFT]  = {"Bank left", "Bank the knot to the left", "Left", GLFW_KEY_LEFT, 0},
    [ACTION_BANK_RIGHT] = {"Bank right", "Bank the knot to the right", "Right", GLFW_KEY_RIGHT, 0},
    [ACTION_ORBIT]      = {"Orbit", "View in perspective", "O", GLFW_KEY_O, 0},
    [ACTION_TOP]        = {"Top", "View from above", "T", GLFW_KEY_T, 0},
    [ACTION_RIDE]       = {"Ride", "Ride along the track", "R", GLFW_KEY_R, 0},
    [ACTION_FIT]        = {"Fit", "Show the whole track", "F", GLFW_KEY_F, 0},
    [ACTION_PLAY]       = {"Play", "Play or pause", "Space", GLFW_KEY_SPACE, 0},
    [ACTION_CHART]      = {"Chart", "Show the chart and replay", "C", GLFW_KEY_C, 0},
    [ACTION_WIREFRAME]  = {"Wireframe", "Show every triangle", "W", GLFW_KEY_W, 0},
    [ACTION_NORMALS]    = {"Normals", "Show the normals", "N", GLFW_KEY_N, 0},
    [ACTION_SECTIONS]   = {"Sections", "Show the sections", "S", GLFW_KEY_S, 0},
    [ACTION_REBUILT]    = {"Rebuilt chunks", "Tint the chunks just rebuilt", "B", GLFW_KEY_B, 0},
    [ACTION_STRATEGY]   = {"Next strategy", "Use the next upload strategy", "U", GLFW_KEY_U, 0},
    [ACTION_SIDEBAR]    = {"Panel", "Show the side panel", "P", GLFW_KEY_P, 0},
    [ACTION_KEYS]       = {"Keys", "List the keys", "F1", GLFW_KEY_F1, 0},
};

/* Other keys that people try. */
static const struct { int key, modifiers; action_id id; } synonyms[] = {
    {GLFW_KEY_Z, CTRL | SHIFT, ACTION_REDO},
    {GLFW_KEY_BACKSPACE, 0, ACTION_DELETE},
    {GLFW_KEY_HOME, 0, ACTION_FIT},
};
/* clang-format on */

static bool is_possible(const viewer *v, action_id id) {
    const editor *ed = &v->doc.editor;
    switch (id) {
    case ACTION_UNDO:
        return ed->history.done > 0;
    case ACTION_REDO:
        return ed->history.done < ed->history.count && !is_following(v);
    case ACTION_DRAW:
        return may_edit(v);
    case ACTION_LOOP:
        return !is_following(v) && ed->path < ed->model.path_count;
    case ACTION_DELETE:
    case ACTION_NARROWER:
    case ACTION_WIDER:
    case ACTION_BANK_LEFT:
    case ACTION_BANK_RIGHT:
        return may_edit(v) && ed->knot != NO_KNOT;
    case ACTION_SAVE:
    case ACTION_SAVE_AS:
    case ACTION_EXPORT:
    case ACTION_RIDE:
        return model_has_length(&ed->model);
    default:
        return true;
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

static bool edit(editor *ed, action_id id, trk_error *error) {
    switch (id) {
    case ACTION_UNDO:
        return editor_undo(ed, error);
    case ACTION_REDO:
        return editor_redo(ed, error);
    case ACTION_DELETE:
        return editor_delete_knot(ed, error);
    case ACTION_NARROWER:
    case ACTION_WIDER:
        return adjust_knot(ed, id == ACTION_WIDER ? WIDTH_STEP : 1 / WIDTH_STEP, 0, error);
    case ACTION_BANK_LEFT:
    case ACTION_BANK_RIGHT:
        return adjust_knot(ed, 1, id == ACTION_BANK_RIGHT ? BANK_STEP : -BANK_STEP, error);
    default:
        return toggle_loop(ed, error);
    }
}

static void set_view(viewer *v, camera_mode mode) {
    if (mode == CAMERA_RIDE || v->cam.mode == CAMERA_RIDE)
        v->marker.playing = mode == CAMERA_RIDE;
    v->chart.shown |= mode == CAMERA_RIDE;
    v->cam.mode = mode;
    v->fit_due = v->keeps_fitted;
    v->last_tick = clock_seconds();
}

static void fit(viewer *v) {
    v->keeps_fitted = true;
    set_view(v, v->cam.mode == CAMERA_RIDE ? CAMERA_ORBIT : v->cam.mode);
}

static void play_or_pause(viewer *v) {
    v->last_tick = clock_seconds();
    if (v->is_demo && !v->chart.shown) {
        v->demo_moves = !v->demo_moves;
    } else {
        v->marker.playing = !v->marker.playing;
        v->chart.shown = true;
    }
}

static void toggle_chart(viewer *v) {
    v->chart.shown = !v->chart.shown;
    v->marker.playing &= v->cam.mode == CAMERA_RIDE;
}

static void use_next_strategy(viewer *v) {
    const gpu_strategy *current = v->next_strategy ? v->next_strategy : scene_strategy(v->world);
    size_t i = 0;
    while (gpu_strategy_at(i) != current)
        i++;
    do
        v->next_strategy = gpu_strategy_at(++i % GPU_STRATEGY_COUNT);
    while (gpu_strategy_lacks(v->next_strategy, &v->win.driver));
    say(v, "Uploading by %s", gpu_strategy_name(v->next_strategy));
}

/* The setting that an action does nothing but switch, or NULL. */
static bool *switch_of(viewer *v, action_id id) {
    bool *switches[ACTION_COUNT] = {
        [ACTION_WIREFRAME] = &v->look.wireframe, [ACTION_NORMALS] = &v->look.normals,
        [ACTION_SECTIONS] = &v->look.sections,   [ACTION_REBUILT] = &v->look.tint_rebuilt,
        [ACTION_SIDEBAR] = &v->sidebar_shown,
    };
    return switches[id];
}

void run_action(viewer *v, action_id id) {
    trk_error error;
    bool *setting = switch_of(v, id);
    if (!is_possible(v, id))
        return;
    if (setting) {
        *setting = !*setting;
        return;
    }
    switch (id) {
    case ACTION_NEW:
    case ACTION_QUIT:
        request(v, id == ACTION_NEW ? INTENT_NEW : INTENT_QUIT);
        break;
    case ACTION_OPEN:
        open_dialog(v, DIALOG_OPEN);
        break;
    case ACTION_SAVE:
        save(v);
        break;
    case ACTION_SAVE_AS:
        open_dialog(v, DIALOG_SAVE);
        break;
    case ACTION_EXPORT:
        open_dialog(v, DIALOG_EXPORT);
        break;
    case ACTION_KEYS:
        open_dialog(v, DIALOG_KEYS);
        break;
    case ACTION_SELECT:
    case ACTION_DRAW:
        v->drawing = id == ACTION_DRAW;
        break;
    case ACTION_ORBIT:
        set_view(v, CAMERA_ORBIT);
        break;
    case ACTION_TOP:
        set_view(v, CAMERA_TOP);
        break;
    case ACTION_RIDE:
        set_view(v, CAMERA_RIDE);
        break;
    case ACTION_FIT:
        fit(v);
        break;
    case ACTION_PLAY:
        play_or_pause(v);
        break;
    case ACTION_CHART:
        toggle_chart(v);
        break;
    case ACTION_STRATEGY:
        use_next_strategy(v);
        break;
    default:
        finish_edit(v, edit(&v->doc.editor, id, &error), &error);
    }
}

/* Takes back one thing at a time. */
static void escape(viewer *v) {
    if (v->pointer.held)
        cancel_drag(v);
    else if (v->message.text[0] && isinf(v->message.until))
        v->message.text[0] = '\0';
    else if (v->cam.mode == CAMERA_RIDE)
        set_view(v, CAMERA_ORBIT);
    else if (v->drawing)
        v->drawing = false;
    else
        v->doc.editor.knot = NO_KNOT;
}

void handle_key(viewer *v, const event *input) {
    int modifiers = input->modifiers & (CTRL | SHIFT | ALT);
    if (input->code == GLFW_KEY_ESCAPE)
        escape(v);
    if (v->pointer.held)
        return;
    for (action_id id = 0; id < ACTION_COUNT; id++)
        if (actions[id].key == input->code && actions[id].modifiers == modifiers)
            run_action(v, id);
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (synonyms[i].key == input->code && synonyms[i].modifiers == modifiers)
            run_action(v, synonyms[i].id);
}

static void finish_control(viewer *v, action_id id, bool used) {
    char tip[80];
    snprintf(tip, sizeof tip, "%s (%s)", actions[id].help, actions[id].key_name);
    ui_tooltip(tip);
    ui_end_disabled();
    if (used)
        run_action(v, id);
}

void show_action_button(viewer *v, action_id id, bool lit) {
    ui_begin_disabled(!is_possible(v, id));
    finish_control(v, id, ui_button(actions[id].label, lit));
}

void show_action_checkbox(viewer *v, action_id id, bool ticked) {
    ui_begin_disabled(!is_possible(v, id));
    finish_control(v, id, ui_checkbox(actions[id].label, &ticked));
}

void show_key_list(void) {
    /* clang-format off */
    static const char *const mouse[][2] = {
        {"Drag", "Move a knot, or the view"},
        {"Shift+drag", "Raise a knot, or pan"},
        {"Ctrl+drag", "Move one handle alone"},
        {"Right drag", "Pan"},
        {"Wheel", "Zoom to the cursor"},
        {"Ctrl+click", "Insert or add a knot"},
        {"Esc", "Cancel, or select nothing"},
    };
    /* clang-format on */
    size_t rows = COUNT_OF(mouse) + ACTION_COUNT;
    ui_begin_columns(2);
    for (size_t i = 0; i < rows; i++) {
        if (i == (rows + 1) / 2)
            ui_next_column();
        if (i < COUNT_OF(mouse))
            ui_value(mouse[i][0], "%s", mouse[i][1]);
        else
            ui_value(actions[i - COUNT_OF(mouse)].key_name, "%s",
                     actions[i - COUNT_OF(mouse)].help);
    }
    ui_end_columns();
}
