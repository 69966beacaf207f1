#include "track/car/chassis.h"

#include "base/vec3.h"
#include "track/models/models.h"

#define GRAVITY 9.81

/* The body. Its inertia about its own axes is in square metres. */
#define ROLL_INERTIA 0.45
#define PITCH_INERTIA 1.5
#define YAW_INERTIA 1.6
#define DRAG 5e-4 /* times the square of the speed, as is the next */
#define DOWNFORCE 15e-4
#define WALL_COSINE 0.7 /* what is steeper than this, from the body, is a wall */
#define AIR_DAMPING 3.0 /* of the spin, each second; it lands a jumping car on its wheels */

/* The suspension. */
#define BOUNCE (2 * PI * 1.8) /* radians a second */
#define DAMPING 0.6           /* as a share of critical */
#define SAG (GRAVITY / (BOUNCE * BOUNCE))
#define TRAVEL 0.1       /* upwards from rest */
#define RAY_HEIGHT 1.0   /* above the bottom of a wheel at rest; it climbs any lower step */
#define LEAST_COSINE 0.3 /* of the angle between the body and what a wheel can stand on */

/* The tyres. The rear ones hold more, so that the car runs wide before it would spin. */
#define FRONT_GRIP 1.45
#define REAR_GRIP 1.75
#define GROUND_GRIP 0.6 /* as a share of the road's */
#define MOST_HOLD 0.97  /* of its grip, that a tyre spends on holding its line */
#define PEAK_SLIP 0.06  /* radians */
#define CRAWL 4.0       /* m/s; slip is measured against at least this, or a step would overshoot */
#define ROLL_CENTRE 0.3 /* the height at which their forces reach the body */
#define ROAD_RESISTANCE 0.015
#define GROUND_RESISTANCE 0.12

/* The controls. */
#define MOST_THRUST 7.0
#define POWER 190.0 /* watts for each kilogram */
#define BRAKING 12.0
#define REVERSE_SPEED 10.0
#define STANDSTILL 0.3   /* m/s */
#define FULL_LOCK 0.55   /* radians */
#define CORNERING 15.0   /* the acceleration that full steering asks for */
#define STEER_TIME 0.3   /* seconds from straight to full, */
#define RETURN_TIME 0.15 /* and back */

enum { WHEELS = CHASSIS_WHEELS };

/* ---- The rigid body -------------------------------------------------------------------------- */

static trk_vec3 arm_to(const chassis *body, double ahead, double left, double up) {
    return v3_add_scaled(v3_add_scaled(v3_scale(body->forward, ahead), body->left, left), body->up,
                         up);
}

static trk_vec3 velocity_at(const chassis *body, trk_vec3 arm) {
    return v3_add(body->velocity, v3_cross(body->spin, arm));
}

static trk_vec3 spin_from(const chassis *body, trk_vec3 arm, trk_vec3 impulse) {
    trk_vec3 moment = v3_cross(arm, impulse);
    return arm_to(body, v3_dot(moment, body->forward) / ROLL_INERTIA,
                  v3_dot(moment, body->left) / PITCH_INERTIA,
                  v3_dot(moment, body->up) / YAW_INERTIA);
}

static void push(chassis *body, trk_vec3 arm, trk_vec3 impulse) {
    body->velocity = v3_add(body->velocity, impulse);
    body->spin = v3_add(body->spin, spin_from(body, arm, impulse));
}

/* Takes away the speed at which a point of the body closes on a surface. */
static void stop_against(chassis *body, trk_vec3 arm, trk_vec3 normal) {
    double closing = -v3_dot(velocity_at(body, arm), normal);
    double give = 1 + v3_dot(v3_cross(spin_from(body, arm, normal), arm), normal);
    if (closing > 0)
        push(body, arm, v3_scale(normal, closing / give));
}

/* By the angle that is the length of `rotation`. */
static trk_vec3 rotated(trk_vec3 v, trk_vec3 rotation) {
    double angle = v3_length(rotation);
    trk_vec3 axis = v3_unit(rotation), across = v3_cross(axis, v);
    return v3_add_scaled(v3_add_scaled(v, across, sin(angle)), v3_cross(axis, across),
                         1 - cos(angle));
}

static void rotate_axes(chassis *body, trk_vec3 rotation) {
    body->forward = v3_unit(rotated(body->forward, rotation));
    body->left = v3_unit(v3_cross(rotated(body->up, rotation), body->forward));
    body->up = v3_cross(body->forward, body->left);
}

void tm_chassis_tilt(chassis *body, trk_vec3 from, trk_vec3 to) {
    trk_vec3 axis = v3_cross(from, to);
    trk_vec3 rotation = v3_scale(v3_unit(axis), atan2(v3_length(axis), v3_dot(from, to)));
    rotate_axes(body, rotation);
    body->velocity = rotated(body->velocity, rotation);
    body->spin = rotated(body->spin, rotation);
}

/* ---- Wheels ---------------------------------------------------------------------------------- */

typedef struct wheel {
    double ahead, left; /* of the centre */
    chassis_hit hit;
    double rise; /* from its place at rest; it touches nothing if this is below -SAG */
} wheel;

static wheel cast_wheel(const chassis *body, int number, const chassis_world *world) {
    wheel own = {(number < 2 ? 1 : -1) * CAR_WHEELBASE / 2,
                 (number % 2 ? -1 : 1) * CAR_WHEEL_SPREAD / 2, .rise = -INFINITY};
    trk_vec3 top = arm_to(body, own.ahead, own.left, RAY_HEIGHT - CHASSIS_CENTRE_HEIGHT);
    if (world->cast(world->context, v3_add(body->centre, top), v3_scale(body->up, -1),
                    RAY_HEIGHT + SAG, true, &own.hit) &&
        v3_dot(own.hit.normal, body->up) > LEAST_COSINE)
        own.rise = RAY_HEIGHT - own.hit.distance;
    return own;
}

static bool touches(const wheel *own) {
    return own->rise > -SAG;
}

static trk_vec3 arm_of_wheel(const chassis *body, const wheel *own) {
    return arm_to(body, own->ahead, own->left, ROLL_CENTRE - CHASSIS_CENTRE_HEIGHT);
}

static double load_on(const chassis *body, const wheel *own) {
    double closing = -v3_dot(velocity_at(body, arm_of_wheel(body, own)), own->hit.normal);
    double squeeze = SAG + lesser(own->rise, TRAVEL);
    return greater(BOUNCE * BOUNCE * squeeze + 2 * DAMPING * BOUNCE * closing, 0) / WHEELS;
}

/* The way that a wheel rolls. Each front one is square to the line from the centre of the turn, as
 * with Ackermann's linkage. */
static trk_vec3 heading_of(const chassis *body, const wheel *own) {
    double slope = own->ahead > 0 ? tan(body->steering) : 0;
    trk_vec3 way = arm_to(body, CAR_WHEELBASE - own->left * slope, CAR_WHEELBASE * slope, 0);
    return v3_unit(v3_add_scaled(way, own->hit.normal, -v3_dot(way, own->hit.normal)));
}

/* What the driver asks of all four tyres together. */
typedef struct effort {
    double thrust, braking;
} effort;

/* Holding the line comes first, and the thrust and the brakes get the grip that is left. */
static trk_vec3 force_of_wheel(const chassis *body, const wheel *own, effort asked) {
    trk_vec3 along = heading_of(body, own), across = v3_cross(own->hit.normal, along);
    trk_vec3 velocity = velocity_at(body, arm_of_wheel(body, own));
    double load = load_on(body, own), speed = v3_dot(velocity, along);
    double grip =
        load * (own->ahead > 0 ? FRONT_GRIP : REAR_GRIP) * (own->hit.is_ground ? GROUND_GRIP : 1);
    double slip = v3_dot(velocity, across) / greater(fabs(speed), CRAWL);
    double hold = -MOST_HOLD * grip * tanh(slip / PEAK_SLIP);
    double spare = sqrt(grip * grip - hold * hold);
    double resistance =
        asked.braking / WHEELS + load * (own->hit.is_ground ? GROUND_RESISTANCE : ROAD_RESISTANCE);
    double drive = asked.thrust / WHEELS - resistance * clamp(speed / STANDSTILL, -1, 1);
    return v3_add_scaled(v3_add_scaled(v3_scale(own->hit.normal, load), across, hold), along,
                         clamp(drive, -spare, spare));
}

static void end_travel(chassis *body, const wheel wheels[WHEELS]) {
    double excess = 0;
    for (const wheel *own = wheels; own < wheels + WHEELS; own++)
        excess = greater(excess, own->rise - TRAVEL);
    /* A stop at one wheel undoes a little of those at the others, so they take several turns. */
    for (int turn = 0; excess > 0 && turn < 4 * WHEELS; turn++)
        if (wheels[turn % WHEELS].rise > TRAVEL)
            stop_against(body, arm_of_wheel(body, &wheels[turn % WHEELS]),
                         wheels[turn % WHEELS].hit.normal);
    body->centre = v3_add_scaled(body->centre, body->up, excess);
}

/* A ray to each corner of the body keeps it out of barriers. */
static void meet_walls(chassis *body, const chassis_world *world) {
    for (int i = 0; i < 4; i++) {
        trk_vec3 arm =
            arm_to(body, (i < 2 ? 1 : -1) * CAR_LENGTH / 2, (i % 2 ? -1 : 1) * CAR_WIDTH / 2, 0);
        trk_vec3 way = v3_unit(arm);
        chassis_hit hit;
        if (!world->cast(world->context, body->centre, way, v3_length(arm), false, &hit) ||
            fabs(v3_dot(hit.normal, body->up)) > WALL_COSINE)
            continue;
        double depth = (hit.distance - v3_length(arm)) * v3_dot(way, hit.normal);
        body->centre = v3_add_scaled(body->centre, hit.normal, depth);
        stop_against(body, arm, hit.normal);
    }
}

/* ---- Controls -------------------------------------------------------------------------------- */

static void follow_steering(chassis *body, double steer, double speed) {
    bool returns = (steer - body->steer) * body->steer < 0;
    double most = CHASSIS_STEP / (returns ? RETURN_TIME : STEER_TIME);
    body->steer += clamp(steer - body->steer, -most, most);
    double useful = atan2(CAR_WHEELBASE * CORNERING, speed * speed) + PEAK_SLIP / 2;
    body->steering = body->steer * lesser(useful, FULL_LOCK);
}

static effort effort_of(trk_car_controls controls, double speed) {
    if (controls.throttle == 0 && controls.brake > 0 && speed < STANDSTILL)
        return (effort){-controls.brake * MOST_THRUST * clamp(1 + speed / REVERSE_SPEED, 0, 1), 0};
    return (effort){controls.throttle * lesser(MOST_THRUST, POWER / fabs(speed)),
                    controls.brake * BRAKING};
}

/* A tyre has a force only while it slips, so a car that is left on a slope would creep. */
static void hold_parked(chassis *body) {
    if (body->wheels_on_road + body->wheels_on_ground < WHEELS - 1 ||
        v3_length(body->velocity) > STANDSTILL)
        return;
    body->velocity = v3_scale(body->up, v3_dot(body->velocity, body->up));
    body->spin = v3_add_scaled(body->spin, body->up, -v3_dot(body->spin, body->up));
}

void tm_chassis_step(chassis *body, trk_car_controls controls, const chassis_world *world) {
    double speed = v3_dot(body->velocity, body->forward);
    follow_steering(body, controls.steer, speed);
    effort asked = effort_of(controls, speed);
    const chassis before = *body;
    wheel wheels[WHEELS];
    body->wheels_on_road = body->wheels_on_ground = 0;
    for (int i = 0; i < WHEELS; i++) {
        wheels[i] = cast_wheel(&before, i, world);
        if (!touches(&wheels[i]))
            continue;
        ++*(wheels[i].hit.is_ground ? &body->wheels_on_ground : &body->wheels_on_road);
        push(body, arm_of_wheel(body, &wheels[i]),
             v3_scale(force_of_wheel(&before, &wheels[i], asked), CHASSIS_STEP));
    }
    trk_vec3 force = v3_add_scaled((trk_vec3){0, 0, -GRAVITY}, before.velocity,
                                   -DRAG * v3_length(before.velocity));
    force = v3_add_scaled(force, body->up, -DOWNFORCE * speed * speed);
    body->velocity = v3_add_scaled(body->velocity, force, CHASSIS_STEP);
    if (body->wheels_on_road + body->wheels_on_ground == 0)
        body->spin = v3_scale(body->spin, 1 - AIR_DAMPING * CHASSIS_STEP);
    if (asked.thrust == 0)
        hold_parked(body);
    end_travel(body, wheels);
    meet_walls(body, world);
    body->centre = v3_add_scaled(body->centre, body->velocity, CHASSIS_STEP);
    rotate_axes(body, v3_scale(body->spin, CHASSIS_STEP));
}
