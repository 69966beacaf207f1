/* The mouse as an editing tool: what a click or a drag would do where it is, and doing it. One
 * function plans a click for the hint, the marker and the click itself, so they always agree. */
#include <GLFW/glfw3.h>

#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double CLOSING_REACH = 9;

typedef enum click_effect {
    CLICK_NOTHING,
    CLICK_DESELECT,
    CLICK_SELECT,
    CLICK_TOGGLE,
    CLICK_RANGE,
    CLICK_INSERT,
    CLICK_ADD,
    CLICK_CLOSE_LOOP,
    CLICK_MEASURE,
    CLICK_PROBLEM
} click_effect;

typedef struct click_plan {
    click_effect effect;
    grip knot;      /* to select */
    snapped place;  /* of a new knot */
    size_t problem; /* to go to */
} click_plan;

/* Whether the cursor is on one end of the open path that is being drawn from the other. */
static bool would_close_loop(const tools *t) {
    const editor *ed = &t->doc->editor;
    trk_path_desc path = model_path(&ed->model, ed->path);
    ui_point far_end;
    return !path.closed && path.knot_count > 2 &&
           view_project(t->view, path.knots[ed->knot == 0 ? path.knot_count - 1 : 0].position,
                        &far_end) &&
           distance_between(far_end, t->view->cursor) < CLOSING_REACH;
}

/* The knot under the cursor or, on the track, the nearest along it. */
static grip nearest_knot(const tools *t) {
    const trk_location *at = &t->view->hover.location;
    if (t->under.knot != NO_KNOT || !view_is_near_track(t->view))
        return t->under;
    return (grip){at->path, editor_nearest_knot(&t->doc->editor, at->path, at->s), PART_POSITION};
}

static click_plan plan_adding(const tools *t) {
    click_plan next = {.effect = CLICK_ADD};
    if (would_close_loop(t))
        next.effect = CLICK_CLOSE_LOOP;
    else if (!snap_new_knot(&t->doc->editor, &t->view->cam, to_screen(t->view->cursor),
                            scene_ground(t->view->scene), snapping_in_use(t), &next.place))
        next.effect = CLICK_NOTHING;
    return next;
}

static click_plan plan_inserting(const tools *t) {
    const trk_location *at = &t->view->hover.location;
    trk_vec3 place = trk_mesh_place(model_mesh(&t->doc->editor.model, at->path), at->s, 0);
    return (click_plan){CLICK_INSERT, .place = {place, SNAP_NONE}};
}

/* While a path is open or not yet begun, drawing extends it whatever lies under the cursor, so that
 * it can cross itself, and start or end on another. Only its own growing end is spared. */
static click_plan plan_drawing(const tools *t) {
    const editor *ed = &t->doc->editor;
    const trk_location *at = &t->view->hover.location;
    bool extends =
        t->drawing && !model_path(&ed->model, ed->path).closed && !(t->view->modifiers & CTRL);
    grip under = t->under;
    bool at_own_end = under.knot != NO_KNOT && under.path == ed->path &&
                      under.part == PART_POSITION && under.knot == editor_anchor(ed, (trk_vec3){0});
    if (would_close_loop(t) || (extends && !at_own_end))
        return plan_adding(t);
    if (under.knot != NO_KNOT)
        return (click_plan){CLICK_SELECT, under};
    return at->hit ? plan_inserting(t) : plan_adding(t);
}

static click_plan plan_click(const tools *t) {
    const scene_view *view = t->view;
    click_plan next = {.effect = CLICK_NOTHING};
    if (!may_edit(t) || !view->over_scene || view->dragging)
        return next;
    if (t->tracing.measuring)
        return (click_plan){CLICK_MEASURE};
    if (view->modifiers & SHIFT) {
        next.knot = nearest_knot(t);
        if (next.knot.knot != NO_KNOT)
            next.effect = view->modifiers & CTRL ? CLICK_RANGE : CLICK_TOGGLE;
        return next;
    }
    if (t->drawing || view->modifiers & CTRL)
        return plan_drawing(t);
    if (t->under.knot == NO_KNOT && find_mark(t, view->cursor, &next.problem)) {
        next.effect = CLICK_PROBLEM;
        return next;
    }
    next.knot = t->options.soft ? nearest_knot(t) : t->under;
    next.effect = next.knot.knot != NO_KNOT ? CLICK_SELECT : CLICK_DESELECT;
    return next;
}

static void click(tools *t) {
    editor *ed = &t->doc->editor;
    const trk_location *at = &t->view->hover.location;
    click_plan next = plan_click(t);
    trk_error error;
    switch (next.effect) {
    case CLICK_NOTHING:
        break;
    case CLICK_DESELECT:
        editor_select(ed, at->hit ? at->path : ed->path, NO_KNOT);
        break;
    case CLICK_SELECT:
        editor_select(ed, next.knot.path, next.knot.knot);
        break;
    case CLICK_TOGGLE:
        editor_toggle(ed, next.knot.path, next.knot.knot);
        break;
    case CLICK_RANGE:
        editor_select_up_to(ed, next.knot.path, next.knot.knot);
        break;
    case CLICK_INSERT:
        finish_edit(t, editor_insert_knot(ed, at->path, at->s, &error), &error);
        break;
    case CLICK_ADD:
        finish_edit(t, editor_add_knot(ed, next.place.place, &error), &error);
        break;
    case CLICK_CLOSE_LOOP:
        run_edit(t, EDIT_LOOP);
        break;
    case CLICK_MEASURE:
        measure_at_cursor(t);
        break;
    case CLICK_PROBLEM:
        go_to_problem(t, next.problem);
        break;
    }
    t->under = NO_GRIP; /* the selection or the view has changed */
}

/* Returns whether the gesture is the tools' own. */
static bool drag(tools *t, const gesture *made) {
    scene_drag *state = &t->drag;
    if (made->starts_drag)
        state->draws_box = made->button == GLFW_MOUSE_BUTTON_LEFT && made->modifiers & SHIFT &&
                           state->grabbed.knot == NO_KNOT && may_edit(t);
    if (state->grabbed.knot != NO_KNOT)
        drag_follow(t, made);
    return state->grabbed.knot != NO_KNOT || state->draws_box;
}

bool follow_pointer(tools *t, const gesture *made) {
    editor *ed = &t->doc->editor;
    const scene_view *view = t->view;
    bool is_left = made->button == GLFW_MOUSE_BUTTON_LEFT;
    bool can_grab = may_edit(t) && view->over_scene && !view->dragging && !t->tracing.measuring;
    bool used = false;
    t->under = can_grab ? find_grip(t, view->cursor) : NO_GRIP;
    if (made->kind == GESTURE_PRESS) {
        history_end_step(&ed->history); /* of a number that was being typed */
        t->drag.grabbed = is_left ? t->under : NO_GRIP;
    } else if (made->kind == GESTURE_CLICK && is_left) {
        click(t);
    } else if (made->kind == GESTURE_DRAG) {
        used = drag(t, made);
    } else if (made->kind == GESTURE_DRAG_END && t->drag.draws_box) {
        select_box(ed, &view->cam, view->pressed_at, made->to, !(made->modifiers & CTRL));
    } else if (made->kind == GESTURE_WHEEL && t->drag.moves_knots) {
        run_edit(t, made->notches > 0 ? EDIT_MORE_FALLOFF : EDIT_LESS_FALLOFF);
        used = true;
    }
    if (!view->held)
        drag_end(&t->drag);
    if (!view->held && !ui_is_busy())
        history_end_step(&ed->history);
    return used;
}

static const char *hint_for_grip(const tools *t) {
    static const char *const by_tool[] = {
        [TOOL_MOVE] = "Drag to move · With Shift, in height · Shift+click selects more",
        [TOOL_ROTATE] = "Drag to rotate the selection about its middle",
        [TOOL_SCALE] = "Drag to scale the selection about its middle"};
    return t->under.part == PART_POSITION
               ? by_tool[t->options.tool]
               : "Drag to bend the track · With Shift, in height · With Ctrl, into a corner";
}

const char *tools_hint(const tools *t) {
    static const char *const by_effect[CLICK_PROBLEM + 1] = {
        [CLICK_TOGGLE] = "Click to select or deselect a knot · With Ctrl too, all up to it",
        [CLICK_RANGE] = "Click to select all the knots up to here",
        [CLICK_INSERT] = "Click to insert a knot; the track keeps its shape",
        [CLICK_CLOSE_LOOP] = "Click to close the loop",
        [CLICK_MEASURE] = "Click a point of the picture · Drag to pan · Wheel to zoom"};
    const editor *ed = &t->doc->editor;
    if (t->over_chart_knot)
        return "Drag up or down to change the selected knots";
    if (t->drag.moves_knots)
        return t->drag.progress;
    if (t->drag.draws_box)
        return "Release to select the knots in the box · With Ctrl, to deselect them";
    click_plan next = plan_click(t);
    if (by_effect[next.effect])
        return by_effect[next.effect];
    if (next.effect == CLICK_PROBLEM)
        return t->problems.report->problems[next.problem].message;
    if (next.effect == CLICK_ADD && next.place.kind > SNAP_GRID)
        return "Click to add a knot on this path, at its height · Shift+G turns snapping off";
    if (next.effect == CLICK_ADD && t->drawing)
        return model_path(&ed->model, ed->path).closed
                   ? "Click to add a knot to the loop · Shift+D starts a path · Esc stops drawing"
                   : "Click to add a knot · Click the first to close the loop · Esc stops drawing";
    if (t->under.knot != NO_KNOT)
        return hint_for_grip(t);
    if (next.effect == CLICK_SELECT)
        return "Click to select the nearest knot, and then drag it";
    if (t->view->hover.location.hit && may_edit(t))
        return "Shift+click selects the nearest knot · Shift+drag, a box · Ctrl+click inserts one";
    return NULL;
}

void paint_next_knot(const tools *t) {
    const editor *ed = &t->doc->editor;
    click_plan next = plan_click(t);
    ui_point place;
    ui_point from;
    if ((next.effect != CLICK_ADD && next.effect != CLICK_INSERT) ||
        !view_project(t->view, next.place.place, &place))
        return;
    size_t anchor = editor_anchor(ed, next.place.place);
    if (next.effect == CLICK_ADD && anchor != NO_KNOT &&
        view_project(t->view, model_path(&ed->model, ed->path).knots[anchor].position, &from))
        ui_paint_line(from, place, UI_ACCENT, 1.5);
    ui_paint_ring(place, 5, UI_ACCENT, 2);
    if (next.place.kind > SNAP_GRID)
        ui_paint_ring(place, 11, UI_TEXT, 2);
}
