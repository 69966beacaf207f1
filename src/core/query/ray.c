/* Picks along a ray, by the same containment test in the plane across it. */
#include "core/query/descend.h"
#include "core/query/pick.h"
#include "geom/box.h"

#define MARGIN_STEPS 4 /* of the lattice: keeps boxes from deciding a tie or a grazing hit */

struct ray_search {
    struct descent descent;
    trk_vec3 origin;
    struct frame frame; /* its tangent is the ray's direction */
    double margin;
    struct surface_point best;
};

static double distance_to_box(const struct descent *descent, trk_vec3 min, trk_vec3 max) {
    const struct ray_search *ray = (const struct ray_search *)descent;
    box3 roomy = box_grown((box3){min, max}, ray->margin, ray->margin);
    return box_entry(&roomy, ray->origin, ray->frame.tangent);
}

static void try_triangle(struct descent *descent, const struct chunk *chunk, uint32_t triangle) {
    struct ray_search *ray = (struct ray_search *)descent;
    trk_vec3 corners[3], seen[3];
    chunk_triangle(chunk, triangle, corners);
    for (int i = 0; i < 3; i++) {
        trk_vec3 corner = v3_sub(corners[i], ray->origin);
        seen[i] = (trk_vec3){v3_dot(corner, ray->frame.normal), v3_dot(corner, ray->frame.side),
                             v3_dot(corner, ray->frame.tangent)};
    }
    struct contact contact;
    if (!triangle_holds(seen, 0, 0, &contact))
        return;
    double depth = triangle_point(seen, contact.weights).z;
    const double *weights = contact.weights;
    struct surface_point found = {
        chunk, triangle, {weights[0], weights[1], weights[2]}, 0, triangle_point(corners, weights)};
    if (depth >= 0 && (!ray->best.chunk || tm_point_is_better(descent->mesh, &found, &ray->best,
                                                              descent->limit - depth))) {
        ray->best = found;
        descent->limit = depth;
    }
}

bool trk_mesh_pick_ray(const trk_mesh *mesh, trk_vec3 origin, trk_vec3 direction, trk_hit *hit) {
    double length = v3_length(direction);
    if (!mesh->tree.first || length == 0 || !isfinite(length + v3_length(origin)))
        return false;
    struct ray_search ray = {.descent = {mesh, distance_to_box, try_triangle, INFINITY},
                             .origin = origin,
                             .frame = tm_frame_from_axis((trk_vec3){0, 0, 1}, v3_unit(direction)),
                             .margin = MARGIN_STEPS * mesh->settings.scale.step};
    tm_descend(&ray.descent);
    if (ray.best.chunk)
        tm_point_to_hit(mesh, &ray.best, hit);
    return ray.best.chunk != NULL;
}
