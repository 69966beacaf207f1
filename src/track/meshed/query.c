/* Queries about a whole track. The tree of boxes says which paths could answer, each of those
 * meshes gives its own best, and the rule in <trackmesh/meshed.h> chooses between them. */
#include "base/vec3.h"
#include "track/meshed/junctions.h"

#define SAME_HEIGHT_STEPS 2 /* of the lattice, as within one mesh */
#define NO_PATH SIZE_MAX
#define FAR_AWAY 1e12 /* from further than this, every path is as near as any other */

/* Off the corner of an open end, a margin tells only the larger of the distances beside and past
 * the path. That is at least this share of the true distance. */
#define LEAST_MARGIN_SHARE 0.7

static trk_location nowhere(double x, double y) {
    return (trk_location){.x = x, .y = y, .s = NAN, .d = NAN, .z = NAN, .margin = NAN};
}

/* The mesh that can answer for the whole track by itself, or NULL. */
static const trk_mesh *only_mesh(const trk_meshed *meshed) {
    return meshed->path_count == 1 && !meshed->patches.junctions
               ? meshed->paths[meshed->ids[0]].mesh
               : NULL;
}

/* The end of the rule, for two hits that are equally near. `rise` is how far the first is above the
 * second, towards the viewer. */
static bool is_on_top(const trk_meshed *meshed, const trk_hit *hit, const trk_hit *best,
                      double rise) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, hit->path);
    const trk_mesh *best_mesh = trk_meshed_mesh(meshed, best->path);
    if (meshed->patches.junctions) {
        trk_location own = trk_meshed_locate_hit(meshed, hit),
                     other = trk_meshed_locate_hit(meshed, best);
        junction_order order = tm_junction_order(meshed, &own, &other);
        if (order != NOT_JOINED && hypot(own.x - other.x, own.y - other.y) <=
                                       greater(own.margin, other.margin) + meshed->coarsest_step)
            return order == FIRST_STAYS;
    }
    double step =
        greater(trk_mesh_describe(mesh).lattice_step, trk_mesh_describe(best_mesh).lattice_step);
    if (fabs(rise) > SAME_HEIGHT_STEPS * step)
        return rise > 0;
    double d = fabs(trk_mesh_locate_hit(mesh, hit).d);
    double best_d = fabs(trk_mesh_locate_hit(best_mesh, best).d);
    return d != best_d ? d < best_d : hit->path < best->path;
}

/* ---- Picks from above ------------------------------------------------------------------------ */

typedef struct picker {
    const trk_meshed *meshed;
    double x, y, tolerance;
    size_t skipped; /* a path that may not answer, or NO_PATH */
    bool found;
    trk_hit *best;
} picker;

static double distance_to_hit(const picker *pick, const trk_hit *hit) {
    if (pick->tolerance == 0 || trk_triangle_contains(hit->corners, pick->x, pick->y, 0))
        return 0;
    return hypot(hit->point.x - pick->x, hit->point.y - pick->y);
}

static bool beats_best(const picker *pick, const trk_hit *hit) {
    double distance = distance_to_hit(pick, hit), best = distance_to_hit(pick, pick->best);
    if (distance != best)
        return distance < best;
    return is_on_top(pick->meshed, hit, pick->best, hit->point.z - pick->best->point.z);
}

static void pick_on_path(void *context, uint32_t id) {
    picker *pick = context;
    const meshed_path *path = &pick->meshed->paths[id];
    trk_hit hit;
    if (path->index == pick->skipped ||
        !trk_mesh_pick(path->mesh, pick->x, pick->y, pick->tolerance, &hit))
        return;
    hit.path = path->index;
    if (pick->meshed->patches.junctions)
        tm_junction_lift_hit(pick->meshed, &hit);
    if (!pick->found || beats_best(pick, &hit))
        *pick->best = hit;
    pick->found = true;
}

static bool pick_except(const trk_meshed *meshed, size_t skipped, double x, double y,
                        double tolerance, trk_hit *hit) {
    tolerance = greater(tolerance, 0);
    picker pick = {meshed, x, y, tolerance, skipped, false, hit};
    box3 reach = {{x - tolerance, y - tolerance, -INFINITY},
                  {x + tolerance, y + tolerance, INFINITY}};
    tm_box_tree_search(&meshed->boxes, &reach, pick_on_path, &pick);
    return pick.found;
}

bool trk_meshed_pick(const trk_meshed *meshed, double x, double y, double tolerance, trk_hit *hit) {
    const trk_mesh *mesh = only_mesh(meshed);
    return mesh ? trk_mesh_pick(mesh, x, y, tolerance, hit)
                : pick_except(meshed, NO_PATH, x, y, tolerance, hit);
}

size_t trk_meshed_pick_points(const trk_meshed *meshed, const double *xy, size_t count,
                              trk_point_pick *picks) {
    const trk_mesh *mesh = only_mesh(meshed);
    if (mesh)
        return trk_mesh_pick_points(mesh, xy, count, picks);
    size_t hit_count = 0;
    for (size_t i = 0; i < count; i++) {
        trk_hit hit;
        bool found = pick_except(meshed, NO_PATH, xy[2 * i], xy[2 * i + 1], 0, &hit);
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
    trk_vec3 slack = {ray->slack, ray->slack, ray->slack};
    box3 roomy = {v3_sub(bounds->min, slack), v3_add(bounds->max, slack)};
    double range[2] = {0, INFINITY};
    return tm_box_clip_ray(&roomy, ray->origin, ray->direction, range) ? range[0] : INFINITY;
}

static void cast_on_path(void *context, uint32_t id) {
    ray_picker *ray = context;
    const meshed_path *path = &ray->meshed->paths[id];
    trk_hit hit;
    if (!trk_mesh_pick_ray(path->mesh, ray->origin, ray->direction, &hit))
        return;
    hit.path = path->index;
    double depth = v3_distance(hit.point, ray->origin);
    tm_junction_lift_hit(ray->meshed, &hit);
    if (ray->best_depth == INFINITY ||
        is_on_top(ray->meshed, &hit, ray->best, ray->best_depth - depth)) {
        *ray->best = hit;
        ray->ranking.limit = ray->best_depth = depth;
    }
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
    return ray.best_depth < INFINITY;
}

/* ---- The nearest path ------------------------------------------------------------------------ */

typedef struct margin_search {
    const trk_meshed *meshed;
    size_t skipped;         /* a path that may not answer, or NO_PATH */
    trk_location *journeys; /* optional */
    box_ranking ranking;
    trk_location best; /* its x and y are the point's */
} margin_search;

static double least_distance_outside(void *context, const box3 *bounds) {
    const trk_location *at = &((const margin_search *)context)->best;
    double dx = clamp(greater(bounds->min.x - at->x, at->x - bounds->max.x), 0, FAR_AWAY);
    double dy = clamp(greater(bounds->min.y - at->y, at->y - bounds->max.y), 0, FAR_AWAY);
    return LEAST_MARGIN_SHARE * sqrt(dx * dx + dy * dy);
}

static trk_location locate_on_path(const trk_meshed *meshed, size_t index, double x, double y,
                                   const trk_locate_desc *desc) {
    trk_location location;
    trk_mesh_locate_points(trk_meshed_mesh(meshed, index), (double[]){x, y}, 1, desc, &location);
    location.path = index;
    location.z += tm_junction_lift(meshed, &location);
    return location;
}

static void measure_margin(void *context, uint32_t id) {
    margin_search *search = context;
    trk_location *best = &search->best;
    size_t index = search->meshed->paths[id].index;
    if (index == search->skipped)
        return;
    trk_location *journey = search->journeys ? &search->journeys[index] : NULL;
    trk_location found = locate_on_path(search->meshed, index, best->x, best->y,
                                        &(trk_locate_desc){.follow = journey, .previous = journey});
    if (journey)
        *journey = found;
    if (isnan(best->margin) || found.margin > best->margin ||
        (found.margin == best->margin && index < best->path && best->path != search->skipped)) {
        *best = found;
        search->ranking.limit = greater(-found.margin, 0);
    }
}

/* The location with the greatest margin, which is `start` unless a path does better. */
static trk_location improve_margin(const trk_meshed *meshed, const trk_location *start,
                                   size_t skipped, trk_location *journeys) {
    double limit = isnan(start->margin) ? INFINITY : greater(-start->margin, 0);
    margin_search search = {.meshed = meshed, .skipped = skipped, .best = *start};
    search.journeys = journeys;
    search.ranking = (box_ranking){least_distance_outside, measure_margin, &search, limit};
    if (isfinite(start->x + start->y))
        tm_box_tree_rank(&meshed->boxes, &search.ranking);
    return search.best;
}

trk_location tm_meshed_locate_widest(const trk_meshed *meshed, double x, double y,
                                     trk_location *journeys) {
    trk_location start = nowhere(x, y);
    return improve_margin(meshed, &start, NO_PATH, journeys);
}

/* ---- Track coordinates ----------------------------------------------------------------------- */

/* `previous` is a journey's last location, or NULL. */
static trk_location locate(const trk_meshed *meshed, double x, double y, double tolerance,
                           const trk_location *previous) {
    trk_location found = nowhere(x, y);
    size_t own_path = NO_PATH;
    if (previous && !isnan(previous->s) && previous->path < meshed->path_count) {
        own_path = previous->path;
        trk_locate_desc desc = {.tolerance = tolerance, .follow = true, .previous = previous};
        found = locate_on_path(meshed, own_path, x, y, &desc);
        if (found.hit)
            return found;
    }
    trk_hit hit;
    if (pick_except(meshed, own_path, x, y, tolerance, &hit))
        return locate_on_path(meshed, hit.path, x, y, &(trk_locate_desc){.tolerance = tolerance});
    return improve_margin(meshed, &found, own_path, NULL);
}

trk_location trk_meshed_locate(const trk_meshed *meshed, double x, double y) {
    const trk_mesh *mesh = only_mesh(meshed);
    return mesh ? trk_mesh_locate(mesh, x, y) : locate(meshed, x, y, 0, NULL);
}

void trk_meshed_locate_points(const trk_meshed *meshed, const double *xy, size_t count,
                              const trk_locate_desc *desc, trk_location *locations) {
    const trk_mesh *mesh = only_mesh(meshed);
    if (mesh) {
        trk_mesh_locate_points(mesh, xy, count, desc, locations);
        return;
    }
    const trk_locate_desc options = desc ? *desc : (trk_locate_desc){0};
    trk_location last = options.previous ? *options.previous : nowhere(0, 0);
    for (size_t i = 0; i < count; i++) {
        locations[i] = locate(meshed, xy[2 * i], xy[2 * i + 1], options.tolerance,
                              options.follow ? &last : NULL);
        if (!isnan(locations[i].s))
            last = locations[i];
    }
}

trk_location trk_meshed_locate_hit(const trk_meshed *meshed, const trk_hit *hit) {
    if (hit->path >= meshed->path_count)
        return nowhere(hit->point.x, hit->point.y);
    trk_location location = trk_mesh_locate_hit(trk_meshed_mesh(meshed, hit->path), hit);
    location.path = hit->path;
    location.z += tm_junction_lift(meshed, &location);
    return location;
}

trk_vec3 trk_meshed_place(const trk_meshed *meshed, size_t index, double s, double d) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    trk_vec3 point = trk_mesh_place(mesh, s, d);
    if (meshed->patches.junctions) {
        trk_location at = {
            .x = point.x, .y = point.y, .s = trk_mesh_sample(mesh, s).s, .path = index};
        point.z += tm_junction_lift(meshed, &at);
    }
    return point;
}
