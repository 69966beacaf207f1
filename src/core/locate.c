/* From the world to track coordinates: a pick gives the place roughly, and the solver exactly. */
#include "core/pick.h"
#include "core/station.h"

/* A journey has kept to its branch if s changed by no more than this many times the straight
 * distance, plus a few widths: on the inside of a bend, s runs faster than the car. */
#define DETOUR 2
#define DETOUR_WIDTHS 2

static struct station station_of(const trk_mesh *mesh, const struct spot *spot,
                                 struct totals before) {
    const double *weights = spot->contact.weights;
    return chunk_station(mesh, spot->chunk, before, spot->triangle / 2,
                         spot->triangle % 2 ? 1 - weights[0] : weights[2]);
}

trk_location tm_locate_from(const trk_mesh *mesh, const struct spot *spot, double x, double y) {
    struct totals before = tree_before(&mesh->tree, spot->chunk);
    struct station station = station_of(mesh, spot, before);
    const struct span *span = &mesh->spans[station.span];
    double base = station.span - before.spans < spot->chunk->span_count
                      ? before.length + span->start
                      : tm_station_distance(mesh, (struct station){station.span, 0});
    trk_location location = {.x = x, .y = y};
    if (span->panels > 1 || !tm_solve_quickly(span, base, station.t, &location))
        location = tm_solve_in_plan(mesh, station, x, y,
                                    span->length + tm_repair_reach(mesh) + spot->contact.distance);
    location.s = wrapped(mesh, location.s);
    location.triangle = 2 * (size_t)before.quads + spot->triangle;
    return location;
}

static trk_location nowhere(double x, double y) {
    return (trk_location){.x = x, .y = y, .s = NAN, .d = NAN, .z = NAN, .margin = NAN};
}

static trk_location locate(const trk_mesh *mesh, double x, double y, double tolerance) {
    struct picker picker;
    bool hit = tm_pick_highest(&picker, mesh, x, y, tolerance);
    if (!hit && !(mesh->tree.first && isfinite(x + y)))
        return nowhere(x, y);
    if (!hit)
        picker.best = tm_nearest_spot(mesh, x, y);
    trk_location location = tm_locate_from(mesh, &picker.best, x, y);
    location.hit = hit;
    location.triangle *= hit;
    return location;
}

trk_location trk_mesh_locate(const trk_mesh *mesh, double x, double y) {
    return locate(mesh, x, y, 0);
}

trk_location trk_mesh_locate_hit(const trk_mesh *mesh, const trk_hit *hit) {
    if (hit->triangle / 2 >= mesh->tree.totals.quads || !isfinite(v3_length(hit->point)))
        return nowhere(hit->point.x, hit->point.y);
    const struct chunk *chunk = tm_tree_find_quad(&mesh->tree, hit->triangle / 2);
    struct totals before = tree_before(&mesh->tree, chunk);
    struct spot spot = {.chunk = chunk,
                        .triangle = (uint32_t)(hit->triangle - 2 * (size_t)before.quads),
                        .contact.weights = {0.5, 0, 0.5}};
    trk_location location = tm_solve_in_space(mesh, station_of(mesh, &spot, before), hit->point);
    location.hit = true;
    location.triangle = hit->triangle;
    return location;
}

static double distance_along(const trk_mesh *mesh, double a, double b) {
    double gap = fabs(a - b);
    return mesh->closed ? lesser(gap, fabs(mesh->tree.totals.length - gap)) : gap;
}

struct follower {
    struct picker picker;
    double s;
};

static bool prefer_nearest_along(const struct picker *picker, const struct spot *spot) {
    const trk_mesh *mesh = picker->mesh;
    double s = ((const struct follower *)picker)->s, x = picker->search.x, y = picker->search.y;
    double own = distance_along(mesh, s, tm_locate_from(mesh, spot, x, y).s);
    double best = distance_along(mesh, s, tm_locate_from(mesh, &picker->best, x, y).s);
    return fabs(own - best) > mesh->scale.step
               ? own < best
               : spot->contact.distance < picker->best.contact.distance;
}

static trk_location follow(const trk_mesh *mesh, const trk_location *previous, double x, double y,
                           double tolerance) {
    if (!mesh->tree.first || !isfinite(previous->s + x + y))
        return locate(mesh, x, y, tolerance);
    double width = mesh->scale.typical_width;
    double limit = DETOUR * hypot(x - previous->x, y - previous->y) + DETOUR_WIDTHS * width;
    struct follower follower = {{.search = {.x = x, .y = y, .tolerance = tolerance},
                                 .mesh = mesh,
                                 .prefer = prefer_nearest_along},
                                previous->s};
    bool hit = tm_pick_with(&follower.picker);
    trk_location found =
        hit ? tm_locate_from(mesh, &follower.picker.best, x, y) : locate(mesh, x, y, 0);
    found.hit = hit;
    if (distance_along(mesh, found.s, previous->s) <= limit)
        return found;

    /* Just off its own branch and over another, a journey has still missed. */
    trk_location own = tm_solve_in_plan(mesh, tm_station_at(mesh, previous->s), x, y, limit);
    return own.margin > -width && distance_along(mesh, own.s, found.s) > width ? own : found;
}

void trk_mesh_locate_points(const trk_mesh *mesh, const double *xy, size_t count,
                            const trk_locate_desc *desc, trk_location *locations) {
    const trk_locate_desc options = desc ? *desc : (trk_locate_desc){0};
    trk_location last = options.previous ? *options.previous : nowhere(0, 0);
    for (size_t i = 0; i < count; i++) {
        double x = xy[2 * i], y = xy[2 * i + 1];
        locations[i] = options.follow ? follow(mesh, &last, x, y, options.tolerance)
                                      : locate(mesh, x, y, options.tolerance);
        if (options.follow && !isnan(locations[i].s))
            last = locations[i];
    }
}
