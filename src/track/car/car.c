/* A car on a track: its chassis, the collider that its rays meet, and its place on the road.
 *
 * The chassis is always full size. For a smaller car, lengths are divided by its scale and times by
 * the root of that, which leaves gravity as it is. */
#include <trackmesh/car.h>
#include <trackmesh/physics.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "core/mesh/edges.h"
#include "platform/memory.h"
#include "track/car/chassis.h"
#include "track/surface/cross_section.h"
#include "track/surface/meshed.h"

#define FULL_SIZE_ROAD 8.0 /* the narrowest */
#define LONGEST_DRIVE 0.25 /* seconds */
#define LONGEST_FALL 2.5   /* seconds with no wheel down, at full size */
#define ROLLED_COSINE 0.7
#define END_ROOM 5.0 /* that a car keeps from the end of a road when it is put there */

struct trk_car {
    const trk_meshed *meshed;
    trk_allocator allocator;
    trk_collider *collider;
    uint64_t revision; /* of the meshed track, as the collider has it */
    double scale;
    chassis body;
    double time_left; /* of the last call: less than a step */
    double falling;   /* for how long */
    trk_vec3 last_on_road;
    struct seat {
        bool is_known;
        double height; /* of the car's centre over the road */
        trk_vec3 normal;
    } seat;
    uint32_t rescues;
};

static trk_vec3 centre_of(const trk_car *car) {
    return v3_scale(car->body.centre, car->scale);
}

/* ---- Rays ------------------------------------------------------------------------------------ */

typedef struct surroundings {
    const trk_car *car;
    const trk_ground *ground;
    bool was_on_road;
} surroundings;

/* The land is taken as flat about the point where the ray meets it, which a second try finds. */
static double distance_to_ground(const trk_ground *ground, trk_vec3 origin, trk_vec3 direction,
                                 double reach, trk_vec3 *normal) {
    double distance = reach;
    for (int i = 0; i < 2; i++) {
        trk_vec3 at = v3_add_scaled(origin, direction, clamp(distance, 0, reach));
        at.z = trk_ground_height(ground, at.x, at.y, normal);
        double approach = v3_dot(direction, *normal);
        distance = approach < 0 ? v3_dot(v3_sub(at, origin), *normal) / approach : INFINITY;
    }
    return distance;
}

/* The road comes first: a ground that was made before the last edit may still lie over it. */
static bool cast(const void *context, trk_vec3 origin, trk_vec3 direction, double reach,
                 bool is_wheel, chassis_hit *hit) {
    const surroundings *around = context;
    double scale = around->car->scale;
    origin = v3_scale(origin, scale);
    trk_contact contact;
    if (trk_collider_cast(around->car->collider, origin, direction, reach * scale, &contact)) {
        *hit = (chassis_hit){contact.distance / scale, contact.normal, false};
        return true;
    }
    if (!is_wheel || !around->ground)
        return false;
    hit->is_ground = true;
    hit->distance =
        distance_to_ground(around->ground, origin, direction, reach * scale, &hit->normal) / scale;
    return hit->distance <= reach && (hit->distance >= 0 || !around->was_on_road);
}

/* ---- Its place on the road ------------------------------------------------------------------- */

static trk_sample sample_path(const trk_meshed *meshed, size_t index, double s) {
    return trk_mesh_sample(trk_meshed_mesh(meshed, index),
                           s - meshed->paths[meshed->ids[index]].start);
}

static void put_on_road(trk_car *car, size_t index, double s) {
    trk_sample at = sample_path(car->meshed, index, s);
    double start = car->meshed->paths[car->meshed->ids[index]].start;
    if (!tm_mesh_is_loop(trk_meshed_mesh(car->meshed, index))) {
        double length = trk_mesh_describe(trk_meshed_mesh(car->meshed, index)).length;
        double room = lesser(END_ROOM * car->scale, length / 2);
        at = sample_path(car->meshed, index, start + clamp(at.s, room, length - room));
    }
    trk_vec3 foot =
        trk_meshed_place(car->meshed, index, start + at.s, (at.width_left - at.width_right) / 2);
    car->body = (chassis){
        .centre = v3_add_scaled(v3_scale(foot, 1 / car->scale), at.normal, CHASSIS_CENTRE_HEIGHT),
        .forward = at.tangent,
        .left = v3_cross(at.normal, at.tangent),
        .up = at.normal};
    car->falling = 0;
    car->last_on_road = foot;
    car->seat = (struct seat){true, CHASSIS_CENTRE_HEIGHT * car->scale, at.normal};
}

static struct seat find_seat(const trk_car *car, trk_vec3 centre) {
    double height;
    trk_location at = trk_meshed_locate_3d(car->meshed, centre, &height);
    if (isnan(at.s) || at.margin < -tm_mesh_overhang(trk_meshed_mesh(car->meshed, at.path)))
        return (struct seat){0};
    return (struct seat){true, height, sample_path(car->meshed, at.path, at.s).normal};
}

/* If a road is still over or under the car, puts it back as it was on the old one. */
static void follow_road(trk_car *car) {
    if (!car->seat.is_known)
        return;
    trk_vec3 centre = centre_of(car);
    struct seat now = find_seat(car, centre);
    if (!now.is_known) { /* from far above or below a bank, the nearest place on it is its edge */
        centre.z = trk_meshed_locate(car->meshed, centre.x, centre.y).z;
        now = find_seat(car, centre);
    }
    if (!now.is_known)
        return;
    centre = v3_add_scaled(centre, now.normal, car->seat.height - now.height);
    car->body.centre = v3_scale(centre, 1 / car->scale);
    tm_chassis_tilt(&car->body, car->seat.normal, now.normal);
}

void trk_car_rescue(trk_car *car) {
    double height;
    trk_location at = trk_meshed_locate_3d(car->meshed, car->last_on_road, &height);
    if (!isnan(at.s)) {
        put_on_road(car, at.path, at.s);
        car->rescues++;
    }
}

/* ---- The car --------------------------------------------------------------------------------- */

static bool can_be_driven(const trk_mesh *mesh) {
    cross_section section;
    tm_cross_section_read(&section, mesh);
    return section.deck.count > 0 && section.width > 0 && trk_mesh_describe(mesh).length > 0;
}

static bool check_place(const trk_meshed *meshed, size_t index, double s, trk_error *error) {
    if (index >= meshed->path_count)
        return FAIL(error, TRK_ERROR_INPUT, "the track has no path %zu to put a car on", index);
    if (!isfinite(s))
        return FAIL(error, TRK_ERROR_INPUT, "a car's place along its path must be finite");
    return can_be_driven(trk_meshed_mesh(meshed, index)) ||
           FAIL(error, TRK_ERROR_INPUT, "this path has no road for a car to drive on");
}

trk_car *trk_car_create(const trk_meshed *meshed, size_t index, double s, trk_error *error) {
    if (!check_place(meshed, index, s, error))
        return NULL;
    trk_car *car = tm_allocate(&meshed->allocator, 1, sizeof *car);
    if (!car) {
        fail_memory(error);
        return NULL;
    }
    double width = trk_mesh_describe(trk_meshed_mesh(meshed, index)).typical_width;
    *car = (trk_car){.meshed = meshed,
                     .allocator = meshed->allocator,
                     .collider = trk_collider_create(meshed, error),
                     .revision = trk_meshed_describe(meshed).revision,
                     .scale = lesser(width / FULL_SIZE_ROAD, 1)};
    if (!car->collider) {
        trk_car_destroy(car);
        return NULL;
    }
    put_on_road(car, index, s);
    return car;
}

void trk_car_destroy(trk_car *car) {
    if (!car)
        return;
    trk_allocator allocator = car->allocator;
    trk_collider_destroy(car->collider);
    tm_release(&allocator, car);
}

static double within(double value, double low, double high) {
    return isnan(value) ? 0 : clamp(value, low, high);
}

static void step(trk_car *car, trk_car_controls controls, const trk_ground *ground) {
    surroundings around = {car, ground, car->body.wheels_on_road > 0};
    tm_chassis_step(&car->body, controls, &(chassis_world){cast, &around});
    trk_vec3 centre = centre_of(car);
    if (car->body.wheels_on_road > 0)
        car->last_on_road = centre;
    bool is_down = car->body.wheels_on_road + car->body.wheels_on_ground > 0;
    car->falling = is_down ? 0 : car->falling + CHASSIS_STEP;
    bool has_rolled = !is_down && ground && car->body.up.z < ROLLED_COSINE &&
                      centre.z < trk_ground_height(ground, centre.x, centre.y, NULL);
    if (has_rolled || car->falling > LONGEST_FALL)
        trk_car_rescue(car);
}

bool trk_car_drive(trk_car *car, trk_car_controls controls, const trk_ground *ground,
                   double seconds, trk_error *error) {
    uint64_t revision = trk_meshed_describe(car->meshed).revision;
    if (revision != car->revision) {
        if (!trk_collider_update(car->collider, car->meshed, error))
            return false;
        car->revision = revision;
        follow_road(car);
    }
    controls = (trk_car_controls){within(controls.throttle, 0, 1), within(controls.brake, 0, 1),
                                  within(controls.steer, -1, 1)};
    car->time_left += within(seconds, 0, LONGEST_DRIVE) / sqrt(car->scale);
    int steps = (int)(car->time_left / CHASSIS_STEP + 1e-6);
    car->time_left -= steps * CHASSIS_STEP;
    for (int i = 0; i < steps; i++)
        step(car, controls, ground);
    car->seat = car->body.wheels_on_ground < CHASSIS_WHEELS ? find_seat(car, centre_of(car))
                                                            : (struct seat){0};
    return true;
}

trk_car_info trk_car_describe(const trk_car *car) {
    const chassis *body = &car->body;
    /* Going on for the time that is left over keeps the motion even at any frame rate. */
    trk_vec3 centre = v3_add_scaled(body->centre, body->velocity, car->time_left);
    trk_vec3 velocity = v3_scale(body->velocity, sqrt(car->scale));
    return (trk_car_info){
        .position = v3_scale(v3_add_scaled(centre, body->up, -CHASSIS_CENTRE_HEIGHT), car->scale),
        .forward = body->forward,
        .left = body->left,
        .up = body->up,
        .scale = car->scale,
        .velocity = velocity,
        .speed = v3_dot(velocity, body->forward),
        .steering = body->steering,
        .wheels_on_road = body->wheels_on_road,
        .wheels_on_ground = body->wheels_on_ground,
        .rescues = car->rescues};
}
