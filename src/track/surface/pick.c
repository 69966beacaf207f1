/* Picks on a whole track. The tree of boxes says which paths could answer, each of those meshes
 * gives its own best, and the rule in <trackmesh/meshed.h> chooses between them. Where a
 * road lies in a junction, the junction's deck answers in its mesh's stead. */
#include "track/surface/pick.h"

#include "base/vec3.h"
#include "track/surface/height.h"

#define SAME_HEIGHT_STEPS 2 /* of the lattice, as within one mesh */

enum { RAY_ROUNDS = 4 };

/* The end of the rule, for two hits that are equally near. `rise` is how far the first is above the
 * second, towards the viewer. */
static bool is_on_top(const trk_meshed *meshed, const trk_hit *hit, const trk_hit *best,
                      double rise) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, hit->path);
    const trk_mesh *best_mesh = trk_meshed_mesh(meshed, best->path);
    double step =
        greater(trk_mesh_describe(mesh).lattice_step, trk_mesh_describe(best_mesh).lattice_step);
    if (fabs(rise) > SAME_HEIGHT_STEPS * step)
        return rise > 0;
    double d = fabs(trk_mesh_locate_hit(mesh, hit).d);
    double best_d = fabs(trk_mesh_locate_hit(best_mesh, best).d);
    return d != best_d ? d < best_d : hit->path < best->path;
}

static trk_hit hit_on_deck(const trk_meshed *meshed, const deck_hit *found) {
    const meshed_path *path = &meshed->paths[found->on->road];
    size_t quad = (size_t)tm_hit_position(&meshed->surface, found);
    trk_hit hit = {.triangle = 2 * quad,
                   .chunk = tm_edges_at_quad(path->mesh, quad).id,
                   .corners = {found->corners[0], found->corners[1], found->corners[2]},
                   .point = found->point};
    hit.path = path->index;
    return hit;
}

/* Raises a hit on a path's mesh to the surface. Returns false if a junction has that place. */
static bool raise_hit(const trk_meshed *meshed, uint32_t id, trk_hit *hit) {
    const surface *all = &meshed->surface;
    const road *on = road_by_id(all, id);
    if (!on || on->piece_count == 0)
        return true;
    double s = trk_mesh_locate_hit(on->mesh, hit).s;
    const piece *within = tm_piece_at(all, id, s);
    deck_hit found;
    if (within && tm_junction_pick(within->junction, hit->point.x, hit->point.y, 0, &found))
        return false;
    double rise = tm_lift_at(all, id, hit->point, s);
    hit->point.z += rise;
    for (size_t i = 0; i < 3; i++)
        hit->corners[i].z += rise;
    return true;
}

/* ---- Picks from above ------------------------------------------------------------------------ */

typedef struct path_picker {
    const trk_meshed *meshed;
    double x, y, tolerance;
    size_t skipped; /* a path that may not answer, or NO_PATH */
    bool found;
    trk_hit *best;
} path_picker;

static double distance_to_hit(const path_picker *pick, const trk_hit *hit) {
    if (pick->tolerance == 0 || trk_triangle_contains(hit->corners, pick->x, pick->y, 0))
        return 0;
    return hypot(hit->point.x - pick->x, hit->point.y - pick->y);
}

static bool beats_best(const path_picker *pick, const trk_hit *hit) {
    double distance = distance_to_hit(pick, hit), best = distance_to_hit(pick, pick->best);
    if (distance != best)
        return distance < best;
    return is_on_top(pick->meshed, hit, pick->best, hit->point.z - pick->best->point.z);
}

static void offer(path_picker *pick, const trk_hit *hit) {
    if (!pick->found || beats_best(pick, hit))
        *pick->best = *hit;
    pick->found = true;
}

static void pick_in_junction(void *context, uint32_t id) {
    path_picker *pick = context;
    const trk_meshed *meshed = pick->meshed;
    deck_hit found;
    if (!tm_junction_pick(meshed->surface.junctions[id], pick->x, pick->y, pick->tolerance, &found))
        return;
    trk_hit hit = hit_on_deck(meshed, &found);
    offer(pick, &hit);
}

static void pick_on_path(void *context, uint32_t id) {
    path_picker *pick = context;
    const meshed_path *path = &pick->meshed->paths[id];
    trk_hit hit;
    if (path->index == pick->skipped ||
        !trk_mesh_pick(path->mesh, pick->x, pick->y, pick->tolerance, &hit))
        return;
    hit.path = path->index;
    if (raise_hit(pick->meshed, id, &hit))
        offer(pick, &hit);
}

bool tm_meshed_pick_except(const trk_meshed *meshed, size_t skipped, double x, double y,
                           double tolerance, trk_hit *hit) {
    tolerance = greater(tolerance, 0);
    path_picker pick = {meshed, x, y, tolerance, skipped, false, hit};
    box3 reach = {{x - tolerance, y - tolerance, -INFINITY},
                  {x + tolerance, y + tolerance, INFINITY}};
    tm_box_tree_search(&meshed->boxes, &reach, pick_on_path, &pick);
    if (has_any_junction(&meshed->surface))
        tm_box_tree_search(&meshed->surface.junction_boxes, &reach, pick_in_junction, &pick);
    return pick.found;
}

bool trk_meshed_pick(const trk_meshed *meshed, double x, double y, double tolerance, trk_hit *hit) {
    const trk_mesh *mesh = only_mesh(meshed);
    return mesh ? trk_mesh_pick(mesh, x, y, tolerance, hit)
                : tm_meshed_pick_except(meshed, NO_PATH, x, y, tolerance, hit);
}

size_t trk_meshed_pick_points(const trk_meshed *meshed, const double *xy, size_t count,
                              trk_point_pick *picks) {
    const trk_mesh *mesh = only_mesh(meshed);
    if (mesh)
        return trk_mesh_pick_points(mesh, xy, count, picks);
    size_t hit_count = 0;
    for (size_t i = 0; i < count; i++) {
        trk_hit hit;
        bool found = tm_meshed_pick_except(meshed, NO_PATH, xy[2 * i], xy[2 * i + 1], 0, &hit);
        picks[i] = found ? (trk_point_pick){.triangle = hit.triangle,
                                            .chunk = hit.chunk,
                                            .path = (uint32_t)hit.path,
                                            .z = hit.point.z}
                         : (trk_point_pick){.chunk = TRK_NO_CHUNK, .z = NAN};
        hit_count += found;
    }
    return hit_count;
}

/* ---- Rays ------------------------------------------------------------------------------------ */

typedef struct ray_picker {
    const trk_meshed *meshed;
    trk_vec3 origin, direction; /* of unit length */
    double slack;               /* keeps boxes from deciding a tie or a grazing hit */
    box_ranking ranking;
    double best_depth;
    trk_hit *best;
} ray_picker;

static double depth_of_box(void *context, const box3 *bounds) {
    const ray_picker *ray = context;
    box3 roomy = box_grown(*bounds, ray->slack, ray->slack);
    return box_entry(&roomy, ray->origin, ray->direction);
}

static void offer_to_ray(ray_picker *ray, const trk_hit *hit) {
    double depth = v3_distance(hit->point, ray->origin);
    if (ray->best_depth == INFINITY ||
        is_on_top(ray->meshed, hit, ray->best, ray->best_depth - depth)) {
        *ray->best = *hit;
        ray->ranking.limit = ray->best_depth = depth;
    }
}

/* A raised road is met where its mesh is met by a ray that is lowered as much. That depends on the
 * place a little, so it is found in a few rounds. */
static void cast_on_path(void *context, uint32_t id) {
    ray_picker *ray = context;
    const meshed_path *path = &ray->meshed->paths[id];
    trk_hit hit = {.chunk = TRK_NO_CHUNK}, next;
    double rise = 0, last_rise = INFINITY;
    for (int round = 0; round < RAY_ROUNDS && fabs(rise - last_rise) > ray->slack; round++) {
        trk_vec3 lowered = v3_sub(ray->origin, (trk_vec3){0, 0, rise});
        if (!trk_mesh_pick_ray(path->mesh, lowered, ray->direction, &next))
            break;
        double z = next.point.z;
        if (!raise_hit(ray->meshed, id, &next))
            break;
        hit = next;
        last_rise = rise;
        rise = hit.point.z - z;
    }
    hit.path = path->index;
    if (hit.chunk != TRK_NO_CHUNK)
        offer_to_ray(ray, &hit);
}

static void cast_on_junction(void *context, uint32_t id) {
    ray_picker *ray = context;
    deck_hit found;
    if (!tm_junction_pick_ray(ray->meshed->surface.junctions[id], ray->origin, ray->direction,
                              &found))
        return;
    trk_hit hit = hit_on_deck(ray->meshed, &found);
    offer_to_ray(ray, &hit);
}

bool trk_meshed_pick_ray(const trk_meshed *meshed, trk_vec3 origin, trk_vec3 direction,
                         trk_hit *hit) {
    double length = v3_length(direction);
    if (length == 0 || !isfinite(length + v3_length(origin)))
        return false;
    ray_picker ray = {.meshed = meshed,
                      .origin = origin,
                      .direction = v3_unit(direction),
                      .slack = 2 * SAME_HEIGHT_STEPS * meshed->coarsest_step,
                      .ranking = {depth_of_box, cast_on_path, &ray, INFINITY},
                      .best_depth = INFINITY,
                      .best = hit};
    tm_box_tree_rank(&meshed->boxes, &ray.ranking);
    ray.ranking.visit = cast_on_junction;
    tm_box_tree_rank(&meshed->surface.junction_boxes, &ray.ranking);
    return ray.best_depth < INFINITY;
}
