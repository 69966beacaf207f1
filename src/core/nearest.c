/* Finds the nearest place on the driving surface to a point that misses it. */
#include "core/descend.h"
#include "core/pick.h"

#define FAR_AWAY 1e12 /* from further than this, every place is as near as any other */

struct seeker {
    struct descent descent;
    double x, y;
    struct spot best;
};

static double distance_to_box(const struct descent *descent, trk_vec3 min, trk_vec3 max) {
    const struct seeker *seeker = (const struct seeker *)descent;
    double dx = greater(greater(min.x - seeker->x, seeker->x - max.x), 0);
    double dy = greater(greater(min.y - seeker->y, seeker->y - max.y), 0);
    return sqrt(dx * dx + dy * dy);
}

static void try_triangle(struct descent *descent, const struct chunk *chunk, uint32_t triangle) {
    struct seeker *seeker = (struct seeker *)descent;
    trk_vec3 corners[3];
    chunk_triangle(descent->mesh, chunk, triangle, corners);
    if (distance_to_box(descent, v3_min(corners[0], v3_min(corners[1], corners[2])),
                        v3_max(corners[0], v3_max(corners[1], corners[2]))) >= descent->limit)
        return;
    struct contact contact = tm_contact_at_edge(corners, seeker->x, seeker->y);
    if (contact.distance >= descent->limit)
        return;
    trk_vec3 point = triangle_point(corners, contact.weights);
    seeker->best = (struct spot){chunk, triangle, contact, point, point.z};
    descent->limit = contact.distance;
}

struct spot tm_nearest_spot(const trk_mesh *mesh, double x, double y) {
    struct seeker seeker = {.descent = {mesh, distance_to_box, try_triangle, INFINITY},
                            .x = clamp(x, -FAR_AWAY, FAR_AWAY),
                            .y = clamp(y, -FAR_AWAY, FAR_AWAY)};
    tm_descend(&seeker.descent);
    return seeker.best;
}
