/* The four sides of a view, and spheres against them. */
#include "render/detail/frustum.h"

#include "base/vec3.h"

static const double CULL_MARGIN_UNITS = 4; /* a stroke may reach in from outside */

frustum frustum_of(const camera *cam) {
    const viewport *port = &cam->viewport;
    frustum sides = {.view = camera_resolve(cam),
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
           a->view.near == b->view.near && a->units_per_pixel == b->units_per_pixel;
}

void frustum_include(const frustum *sides, trk_vec3 centre, double radius, scales *seen) {
    const camera_view *view = &sides->view;
    trk_vec3 place = v3_sub(centre, view->eye);
    for (int i = 0; i < SIDE_COUNT; i++)
        if (v3_dot(sides->normals[i], place) > sides->reaches[i] + radius)
            return;
    double depth = v3_dot(place, view->forward);
    double nearest = view->orthographic ? 1 : greater(depth - radius, view->near);
    double furthest = view->orthographic ? 1 : depth + radius;
    seen->least = lesser(seen->least, nearest * view->spread);
    seen->most = greater(seen->most, furthest * view->spread);
}
