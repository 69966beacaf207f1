/* A drag is measured from an anchor, so that what is grabbed keeps its offset from the cursor, and
 * every step of it starts from the knots as they were. */
#include <stdio.h>

#include "base/vec3.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double ANGLE_STEP = 15 * PI / 180, FACTOR_STEP = 0.05; /* with the grid on */
static const double AXIS_LENGTH = 400, PIVOT_SIZE = 7;
static const ui_colour BOX_FILL = 0x4da3ff30;

static bool take_hold(tools *t, trk_error *error) {
    scene_drag *drag = &t->drag;
    drag->anchor = t->view->pressed_at;
    drag->anchor_place = drag->origin;
    return drag->grabbed.part != PART_POSITION ||
           grab_take(&drag->held, &t->doc->editor, falloff_in_use(t), error);
}

static bool start(tools *t, trk_error *error) {
    editor *ed = &t->doc->editor;
    scene_drag *drag = &t->drag;
    if (!selection_has(&ed->selected, drag->grabbed.path, drag->grabbed.knot))
        editor_select(ed, drag->grabbed.path, drag->grabbed.knot);
    ed->path = drag->grabbed.path;
    ed->knot = drag->grabbed.knot;
    drag->origin = editor_part(ed, drag->grabbed.part);
    drag->place = (snapped){drag->origin, SNAP_NONE};
    drag->pivot = summary_centre(&cached_selection(t)->summary);
    drag->lock = t->options.lock;
    drag->angle = 0;
    return drag->moves_knots = take_hold(t, error);
}

static axis_lock lock_in_use(const tools *t) {
    return t->view->modifiers & SHIFT ? LOCK_Z : t->drag.lock;
}

static bool move(tools *t, trk_error *error) {
    editor *ed = &t->doc->editor;
    scene_drag *drag = &t->drag;
    const scene_view *view = t->view;
    trk_vec3 wanted = v3_add(drag->anchor_place,
                             motion_shift(&view->cam, drag->anchor_place, to_screen(drag->anchor),
                                          to_screen(view->cursor), lock_in_use(t)));
    bool is_handle = drag->grabbed.part != PART_POSITION;
    snapping to = snapping_in_use(t);
    to.to_paths &= !is_handle;
    to.followers = &drag->held.followers.ends;
    drag->place = snap_dragged(ed, &view->cam, wanted, lock_in_use(t), to);
    trk_vec3 shift = v3_sub(drag->place.place, drag->origin);
    snprintf(drag->progress, sizeof drag->progress,
             "Moved %.2f m east, %.2f m north, %.2f m up · X, Y or Z locks it · Esc cancels",
             shift.x + 0.0, shift.y + 0.0, shift.z + 0.0);
    return is_handle ? editor_move_handle(ed, drag->grabbed.part, drag->place.place,
                                          view->modifiers & CTRL, error)
                     : grab_reshape(&drag->held, ed, &(reshaping){.shift = shift}, error);
}

static double stepped(const tools *t, double value, double step) {
    return t->options.to_grid ? round(value / step) * step : value;
}

static bool rotate(tools *t, trk_error *error) {
    scene_drag *drag = &t->drag;
    const scene_view *view = t->view;
    reshaping how = {.pivot = drag->pivot, .axis = motion_axis(&view->cam, drag->lock)};
    double angle = motion_angle(&view->cam, how.pivot, how.axis, to_screen(view->pressed_at),
                                to_screen(view->cursor));
    drag->angle += remainder(angle - drag->angle, 2 * PI);
    how.angle = stepped(t, drag->angle, ANGLE_STEP);
    snprintf(drag->progress, sizeof drag->progress,
             "Rotated by %.1f° · X, Y or Z chooses the axis · G goes by 15° · Esc cancels",
             how.angle * 180 / PI + 0.0);
    return grab_reshape(&drag->held, &t->doc->editor, &how, error);
}

static bool scale(tools *t, trk_error *error) {
    scene_drag *drag = &t->drag;
    const scene_view *view = t->view;
    double factor = motion_factor(&view->cam, drag->pivot, to_screen(view->pressed_at),
                                  to_screen(view->cursor));
    factor = greater(stepped(t, factor, FACTOR_STEP), FACTOR_STEP);
    trk_vec3 axes = drag->lock == LOCK_NONE ? (trk_vec3){1, 1, 1} : lock_axis(drag->lock);
    reshaping how = {.pivot = drag->pivot, .scale_gain = v3_scale(axes, factor - 1)};
    snprintf(drag->progress, sizeof drag->progress,
             "Scaled to %.1f%% · X, Y or Z scales along one axis · Esc cancels", 100 * factor);
    return grab_reshape(&drag->held, &t->doc->editor, &how, error);
}

/* A handle, or a knot with nothing to take along, can only be moved. */
static drag_tool tool_in_use(const tools *t) {
    return t->drag.held.count > 1 ? t->options.tool : TOOL_MOVE;
}

static bool apply(tools *t, trk_error *error) {
    static bool (*const by_tool[])(tools *, trk_error *) = {
        [TOOL_MOVE] = move, [TOOL_ROTATE] = rotate, [TOOL_SCALE] = scale};
    return by_tool[tool_in_use(t)](t, error);
}

void drag_follow(tools *t, const gesture *made) {
    scene_drag *drag = &t->drag;
    trk_error error;
    if (!drag->moves_knots && !start(t, &error)) {
        finish_edit(t, false, &error);
        return;
    }
    if (made->toggled & SHIFT && !made->starts_drag) {
        drag->anchor = made->from;
        drag->anchor_place = drag->place.place;
    }
    finish_edit(t, apply(t, &error), &error);
}

void drag_redo(tools *t) {
    trk_error error;
    finish_edit(
        t, editor_cancel_step(&t->doc->editor, &error) && take_hold(t, &error) && apply(t, &error),
        &error);
}

void drag_end(scene_drag *drag) {
    grab_release(&drag->held);
    drag->moves_knots = drag->draws_box = false;
}

void tools_cancel_drag(tools *t) {
    trk_error error;
    if (t->drag.moves_knots && !editor_cancel_step(&t->doc->editor, &error))
        banner_warn(t->banner, "%s", error.message);
    drag_end(&t->drag);
    view_release(t->view);
}

static void paint_box(ui_point a, ui_point b) {
    ui_point corners[] = {a, {b.x, a.y}, b, {a.x, b.y}, a};
    ui_paint_rect((ui_rect){lesser(a.x, b.x), lesser(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)},
                  BOX_FILL, 0);
    ui_paint_polyline(corners, sizeof corners / sizeof *corners, UI_ACCENT, 1.5);
}

static void paint_axis(const scene_view *view, trk_vec3 through, axis_lock lock) {
    trk_vec3 half = v3_scale(lock_axis(lock), AXIS_LENGTH * camera_scale_at(&view->cam, through));
    ui_point a;
    ui_point b;
    if (view_project(view, v3_sub(through, half), &a) &&
        view_project(view, v3_add(through, half), &b))
        ui_paint_line(a, b, INK_OUTLINE, 1);
}

static void paint_pivot(const scene_view *view, trk_vec3 pivot, bool dragging) {
    ui_point at;
    if (!view_project(view, pivot, &at))
        return;
    if (dragging)
        ui_paint_line(at, view->cursor, INK_OUTLINE, 1);
    ink_line((ui_point){at.x - PIVOT_SIZE, at.y}, (ui_point){at.x + PIVOT_SIZE, at.y}, UI_TEXT, 2);
    ink_line((ui_point){at.x, at.y - PIVOT_SIZE}, (ui_point){at.x, at.y + PIVOT_SIZE}, UI_TEXT, 2);
}

void paint_drag(tools *t) {
    const scene_drag *drag = &t->drag;
    const scene_view *view = t->view;
    ui_point place;
    if (drag->draws_box)
        paint_box(view->pressed_at, view->cursor);
    if (!drag->moves_knots) {
        if (t->options.tool != TOOL_MOVE && cached_selection(t)->summary.count > 1)
            paint_pivot(view, summary_centre(&t->cache.summary), false);
    } else if (tool_in_use(t) != TOOL_MOVE) {
        paint_pivot(view, drag->pivot, true);
        paint_axis(view, drag->pivot, drag->lock);
    } else {
        paint_axis(view, drag->anchor_place, lock_in_use(t));
        if (drag->place.kind > SNAP_GRID && view_project(view, drag->place.place, &place))
            ui_paint_ring(place, 2 * PIVOT_SIZE, UI_TEXT, 2);
    }
}
