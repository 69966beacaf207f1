/* In a level view the ground is seen almost edge on, so a point on it that stayed under the cursor
 * would race to the horizon. We limit its motion in depth, and then solve the sideways motion
 * alone, which keeps the point under the cursor from left to right. */
#include "viewer/edit/motion.h"

#include "base/vec3.h"

static const double MAX_GAIN = 4;     /* metres moved, for each that the cursor covers there */
static const double CLEAR_SINE = 0.3; /* of the line of sight: below it, the gain falls towards 1 */
static const double MIN_ARM = 12;     /* window units from a pivot, to have a direction from it */
static const double SWEEP_UNITS = 150; /* of a motion on the pivot, for a radian or a factor of e */

trk_vec3 lock_axis(axis_lock lock) {
    return (trk_vec3){lock == LOCK_X, lock == LOCK_Y, lock == LOCK_Z};
}

bool is_side_view(const camera *cam) {
    camera_view view = camera_resolve(cam);
    return view.orthographic && fabs(view.forward.z) < 0.5;
}

static screen_point projected(const camera *cam, trk_vec3 point) {
    screen_point place = {0};
    camera_project(cam, point, &place);
    return place;
}

static trk_vec3 shift_on_ground(const camera *cam, trk_vec3 place, screen_point moved) {
    camera_view view = camera_resolve(cam);
    screen_point start = projected(cam, place);
    screen_point goal = {start.x + moved.x, start.y + moved.y};
    trk_vec3 ahead = {-view.right.y, view.right.x, 0};
    double sine = fabs(v3_unit(v3_sub(place, view.eye)).z);
    double gain = clamp(MAX_GAIN * sine / CLEAR_SINE, 1, MAX_GAIN);
    double limit = gain * fabs(moved.y) * camera_scale_at(cam, place);
    double depth = copysign(limit, view.eye.z >= place.z ? -moved.y : moved.y);
    trk_vec3 exact;
    if (camera_point_on_plane(cam, goal, place.z, &exact))
        depth = clamp(v3_dot(v3_sub(exact, place), ahead), -limit, limit);
    double scale = camera_scale_at(cam, v3_add_scaled(place, ahead, depth));
    double aside = (goal.x - view.centre.x) * scale - v3_dot(v3_sub(place, view.eye), view.right);
    return v3_add_scaled(v3_scale(ahead, depth), view.right, aside);
}

/* An axis that points at the camera has no direction on screen: up is then away, or higher. */
static double shift_along(const camera *cam, trk_vec3 place, screen_point moved, trk_vec3 axis) {
    double scale = camera_scale_at(cam, place);
    screen_point start = projected(cam, place);
    screen_point end = projected(cam, v3_add_scaled(place, axis, scale));
    screen_point shown = {end.x - start.x, end.y - start.y};
    double length = hypot(shown.x, shown.y);
    if (length * MAX_GAIN >= 1)
        return scale * (moved.x * shown.x + moved.y * shown.y) / (length * length);
    bool away = axis.z != 0 || v3_dot(axis, camera_resolve(cam).forward) > 0;
    return scale * (away ? -moved.y : moved.y);
}

trk_vec3 motion_shift(const camera *cam, trk_vec3 place, screen_point from, screen_point to,
                      axis_lock lock) {
    screen_point moved = {to.x - from.x, to.y - from.y};
    if (lock != LOCK_NONE)
        return v3_scale(lock_axis(lock), shift_along(cam, place, moved, lock_axis(lock)));
    camera_view view = camera_resolve(cam);
    if (!view.orthographic)
        return shift_on_ground(cam, place, moved);
    return v3_add_scaled(v3_scale(view.right, moved.x * view.spread), view.up,
                         -moved.y * view.spread);
}

trk_vec3 motion_axis(const camera *cam, axis_lock lock) {
    if (lock == LOCK_NONE && is_side_view(cam))
        return v3_scale(camera_resolve(cam).forward, -1);
    return lock_axis(lock == LOCK_NONE ? LOCK_Z : lock);
}

static screen_point arm(const camera *cam, trk_vec3 pivot, screen_point cursor) {
    screen_point centre = projected(cam, pivot);
    return (screen_point){cursor.x - centre.x, centre.y - cursor.y};
}

double motion_angle(const camera *cam, trk_vec3 pivot, trk_vec3 axis, screen_point from,
                    screen_point to) {
    screen_point a = arm(cam, pivot, from);
    screen_point b = arm(cam, pivot, to);
    double anticlockwise = hypot(a.x, a.y) < MIN_ARM
                               ? (from.x - to.x) / SWEEP_UNITS
                               : atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y);
    return v3_dot(axis, camera_resolve(cam).forward) > 0 ? -anticlockwise : anticlockwise;
}

double motion_factor(const camera *cam, trk_vec3 pivot, screen_point from, screen_point to) {
    screen_point a = arm(cam, pivot, from);
    screen_point b = arm(cam, pivot, to);
    double before = hypot(a.x, a.y);
    return before < MIN_ARM ? exp((to.x - from.x) / SWEEP_UNITS)
                            : greater(hypot(b.x, b.y), 1) / before;
}
