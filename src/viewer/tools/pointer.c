/* The mouse as an editing tool: what a click or a drag would do where it is, and doing it. */
#include <GLFW/glfw3.h>

#include "base/vec3.h"
#include "viewer/tools/actions.h"
#include "viewer/tools/knots.h"

typedef enum click_effect {
    CLICK_DESELECT,
    CLICK_SELECT,
    CLICK_INSERT,
    CLICK_ADD,
    CLICK_CLOSE_LOOP
} click_effect;

/* Whether the cursor is on one end of the open path that is being drawn from the other. */
static bool would_close_loop(const tools *t) {
    const editor *ed = &t->doc->editor;
    grip under = t->under;
    trk_path_desc path = model_path(&ed->model, ed->path);
    size_t far_end = ed->knot == 0 ? path.knot_count - 1 : 0;
    return !path.closed && path.knot_count > 2 && under.part == PART_POSITION &&
           under.path == ed->path && under.knot == far_end;
}

/* A new knot is as high as the one that it continues from. */
static bool place_new_knot(const tools *t, trk_vec3 *place) {
    const editor *ed = &t->doc->editor;
    if (!view_point_on_plane(t->view, t->view->cursor, scene_ground(t->view->world), place))
        return false;
    size_t anchor = editor_anchor(ed, *place);
    return anchor == NO_KNOT ||
           view_point_on_plane(t->view, t->view->cursor,
                               model_path(&ed->model, ed->path).knots[anchor].position.z, place);
}

static click_effect foresee_click(const tools *t, trk_vec3 *place) {
    const scene_view *view = t->view;
    bool adding = may_edit(t) && view->over_scene && !view->dragging &&
                  (t->drawing || view->modifiers & GLFW_MOD_CONTROL);
    if (t->under.knot != NO_KNOT)
        return adding && would_close_loop(t) ? CLICK_CLOSE_LOOP : CLICK_SELECT;
    if (adding && view->hover.location.hit) {
        *place = trk_mesh_place(model_mesh(&t->doc->editor.model, view->hover.path),
                                view->hover.location.s, 0);
        return CLICK_INSERT;
    }
    return adding && place_new_knot(t, place) ? CLICK_ADD : CLICK_DESELECT;
}

static void select_grip(tools *t, grip chosen) {
    t->doc->editor.path = chosen.path;
    t->doc->editor.knot = chosen.knot;
}

static void click(tools *t) {
    editor *ed = &t->doc->editor;
    const track_pick *hover = &t->view->hover;
    trk_vec3 place;
    trk_error error;
    switch (foresee_click(t, &place)) {
    case CLICK_DESELECT:
        select_grip(t,
                    (grip){.path = hover->location.hit ? hover->path : ed->path, .knot = NO_KNOT});
        break;
    case CLICK_SELECT:
        select_grip(t, t->under);
        break;
    case CLICK_INSERT:
        finish_edit(t, editor_insert_knot(ed, hover->path, hover->location.s, &error), &error);
        break;
    case CLICK_ADD:
        finish_edit(t, editor_add_knot(ed, place, &error), &error);
        break;
    case CLICK_CLOSE_LOOP:
        run_edit(t, EDIT_LOOP);
        break;
    }
}

/* A drag is measured from an anchor, so that the knot keeps its offset from the cursor. */
static void drag_grip(tools *t, const gesture *drag) {
    editor *ed = &t->doc->editor;
    select_grip(t, t->grabbed);
    if (drag->starts_drag || drag->toggled & GLFW_MOD_SHIFT) {
        t->anchor = drag->from;
        t->anchor_place = editor_part(ed, t->grabbed.part);
    }
    trk_vec3 place = t->anchor_place;
    trk_vec3 from;
    trk_vec3 to;
    if (drag->modifiers & GLFW_MOD_SHIFT)
        place.z += (t->anchor.y - drag->to.y) * camera_scale_at(&t->view->cam, place);
    else if (view_point_on_plane(t->view, t->anchor, place.z, &from) &&
             view_point_on_plane(t->view, drag->to, place.z, &to))
        place = v3_add(place, v3_sub(to, from));
    else
        return;
    trk_error error;
    bool corner = drag->modifiers & GLFW_MOD_CONTROL;
    finish_edit(t, editor_move_part(ed, t->grabbed.part, place, corner, &error), &error);
}

bool tools_pointer(tools *t, const gesture *made) {
    const scene_view *view = t->view;
    bool is_left = made->button == GLFW_MOUSE_BUTTON_LEFT;
    bool grabs = made->kind == GESTURE_DRAG && t->grabbed.knot != NO_KNOT;
    t->under =
        may_edit(t) && view->over_scene && !view->dragging ? find_grip(t, view->cursor) : NO_GRIP;
    if (made->kind == GESTURE_PRESS) {
        history_end_step(&t->doc->editor.history); /* of a number that was being typed */
        t->grabbed = is_left ? t->under : NO_GRIP;
    } else if (made->kind == GESTURE_CLICK && is_left) {
        click(t);
        t->under = NO_GRIP; /* the knots may have new numbers */
    } else if (grabs) {
        drag_grip(t, made);
    }
    if (!view->held && !ui_is_busy())
        history_end_step(&t->doc->editor.history);
    return grabs;
}

const char *tools_hint(const tools *t) {
    grip at = t->view->held ? t->grabbed : t->under;
    trk_vec3 place;
    click_effect effect = foresee_click(t, &place);
    if (effect == CLICK_CLOSE_LOOP)
        return "Click to close the loop";
    if (at.knot != NO_KNOT && at.part != PART_POSITION)
        return "Drag to bend the track · With Shift, in height · With Ctrl, into a corner";
    if (at.knot != NO_KNOT)
        return "Drag to move the knot · With Shift, in height · Click to set its width and bank";
    if (effect == CLICK_INSERT)
        return "Click to insert a knot; the track keeps its shape";
    if (t->drawing && may_edit(t))
        return model_path(&t->doc->editor.model, t->doc->editor.path).closed
                   ? "Click to add a knot to the loop · Esc stops drawing"
                   : "Click to add a knot · Click the first to close the loop · Esc stops drawing";
    if (t->view->hover.location.hit && may_edit(t))
        return "Ctrl+click to insert a knot · Wheel to zoom";
    return NULL;
}

/* Where a click would put a knot, joined to the one that it would follow. */
static void paint_next_knot(tools *t) {
    const editor *ed = &t->doc->editor;
    trk_vec3 point;
    ui_point place;
    ui_point from;
    click_effect effect = foresee_click(t, &point);
    if ((effect != CLICK_ADD && effect != CLICK_INSERT) || !view_project(t->view, point, &place))
        return;
    size_t anchor = editor_anchor(ed, point);
    if (effect == CLICK_ADD && anchor != NO_KNOT &&
        view_project(t->view, model_path(&ed->model, ed->path).knots[anchor].position, &from))
        ui_paint_line(from, place, UI_ACCENT, 1.5);
    ui_paint_ring(place, 5, UI_ACCENT, 2);
}

void tools_paint(tools *t) {
    if (may_edit(t)) {
        paint_knots(t);
        paint_next_knot(t);
    }
}

bool tools_chart(tools *t, const track_plot *plot) {
    const editor *ed = &t->doc->editor;
    if (ed->knot != NO_KNOT && ed->path == plot->path && may_edit(t)) {
        trk_sample at = trk_mesh_sample_span(model_mesh(&ed->model, ed->path), ed->knot, 0);
        ui_point place = {plot_x(&plot->axes, at.s),
                          plot_y(&plot->axes, quantity_at(plot->kind, &at))};
        ui_paint_disc(place, 4, UI_ACCENT);
    }
    return false;
}
