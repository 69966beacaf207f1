/* The mouse in the scene: hovering, clicking, dragging knots, and moving the camera. */
#include <GLFW/glfw3.h>

#include "base/vec3.h"
#include "viewer/state.h"

static const double DRAG_THRESHOLD = 4; /* a press that moves less is a click */
static const double NEARBY = 24;
static const double ZOOM_PER_NOTCH = 1.2;
static const double MAX_REACH = 20; /* in camera distances: beyond is as good as the horizon */

static screen_point on_screen(ui_point place) {
    return (screen_point){place.x, place.y};
}

static bool point_on_plane(const viewer *v, ui_point cursor, double z, trk_vec3 *point) {
    return camera_point_on_plane(&v->cam, on_screen(cursor), z, point) &&
           (v->cam.mode == CAMERA_TOP ||
            v3_distance(*point, v->cam.target) < MAX_REACH * v->cam.distance);
}

static void look_under_cursor(viewer *v) {
    pointer_state *p = &v->pointer;
    const model *m = viewer_model(v);
    p->hover = (track_pick){.location.s = NAN};
    p->under = (grip){.knot = NO_KNOT};
    if (!p->over_scene || p->dragging)
        return;
    p->hover = pick_under_cursor(m->meshes, m->path_count, &v->cam, on_screen(p->cursor),
                                 scene_ground(v->world));
    if (may_edit(v))
        p->under = find_grip(v, p->cursor);
}

bool is_near_track(const viewer *v) {
    const trk_location *at = &v->pointer.hover.location;
    return at->hit ||
           (!isnan(at->s) &&
            -at->margin < NEARBY * camera_scale_at(&v->cam, (trk_vec3){at->x, at->y, at->z}));
}

/* Whether the cursor is on one end of the open path that is being drawn from the other. */
static bool would_close_loop(const viewer *v) {
    const editor *ed = &v->doc.editor;
    grip under = v->pointer.under;
    trk_path_desc path = model_path(&ed->model, ed->path);
    size_t far_end = ed->knot == 0 ? path.knot_count - 1 : 0;
    return !path.closed && path.knot_count > 2 && under.part == PART_POSITION &&
           under.path == ed->path && under.knot == far_end;
}

/* A new knot is as high as the one that it continues from. */
static bool place_new_knot(const viewer *v, trk_vec3 *place) {
    const editor *ed = &v->doc.editor;
    if (!point_on_plane(v, v->pointer.cursor, scene_ground(v->world), place))
        return false;
    size_t anchor = editor_anchor(ed, *place);
    return anchor == NO_KNOT ||
           point_on_plane(v, v->pointer.cursor,
                          model_path(&ed->model, ed->path).knots[anchor].position.z, place);
}

click_effect foresee_click(viewer *v, trk_vec3 *place) {
    const pointer_state *p = &v->pointer;
    bool adding = may_edit(v) && p->over_scene && !p->dragging &&
                  (v->drawing || p->modifiers & GLFW_MOD_CONTROL);
    if (p->under.knot != NO_KNOT)
        return adding && would_close_loop(v) ? CLICK_CLOSE_LOOP : CLICK_SELECT;
    if (adding && p->hover.location.hit) {
        *place = trk_mesh_place(viewer_model(v)->meshes[p->hover.path], p->hover.location.s, 0);
        return CLICK_INSERT;
    }
    return adding && place_new_knot(v, place) ? CLICK_ADD : CLICK_DESELECT;
}

static void select_grip(viewer *v, grip chosen) {
    v->doc.editor.path = chosen.path;
    v->doc.editor.knot = chosen.knot;
}

static void click(viewer *v) {
    editor *ed = &v->doc.editor;
    const track_pick *hover = &v->pointer.hover;
    trk_vec3 place;
    trk_error error;
    if (v->desc.on_click)
        v->desc.on_click(hover->path, &hover->location);
    switch (foresee_click(v, &place)) {
    case CLICK_DESELECT:
        select_grip(v,
                    (grip){.path = hover->location.hit ? hover->path : ed->path, .knot = NO_KNOT});
        break;
    case CLICK_SELECT:
        select_grip(v, v->pointer.under);
        break;
    case CLICK_INSERT:
        finish_edit(v, editor_insert_knot(ed, hover->path, hover->location.s, &error), &error);
        break;
    case CLICK_ADD:
        finish_edit(v, editor_add_knot(ed, place, &error), &error);
        break;
    case CLICK_CLOSE_LOOP:
        run_action(v, ACTION_LOOP);
        break;
    }
}

/* A drag is measured from an anchor, so that the knot keeps its offset from the cursor. */
static void drag_grip(viewer *v, const event *input, bool starting) {
    pointer_state *p = &v->pointer;
    editor *ed = &v->doc.editor;
    select_grip(v, p->grabbed);
    bool changes_plane = !starting && (input->modifiers ^ p->modifiers) & GLFW_MOD_SHIFT;
    if (changes_plane)
        p->anchor = p->cursor;
    if (changes_plane || starting)
        p->anchor_place = editor_part(ed, p->grabbed.part);

    trk_vec3 place = p->anchor_place;
    trk_vec3 from;
    trk_vec3 to;
    if (input->modifiers & GLFW_MOD_SHIFT)
        place.z += (p->anchor.y - input->cursor.y) * camera_scale_at(&v->cam, place);
    else if (point_on_plane(v, p->anchor, place.z, &from) &&
             point_on_plane(v, input->cursor, place.z, &to))
        place = v3_add(place, v3_sub(to, from));
    else
        return;
    trk_error error;
    bool corner = input->modifiers & GLFW_MOD_CONTROL;
    finish_edit(v, editor_move_part(ed, p->grabbed.part, place, corner, &error), &error);
}

static void drag_camera(viewer *v, const event *input, ui_point from) {
    bool orbits = v->cam.mode == CAMERA_ORBIT && v->pointer.button == GLFW_MOUSE_BUTTON_LEFT &&
                  !(input->modifiers & GLFW_MOD_SHIFT);
    (orbits ? camera_orbit : camera_pan)(&v->cam, on_screen(from), on_screen(input->cursor));
    v->keeps_fitted = false;
}

static void drag(viewer *v, const event *input) {
    pointer_state *p = &v->pointer;
    bool starting = !p->dragging;
    if (starting &&
        hypot(input->cursor.x - p->anchor.x, input->cursor.y - p->anchor.y) < DRAG_THRESHOLD)
        return;
    p->dragging = true;
    if (p->grabbed.knot != NO_KNOT)
        drag_grip(v, input, starting);
    else
        drag_camera(v, input, starting ? p->anchor : p->cursor);
}

void cancel_drag(viewer *v) {
    trk_error error;
    if (v->pointer.held && !history_cancel_step(&v->doc.editor.history, viewer_model(v), &error))
        warn(v, "%s", error.message);
    v->pointer.held = v->pointer.dragging = false;
}

void handle_pointer(viewer *v, const event *input) {
    pointer_state *p = &v->pointer;
    if (p->held && input->kind == EVENT_MOVE)
        drag(v, input);
    p->cursor = input->cursor;
    p->modifiers = input->modifiers;
    p->over_scene = input->inside && !ui_wants_mouse() && v->dialog.kind == DIALOG_NONE;
    look_under_cursor(v);

    if (input->kind == EVENT_SCROLL && p->over_scene && !p->held) {
        camera_zoom(&v->cam, on_screen(p->cursor), pow(ZOOM_PER_NOTCH, input->scroll));
        v->keeps_fitted = false;
    } else if (input->kind == EVENT_PRESS && p->over_scene && !p->held) {
        history_end_step(&v->doc.editor.history); /* of a number that was being typed */
        p->held = true;
        p->button = input->code;
        p->anchor = p->cursor;
        p->grabbed = p->button == GLFW_MOUSE_BUTTON_LEFT ? p->under : (grip){.knot = NO_KNOT};
    } else if (input->kind == EVENT_RELEASE && p->held && input->code == p->button) {
        if (!p->dragging && p->over_scene && p->button == GLFW_MOUSE_BUTTON_LEFT)
            click(v);
        p->held = p->dragging = false;
        look_under_cursor(v);
    }
}
