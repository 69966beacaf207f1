/* Queries: what lies at a point, and track coordinates. All are about the driving surface.
 *
 * s is the 3D arc length of the centre line from the first knot, and d the offset along the side
 * vector, positive to the left. Both are solved on the true curve, whatever the subdivision. */
#ifndef TRACKMESH_QUERY_H
#define TRACKMESH_QUERY_H

#include <trackmesh/mesh.h>

typedef struct trk_hit {
    size_t triangle; /* its number along the path */
    uint32_t chunk;
    trk_vec3 corners[3];
    trk_vec3 point; /* on the triangle */
    size_t path;    /* its index, from a meshed track; otherwise 0 */
} trk_hit;

/* The answer for one of many points. */
typedef struct trk_point_pick {
    size_t triangle; /* its number along the path */
    uint32_t chunk;  /* TRK_NO_CHUNK on a miss */
    uint32_t path;   /* its index, from a meshed track; otherwise 0 */
    double z;        /* of the triangle at the point; NaN on a miss */
} trk_point_pick;

typedef struct trk_location {
    bool hit;        /* decided by the triangles */
    size_t triangle; /* if hit */
    double x, y;     /* the point asked about */
    double s, d;     /* of the nearest place, on a miss */
    double z;        /* of the surface there; beside it, of its edge */
    double margin;   /* to the nearer edge, or past an open end; negative outside */
    size_t path;     /* its index, from a meshed track; otherwise 0 */
} trk_location;

typedef struct trk_locate_desc {
    double tolerance; /* points this near to the surface are hits too */
    bool follow;      /* the points are one journey, which keeps to its branch at a crossing */
    const trk_location *previous; /* optional: the journey's location before the first point */
} trk_locate_desc;

typedef struct trk_sample {
    double s;
    size_t span; /* it starts at the knot of this index */
    double t;    /* the span's parameter, from 0 to 1 */
    trk_vec3 position;
    trk_vec3 tangent, side, normal; /* unit vectors forwards, to the left and up; banked */
    double width_left, width_right;
    double bank;
    double curvature;      /* 1/m, in 3D; never negative */
    double plan_curvature; /* 1/m, seen from above; positive in a left turn */
} trk_sample;

/* Whether (x, y) is in the triangle, seen from above, or within `tolerance` metres of it. Either
 * winding will do. A triangle of no area contains only the points on it, and NaN is never in. */
TRK_API bool trk_triangle_contains(const trk_vec3 corners[3], double x, double y, double tolerance);

/* Finds the triangle that contains (x, y): the highest, and at one height the one with the smaller
 * |d|. Failing that, it finds the nearest within `tolerance`. `hit` is written only if one is. */
TRK_API bool trk_mesh_pick(const trk_mesh *mesh, double x, double y, double tolerance,
                           trk_hit *hit);

/* Picks `count` points, given as x, y pairs, as trk_mesh_pick does with no tolerance. It is faster,
 * as one point's wait for memory overlaps the next one's. Returns the number of hits. */
TRK_API size_t trk_mesh_pick_points(const trk_mesh *mesh, const double *xy, size_t count,
                                    trk_point_pick *picks);

/* Finds the first triangle that a ray meets, from either side. `direction` may have any length. */
TRK_API bool trk_mesh_pick_ray(const trk_mesh *mesh, trk_vec3 origin, trk_vec3 direction,
                               trk_hit *hit);

/* The track coordinates of (x, y). With an empty mesh or a point that is not finite, the result is
 * a miss whose s, d, z and margin are NaN. */
TRK_API trk_location trk_mesh_locate(const trk_mesh *mesh, double x, double y);

/* The track coordinates of a hit from the mesh as it is now, even where the surface is upright. */
TRK_API trk_location trk_mesh_locate_hit(const trk_mesh *mesh, const trk_hit *hit);

/* The track coordinates of the place on the surface that is nearest in space, which is right under
 * a bridge and upside down in a loop. It is a hit if its margin is not negative, however high the
 * point. `height`, which may be NULL, gets the point's distance along the normal there. */
TRK_API trk_location trk_mesh_locate_3d(const trk_mesh *mesh, trk_vec3 point, double *height);

/* Locates `count` points, given as x, y pairs. `desc` may be NULL. */
TRK_API void trk_mesh_locate_points(const trk_mesh *mesh, const double *xy, size_t count,
                                    const trk_locate_desc *desc, trk_location *locations);

/* The centre line at s, which wraps on a closed path and is clamped to an open one. With an empty
 * mesh or an s that is not finite, every real number in the result is NaN. */
TRK_API trk_sample trk_mesh_sample(const trk_mesh *mesh, double s);

/* Samples `count` distances. It is quickest if they are in order. */
TRK_API void trk_mesh_sample_points(const trk_mesh *mesh, const double *s, size_t count,
                                    trk_sample *samples);

/* The centre line at parameter t of a span; both are clamped. With t = 0 it gives a knot's s and
 * the direction that leaves it, and with t = 1 the direction that arrives at the next. */
TRK_API trk_sample trk_mesh_sample_span(const trk_mesh *mesh, size_t span, double t);

/* The point at (s, d): the inverse of locating. s is treated as in trk_mesh_sample. */
TRK_API trk_vec3 trk_mesh_place(const trk_mesh *mesh, double s, double d);

/* Places `count` points, given as s, d pairs. */
TRK_API void trk_mesh_place_points(const trk_mesh *mesh, const double *sd, size_t count,
                                   trk_vec3 *points);

#endif
