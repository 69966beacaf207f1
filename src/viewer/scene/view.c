/* The camera and the mouse. */
#include "viewer/scene/view.h"

#include <GLFW/glfw3.h>

#include "base/vec3.h"
#include "platform/clock.h"

static const double DRAG_THRESHOLD = 4; /* a press that moves less is a click */
static const double LABEL_ROOM = 30;    /* beside a track that is pushed to the right */
static const double NEARBY = 24;
static const double ZOOM_PER_NOTCH = 1.2;
static const double RIDE_HOVER_SECONDS = 1; /* then the road runs under a resting mouse unpicked */
static const double MAX_REACH = 20; /* in camera distances: beyond is as good as the horizon */

static screen_point on_screen(ui_point place) {
    return (screen_point){place.x, place.y};
}

scene_view view_make(camera_mode mode, scene_look look) {
    return (scene_view){.look = look,
                        .cam = camera_make(mode, (viewport){0}),
                        .keeps_fitted = true,
                        .fit_due = true,
                        .hover.location.s = NAN};
}

void view_place(scene_view *view, ui_rect whole, ui_rect area, ui_point covered, double scale) {
    double bottom = whole.height - area.y - area.height + covered.y;
    view->fit_due |= view->keeps_fitted &&
                     (area.width != view->area.width || area.height != view->area.height ||
                      covered.x != view->cam.viewport.left || bottom != view->cam.viewport.bottom);
    view->area = area;
    view->cam.viewport =
        (viewport){.width = whole.width,
                   .height = whole.height,
                   .pixel_width = (int)lround(whole.width * scale),
                   .pixel_height = (int)lround(whole.height * scale),
                   .left = covered.x,
                   .top = area.y,
                   .right = whole.width - area.width + (covered.x > 0 ? LABEL_ROOM : 0),
                   .bottom = bottom};
}

/* Moves the state of the buttons on by one event. */
static gesture_kind recognise(scene_view *view, const event *input) {
    if (input->kind == EVENT_SCROLL && (view->over_scene || view->held))
        return GESTURE_WHEEL;
    if (input->kind == EVENT_PRESS && view->over_scene && !view->held) {
        view->held = true;
        view->button = input->code;
        view->pressed_at = input->cursor;
        return GESTURE_PRESS;
    }
    if (input->kind == EVENT_MOVE && view->held) {
        view->dragging |= hypot(input->cursor.x - view->pressed_at.x,
                                input->cursor.y - view->pressed_at.y) >= DRAG_THRESHOLD;
        return view->dragging ? GESTURE_DRAG : GESTURE_NONE;
    }
    if (input->kind == EVENT_RELEASE && view->held && input->code == view->button) {
        bool dragged = view->dragging;
        view_release(view);
        return dragged ? GESTURE_DRAG_END : view->over_scene ? GESTURE_CLICK : GESTURE_NONE;
    }
    return GESTURE_NONE;
}

gesture view_follow_mouse(scene_view *view, const model *m, const event *input, bool covered) {
    bool was_dragging = view->dragging;
    view->over_scene = input->inside && !covered;
    gesture_kind kind = recognise(view, input);
    gesture made = {.kind = kind,
                    .button = view->button,
                    .clicks = input->clicks,
                    .modifiers = input->modifiers,
                    .toggled = input->modifiers ^ view->modifiers,
                    .from = view->dragging && !was_dragging ? view->pressed_at : view->cursor,
                    .to = input->cursor,
                    .starts_drag = view->dragging && !was_dragging,
                    .notches = input->scroll};
    view->cursor = input->cursor;
    view->modifiers = input->modifiers;
    view->hover = (track_pick){.location.s = NAN};
    if (input->kind == EVENT_PRESS || input->kind == EVENT_RELEASE || made.to.x != made.from.x ||
        made.to.y != made.from.y)
        view->mouse_used = clock_seconds();
    bool is_left_alone =
        view->cam.mode == CAMERA_RIDE && clock_seconds() - view->mouse_used > RIDE_HOVER_SECONDS;
    if (view->over_scene && !view->dragging && !is_left_alone)
        view->hover =
            camera_pick(&view->cam, m->meshed, on_screen(view->cursor), scene_ground(view->scene));
    return made;
}

void view_navigate(scene_view *view, const gesture *made) {
    if (made->kind == GESTURE_WHEEL && !view->held) {
        camera_zoom(&view->cam, on_screen(made->to), pow(ZOOM_PER_NOTCH, made->notches));
        view->keeps_fitted = false;
    } else if (made->kind == GESTURE_DRAG) {
        bool orbits = view->cam.mode != CAMERA_TOP && made->button == GLFW_MOUSE_BUTTON_LEFT &&
                      !(made->modifiers & GLFW_MOD_SHIFT);
        (orbits ? camera_orbit : camera_pan)(&view->cam, on_screen(made->from),
                                             on_screen(made->to));
        view->keeps_fitted = false;
    }
}

void view_release(scene_view *view) {
    view->held = view->dragging = false;
}

bool view_project(const scene_view *view, trk_vec3 point, ui_point *place) {
    screen_point projected;
    if (!camera_project(&view->cam, point, &projected))
        return false;
    *place = (ui_point){projected.x, projected.y};
    return true;
}

bool view_contains(const scene_view *view, ui_point place) {
    ui_rect area = view->area;
    return place.x >= area.x && place.x <= area.x + area.width && place.y >= area.y &&
           place.y <= area.y + area.height;
}

bool view_hides(const scene_view *view, trk_vec3 point) {
    return scene_hides(view->scene, &view->cam, point);
}

bool view_point_on_plane(const scene_view *view, ui_point place, double z, trk_vec3 *point) {
    const camera *cam = &view->cam;
    return camera_point_on_plane(cam, on_screen(place), z, point) &&
           (cam->mode == CAMERA_TOP ||
            v3_distance(*point, cam->target) < MAX_REACH * cam->distance);
}

bool view_is_near_track(const scene_view *view) {
    const trk_location *at = &view->hover.location;
    return at->hit ||
           (!isnan(at->s) &&
            -at->margin < NEARBY * camera_scale_at(&view->cam, (trk_vec3){at->x, at->y, at->z}));
}
