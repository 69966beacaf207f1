/* What a motion of the cursor means in the scene: a shift, a turn or a scale. */
#ifndef VIEWER_EDIT_MOTION_H
#define VIEWER_EDIT_MOTION_H

#include "render/camera.h"

typedef enum axis_lock { LOCK_NONE, LOCK_X, LOCK_Y, LOCK_Z } axis_lock;

/* Zero for LOCK_NONE. */
trk_vec3 lock_axis(axis_lock lock);

/* Whether the camera looks at the track from the side, with no perspective. */
bool is_side_view(const camera *cam);

/* How far a thing at `place` moves when it is dragged. With no lock it stays at its height, except
 * in the side view, where it stays at its depth. It follows the cursor where it can, but it never
 * moves more than a few times as far as the cursor does, however level the view is. */
trk_vec3 motion_shift(const camera *cam, trk_vec3 place, screen_point from, screen_point to,
                      axis_lock lock);

/* What a turn is about: the locked axis, else the line of sight in the side view, else Z. */
trk_vec3 motion_axis(const camera *cam, axis_lock lock);

/* The angle and the factor by which a motion goes round `pivot`, and away from it. A motion that
 * starts on the pivot is measured from left to right instead. */
double motion_angle(const camera *cam, trk_vec3 pivot, trk_vec3 axis, screen_point from,
                    screen_point to);
double motion_factor(const camera *cam, trk_vec3 pivot, screen_point from, screen_point to);

#endif
