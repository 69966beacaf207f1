/* From the world to track coordinates: a pick gives the place roughly, and the solver exactly. */
#include "core/query/pick.h"

#define FAR_AWAY 1e12 /* from further than this, every place is as near as any other */

/* A journey has kept to its branch if s changed by no more than this many times the straight
 * distance, plus a few widths: on the inside of a bend, s runs faster than the car. */
#define DETOUR 2
#define DETOUR_WIDTHS 2

trk_location tm_locate_from(const trk_mesh *mesh, const struct surface_point *found, double x,
                            double y) {
    struct totals before = tree_before(&mesh->tree, found->chunk);
    struct span_place place = place_of(mesh, found, before);
    struct span span;
    tm_store_load_span(&mesh->spans, place.span, &span);
    double start = span_start_near(mesh, place.span, found->chunk, before);
    trk_location location = {.x = x, .y = y};
    if (span.panels > 1 || !tm_solve_quickly(&span, start, place.t, &location))
        location =
            tm_solve_in_plan(mesh, place, x, y,
                             span.length + 2 * tm_repair_reach(&mesh->settings) + found->distance);
    location.s = wrapped(&mesh->tree, location.s);
    location.triangle = 2 * (size_t)before.quads + found->triangle;
    return location;
}

/* A point of the quad that is nearest to (x, y), about as far along it. */
static void find_nearest(const trk_mesh *mesh, double x, double y, struct surface_point *found) {
    mesh->settings.kernel->nearest(&mesh->tree, clamp(x, -FAR_AWAY, FAR_AWAY),
                                   clamp(y, -FAR_AWAY, FAR_AWAY), found);
    const struct chunk *chunk = found->chunk;
    trk_vec3 point = {x - chunk->origin.x, y - chunk->origin.y, 0};
    double behind[2]; /* each of its two sections, times the section's length */
    for (uint32_t i = 0; i < 2; i++) {
        trk_vec3 left = chunk_point(chunk, chunk->edges, EDGE_LEFT, found->triangle / 2 + i);
        trk_vec3 right = chunk_point(chunk, chunk->edges, EDGE_RIGHT, found->triangle / 2 + i);
        behind[i] = v3_cross(v3_sub(left, point), v3_sub(right, point)).z;
    }
    found->weights[2] = clamp(behind[0] / (behind[0] - behind[1]), 0, 1);
}

static trk_location nowhere(double x, double y) {
    return (trk_location){.x = x, .y = y, .s = NAN, .d = NAN, .z = NAN, .margin = NAN};
}

static trk_location locate(const trk_mesh *mesh, double x, double y, double tolerance,
                           double likely_s) {
    struct surface_point found;
    bool hit = tm_pick_highest(mesh, x, y, tolerance, likely_s, &found);
    if (!hit && !(mesh->tree.first && isfinite(x + y)))
        return nowhere(x, y);
    if (!hit)
        find_nearest(mesh, x, y, &found);
    trk_location location = tm_locate_from(mesh, &found, x, y);
    location.hit = hit;
    location.triangle *= hit;
    return location;
}

trk_location trk_mesh_locate(const trk_mesh *mesh, double x, double y) {
    return locate(mesh, x, y, 0, NAN);
}

trk_location trk_mesh_locate_hit(const trk_mesh *mesh, const trk_hit *hit) {
    if (hit->triangle / 2 >= mesh->tree.totals.quads || !isfinite(v3_length(hit->point)))
        return nowhere(hit->point.x, hit->point.y);
    const struct chunk *chunk = tm_tree_find_quad(&mesh->tree, hit->triangle / 2);
    struct totals before = tree_before(&mesh->tree, chunk);
    struct surface_point found = {.chunk = chunk,
                                  .triangle = (uint32_t)(hit->triangle - 2 * (size_t)before.quads),
                                  .weights = {0.5, 0, 0.5}};
    trk_location location = tm_solve_in_space(mesh, place_of(mesh, &found, before), hit->point);
    location.hit = true;
    location.triangle = hit->triangle;
    return location;
}

static trk_location follow(const trk_mesh *mesh, const trk_location *previous, double x, double y,
                           double tolerance) {
    if (!mesh->tree.first || !isfinite(previous->s + x + y))
        return locate(mesh, x, y, tolerance, NAN);
    double width = mesh->settings.scale.typical_width;
    double limit = DETOUR * hypot(x - previous->x, y - previous->y) + DETOUR_WIDTHS * width;
    struct surface_point point;
    bool hit = tm_pick_nearest_along(mesh, x, y, tolerance, previous->s, &point);
    trk_location found = hit ? tm_locate_from(mesh, &point, x, y) : locate(mesh, x, y, 0, NAN);
    found.hit = hit;
    if (distance_along(&mesh->tree, found.s, previous->s) <= limit)
        return found;

    /* Just off its own branch and over another, a journey has still missed. */
    struct span span;
    trk_location own = tm_solve_in_plan(mesh, tm_place_at(mesh, previous->s, &span), x, y, limit);
    return own.margin > -width && distance_along(&mesh->tree, own.s, found.s) > width ? own : found;
}

void trk_mesh_locate_points(const trk_mesh *mesh, const double *xy, size_t count,
                            const trk_locate_desc *desc, trk_location *locations) {
    const trk_locate_desc options = desc ? *desc : (trk_locate_desc){0};
    trk_location last = options.previous ? *options.previous : nowhere(0, 0);
    for (size_t i = 0; i < count; i++) {
        double x = xy[2 * i], y = xy[2 * i + 1];
        locations[i] = options.follow ? follow(mesh, &last, x, y, options.tolerance)
                                      : locate(mesh, x, y, options.tolerance, last.s);
        if (!isnan(locations[i].s))
            last = locations[i];
    }
}
