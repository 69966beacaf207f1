/* Camera maths. Everything goes through camera_view, so that the modes share it. */
#include "render/camera.h"

#include "base/array.h"

static const double ORBIT_SLOPE = 0.46; /* tangent of half the vertical field of view */
static const double RIDE_SLOPE = 0.65;
static const double START_DISTANCE = 300;
static const double START_YAW = 0.3;
static const double START_PITCH = 0.48;
static const double MIN_PITCH = 0.02;
static const double MIN_DISTANCE = 1e-4;
static const double MAX_DISTANCE = 100 * TRK_MAX_COORDINATE;
static const double RADIANS_PER_UNIT = 0.006; /* of dragging */
static const double FIT_SHARE = 0.9;          /* of the clear area that a fitted box fills */
/* With no far plane, this makes a step of a 24-bit depth buffer 1/300 of a pixel at the target. */
static const double NEAR_SHARE = 0.02;
static const double MAX_REACH = 8;        /* in distances: pan and zoom ignore ground beyond this */
static const double DRIVER_HEIGHT = 0.16; /* in widths of a road */
static const double RIDER_HEIGHT = 0.6;   /* in widths of rails or a tube */
static const double RIDE_DIP = 0.08;      /* radians below the tangent */

enum { CENTRING_ROUNDS = 12 };

/* The size of what the panels leave, never zero. */
static screen_point clear_size(const viewport *port) {
    return (screen_point){greater(port->width - port->left - port->right, 1),
                          greater(port->height - port->top - port->bottom, 1)};
}

camera camera_make(camera_mode mode, viewport port) {
    return (camera){.mode = mode,
                    .viewport = port,
                    .distance = START_DISTANCE,
                    .yaw = START_YAW,
                    .pitch = START_PITCH,
                    .ride = {.eye = {0, 0, 1}, .forward = {0, 1, 0}, .up = {0, 0, 1}, .height = 1}};
}

camera_view camera_resolve(const camera *cam) {
    screen_point size = clear_size(&cam->viewport);
    camera_view view = {
        .centre = {cam->viewport.left + size.x / 2, cam->viewport.top + size.y / 2},
        .spread = 2 * ORBIT_SLOPE / size.y,
        .near = NEAR_SHARE * cam->distance,
    };
    double across = cos(cam->pitch);
    switch (cam->mode) {
    case CAMERA_ORBIT:
        view.forward =
            (trk_vec3){-sin(cam->yaw) * across, cos(cam->yaw) * across, -sin(cam->pitch)};
        view.right = (trk_vec3){cos(cam->yaw), sin(cam->yaw), 0};
        view.eye = v3_add_scaled(cam->target, view.forward, -cam->distance);
        break;
    case CAMERA_TOP:
        view.forward = (trk_vec3){0, 0, -1};
        view.right = (trk_vec3){1, 0, 0};
        view.eye = v3_add_scaled(cam->target, view.forward, -cam->distance);
        view.orthographic = true;
        view.spread *= cam->distance;
        break;
    case CAMERA_SIDE:
        view.forward = (trk_vec3){-sin(cam->yaw), cos(cam->yaw), 0};
        view.right = (trk_vec3){cos(cam->yaw), sin(cam->yaw), 0};
        view.eye = v3_add_scaled(cam->target, view.forward, -cam->distance);
        view.orthographic = true;
        view.spread *= cam->distance;
        break;
    case CAMERA_RIDE:
        view.forward = cam->ride.forward;
        view.right = v3_unit(v3_cross(cam->ride.forward, cam->ride.up));
        view.eye = cam->ride.eye;
        view.spread = 2 * RIDE_SLOPE / size.y;
        view.near = cam->ride.height / 4;
        break;
    }
    view.up = v3_cross(view.right, view.forward);
    return view;
}

ray camera_ray(const camera *cam, screen_point cursor) {
    camera_view view = camera_resolve(cam);
    trk_vec3 aside = v3_add_scaled(v3_scale(view.right, (cursor.x - view.centre.x) * view.spread),
                                   view.up, (view.centre.y - cursor.y) * view.spread);
    if (view.orthographic)
        return (ray){v3_add(view.eye, aside), view.forward};
    return (ray){view.eye, v3_unit(v3_add(view.forward, aside))};
}

bool camera_point_on_plane(const camera *cam, screen_point cursor, double z, trk_vec3 *point) {
    ray sight = camera_ray(cam, cursor);
    if (sight.direction.z == 0)
        return false;
    double reach = (z - sight.origin.z) / sight.direction.z;
    if (reach <= 0 && cam->mode != CAMERA_TOP)
        return false;
    *point = v3_add_scaled(sight.origin, sight.direction, reach);
    point->z = z;
    return true;
}

static double scale_at(const camera_view *view, trk_vec3 point) {
    double depth = v3_dot(v3_sub(point, view->eye), view->forward);
    return view->spread * (view->orthographic ? 1 : depth);
}

bool camera_view_project(const camera_view *view, trk_vec3 point, screen_point *place) {
    double scale = scale_at(view, point);
    if (!(scale > 0))
        return false;
    trk_vec3 offset = v3_sub(point, view->eye);
    *place = (screen_point){view->centre.x + v3_dot(offset, view->right) / scale,
                            view->centre.y - v3_dot(offset, view->up) / scale};
    return true;
}

bool camera_project(const camera *cam, trk_vec3 point, screen_point *place) {
    camera_view view = camera_resolve(cam);
    return camera_view_project(&view, point, place);
}

camera camera_in_line_units(const camera *cam) {
    camera scaled = *cam;
    viewport *port = &scaled.viewport;
    double *const lengths[] = {&port->width, &port->height, &port->left,
                               &port->top,   &port->right,  &port->bottom};
    for (size_t i = 0; port->line_scale > 0 && i < COUNT_OF(lengths); i++)
        *lengths[i] /= port->line_scale;
    port->line_scale = 1;
    return scaled;
}

double camera_scale_at(const camera *cam, trk_vec3 point) {
    camera_view view = camera_resolve(cam);
    return greater(scale_at(&view, point), view.orthographic ? 0 : view.spread * view.near);
}

/* What is to be fitted, as seen along one axis of the screen. */
typedef struct fitted_points {
    const trk_vec3 *points;
    size_t count;
    double margin;
    trk_vec3 centre, forward, axis;
} fitted_points;

/* The eye's place, from the subject's centre. */
typedef struct camera_stance {
    double aside, back;
} camera_stance;

/* Slides the two sides of a view, which open at `slope`, inwards until each touches a point. */
static camera_stance close_in(const fitted_points *seen, double slope) {
    double high = -INFINITY;
    double low = INFINITY;
    double margin = seen->margin * hypot(1, slope);
    for (size_t i = 0; i < seen->count; i++) {
        trk_vec3 place = v3_sub(seen->points[i], seen->centre);
        double room = slope * v3_dot(place, seen->forward) - margin;
        high = greater(high, v3_dot(place, seen->axis) - room);
        low = lesser(low, v3_dot(place, seen->axis) + room);
    }
    return (camera_stance){(high + low) / 2, (high - low) / (2 * slope)};
}

/* Centres the subject on screen from `back`, by finding the narrowest view that holds it. */
static double centre_from(const fitted_points *seen, double back, double slope) {
    double too_narrow = 0;
    for (int i = 0; i < CENTRING_ROUNDS; i++) {
        double middle = (too_narrow + slope) / 2;
        *(close_in(seen, middle).back > back ? &too_narrow : &slope) = middle;
    }
    return close_in(seen, slope).aside;
}

static void fit_in_perspective(camera *cam, fitted_points across, double slope_x, double slope_y) {
    camera orbiting = *cam;
    orbiting.mode = CAMERA_ORBIT;
    camera_view view = camera_resolve(&orbiting);
    across.forward = view.forward;
    across.axis = view.right;
    fitted_points upwards = across;
    upwards.axis = view.up;
    double back = greater(close_in(&across, slope_x).back, close_in(&upwards, slope_y).back);
    double x = centre_from(&across, back, slope_x);
    double y = centre_from(&upwards, back, slope_y);
    /* The target stays at the centre's height, for panning, unless the view is too level. */
    double slide = clamp(-y * view.up.z / view.forward.z, -back / 2, back / 2);
    trk_vec3 centre = v3_add_scaled(v3_add_scaled(across.centre, view.right, x), view.up, y);
    cam->target = v3_add_scaled(centre, view.forward, slide);
    cam->distance = back + slide;
}

void camera_fit_points(camera *cam, box3 bounds, const trk_vec3 *points, size_t count,
                       double margin) {
    screen_point size = clear_size(&cam->viewport);
    double slope_y = FIT_SHARE * ORBIT_SLOPE;
    double slope_x = slope_y * size.x / size.y;
    trk_vec3 half = v3_scale(v3_sub(bounds.max, bounds.min), 0.5);
    cam->target = v3_add(bounds.min, half);
    cam->distance = greater(half.x / slope_x, half.y / slope_y);
    if (cam->mode == CAMERA_SIDE)
        cam->distance =
            greater((half.x * fabs(cos(cam->yaw)) + half.y * fabs(sin(cam->yaw))) / slope_x,
                    half.z / slope_y);
    else if (cam->mode != CAMERA_TOP && count)
        fit_in_perspective(cam, (fitted_points){points, count, margin, .centre = cam->target},
                           slope_x, slope_y);
    cam->distance =
        cam->distance > 0 ? clamp(cam->distance, MIN_DISTANCE, MAX_DISTANCE) : START_DISTANCE;
}

void camera_fit(camera *cam, box3 bounds) {
    enum { CORNER_COUNT = 8 };
    trk_vec3 corners[CORNER_COUNT];
    for (int i = 0; i < CORNER_COUNT; i++)
        corners[i] =
            (trk_vec3){(i & 1 ? bounds.max : bounds.min).x, (i & 2 ? bounds.max : bounds.min).y,
                       (i & 4 ? bounds.max : bounds.min).z};
    camera_fit_points(cam, bounds, corners, CORNER_COUNT, 0);
}

/* The point under the cursor at the target's height, unless that is sky or near the horizon. From
 * the side, it is at the target's depth instead. */
static bool grab(const camera *cam, screen_point cursor, trk_vec3 *point) {
    if (cam->mode == CAMERA_SIDE) {
        ray sight = camera_ray(cam, cursor);
        *point = v3_add_scaled(sight.origin, sight.direction, cam->distance);
        return true;
    }
    return camera_point_on_plane(cam, cursor, cam->target.z, point) &&
           v3_distance(*point, cam->target) < MAX_REACH * cam->distance;
}

void camera_pan(camera *cam, screen_point from, screen_point to) {
    if (cam->mode == CAMERA_RIDE)
        return;
    trk_vec3 start;
    trk_vec3 end;
    if (grab(cam, from, &start) && grab(cam, to, &end)) {
        cam->target = v3_add(cam->target, v3_sub(start, end));
        return;
    }
    camera_view view = camera_resolve(cam);
    double scale = scale_at(&view, cam->target);
    trk_vec3 ahead = {-view.right.y, view.right.x, 0};
    cam->target = v3_add_scaled(cam->target, view.right, (from.x - to.x) * scale);
    cam->target = v3_add_scaled(cam->target, ahead, (to.y - from.y) * scale);
}

void camera_orbit(camera *cam, screen_point from, screen_point to) {
    if (cam->mode == CAMERA_ORBIT || cam->mode == CAMERA_SIDE)
        cam->yaw -= (to.x - from.x) * RADIANS_PER_UNIT;
    if (cam->mode == CAMERA_ORBIT)
        cam->pitch = clamp(cam->pitch + (to.y - from.y) * RADIANS_PER_UNIT, MIN_PITCH, PI / 2);
}

void camera_zoom(camera *cam, screen_point cursor, double factor) {
    if (cam->mode == CAMERA_RIDE || !(factor > 0))
        return;
    double distance = clamp(cam->distance / factor, MIN_DISTANCE, MAX_DISTANCE);
    trk_vec3 fixed;
    if (grab(cam, cursor, &fixed))
        cam->target = v3_lerp(fixed, cam->target, distance / cam->distance);
    cam->distance = distance;
}

void camera_ride(camera *cam, const trk_mesh *mesh, trk_profile_kind profile, double s) {
    trk_sample here = trk_mesh_sample(mesh, s);
    if (isnan(here.s))
        return;
    double width = here.width_left + here.width_right;
    bool is_coaster = profile == TRK_PROFILE_TUBE || profile == TRK_PROFILE_RAILS;
    double height = (is_coaster ? RIDER_HEIGHT : DRIVER_HEIGHT) *
                    greater(trk_mesh_describe(mesh).typical_width, MIN_DISTANCE);
    double roof = profile == TRK_PROFILE_TUBE ? width / 2 : 0;
    cam->mode = CAMERA_RIDE;
    cam->ride.height = height;
    cam->ride.eye = v3_add_scaled(here.position, here.normal, roof + height);
    cam->ride.forward =
        v3_add_scaled(v3_scale(here.tangent, cos(RIDE_DIP)), here.normal, -sin(RIDE_DIP));
    cam->ride.up = here.normal;
}

track_pick track_pick_at(const trk_meshed *meshed, double x, double y) {
    track_pick pick = {.location = trk_meshed_locate(meshed, x, y)};
    pick.path = pick.location.path;
    pick.location.hit = pick.location.hit && trk_meshed_pick(meshed, x, y, 0, &pick.hit);
    return pick;
}

track_pick camera_pick(const camera *cam, const trk_meshed *meshed, screen_point cursor,
                       double ground) {
    ray sight = camera_ray(cam, cursor);
    if (cam->mode == CAMERA_TOP)
        return track_pick_at(meshed, sight.origin.x, sight.origin.y);

    /* A perspective view shows nothing before its near plane, and a side view all behind the eye.
     */
    camera_view view = camera_resolve(cam);
    trk_meshed_info info = trk_meshed_describe(meshed);
    double start = view.orthographic
                       ? -v3_distance(sight.origin, info.min) - v3_distance(info.min, info.max)
                       : view.near / v3_dot(sight.direction, view.forward);
    track_pick pick = {0};
    if (trk_meshed_pick_ray(meshed, v3_add_scaled(sight.origin, sight.direction, start),
                            sight.direction, &pick.hit))
        return (track_pick){pick.hit.path, trk_meshed_locate_hit(meshed, &pick.hit), pick.hit};
    trk_vec3 point = {NAN, NAN, NAN};
    camera_point_on_plane(cam, cursor, ground, &point);
    pick.location = trk_meshed_locate(meshed, point.x, point.y);
    pick.path = pick.location.path;
    pick.location.hit = false;
    return pick;
}
