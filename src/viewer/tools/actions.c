/* The edits that have a key or a button. */
#include <GLFW/glfw3.h>

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/edit/clipboard.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/paths.h"
#include "viewer/tools/internal.h"

static const double WIDTH_STEP = 1.1, FALLOFF_STEP = 1.25;
static const double BANK_STEP = 5 * PI / 180;
static const double HEIGHT_STEP_WIDTHS = 0.05, FALLOFF_WIDTHS = 12;
static const double USUAL_WIDTH = 10;

/* clang-format off */
static const action actions[] = {
    [EDIT_UNDO]         = {"Undo", "Undo", "Ctrl+Z", {GLFW_KEY_Z, CTRL}},
    [EDIT_REDO]         = {"Redo", "Redo", "Ctrl+Y", {GLFW_KEY_Y, CTRL}, {GLFW_KEY_Z, CTRL | SHIFT}},
    [EDIT_SELECT]       = {"Select", "Clicks select knots", "V", {GLFW_KEY_V}},
    [EDIT_DRAW]         = {"Draw", "Clicks add knots", "D", {GLFW_KEY_D}},
    [EDIT_NEW_PATH]     = {"New path", "Draw another path", "Shift+D", {GLFW_KEY_D, SHIFT}},
    [EDIT_SELECT_ALL]   = {"All", "Select every knot", "Ctrl+A", {GLFW_KEY_A, CTRL}},
    [EDIT_SELECT_PATH]  = {"Select it", "Select the whole path", "A", {GLFW_KEY_A}},
    [EDIT_MOVE]         = {"Move", "Drags move the selection", "M", {GLFW_KEY_M}},
    [EDIT_ROTATE]       = {"Rotate", "Drags rotate it", "Q", {GLFW_KEY_Q}},
    [EDIT_SCALE]        = {"Scale", "Drags scale it", "E", {GLFW_KEY_E}},
    [EDIT_LOCK_X]       = {"X", "Lock drags to X (east)", "X", {GLFW_KEY_X}},
    [EDIT_LOCK_Y]       = {"Y", "Lock drags to Y (north)", "Y", {GLFW_KEY_Y}},
    [EDIT_LOCK_Z]       = {"Z", "Lock drags to height", "Z", {GLFW_KEY_Z}},
    [EDIT_SOFT]         = {"Soft", "Neighbours follow softly", "I", {GLFW_KEY_I}},
    [EDIT_LESS_FALLOFF] = {"Less", "A shorter falloff", "[", {GLFW_KEY_LEFT_BRACKET}},
    [EDIT_MORE_FALLOFF] = {"More", "A longer falloff", "]", {GLFW_KEY_RIGHT_BRACKET}},
    [EDIT_SNAP_GRID]    = {"Grid", "Snap to the grid", "G", {GLFW_KEY_G}},
    [EDIT_SNAP_PATHS]   = {"To paths", "Snap to other paths", "Shift+G", {GLFW_KEY_G, SHIFT}},
    [EDIT_COPY]         = {"Copy", "Copy the selection", "Ctrl+C", {GLFW_KEY_C, CTRL}},
    [EDIT_PASTE]        = {"Paste", "Paste it at the cursor", "Ctrl+V", {GLFW_KEY_V, CTRL}},
    [EDIT_MIRROR]       = {"Mirror", "Mirror the selection", "Ctrl+M", {GLFW_KEY_M, CTRL}},
    [EDIT_DELETE]       = {"Delete", "Delete the selection", "Delete", {GLFW_KEY_DELETE}, {GLFW_KEY_BACKSPACE}},
    [EDIT_NARROWER]     = {"Narrower", "Narrow it", "Down", {GLFW_KEY_DOWN}},
    [EDIT_WIDER]        = {"Wider", "Widen it", "Up", {GLFW_KEY_UP}},
    [EDIT_BANK_LEFT]    = {"Bank left", "Bank it to the left", "Left", {GLFW_KEY_LEFT}},
    [EDIT_BANK_RIGHT]   = {"Bank right", "Bank it to the right", "Right", {GLFW_KEY_RIGHT}},
    [EDIT_LOWER]        = {"Lower", "Lower it", "Page Down", {GLFW_KEY_PAGE_DOWN}},
    [EDIT_RAISE]        = {"Raise", "Raise it", "Page Up", {GLFW_KEY_PAGE_UP}},
    [EDIT_FIT]          = {"Fit", "Fit it with fewer knots", "Shift+F", {GLFW_KEY_F, SHIFT}},
    [EDIT_SMOOTH]       = {"Smooth", "Smooth it", "Shift+M", {GLFW_KEY_M, SHIFT}},
    [EDIT_STRAIGHT]     = {"Straight", "Make it a straight", "Shift+S", {GLFW_KEY_S, SHIFT}},
    [EDIT_ARC]          = {"Arc", "Make it an arc", "Shift+A", {GLFW_KEY_A, SHIFT}},
    [EDIT_FREE_HANDLES] = {"Free handles", "Let the handles follow the neighbours"},
    [EDIT_LOOP]         = {"Closed loop", "Close or open the loop", "L", {GLFW_KEY_L}},
    [EDIT_START]        = {"Start here", "Start the loop at the selected knot"},
    [EDIT_SPLIT]        = {"Split", "Cut the path at the knot", "K", {GLFW_KEY_K}},
    [EDIT_JOIN]         = {"Join", "Join two open paths", "J", {GLFW_KEY_J}},
    [EDIT_REVERSE]      = {"Reverse", "Drive the path the other way"},
    [EDIT_FLATTEN]      = {"Flatten", "Make every height and bank of the path 0"},
    [EDIT_KERBS]        = {"Kerbs on bends", "Put kerbs on the path's bends only"},
    [EDIT_BANK_BENDS]   = {"Bank the bends", "Bank the selected knots, or the whole path, for this speed"},
    [EDIT_DELETE_PATH]  = {"Delete path", "Delete the whole path"},
    [EDIT_NEXT_PROBLEM] = {"Next", "Go to the next problem", "F8", {GLFW_KEY_F8}},
    {.key_name = "Drag a knot", .help = "Move it; with Shift, in height"},
    {.key_name = "Ctrl+drag", .help = "Move one handle alone"},
    {.key_name = "Ctrl+click", .help = "Insert or add a knot"},
    {.key_name = "Shift+click", .help = "Select one more knot"},
    {.key_name = "...with Ctrl", .help = "Select all up to it"},
    {.key_name = "Shift+drag", .help = "Select by a box"},
};
/* clang-format on */

const action_table EDIT_ACTIONS = {actions, COUNT_OF(actions)};

double working_width(const editor *ed) {
    const model *m = &ed->model;
    size_t path = ed->path < m->path_count ? ed->path : 0;
    double width = m->path_count > 0 ? trk_mesh_describe(model_mesh(m, path)).typical_width : 0;
    return width > 0 ? width : USUAL_WIDTH;
}

double falloff_in_use(tools *t) {
    if (t->options.soft && t->options.falloff == 0)
        t->options.falloff = FALLOFF_WIDTHS * working_width(&t->doc->editor);
    return t->options.soft ? t->options.falloff : 0;
}

double grid_step(const tools *t) {
    return t->options.grid > 0 ? t->options.grid
                               : pow(10, floor(log10(working_width(&t->doc->editor) * WIDTH_STEP)));
}

snapping snapping_in_use(const tools *t) {
    return (snapping){.grid = t->options.to_grid ? grid_step(t) : 0,
                      .to_paths = !t->options.ignores_paths};
}

static bool is_option(edit_action id) {
    return id >= EDIT_MOVE && id <= EDIT_SNAP_PATHS;
}

static bool is_possible(const tools *t, edit_action id) {
    const editor *ed = &t->doc->editor;
    bool has_path = ed->path < ed->model.path_count && !t->locked;
    bool has_length = has_path && model_length(&ed->model, ed->path) > 0;
    bool closed = model_path(&ed->model, ed->path).closed;
    bool has_knot = may_edit(t) && ed->knot != NO_KNOT;
    switch (id) {
    case EDIT_UNDO:
        return ed->history.done > 0;
    case EDIT_REDO:
        return ed->history.done < ed->history.count && !t->locked;
    case EDIT_SELECT:
        return true;
    case EDIT_DRAW:
    case EDIT_NEW_PATH:
    case EDIT_SELECT_ALL:
        return may_edit(t);
    case EDIT_SELECT_PATH:
    case EDIT_LOOP:
    case EDIT_DELETE_PATH:
        return has_path;
    case EDIT_FIT:
    case EDIT_SMOOTH:
        return has_length && may_edit(t);
    case EDIT_REVERSE:
    case EDIT_FLATTEN:
    case EDIT_KERBS:
    case EDIT_BANK_BENDS:
        return has_length;
    case EDIT_PASTE:
        return may_edit(t) && t->clipboard;
    case EDIT_COPY:
    case EDIT_MIRROR:
    case EDIT_STRAIGHT:
    case EDIT_ARC:
        return has_knot && selection_size(&ed->selected) > 1;
    case EDIT_FREE_HANDLES:
        return has_knot && t->cache.summary.any_flags & BOTH_HANDLES;
    case EDIT_START:
        return has_knot && has_length && closed && ed->knot > 0;
    case EDIT_SPLIT:
        return has_knot && editor_can_split(ed);
    case EDIT_JOIN:
        return has_path && !closed && ed->model.path_count > 1;
    case EDIT_NEXT_PROBLEM:
        return may_edit(t) && problem_count(t) > 0;
    default:
        return is_option(id) ? may_edit(t) : has_knot;
    }
}

static bool is_on(const tools *t, edit_action id) {
    const drag_options *options = &t->options;
    const editor *ed = &t->doc->editor;
    if (id >= EDIT_MOVE && id <= EDIT_SCALE)
        return options->tool == (drag_tool)(id - EDIT_MOVE);
    if (id >= EDIT_LOCK_X && id <= EDIT_LOCK_Z)
        return options->lock == (axis_lock)(LOCK_X + id - EDIT_LOCK_X);
    const bool switches[EDIT_ACTION_COUNT] = {
        [EDIT_SELECT] = !t->drawing,
        [EDIT_DRAW] = t->drawing,
        [EDIT_SOFT] = options->soft,
        [EDIT_SNAP_GRID] = options->to_grid,
        [EDIT_SNAP_PATHS] = !options->ignores_paths,
        [EDIT_FIT] = t->preview.shown && t->preview.kind == PROPOSE_FIT,
        [EDIT_SMOOTH] = t->preview.shown && t->preview.kind == PROPOSE_SMOOTH,
        [EDIT_LOOP] = model_path(&ed->model, ed->path).closed,
    };
    return switches[id];
}

/* A lock that is set during a drag lasts for that drag alone. */
static void change_option(tools *t, edit_action id) {
    drag_options *options = &t->options;
    if (id <= EDIT_SCALE) {
        options->tool = t->drag.moves_knots ? options->tool : (drag_tool)(id - EDIT_MOVE);
    } else if (id <= EDIT_LOCK_Z) {
        axis_lock *lock = t->drag.moves_knots ? &t->drag.lock : &options->lock;
        axis_lock wanted = (axis_lock)(LOCK_X + id - EDIT_LOCK_X);
        *lock = *lock == wanted ? LOCK_NONE : wanted;
    } else if (id == EDIT_LESS_FALLOFF || id == EDIT_MORE_FALLOFF) {
        options->soft = true;
        options->falloff =
            falloff_in_use(t) * (id == EDIT_MORE_FALLOFF ? FALLOFF_STEP : 1 / FALLOFF_STEP);
    } else {
        options->soft ^= id == EDIT_SOFT;
        options->to_grid ^= id == EDIT_SNAP_GRID;
        options->ignores_paths ^= id == EDIT_SNAP_PATHS;
    }
    if (t->drag.moves_knots)
        drag_redo(t);
}

static void copy(tools *t) {
    trk_error error;
    trk_track *made = editor_copy(&t->doc->editor, &error);
    if (!made) {
        banner_say(t->banner, "Not copied: %s", error.message);
        return;
    }
    trk_track_destroy(t->clipboard);
    t->clipboard = made;
    banner_say(t->banner, "Copied. Ctrl+V pastes it at the cursor.");
}

/* Returns false for an action that changes the track. */
static bool change_state(tools *t, edit_action id) {
    editor *ed = &t->doc->editor;
    if (is_option(id)) {
        change_option(t, id);
    } else if (id == EDIT_SELECT || id == EDIT_DRAW || id == EDIT_NEW_PATH) {
        t->drawing = id != EDIT_SELECT;
        if (id == EDIT_NEW_PATH)
            editor_select(ed, ed->model.path_count, NO_KNOT);
    } else if (id == EDIT_SELECT_ALL) {
        editor_select_all(ed);
    } else if (id == EDIT_SELECT_PATH) {
        editor_select_path(ed, ed->path);
    } else if (id == EDIT_FIT || id == EDIT_SMOOTH) {
        preview_open(t, id == EDIT_FIT ? PROPOSE_FIT : PROPOSE_SMOOTH);
    } else if (id == EDIT_COPY) {
        copy(t);
    } else if (id == EDIT_NEXT_PROBLEM) {
        go_to_problem(t, t->next_problem % problem_count(t));
    } else {
        return false;
    }
    return true;
}

static bool nudge(editor *ed, edit_action id, double falloff, trk_error *error) {
    reshaping how = {0};
    if (id == EDIT_NARROWER || id == EDIT_WIDER)
        how.width_left.gain = how.width_right.gain =
            (id == EDIT_WIDER ? WIDTH_STEP : 1 / WIDTH_STEP) - 1;
    else if (id == EDIT_BANK_LEFT || id == EDIT_BANK_RIGHT)
        how.bank.offset = id == EDIT_BANK_RIGHT ? BANK_STEP : -BANK_STEP;
    else
        how.shift.z = (id == EDIT_RAISE ? 1 : -1) * HEIGHT_STEP_WIDTHS * working_width(ed);
    return editor_reshape(ed, falloff, &how, error);
}

static bool make_straight(editor *ed, trk_error *error) {
    return editor_replace_selection(ed, PROPOSE_STRAIGHT, 0, error);
}

static bool make_arc(editor *ed, trk_error *error) {
    return editor_replace_selection(ed, PROPOSE_ARC, 0, error);
}

static bool (*const edits[EDIT_ACTION_COUNT])(editor *, trk_error *) = {
    [EDIT_UNDO] = editor_undo,
    [EDIT_REDO] = editor_redo,
    [EDIT_DELETE] = editor_delete_selection,
    [EDIT_STRAIGHT] = make_straight,
    [EDIT_ARC] = make_arc,
    [EDIT_FREE_HANDLES] = editor_free_handles,
    [EDIT_LOOP] = editor_toggle_loop,
    [EDIT_REVERSE] = editor_reverse,
    [EDIT_START] = editor_start_here,
    [EDIT_SPLIT] = editor_split,
    [EDIT_JOIN] = editor_join,
    [EDIT_FLATTEN] = editor_flatten,
    [EDIT_KERBS] = editor_kerbs_on_bends,
    [EDIT_DELETE_PATH] = editor_delete_path,
};

static bool paste(tools *t, trk_error *error) {
    const scene_view *view = t->view;
    trk_vec3 place;
    double height = trk_path_describe(trk_track_path(t->clipboard, 0)).knots->position.z;
    bool at_cursor = view->over_scene && view_point_on_plane(view, view->cursor, height, &place);
    t->drawing = false;
    return editor_paste(&t->doc->editor, t->clipboard, at_cursor ? &place : NULL, error);
}

/* Those that need more than the editor are not in the table. */
static bool change_track(tools *t, edit_action id, trk_error *error) {
    editor *ed = &t->doc->editor;
    bool flips_y = t->options.lock == LOCK_Y;
    switch (id) {
    case EDIT_PASTE:
        return paste(t, error);
    case EDIT_MIRROR:
        return editor_mirror(ed, (trk_vec3){flips_y, !flips_y, 0}, error);
    case EDIT_BANK_BENDS:
        return editor_bank_bends(ed, t->dressing.bank_speed, t->dressing.max_bank, error);
    default:
        return edits[id] ? edits[id](ed, error) : nudge(ed, id, falloff_in_use(t), error);
    }
}

void finish_edit(tools *t, bool done, const trk_error *error) {
    t->under = NO_GRIP; /* the knots may have new numbers */
    if (done)
        t->view->keeps_fitted = false;
    else
        banner_say(t->banner, "Not changed: %s", error->message);
}

void run_edit(tools *t, edit_action id) {
    editor *ed = &t->doc->editor;
    trk_error error;
    if (!is_possible(t, id) || change_state(t, id))
        return;
    history_end_step(&ed->history);
    finish_edit(t, change_track(t, id, &error), &error);
    history_end_step(&ed->history);
}

void show_edit_button(tools *t, edit_action id) {
    if (action_button(&actions[id], is_possible(t, id), is_on(t, id)))
        run_edit(t, id);
}

void show_edit_row(tools *t, const edit_action *ids, size_t count) {
    ui_share_row((int)count);
    for (size_t i = 0; i < count; i++)
        show_edit_button(t, ids[i]);
}

void show_edit_checkbox(tools *t, edit_action id) {
    if (action_checkbox(&actions[id], is_possible(t, id), is_on(t, id)))
        run_edit(t, id);
}

bool tools_key(tools *t, const event *input) {
    if (t->preview.shown && !t->view->held && input->code == GLFW_KEY_ENTER) {
        preview_accept(t);
        return true;
    }
    int id = action_for_key(EDIT_ACTIONS, input);
    if (id == NO_ACTION || (t->view->held && !is_option((edit_action)id)))
        return false;
    run_edit(t, (edit_action)id);
    return true;
}

void tools_show_buttons(tools *t) {
    show_edit_button(t, EDIT_UNDO);
    ui_beside(BUTTON_GAP);
    show_edit_button(t, EDIT_REDO);
    ui_beside(GROUP_GAP);
    show_edit_button(t, EDIT_SELECT);
    ui_beside(BUTTON_GAP);
    show_edit_button(t, EDIT_DRAW);
}
