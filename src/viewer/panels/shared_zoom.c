/* See shared_zoom.h. */
#include "viewer/panels/shared_zoom.h"

enum { SAMPLES = 512 };

static void show_on_map(scene_view *view, const trk_mesh *mesh, value_range span) {
    trk_vec3 points[SAMPLES];
    box3 bounds = {trk_mesh_place(mesh, span.low, 0), trk_mesh_place(mesh, span.low, 0)};
    for (int i = 0; i < SAMPLES; i++) {
        points[i] = trk_mesh_place(mesh, span.low + (span.high - span.low) * i / (SAMPLES - 1), 0);
        bounds = box_union(bounds, (box3){points[i], points[i]});
    }
    double width = trk_mesh_describe(mesh).typical_width;
    trk_vec3 margin = {width, width, 0};
    bounds = (box3){v3_sub(bounds.min, margin), v3_add(bounds.max, margin)};
    camera_fit_points(&view->cam, bounds, points, SAMPLES, width);
}

/* The stretch that stays in sight on either side of the place nearest to the middle of the map. */
static value_range seen_on_map(const scene_view *view, const trk_mesh *mesh, double length) {
    double step = length / SAMPLES;
    double middle = trk_mesh_locate(mesh, view->cam.target.x, view->cam.target.y).s;
    value_range seen = {middle, middle};
    for (int side = -1; side <= 1; side += 2) {
        double *end = side < 0 ? &seen.low : &seen.high;
        ui_point at;
        do
            *end = clamp(*end + side * step, 0, length);
        while (*end > 0 && *end < length &&
               view_project(view, trk_mesh_place(mesh, *end, 0), &at) && view_contains(view, at));
    }
    return seen;
}

void zoom_together(shared_zoom *zoom, chart *graph, scene_view *view, const model *m) {
    if (!(graph->length > 0) || graph->path >= m->path_count || view->cam.mode == CAMERA_RIDE)
        return;
    const trk_mesh *mesh = model_mesh(m, graph->path);
    value_range span = chart_span(graph);
    bool map_moved =
        view->cam.distance != zoom->distance || v3_distance(view->cam.target, zoom->target) > 0;
    if (graph->view.low != zoom->chart_view.low || graph->view.high != zoom->chart_view.high) {
        view->keeps_fitted = view->fit_due = span.high - span.low >= graph->length;
        if (!view->keeps_fitted)
            show_on_map(view, mesh, span);
    } else if (view->keeps_fitted ? !zoom->was_fitted : map_moved) {
        graph->view =
            view->keeps_fitted ? (value_range){0} : seen_on_map(view, mesh, graph->length);
        graph->is_stale = true;
    }
    *zoom = (shared_zoom){graph->view, view->cam.target, view->cam.distance, view->keeps_fitted};
}
