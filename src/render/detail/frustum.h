/* What a camera can see, for culling. It makes no GL call. */
#ifndef RENDER_DETAIL_FRUSTUM_H
#define RENDER_DETAIL_FRUSTUM_H

#include "render/camera.h"

enum { SIDE_COUNT = 4 };

/* A place is inside a side if dot(normal, place - eye) <= reach. */
typedef struct frustum {
    camera_view view;
    trk_vec3 normals[SIDE_COUNT];
    double reaches[SIDE_COUNT];
    double units_per_pixel;
    double floor; /* the lowest z that a shadow can fall on */
} frustum;

/* The metres to a window unit, over whatever is in view of something. */
typedef struct scales {
    double least, most;
} scales;

frustum frustum_of(const camera *cam, double floor);

bool frustums_equal(const frustum *a, const frustum *b);

/* Of a sphere. Its `most` is 0 if neither the sphere nor its shadow can be in view. */
scales frustum_scales(const frustum *sides, trk_vec3 centre, double radius);

#endif
