/* Rotations as unit quaternions. */
#ifndef BASE_QUATERNION_H
#define BASE_QUATERNION_H

#include "base/vec3.h"

typedef struct quaternion {
    double x, y, z, w;
} quaternion;

/* The rotation that takes the axes to these three, which are orthonormal and right-handed. Its w is
 * not negative. */
static inline quaternion quaternion_of_axes(trk_vec3 x, trk_vec3 y, trk_vec3 z) {
    /* Each row is the quaternion times four times one of its parts. The largest part is safest. */
    const quaternion rows[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const double diagonal[] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = diagonal[i] > diagonal[best] ? i : best;
    quaternion q = rows[best];
    double scale = (q.w < 0 ? -1 : 1) / sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (quaternion){q.x * scale + 0.0, q.y * scale + 0.0, q.z * scale + 0.0, q.w * scale + 0.0};
}

#endif
