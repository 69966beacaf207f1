/* Cars as a scene shows them: a small model that leans with the road, or a disc from afar. It makes
 * no GL call. */
#ifndef RENDER_CAR_H
#define RENDER_CAR_H

#include "render/camera.h"
#include "study/colours.h"

typedef struct scene_car {
    trk_vec3 position;    /* on the road, midway between the wheels */
    trk_vec3 forward, up; /* unit vectors at right angles */
    double scale;         /* 1 is a full-size car */
    colour ink;
} scene_car;

/* The car at `position`, which is at or beside `s` on the path at `index`. It points along
 * `heading`, or along the track if that is zero, and is scaled down to suit a narrow track. A place
 * that is not on the track, such as an `s` of NaN, gives a level car. */
scene_car car_on_track(const trk_meshed *meshed, size_t index, double s, trk_vec3 position,
                       trk_vec3 heading, colour ink);

/* Whether the car is too small on screen to make out, and so is drawn as a disc. */
bool car_is_disc(const scene_car *car, const camera *cam);

/* Enters ride mode behind the car. The camera swings round after it with a short lag; `seconds` is
 * the time since the last call, and INFINITY puts it straight behind. */
void camera_chase(camera *cam, const scene_car *car, double seconds);

#endif
