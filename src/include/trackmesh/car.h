/* A simple car to try a track with: a rigid body on four springs, each of which finds the road with
 * a ray. It is made to be easy to drive with keys, so it never spins or locks its wheels. It has
 * the shape of TRK_MODEL_CAR. */
#ifndef TRACKMESH_CAR_H
#define TRACKMESH_CAR_H

#include <trackmesh/ground.h>

/* Each is clamped to its range, and NaN is 0. They may jump, as keys do. */
typedef struct trk_car_controls {
    double throttle; /* from 0 to 1 */
    double brake;    /* from 0 to 1; held at a standstill, it reverses */
    double steer;    /* from -1 to 1, to the left; 1 is as far as the tyres allow at this speed */
} trk_car_controls;

typedef struct trk_car_info {
    trk_vec3 position;          /* of the model's origin, which is on the road when it rests */
    trk_vec3 forward, left, up; /* unit vectors */
    double scale;               /* of the model: 1, but less on a road under 8 m wide */
    trk_vec3 velocity;
    double speed;            /* forwards, in m/s; negative in reverse */
    double steering;         /* the angle of the front wheels, to the left */
    uint32_t wheels_on_road; /* on any part of a profile */
    uint32_t wheels_on_ground;
    uint32_t rescues; /* how often it has fallen or rolled over, and been put back on the road */
} trk_car_info;

typedef struct trk_car trk_car;

/* A car at rest at s on the path at `index`, facing along it. The meshed track must outlive it, and
 * lends its allocator. Errors: INPUT if there is no such path, or nothing there to drive on, as
 * with rails; MEMORY. */
TRK_API trk_car *trk_car_create(const trk_meshed *meshed, size_t index, double s, trk_error *error);

/* Accepts NULL. */
TRK_API void trk_car_destroy(trk_car *car);

/* Drives on for this long, or for a quarter of a second if that is less. Its own steps are fixed,
 * so the result does not depend on the frame rate. The meshed track may have been updated since the
 * last call: the car then rises, sinks and tilts with the road under it. Off the road it drives on
 * `ground`, which may differ from call to call; if that is NULL, it falls. Errors: MEMORY. */
TRK_API bool trk_car_drive(trk_car *car, trk_car_controls controls, const trk_ground *ground,
                           double seconds, trk_error *error);

/* Puts it at rest in the middle of the road that is nearest to where it last was on one. */
TRK_API void trk_car_rescue(trk_car *car);

TRK_API trk_car_info trk_car_describe(const trk_car *car);

#endif
