/* The chart in the window. What it shows, and how, is render/chart/chart.h's. */
#include "viewer/panels/chart_panel.h"

#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

#include "viewer/ui/plot.h"

static const double FRAME_HEIGHT = 65, ROW_HEIGHT = 105;
static const double MENU_WIDTH = 110, SPEED_WIDTH = 70, GAP = 6;
static const double ZOOM_PER_NOTCH = 1.3;

const action PLAY_ACTION = {"Play", "Play or pause", "Space", {GLFW_KEY_SPACE}};

static replay_route route_of(const chart_panel *p) {
    return (replay_route){p->study->laps, p->ed->model.meshed, p->ed->path};
}

/* ---- Rows ------------------------------------------------------------------------------------ */

typedef struct row_key {
    row_source source;
    const char *channel;
    quantity kind;
} row_key;

/* The row count if there is none. */
static size_t find_row(const chart *graph, row_key key) {
    for (size_t i = 0; i < graph->row_count; i++) {
        const chart_row *row = &graph->rows[i];
        if (row->source == key.source && (key.source != ROW_TRACK || row->kind == key.kind) &&
            (key.source != ROW_CHANNEL || strcmp(row->channel, key.channel) == 0))
            return i;
    }
    return graph->row_count;
}

static void add_row(chart *graph, row_key key) {
    if (find_row(graph, key) < graph->row_count)
        return;
    if (key.source == ROW_DELTA)
        chart_add_delta(graph);
    else if (key.source == ROW_CHANNEL)
        chart_add_channel(graph, key.channel);
    else
        chart_add_quantity(graph, key.kind);
}

static void show_row(chart *graph, row_key key) {
    if (graph->row_count == 1 && graph->rows[0].source == key.source)
        chart_remove_row(graph, 0);
    add_row(graph, key);
}

void chart_panel_show_quantity(chart_panel *p, quantity kind) {
    if (kind != QUANTITY_NONE)
        show_row(&p->graph, (row_key){ROW_TRACK, .kind = kind});
}

void chart_panel_show_channel(chart_panel *p, const char *name) {
    if (name[0])
        show_row(&p->graph, (row_key){ROW_CHANNEL, name});
}

/* The delta is what the other rows explain, so it goes on top. */
static void add_delta_first(chart *graph) {
    if (find_row(graph, (row_key){ROW_DELTA}) < graph->row_count || !chart_add_delta(graph))
        return;
    chart_row delta = graph->rows[graph->row_count - 1];
    memmove(graph->rows + 1, graph->rows, (graph->row_count - 1) * sizeof delta);
    graph->rows[0] = delta;
}

void chart_panel_follow_laps(chart_panel *p) {
    const comparison *laps = p->study->laps;
    chart *graph = &p->graph;
    bool has_delta = laps && laps->gains.rival;
    size_t delta = find_row(graph, (row_key){ROW_DELTA});
    if (!laps && p->has_laps) {
        chart_free(graph);
        graph->view = (value_range){0};
    } else if (laps && !p->has_laps && laps->chosen_count > 0) {
        chart_suggest_rows(graph, laps);
    } else if (has_delta && !p->has_delta) {
        add_delta_first(graph);
    } else if (!has_delta && delta < graph->row_count) {
        chart_remove_row(graph, delta);
    }
    if (graph->row_count == 0)
        chart_add_quantity(graph,
                           p->view->look.colour_by ? p->view->look.colour_by : QUANTITY_CURVATURE);
    p->has_laps = laps != NULL;
    p->has_delta = has_delta;
    graph->is_stale = true;
}

double chart_panel_height(const chart_panel *p) {
    return FRAME_HEIGHT +
           ROW_HEIGHT * (double)(p->rows_at_menu ? p->rows_at_menu : p->graph.row_count);
}

/* ---- Controls -------------------------------------------------------------------------------- */

static void offer_row(chart *graph, const char *title, row_key key) {
    size_t index = find_row(graph, key);
    bool shown = index < graph->row_count;
    ui_begin_disabled(shown ? graph->row_count == 1 : graph->row_count == MAX_CHART_ROWS);
    if (ui_tick_item(title, shown)) {
        if (shown)
            chart_remove_row(graph, index);
        else
            add_row(graph, key);
    }
    ui_end_disabled();
}

/* Each channel of any chosen lap, once. */
static void offer_channels(chart *graph, const comparison *laps) {
    for (size_t i = 0; i < laps->chosen_count; i++) {
        const lap *line = laps->chosen[i].line;
        for (const lap_channel *c = line->channels; c < line->channels + line->channel_count; c++) {
            bool offered = false;
            for (size_t earlier = 0; earlier < i; earlier++)
                offered |= lap_find_channel(laps->chosen[earlier].line, c->name) != NULL;
            char title[2 * LABEL_SIZE];
            lap_channel_title(c, title, sizeof title);
            if (!offered)
                offer_row(graph, title, (row_key){ROW_CHANNEL, c->name});
        }
    }
}

static void show_row_menu(chart_panel *p) {
    if (!ui_begin_menu("#rows", "Channels", MENU_WIDTH)) {
        p->rows_at_menu = 0;
        return;
    }
    if (p->rows_at_menu == 0)
        p->rows_at_menu = p->graph.row_count;
    if (route_has_laps(route_of(p))) {
        ui_text(UI_DIM, "Of the laps");
        if (p->has_delta)
            offer_row(&p->graph, "time lost (s)", (row_key){ROW_DELTA});
        offer_channels(&p->graph, p->study->laps);
    }
    ui_text(UI_DIM, "Of the track");
    for (quantity kind = QUANTITY_CURVATURE; kind < QUANTITY_COUNT; kind++)
        offer_row(&p->graph, quantity_labels[kind], (row_key){ROW_TRACK, .kind = kind});
    ui_end_menu();
}

static void show_speed_menu(replay *r) {
    static const double SLOWEST = 0.25;
    enum { SPEED_COUNT = 7 };
    char text[16];
    snprintf(text, sizeof text, "%g×", r->speed);
    if (!ui_begin_menu("#speed", text, SPEED_WIDTH))
        return;
    for (int i = 0; i < SPEED_COUNT; i++) {
        snprintf(text, sizeof text, "%g×", ldexp(SLOWEST, i));
        if (ui_item(text, UI_TEXT, r->speed == ldexp(SLOWEST, i)))
            r->speed = ldexp(SLOWEST, i);
    }
    ui_end_menu();
}

static void show_controls(chart_panel *p) {
    static const action ZOOM_OUT = {"All", "Show the whole length in the chart"};
    replay *r = &p->study->marker;
    value_range span = chart_span(&p->graph);
    show_row_menu(p);
    ui_beside(GAP);
    if (action_button(&ZOOM_OUT, span.high - span.low < p->graph.length, false)) {
        p->graph.view = (value_range){0};
        p->graph.is_stale = true;
    }
    ui_beside(GAP);
    r->playing ^= action_button(&PLAY_ACTION, true, r->playing);
    ui_beside(GAP);
    show_speed_menu(r);
    ui_beside(GAP);
    char format[64];
    double end = route_end(route_of(p));
    snprintf(format, sizeof format,
             route_is_timed(route_of(p)) ? "%%.2f of %.2f s" : "%%.1f of %.1f m", end);
    ui_slider("#scrubber", &r->now, 0, end, false, format);
}

/* ---- The plots ------------------------------------------------------------------------------- */

static void zoom_and_pan(chart *graph, ui_canvas canvas) {
    if (canvas.notches != 0)
        chart_zoom(graph, canvas.cursor.x, pow(ZOOM_PER_NOTCH, canvas.notches));
    if (canvas.panned != 0)
        chart_pan(graph, canvas.panned);
}

static bool is_under(const chart_row *row, ui_point cursor) {
    return cursor.y >= row->plot.y && cursor.y <= row->plot.y + row->plot.height;
}

/* The row of the track that is under the cursor, or else the first; or the row count. */
static size_t row_to_edit(const chart *graph, ui_point cursor) {
    size_t found = graph->row_count;
    for (size_t i = 0; i < graph->row_count; i++)
        if (graph->rows[i].source == ROW_TRACK &&
            (found == graph->row_count || is_under(&graph->rows[i], cursor)))
            found = i;
    return found;
}

static plot_axes axes_of(const chart *graph, const chart_row *row) {
    ui_rect place = {row->plot.x, row->plot.y, row->plot.width, row->plot.height};
    if (row->range.high > row->range.low) {
        place.y = chart_y_of(row, row->range.high);
        place.height = chart_y_of(row, row->range.low) - place.y;
    }
    return (plot_axes){place, chart_span(graph), row->range};
}

/* Lets the editor paint its knots on a row of the track, and drag them. A drag stays with the row
 * that it began in, whose axis holds still meanwhile. Returns whether there is such a drag. */
static bool offer_to_tools(chart_panel *p, ui_canvas canvas) {
    chart *graph = &p->graph;
    if (!p->was_held)
        p->edited_row = row_to_edit(graph, canvas.cursor);
    bool continues = p->was_held;
    p->was_held = canvas.held;
    if (p->edited_row >= graph->row_count)
        return false;
    chart_row *row = &graph->rows[p->edited_row];
    track_plot offered = {graph->path, row->kind, axes_of(graph, row), canvas};
    offered.canvas.hovered &= is_under(row, canvas.cursor);
    offered.canvas.held &= continues ? p->holds_row : is_under(row, canvas.cursor);
    p->holds_row = offered.canvas.held;
    bool edits = tools_chart(p->tools, &offered);
    graph->is_stale |= row->is_frozen && !edits;
    row->is_frozen = edits && row->range.high > row->range.low;
    return edits;
}

static void paint_plots(chart_panel *p, const painter *brush) {
    const track_pick *hover = &p->view->hover;
    lap_place places[MAX_CHOSEN];
    size_t count = replay_locate(&p->study->marker, route_of(p), places);
    bool of_laps = route_has_laps(route_of(p));
    bool over_track = view_is_near_track(p->view) && hover->path == p->graph.path;
    chart_cursors cursors = {.markers = of_laps ? places : NULL,
                             .track_s = !of_laps && count > 0 ? places[0].s : NAN,
                             .hover_s = over_track ? hover->location.s : p->hovered_s,
                             .track_ink = from_ui_colour(UI_MARKER),
                             .hover_ink = from_ui_colour(UI_WARNING)};
    for (chart_row *row = p->graph.rows; row < p->graph.rows + p->graph.row_count; row++)
        if (row->source == ROW_TRACK && row->kind == p->view->look.colour_by)
            row->colours = scene_statistics(p->view->scene).colour_range;
    chart_paint(&p->graph, p->study->laps, brush, &cursors);
}

static void show_plots(chart_panel *p, bool paints) {
    chart *graph = &p->graph;
    painter brush = window_painter();
    ui_canvas canvas = ui_add_canvas("plots", 1, 0);
    ui_rect area = canvas.place;
    size_t path = route_has_laps(route_of(p)) ? p->study->laps->path : p->ed->path;
    graph->is_stale |= path != graph->path;
    graph->path = path;
    chart_lay_out(graph, &brush, (rectangle){area.x, area.y, area.width, area.height});
    for (const chart_row *row = graph->rows; row < graph->rows + graph->row_count; row++)
        ui_list_place("plot",
                      (ui_rect){row->plot.x, row->plot.y, row->plot.width, row->plot.height});
    if (graph->length > 0)
        zoom_and_pan(graph, canvas);
    trk_error error;
    if (!chart_refresh(graph, p->study->laps, p->ed->model.meshed, &error)) {
        banner_warn(p->tools->banner, "No chart: %s", error.message);
        p->shown = false;
        return;
    }
    if (graph->length > 0 && (canvas.hovered || canvas.held))
        p->hovered_s = chart_s_at(graph, canvas.cursor.x);
    if (paints)
        paint_plots(p, &brush);
    if (graph->length > 0 && !offer_to_tools(p, canvas) && canvas.held)
        replay_seek(&p->study->marker, route_of(p), graph->path, p->hovered_s);
}

void chart_panel_show(chart_panel *p, ui_rect place, bool paints) {
    ui_begin_panel("chart", place, false);
    show_controls(p);
    show_plots(p, paints);
    ui_end_panel();
}

/* ---- Zooming with the map ---- */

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

void chart_panel_share_zoom(chart_panel *p) {
    shared_zoom *zoom = &p->zoom;
    chart *graph = &p->graph;
    scene_view *view = p->view;
    const model *m = &p->ed->model;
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
