#include "track/ground/ceilings.h"

#include "geom/plan.h"

#define CLEARANCE_SLACKS 3 /* between a quad and its ceilings; see slack_of */

static void visit_group(ceiling_group *group, ceiling_visitor *visit, void *context) {
    group->reach = box_union(box_of_triangle(group->corners[0]),
                             box_of_triangle(group->corners[group->count / 2]));
    group->reach.max.z = INFINITY;
    visit(context, group);
}

/* The ledges are left out, so that what lies beyond a rim may rise at once. */
static void visit_quad(const road_map *map, size_t quad, double level, ceiling_visitor *visit,
                       void *context) {
    const swath *own = swath_of(map, quad);
    double slack = slack_of(own);
    double clearance = CLEARANCE_SLACKS * slack + (own->kind == SWATH_RAILS ? own->depth : 0);
    trk_vec3 feet[2][2];
    for (size_t i = 0; i < 4; i++) {
        const trk_vec3 *row = map->rows[quad + i / 2].feet;
        trk_vec3 *foot = &feet[i / 2][i % 2];
        *foot = v3_add_scaled(row[i % 2], v3_unit(v3_sub(row[1 - i % 2], row[i % 2])),
                              ledge_of(map, own) - slack);
        foot->z -= level + clearance;
    }
    ceiling_group group = {.count = 2};
    for (int half = 0; half < 2; half++)
        half_of_quad(feet[0], feet[1], half, group.corners[half]);
    visit_group(&group, visit, context);
}

/* A quad may be drawn with either diagonal, or in strips between the two. */
void tm_visit_ceilings(const road_map *map, double level, ceiling_visitor *visit, void *context) {
    for (size_t quad = 0; quad < map->row_count; quad++)
        if (starts_quad(map, quad))
            visit_quad(map, quad, level, visit, context);
    const trk_vec3 origin = {map->origin.x, map->origin.y, level};
    const deck_face *faces = map->footprint->faces;
    for (const deck_face *own = faces; own < faces + map->footprint->face_count; own++) {
        ceiling_group group = {.count = own->count == 3 ? 1 : 4};
        for (size_t i = 0; i < 3 * group.count; i++)
            group.corners[i / 3][i % 3] = v3_sub(own->corners[(i / 3 + i % 3) % 4], origin);
        visit_group(&group, visit, context);
    }
}

static bool is_below_plane(const trk_vec3 corners[3], const trk_vec3 ceiling[3]) {
    trk_vec3 normal = v3_cross(v3_sub(ceiling[1], ceiling[0]), v3_sub(ceiling[2], ceiling[0]));
    bool is_below = true;
    for (int i = 0; i < 3; i++)
        is_below &= v3_dot(v3_sub(corners[i], ceiling[0]), normal) * normal.z < 0;
    return is_below;
}

/* Whether the second lies wholly outside one edge of the first, which is anticlockwise. */
static bool lies_outside(const trk_vec3 first[3], const trk_vec3 second[3]) {
    for (int i = 0; i < 3; i++) {
        trk_vec3 from = first[i], to = first[(i + 1) % 3];
        if (plan_turn(from, to, second[0]) < 0 && plan_turn(from, to, second[1]) < 0 &&
            plan_turn(from, to, second[2]) < 0)
            return true;
    }
    return false;
}

/* Both are flat, so one is below the other if it is at the corners of what they share. */
static void pass_under_one(trk_vec3 corners[3], const double mobility[3],
                           const trk_vec3 ceiling[3]) {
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

void tm_pass_under(trk_vec3 corners[3], const double mobility[3], const ceiling_group *group) {
    for (size_t i = 0; i < group->count; i++)
        if (!lies_outside(corners, group->corners[i]) &&
            !is_below_plane(corners, group->corners[i]))
            pass_under_one(corners, mobility, group->corners[i]);
}
