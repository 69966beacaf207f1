#include "track/ground/ground.h"

#include "core/chunk/contains.h"
#include "geom/plan.h"
#include "track/progress.h"

static const trk_material land_material = {.name = "ground", .colour = {0.36, 0.5, 0.23}};
static const trk_material steelwork_material = {.name = "steelwork", .colour = {0.86, 0.86, 0.84}};

/* ---- Making ---------------------------------------------------------------------------------- */

/* Whether a step had the memory that it needed, and the next should be taken. */
static bool goes_on(bool done, const trk_ground_desc *desc, double share, trk_error *error) {
    return (done || fail_memory(error)) &&
           tm_progress_continues(&desc->progress, desc->cancelled, share, error);
}

static bool make_land(trk_ground *ground, const road_map *map, const trk_ground_desc *desc,
                      trk_error *error) {
    relief field;
    rim_list rims = {0};
    bool done = goes_on(tm_relief_fit(&field, map), desc, 0.3, error) &&
                goes_on(tm_list_rims(&rims, map), desc, 0.4, error) &&
                goes_on(tm_land_triangulate(ground, &field, &rims, desc->coarse), desc, 0.8, error);
    ground->origin = (trk_vec3){map->origin.x, map->origin.y, field.level};
    tm_relief_free(&field);
    tm_release(map->allocator, rims.points);
    tm_release(map->allocator, rims.lines);
    return done && goes_on(tm_land_finish(ground, map), desc, 0.95, error);
}

trk_ground *trk_ground_from_footprint(const trk_footprint *footprint, const trk_ground_desc *desc,
                                      trk_error *error) {
    const trk_ground_desc defaults = {0};
    desc = desc ? desc : &defaults;
    trk_ground *ground = tm_allocate_zeroed(&footprint->allocator, 1, sizeof *ground);
    if (!ground) {
        fail_memory(error);
        return NULL;
    }
    ground->allocator = footprint->allocator;
    ground->land.allocator = &ground->allocator;
    for (int style = 0; style < SUPPORT_STYLES; style++)
        ground->structures[style].allocator = &ground->allocator;
    if (footprint->row_count == 0)
        return ground;
    road_map map;
    bool done = tm_road_map_start(&map, footprint, desc->coarse, error) &&
                goes_on(tm_road_map_finish(&map), desc, 0.1, error) &&
                make_land(ground, &map, desc, error) &&
                goes_on(tm_measure_clearance(ground, &map) && tm_add_supports(ground, &map), desc,
                        1, error);
    tm_road_map_free(&map);
    if (done)
        return ground;
    trk_ground_destroy(ground);
    return NULL;
}

trk_ground *trk_ground_create(const trk_meshed *meshed, const trk_ground_desc *desc,
                              trk_error *error) {
    trk_footprint *footprint = trk_footprint_create(meshed, error);
    trk_ground *ground = footprint ? trk_ground_from_footprint(footprint, desc, error) : NULL;
    trk_footprint_destroy(footprint);
    return ground;
}

void trk_ground_destroy(trk_ground *ground) {
    if (!ground)
        return;
    trk_allocator allocator = ground->allocator;
    tm_triangles_free(&ground->land);
    for (int style = 0; style < SUPPORT_STYLES; style++)
        tm_triangles_free(&ground->structures[style]);
    tm_release(&allocator, ground->boxes.nodes);
    tm_release(&allocator, ground->clearance.distances);
    tm_release(&allocator, ground->supports);
    tm_release(&allocator, ground);
}

/* ---- Queries --------------------------------------------------------------------------------- */

static trk_ground_mesh describe_mesh(const triangle_mesh *mesh, const trk_material *material) {
    return (trk_ground_mesh){material, mesh->vertices, mesh->vertex_count, mesh->indices,
                             mesh->index_count};
}

trk_ground_info trk_ground_describe(const trk_ground *ground) {
    const triangle_mesh *piers = &ground->structures[STYLE_PIERS],
                        *steelwork = &ground->structures[STYLE_STEELWORK];
    return (trk_ground_info){
        .origin = ground->origin,
        .min = v3_add(ground->origin, ground->bounds.min),
        .max = v3_add(ground->origin, ground->bounds.max),
        .level = ground->origin.z,
        .land = describe_mesh(&ground->land, &land_material),
        .piers =
            describe_mesh(piers, trk_profile_material(&(trk_profile){0}, TRK_MATERIAL_CONCRETE)),
        .steelwork = describe_mesh(steelwork, &steelwork_material),
        .supports = ground->supports,
        .support_count = ground->support_count,
        .memory = sizeof *ground + tm_triangles_bytes(&ground->land) + tm_triangles_bytes(piers) +
                  tm_triangles_bytes(steelwork) + ground->boxes.capacity * sizeof(box3) +
                  ground->clearance.columns * ground->clearance.rows * sizeof(float) +
                  ground->support_capacity * sizeof(trk_support)};
}

static trk_vec3 normal_of_triangle(const trk_vec3 corners[3]) {
    return v3_unit(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
}

double trk_ground_height(const trk_ground *ground, double x, double y, trk_vec3 *normal) {
    trk_vec3 point = {x - ground->origin.x, y - ground->origin.y, 0};
    const box3 place = {point, point};
    for (size_t node = ground->land.index_count > 0, first, end;
         next_land_run(ground, &place, &node, &first, &end);)
        for (size_t triangle = first; triangle < end; triangle++) {
            trk_vec3 corners[3];
            struct contact found;
            land_triangle(ground, triangle, corners);
            if (!triangle_holds(corners, point.x, point.y, &found))
                continue;
            if (normal)
                *normal = normal_of_triangle(corners);
            return ground->origin.z + triangle_point(corners, found.weights).z;
        }
    if (normal)
        *normal = (trk_vec3){0, 0, 1};
    return ground->origin.z;
}

/* Lowers `*nearest` to the distance of any hit under a node of the tree. */
static void cast_at_node(const trk_ground *ground, size_t node, trk_vec3 origin, trk_vec3 direction,
                         double *nearest) {
    const run_boxes *tree = &ground->boxes;
    box3 roomy = box_grown(tree->nodes[node], 1e-6, 1e-6);
    if (box_is_empty(roomy) || !(box_entry(&roomy, origin, direction) < *nearest))
        return;
    if (node < tree->first_leaf) {
        cast_at_node(ground, 2 * node, origin, direction, nearest);
        cast_at_node(ground, 2 * node + 1, origin, direction, nearest);
        return;
    }
    const size_t run = (size_t)RUN_ITEMS * TRIANGLES_PER_ITEM,
                 first = (node - tree->first_leaf) * run;
    for (size_t i = first; i < first + run && i < ground->land.index_count / 3; i++) {
        trk_vec3 corners[3];
        double weights[3], distance;
        land_triangle(ground, i, corners);
        if (ray_meets_triangle(corners, origin, direction, weights, &distance))
            *nearest = lesser(*nearest, distance);
    }
}

bool trk_ground_cast(const trk_ground *ground, trk_vec3 origin, trk_vec3 direction,
                     trk_vec3 *point) {
    double nearest = INFINITY;
    direction = v3_unit(direction);
    if (ground->land.index_count > 0)
        cast_at_node(ground, 1, v3_sub(origin, ground->origin), direction, &nearest);
    if (nearest < INFINITY)
        *point = v3_add_scaled(origin, direction, nearest);
    return nearest < INFINITY;
}
