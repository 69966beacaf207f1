/* Track coordinates on a whole track. A pick names the path under a point. Failing that, paths are
 * asked in the order of their boxes, until no further one can be nearer. */
#include "base/vec3.h"
#include "track/surface/height.h"
#include "track/surface/pick.h"

#define FAR_AWAY 1e12 /* from further than this, every path is as near as any other */

/* Off the corner of an open end, a margin tells only the larger of the distances beside and past
 * the path. That is at least this share of the true distance. */
#define LEAST_MARGIN_SHARE 0.7

static trk_location nowhere(double x, double y) {
    return (trk_location){.x = x, .y = y, .s = NAN, .d = NAN, .z = NAN, .margin = NAN};
}

static double lift_of(const trk_meshed *meshed, const trk_location *at) {
    return tm_lift_at(&meshed->surface, meshed->ids[at->path], (trk_vec3){at->x, at->y, at->z},
                      at->s);
}

/* From the s of a path's mesh to that of the track (1), or back (-1). */
static trk_location with_start(const trk_meshed *meshed, trk_location at, double sign) {
    if (at.path < meshed->path_count)
        at.s += sign * meshed->paths[meshed->ids[at.path]].start;
    return at;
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
    location.z += lift_of(meshed, &location);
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
    if (!tm_meshed_pick_except(meshed, own_path, x, y, tolerance, &hit))
        return improve_margin(meshed, &found, own_path, NULL);
    found = locate_on_path(meshed, hit.path, x, y, &(trk_locate_desc){.tolerance = tolerance});
    if (has_any_junction(&meshed->surface) && found.triangle / 2 != hit.triangle / 2) {
        /* The hit is on what a junction adds, or on another pass than the mesh would choose. */
        const trk_mesh *mesh = trk_meshed_mesh(meshed, hit.path);
        trk_location near = {.x = x, .y = y, .s = trk_mesh_locate_hit(mesh, &hit).s};
        found = locate_on_path(
            meshed, hit.path, x, y,
            &(trk_locate_desc){.tolerance = tolerance, .follow = true, .previous = &near});
    }
    found.triangle = found.hit ? found.triangle : hit.triangle;
    found.hit = true;
    return found;
}

trk_location trk_meshed_locate(const trk_meshed *meshed, double x, double y) {
    const trk_mesh *mesh = only_mesh(meshed);
    return mesh ? trk_mesh_locate(mesh, x, y)
                : with_start(meshed, locate(meshed, x, y, 0, NULL), 1);
}

void trk_meshed_locate_points(const trk_meshed *meshed, const double *xy, size_t count,
                              const trk_locate_desc *desc, trk_location *locations) {
    const trk_mesh *mesh = only_mesh(meshed);
    if (mesh) {
        trk_mesh_locate_points(mesh, xy, count, desc, locations);
        return;
    }
    const trk_locate_desc options = desc ? *desc : (trk_locate_desc){0};
    trk_location last =
        options.previous ? with_start(meshed, *options.previous, -1) : nowhere(0, 0);
    for (size_t i = 0; i < count; i++) {
        locations[i] = locate(meshed, xy[2 * i], xy[2 * i + 1], options.tolerance,
                              options.follow ? &last : NULL);
        if (!isnan(locations[i].s))
            last = locations[i];
        locations[i] = with_start(meshed, locations[i], 1);
    }
}

trk_location trk_meshed_locate_hit(const trk_meshed *meshed, const trk_hit *hit) {
    if (hit->path >= meshed->path_count)
        return nowhere(hit->point.x, hit->point.y);
    trk_location location = trk_mesh_locate_hit(trk_meshed_mesh(meshed, hit->path), hit);
    location.path = hit->path;
    location.z += lift_of(meshed, &location);
    return with_start(meshed, location, 1);
}

/* ---- In space -------------------------------------------------------------------------------- */

typedef struct space_search {
    const trk_meshed *meshed;
    trk_vec3 point;
    box_ranking ranking;
    trk_location best;
    double height, distance; /* of the best */
} space_search;

static double least_distance_in_space(void *context, const box3 *bounds) {
    trk_vec3 point = ((const space_search *)context)->point;
    trk_vec3 nearest = v3_min(v3_max(point, bounds->min), bounds->max);
    return LEAST_MARGIN_SHARE * lesser(v3_distance(point, nearest), FAR_AWAY);
}

static void measure_in_space(void *context, uint32_t id) {
    space_search *search = context;
    const trk_meshed *meshed = search->meshed;
    double height;
    trk_location found = trk_mesh_locate_3d(meshed->paths[id].mesh, search->point, &height);
    found.path = meshed->paths[id].index;
    double rise = lift_of(meshed, &found);
    if (rise != 0) {
        found.z += rise;
        height -= rise * trk_mesh_sample(meshed->paths[id].mesh, found.s).normal.z;
    }
    double distance = hypot(height, lesser(found.margin, 0)), step = meshed->coarsest_step;
    bool is_as_near = fabs(distance - search->distance) <= step;
    if (is_as_near ? found.margin > search->best.margin : distance < search->distance) {
        search->best = found;
        search->height = height;
        search->distance = distance;
        search->ranking.limit = distance + step;
    }
}

trk_location trk_meshed_locate_3d(const trk_meshed *meshed, trk_vec3 point, double *height) {
    space_search search = {
        .meshed = meshed,
        .point = point,
        .ranking = {least_distance_in_space, measure_in_space, &search, INFINITY},
        .best = nowhere(point.x, point.y),
        .height = NAN,
        .distance = INFINITY};
    if (isfinite(v3_length(point)))
        tm_box_tree_rank(&meshed->boxes, &search.ranking);
    if (height)
        *height = search.height;
    return with_start(meshed, search.best, 1);
}

/* ---- Back from track coordinates ------------------------------------------------------------- */

trk_vec3 trk_meshed_place(const trk_meshed *meshed, size_t index, double s, double d) {
    const trk_mesh *mesh = trk_meshed_mesh(meshed, index);
    s -= meshed->paths[meshed->ids[index]].start;
    trk_vec3 point = trk_mesh_place(mesh, s, d);
    if (has_any_junction(&meshed->surface))
        point.z +=
            tm_lift_at(&meshed->surface, meshed->ids[index], point, trk_mesh_sample(mesh, s).s);
    return point;
}
