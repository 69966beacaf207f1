/* The sun, and the squares of the world that its shadow maps cover. It makes no GL call.
 *
 * One map cannot be sharp both at the driver's feet and a mile away. So the view is cut into slices
 * by depth, each several times as deep as the last, and each slice gets a map of its own: cascaded
 * shadow maps (Dimitrov, 2007).
 *
 *     eye <|-|---|---------|---------------------------|
 *           0  1      2                  3
 *
 * A map's size changes in steps, and it moves by whole texels, so that the edges of shadows stay
 * still while the camera moves. */
#ifndef RENDER_DETAIL_SUNLIGHT_H
#define RENDER_DETAIL_SUNLIGHT_H

#include "render/camera.h"

enum { MAX_CASCADES = 4 };

/* A map reaches this many times its side along the sun's rays, as in frame.glsl. */
#define CASCADE_DEPTH_SIDES 8.0

/* Unit vectors: the two sides of a shadow map, and the way to the sun. */
typedef struct sun_axes {
    trk_vec3 across, upwards, back;
} sun_axes;

sun_axes sun_axes_make(void);

/* Where the shadow of a point falls on the level at `z`, or the point itself if it is lower. */
trk_vec3 shadow_on_level(trk_vec3 point, double z);

typedef struct cascade {
    trk_vec3 centre;   /* along the sun's axes, from the eye */
    double side;       /* in metres */
    double start, end; /* the depths in the view between which it serves */
} cascade;

/* Fits at most `most` maps, each of `texels` a side, to what the camera sees of `bounds`. Returns
 * their number, which is 0 if that is nothing. */
size_t cascades_fit(const camera *cam, box3 bounds, int texels, size_t most, cascade *cascades);

/* Whether the shadow of a model within this sphere may fall where a map serves. */
bool cascade_may_need(const cascade *map, const camera_view *view, trk_vec3 centre, double radius);

#endif
