/* The physics of a full-size car, which knows its surroundings only by rays.
 *
 * The body is rigid and has a mass of 1, so each force is an acceleration. Each wheel is a ray that
 * carries a spring, a damper and a tyre. What is too stiff for a spring, such as the end of the
 * suspension's travel or a wall, moves the body out and takes an impulse. That never adds energy,
 * so a surface that appears inside the car lifts it and does not launch it. */
#ifndef TRACK_CAR_CHASSIS_H
#define TRACK_CAR_CHASSIS_H

#include <trackmesh/car.h>

#define CHASSIS_STEP (1.0 / 240)   /* seconds */
#define CHASSIS_CENTRE_HEIGHT 0.45 /* of its mass, at rest */

enum { CHASSIS_WHEELS = 4 };

typedef struct chassis {
    trk_vec3 centre, velocity;
    trk_vec3 forward, left, up;
    trk_vec3 spin; /* radians a second, about its own direction */
    double steer;  /* the control, as far as it has been followed */
    double steering;
    uint32_t wheels_on_road, wheels_on_ground;
} chassis;

typedef struct chassis_hit {
    double distance; /* negative if the ray starts under the ground */
    trk_vec3 normal;
    bool is_ground;
} chassis_hit;

typedef struct chassis_world {
    /* The first thing within `reach` along a unit vector. The ground counts only for a wheel. */
    bool (*cast)(const void *context, trk_vec3 origin, trk_vec3 direction, double reach,
                 bool is_wheel, chassis_hit *hit);
    const void *context;
} chassis_world;

/* The controls must be within their ranges. */
void tm_chassis_step(chassis *body, trk_car_controls controls, const chassis_world *world);

/* Turns the body and its motion by the least rotation from one unit vector to another. */
void tm_chassis_tilt(chassis *body, trk_vec3 from, trk_vec3 to);

#endif
