/* The four sides of a view, and spheres against them. */
#include "render/detail/frustum.h"

#include "render/detail/sunlight.h"

static const double CULL_MARGIN_UNITS = 4; /* a stroke may reach in from outside */

frustum frustum_of(const camera *cam, double floor) {
    const viewport *port = &cam->viewport;
    frustum sides = {.view = camera_resolve(cam),
                     .floor = floor,
                     .units_per_pixel = port->height / greater(port->pixel_height, 1)};
    const camera_view *view = &sides.view;
    const trk_vec3 outward[] = {v3_scale(view->right, -1), view->right, view->up,
                                v3_scale(view->up, -1)};
    const double units[] = {view->centre.x, port->width - view->centre.x, view->centre.y,
                            port->height - view->centre.y};
    for (int i = 0; i < SIDE_COUNT; i++) {
        double extent = (units[i] + CULL_MARGIN_UNITS) * view->spread;
        sides.normals[i] = view->orthographic
                               ? outward[i]
                               : v3_unit(v3_add_scaled(outward[i], view->forward, -extent));
        sides.reaches[i] = view->orthographic ? extent : 0;
    }
    return sides;
}

bool frustums_equal(const frustum *a, const frustum *b) {
    for (int i = 0; i < SIDE_COUNT; i++)
        if (v3_distance(a->normals[i], b->normals[i]) != 0 || a->reaches[i] != b->reaches[i])
            return false;
    return v3_distance(a->view.eye, b->view.eye) == 0 && a->view.spread == b->view.spread &&
           a->view.near == b->view.near && a->units_per_pixel == b->units_per_pixel &&
           a->floor == b->floor;
}

/* Whether any of a sphere may be in view, at some place on its way from `from` to `to`. */
static bool may_show(const frustum *sides, trk_vec3 from, trk_vec3 to, double radius) {
    for (int i = 0; i < SIDE_COUNT; i++)
        if (lesser(v3_dot(sides->normals[i], from), v3_dot(sides->normals[i], to)) >
            sides->reaches[i] + radius)
            return false;
    return true;
}

scales frustum_scales(const frustum *sides, trk_vec3 centre, double radius) {
    const camera_view *view = &sides->view;
    trk_vec3 place = v3_sub(centre, view->eye);
    trk_vec3 shadow = shadow_on_level(place, sides->floor - view->eye.z);
    if (!may_show(sides, place, shadow, radius))
        return (scales){INFINITY, 0};
    if (view->orthographic)
        return (scales){view->spread, view->spread};
    double depth =
        may_show(sides, place, place, radius) ? v3_dot(place, view->forward) : v3_length(place);
    return (scales){greater(depth - radius, view->near) * view->spread,
                    greater(depth + radius, view->near) * view->spread};
}
