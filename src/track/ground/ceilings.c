#include "track/ground/ceilings.h"

#include "geom/plan.h"

#define CLEARANCE_SLACKS 3 /* between a quad and its ceilings; see slack_of */

/* The ledges are left out, so that what lies beyond a rim may rise at once. */
static void visit_quad(const road_map *map, size_t quad, double level, ceiling_visitor *visit,
                       void *context) {
    const swath *own = swath_of(map, quad);
    double slack = slack_of(own->width);
    double clearance = CLEARANCE_SLACKS * slack + (own->kind == SWATH_RAILS ? own->depth : 0);
    trk_vec3 feet[2][2], ceiling[3];
    for (size_t i = 0; i < 4; i++) {
        const trk_vec3 *row = map->rows[quad + i / 2].feet;
        trk_vec3 *foot = &feet[i / 2][i % 2];
        *foot = v3_add_scaled(row[i % 2], v3_unit(v3_sub(row[1 - i % 2], row[i % 2])),
                              ledge_of(map, own) - slack);
        foot->z -= level + clearance;
    }
    for (int half = 0; half < 2; half++) {
        half_of_quad(feet[0], feet[1], half, ceiling);
        visit(context, ceiling);
    }
}

/* A quad may be drawn with either diagonal, or in strips between the two. */
void tm_visit_ceilings(const road_map *map, double level, ceiling_visitor *visit, void *context) {
    for (size_t quad = 0; quad < map->row_count; quad++)
        if (starts_quad(map, quad))
            visit_quad(map, quad, level, visit, context);
    const trk_vec3 origin = {map->origin.x, map->origin.y, level};
    const deck_face *faces = map->footprint->faces;
    for (const deck_face *own = faces; own < faces + map->footprint->face_count; own++)
        for (size_t first = 0; first < (own->count == 3 ? 1 : 4); first++) {
            trk_vec3 ceiling[3];
            for (size_t i = 0; i < 3; i++)
                ceiling[i] = v3_sub(own->corners[(first + i) % 4], origin);
            visit(context, ceiling);
        }
}

/* Both are flat, so one is below the other if it is at the corners of what they share. */
void tm_pass_under(trk_vec3 corners[3], const double mobility[3], const trk_vec3 ceiling[3]) {
    polygon shared = {{ceiling[0], ceiling[1], ceiling[2]}, 3};
    for (int i = 0; i < 3 && shared.count > 0; i++)
        shared = polygon_clip(&shared, corners[i], corners[(i + 1) % 3]);
    double area = plan_turn(corners[0], corners[1], corners[2]);
    for (const trk_vec3 *point = shared.corners; point < shared.corners + shared.count; point++) {
        double excess = -point->z, moves[3], effect = 0;
        for (int i = 0; i < 3; i++) {
            double weight =
                greater(plan_turn(corners[(i + 1) % 3], corners[(i + 2) % 3], *point) / area, 0);
            moves[i] = weight * mobility[i];
            effect += weight * moves[i];
            excess += weight * corners[i].z;
        }
        for (int i = 0; i < 3 && excess > 0; i++)
            corners[i].z -= excess * moves[i] / effect;
    }
}
