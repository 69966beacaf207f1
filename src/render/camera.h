/* The camera: where it stands, how the user moves it, and what lies under the cursor. It makes no
 * GL call, and works in doubles. */
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include <trackmesh/meshed.h>

#include "geom/box.h"

/* A place in a window, in window units from its top left corner, as GLFW gives the cursor. */
typedef struct screen_point {
    double x, y;
} screen_point;

/* Any size may be 0, as when a window is minimised. */
typedef struct viewport {
    double width, height;          /* in window units */
    int pixel_width, pixel_height; /* of the framebuffer */
    /* Window units that panels cover. The camera centres and fits on what is left. */
    double left, top, right, bottom;
    /* How many times thicker lines are drawn, where a window unit is as small as a pixel of a dense
     * display. 0 is 1. */
    double line_scale;
} viewport;

typedef enum camera_mode {
    CAMERA_ORBIT,
    CAMERA_TOP,  /* orthographic, with X to the right and Y up */
    CAMERA_RIDE, /* set by camera_ride; panning, zooming and orbiting do nothing */
    CAMERA_SIDE  /* orthographic and level, along the yaw */
} camera_mode;

/* `mode` and `viewport` may be set at any time. All but ride share their target and scale. */
typedef struct camera {
    camera_mode mode;
    viewport viewport;
    trk_vec3 target;
    double distance;   /* from the eye to the target */
    double yaw, pitch; /* at 0, 0 it looks along Y; a positive pitch looks down */
    struct {
        trk_vec3 eye, forward, up;
        double height; /* of the eye above the surface */
    } ride;
} camera;

/* What a camera of any mode comes to. */
typedef struct camera_view {
    trk_vec3 eye, right, up, forward;
    bool orthographic;
    screen_point centre; /* where `forward` points */
    double spread;       /* metres to a window unit: at a depth of 1, or at any if orthographic */
    double near;         /* in perspective, nothing at a lesser depth is drawn */
} camera_view;

typedef struct ray {
    trk_vec3 origin, direction;
} ray;

/* Looks at the origin, with room to draw a circuit. */
camera camera_make(camera_mode mode, viewport port);

/* Shows all of `bounds`, from the present direction. */
void camera_fit(camera *cam, box3 bounds);

/* The same for what lies within `margin` metres of any of `points`, which lie within `bounds`. */
void camera_fit_points(camera *cam, box3 bounds, const trk_vec3 *points, size_t count,
                       double margin);

/* Moves what was under `from`, at the target's height, to `to`. */
void camera_pan(camera *cam, screen_point from, screen_point to);

/* Turns round the target as the cursor is dragged, in the orbit and side views. */
void camera_orbit(camera *cam, screen_point from, screen_point to);

/* A `factor` above 1 magnifies. What is under the cursor stays there. */
void camera_zoom(camera *cam, screen_point cursor, double factor);

/* Enters ride mode above the centre line at s. It rolls with the track, so it follows a loop.
 * An empty mesh changes nothing. */
void camera_ride(camera *cam, const trk_mesh *mesh, trk_profile_kind profile, double s);

camera_view camera_resolve(const camera *cam);

/* The direction is a unit vector. If orthographic, the origin is abreast of the eye. */
ray camera_ray(const camera *cam, screen_point cursor);

/* Where the cursor meets the horizontal plane at `z`. Returns false if it points away from it. */
bool camera_point_on_plane(const camera *cam, screen_point cursor, double z, trk_vec3 *point);

/* Returns false for a point behind the camera. The result may lie outside the window. */
bool camera_project(const camera *cam, trk_vec3 point, screen_point *place);

/* The same for many points, with the camera resolved once. */
bool camera_view_project(const camera_view *view, trk_vec3 point, screen_point *place);

/* The metres that one window unit covers at `point`; always positive. */
double camera_scale_at(const camera *cam, trk_vec3 point);

/* The same picture, in window units that are `line_scale` times as large. */
camera camera_in_line_units(const camera *cam);

typedef struct track_pick {
    size_t path;
    /* On a miss, the nearest place; its s is NaN if there is none, as under the sky. */
    trk_location location;
    trk_hit hit; /* if location.hit */
} track_pick;

/* The triangle at a point, seen from above. */
track_pick track_pick_at(const trk_meshed *meshed, double x, double y);

/* The triangle that the cursor covers. A miss is located where the cursor meets the horizontal
 * plane at `ground`. */
track_pick camera_pick(const camera *cam, const trk_meshed *meshed, screen_point cursor,
                       double ground);

#endif
