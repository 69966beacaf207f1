/* Posing a car, and following it. */
#include "render/car.h"

static const trk_vec3 UPWARDS = {0, 0, 1};

/* In metres, for a full-size car. */
static const double CAR_LENGTH = 4.4;
static const double NARROWEST_ROAD = 8;
static const double CHASE_BEHIND = 7;
static const double CHASE_ABOVE = 2.5;

static const double CHASE_DIP = 0.15;         /* radians below the car's own direction */
static const double CHASE_LAG_SECONDS = 0.18; /* it also smooths a log's jitter */
static const double DISC_BELOW_UNITS = 16;    /* of the car's length; a disc is that wide */

/* The unit vector at right angles to `normal` that is nearest `direction`, or else `otherwise`. */
static trk_vec3 in_plane(trk_vec3 direction, trk_vec3 normal, trk_vec3 otherwise) {
    trk_vec3 flat = v3_add_scaled(direction, normal, -v3_dot(direction, normal));
    return v3_length(flat) > 1e-3 * v3_length(direction) ? v3_unit(flat) : otherwise;
}

scene_car car_on_track(const trk_meshed *meshed, size_t index, double s, trk_vec3 position,
                       trk_vec3 heading, colour ink) {
    scene_car car = {position, .forward = {1, 0, 0}, UPWARDS, .scale = 1, ink};
    trk_meshed_path path;
    if (meshed && index < trk_meshed_describe(meshed).path_count &&
        trk_meshed_find(meshed, trk_meshed_id(meshed, index), &path)) {
        trk_sample here = trk_mesh_sample(path.mesh, s - path.start);
        double width = trk_mesh_describe(path.mesh).typical_width;
        if (!isnan(here.s)) {
            car.forward = here.tangent;
            car.up = here.normal;
            car.scale = width > 0 ? lesser(width / NARROWEST_ROAD, 1) : 1;
        }
    }
    car.forward = in_plane(heading, car.up, car.forward);
    return car;
}

bool car_is_disc(const scene_car *car, const camera *cam) {
    camera scaled = camera_in_line_units(cam);
    return CAR_LENGTH * car->scale < DISC_BELOW_UNITS * camera_scale_at(&scaled, car->position);
}

void camera_chase(camera *cam, const scene_car *car, double seconds) {
    trk_vec3 ahead = car->forward;
    trk_vec3 up = car->up;
    if (cam->mode == CAMERA_RIDE) {
        double lag = exp(-seconds / CHASE_LAG_SECONDS);
        trk_vec3 between = v3_lerp(up, cam->ride.up, lag);
        up = v3_dot(between, up) > 0 ? v3_unit(between) : up;
        trk_vec3 before = in_plane(cam->ride.forward, cam->ride.up, ahead);
        ahead = in_plane(v3_lerp(ahead, before, lag), up, ahead);
    }
    cam->mode = CAMERA_RIDE;
    cam->ride.height = CHASE_ABOVE * car->scale;
    cam->ride.eye = v3_add_scaled(v3_add_scaled(car->position, ahead, -CHASE_BEHIND * car->scale),
                                  up, cam->ride.height);
    cam->ride.forward = v3_add_scaled(v3_scale(ahead, cos(CHASE_DIP)), up, -sin(CHASE_DIP));
    cam->ride.up = up;
}
