/* Locates a point in space. Seen from above, a car under a bridge is on the bridge, and one at the
 * top of a loop is on the way in. So the search is for the nearest triangle in three dimensions,
 * and the solver goes on from there to the true curve. */
#include <trackmesh/query.h>

#include "core/query/descend.h"

#define FAR_AWAY 1e12 /* from further than this, every place is as near as any other */

/* Its scores are squares of distances. */
struct space_seeker {
    struct descent descent;
    trk_vec3 point;
    const struct chunk *chunk;
    uint32_t triangle;
};

static double squared_length(trk_vec3 v) {
    return v3_dot(v, v);
}

static double distance_to_box(const struct descent *descent, trk_vec3 min, trk_vec3 max) {
    trk_vec3 point = ((const struct space_seeker *)descent)->point;
    return squared_length(v3_sub(point, v3_min(v3_max(point, min), max)));
}

/* To its plane if the point is over the triangle, and otherwise to the nearest side. */
static double distance_to_triangle(const trk_vec3 corners[3], trk_vec3 point) {
    trk_vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    bool is_over = squared_length(normal) > 0;
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        trk_vec3 side = v3_sub(corners[(i + 1) % 3], corners[i]), gap = v3_sub(point, corners[i]);
        double share = clamp(v3_dot(gap, side) / squared_length(side), 0, 1); /* NaN gives 0 */
        least = lesser(least, squared_length(v3_add_scaled(gap, side, -share)));
        is_over = is_over && v3_dot(v3_cross(side, gap), normal) >= 0;
    }
    double height = v3_dot(v3_sub(point, corners[0]), normal);
    return is_over ? height * height / squared_length(normal) : least;
}

static void try_triangle(struct descent *descent, const struct chunk *chunk, uint32_t triangle) {
    struct space_seeker *seeker = (struct space_seeker *)descent;
    trk_vec3 c[3];
    chunk_triangle(chunk, triangle, c);
    if (distance_to_box(descent, v3_min(c[0], v3_min(c[1], c[2])),
                        v3_max(c[0], v3_max(c[1], c[2]))) >= descent->limit)
        return;
    double distance = distance_to_triangle(c, seeker->point);
    if (distance < descent->limit) {
        descent->limit = distance;
        seeker->chunk = chunk;
        seeker->triangle = triangle;
    }
}

trk_location trk_mesh_locate_3d(const trk_mesh *mesh, trk_vec3 point, double *height) {
    const trk_vec3 far = {FAR_AWAY, FAR_AWAY, FAR_AWAY};
    struct space_seeker seeker = {.descent = {mesh, distance_to_box, try_triangle, INFINITY},
                                  .point = v3_min(v3_max(point, v3_scale(far, -1)), far)};
    trk_hit hit = {.triangle = SIZE_MAX, .point = point};
    if (mesh->tree.first) {
        tm_descend(&seeker.descent);
        hit.triangle = 2 * (size_t)tree_before(&mesh->tree, seeker.chunk).quads + seeker.triangle;
    }
    trk_location location = trk_mesh_locate_hit(mesh, &hit);
    location.hit = location.margin >= 0;
    location.triangle *= location.hit;
    if (height) {
        trk_sample at = trk_mesh_sample(mesh, location.s);
        *height = v3_dot(v3_sub(point, at.position), at.normal);
    }
    return location;
}
