/* The part of the window that shows the scene: its camera, and the mouse in it.
 *
 * Raw events become gestures here, since a press is only known to be a click or a drag later. The
 * editing tools see each gesture first; one that they leave alone moves the camera. */
#ifndef VIEWER_SCENE_VIEW_H
#define VIEWER_SCENE_VIEW_H

#include "render/scene.h"
#include "viewer/edit/model.h"
#include "viewer/window/event.h"

typedef struct scene_view {
    scene *scene; /* NULL until the window is open */
    scene_look look;
    camera cam;
    ui_rect area;      /* that the panels leave */
    bool keeps_fitted; /* until the user moves the view or edits */
    bool fit_due;

    ui_point cursor;
    int modifiers;
    double mouse_used; /* when it last was */
    bool over_scene;   /* the cursor is, and no panel has it */
    track_pick hover;  /* its s is NaN if there is none, as during a drag */
    bool held, dragging;
    int button;          /* that is held */
    ui_point pressed_at; /* where it went down */
} scene_view;

typedef enum gesture_kind {
    GESTURE_NONE, /* only the hover may have changed */
    GESTURE_PRESS,
    GESTURE_CLICK, /* released without having moved far */
    GESTURE_DRAG,
    GESTURE_DRAG_END,
    GESTURE_WHEEL
} gesture_kind;

typedef struct gesture {
    gesture_kind kind;
    int button, clicks;
    int modifiers;
    int toggled;       /* the modifiers that have changed since the last gesture */
    ui_point from, to; /* of this step of a drag */
    bool starts_drag;  /* `from` is where the button went down */
    double notches;    /* of the wheel */
} gesture;

scene_view view_make(camera_mode mode, scene_look look);

/* Gives the scene `area` of a window that measures `whole`, with `scale` pixels to a point. The
 * camera centres on what is right of its first `covered.x` points, and above its last `covered.y`.
 */
void view_place(scene_view *view, ui_rect whole, ui_rect area, ui_point covered, double scale);

/* Follows the mouse and picks under it. `covered` is whether a panel or a dialog has it. */
gesture view_follow_mouse(scene_view *view, const model *m, const event *input, bool covered);

/* Orbits, pans or zooms. */
void view_navigate(scene_view *view, const gesture *made);

/* Forgets the held button, so that its drag goes no further. */
void view_release(scene_view *view);

/* Returns false for a point behind the camera. */
bool view_project(const scene_view *view, trk_vec3 point, ui_point *place);
bool view_contains(const scene_view *view, ui_point place);

/* Whether a hill or a road is in front of a point. */
bool view_hides(const scene_view *view, trk_vec3 point);

/* Where a place in the window meets the horizontal plane at `z`. Returns false at the horizon. */
bool view_point_on_plane(const scene_view *view, ui_point place, double z, trk_vec3 *point);

/* Whether the cursor is on the track or, on screen, just beside it. */
bool view_is_near_track(const scene_view *view);

#endif
