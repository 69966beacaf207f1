/* The tool bar at the top, the status bar at the bottom, the side panel at the right, the chart
 * under the scene, and dialogs over them all. */
#include <string.h>

#include "base/vec3.h"
#include "render/legend.h"
#include "viewer/panels/overlay.h"
#include "viewer/panels/race.h"
#include "viewer/panels/welcome.h"
#include "viewer/parts.h"
#include "viewer/ui/plot.h"

static const double TOOL_BAR_HEIGHT = 39, SECOND_ROW_HEIGHT = 28, STATUS_BAR_HEIGHT = 31;
static const double ONE_ROW_WIDTH = 1020; /* of a window that has all its buttons in one row */
static const double SIDEBAR_WIDTH = 310, MAX_CHART_SHARE = 0.6;
static const ui_point LAP_KEY = {420, 135}; /* about, of the cards that name two chosen laps */

static void show_tool_bar(viewer *v, ui_rect place) {
    ui_begin_panel("tools", place, false);
    files_show_buttons(&v->files);
    ui_beside(GROUP_GAP);
    tools_show_buttons(&v->tools);
    if (place.width >= ONE_ROW_WIDTH)
        ui_beside(GROUP_GAP);
    show_view_buttons(v);
    ui_end_panel();
}

static const char *hint(const viewer *v) {
    if (!isnan(v->chart.hovered_s) && !v->tools.over_chart_knot)
        return "Click to move the marker · Wheel to zoom · Right drag to pan · Space plays";
    if (v->traffic.driven && !v->tools.drag.moves_knots)
        return "Arrow keys drive · Enter puts the car back · Esc stops · The track can be edited "
               "meanwhile";
    if (v->view.cam.mode == CAMERA_RIDE && !v->chart.shown && !v->traffic.driven)
        return "Click a car under Order to chase it · Esc ends the ride";
    if (v->view.cam.mode == CAMERA_RIDE && !v->traffic.driven)
        return "Space pauses · Drag in the chart to go elsewhere · Esc ends the ride";
    const char *of_tools = tools_hint(&v->tools);
    if (of_tools)
        return of_tools;
    return v->view.cam.mode == CAMERA_TOP ? "Drag to pan · Wheel to zoom"
                                          : "Drag to orbit · Right drag to pan · Wheel to zoom";
}

/* Drops its last clauses until it fits. */
static void fit_hint(char *text, double width) {
    static const char BETWEEN[] = " · ";
    char *end = text + strlen(text);
    while (--end > text && ui_text_size(text).x > width)
        if (strncmp(end, BETWEEN, strlen(BETWEEN)) == 0)
            *end = '\0';
}

static void show_status_bar(viewer *v) {
    static const double INSET = 10, TEXT_TOP = 8;
    ui_rect whole = window_area(&v->window);
    ui_rect place = {0, whole.height - STATUS_BAR_HEIGHT, whole.width, STATUS_BAR_HEIGHT};
    char times[96];
    meters_summarise(&v->performance.graphs, times, sizeof times);
    bool awaits_ground = v->ground.working && v->ground.made.identity == 0;
    const char *note = awaits_ground ? "Making the ground…" : v->performance.shown ? times : "";
    char advice[TRK_MESSAGE_SIZE];
    snprintf(advice, sizeof advice, "%s", hint(v));
    fit_hint(advice, place.width - 2 * INSET);
    ui_begin_panel("status", place, false);
    ui_paint_text((ui_point){INSET, place.y + TEXT_TOP}, 0, UI_TEXT,
                  ui_shorten(advice, place.width - 2 * INSET).text);
    if (awaits_ground)
        ui_list_place("making the ground", place);
    if (ui_text_size(advice).x + ui_text_size(note).x + 4 * INSET < place.width)
        ui_paint_text((ui_point){place.width - INSET, place.y + TEXT_TOP}, 1, UI_DIM, note);
    ui_end_panel();
}

/* The map goes beside the key or above it, whichever leaves it larger. */
static ui_point room_for_key(viewer *v, ui_rect area) {
    if (!v->study.laps || v->study.laps->entry_count <= 2 || area.width <= 2 * LAP_KEY.x ||
        v->view.cam.mode == CAMERA_RIDE)
        return (ui_point){0};
    trk_meshed_info track = trk_meshed_describe(viewer_model(v)->meshed);
    trk_vec3 size = v3_sub(track.max, track.min);
    double beside = lesser((area.width - LAP_KEY.x) / size.x, area.height / size.y);
    double above = lesser(area.width / size.x, (area.height - LAP_KEY.y) / size.y);
    return above > beside ? (ui_point){0, LAP_KEY.y} : (ui_point){LAP_KEY.x, 0};
}

static void show_panels(viewer *v, bool paints) {
    ui_rect whole = window_area(&v->window);
    double top = TOOL_BAR_HEIGHT + (whole.width < ONE_ROW_WIDTH ? SECOND_ROW_HEIGHT : 0);
    double middle = greater(whole.height - top - STATUS_BAR_HEIGHT, 0);
    double side = v->sidebar_shown ? lesser(SIDEBAR_WIDTH, whole.width / 2) : 0;
    double under =
        v->chart.shown ? lesser(chart_panel_height(&v->chart), middle * MAX_CHART_SHARE) : 0;
    ui_rect area = {0, top, whole.width - side, middle - under};
    view_place(&v->view, whole, area, room_for_key(v, area), window_scale(&v->window));

    ui_list_place("scene", area);
    v->chart.hovered_s = NAN;
    v->tools.over_chart_knot = false;
    v->tools.shows_props = side > 0 && v->tab == TAB_PROPS;
    if (under > 0)
        chart_panel_show(&v->chart, (ui_rect){0, area.y + area.height, area.width, under}, paints);
    show_tool_bar(v, (ui_rect){0, 0, whole.width, top});
    if (side > 0)
        show_sidebar(v, (ui_rect){area.width, area.y, side, middle});
    if (v->welcome_shown && v->files.offer_count == 0) /* work to recover comes first */
        v->welcome_shown = show_welcome(&v->files, &v->recent, area) && v->welcome_shown;
    if (banner_show(&v->banner, area, v->files.outdated ? "Reload it" : NULL))
        files_run(&v->files, FILE_RELOAD);
}

static void paint_over_scene(viewer *v) {
    const model *m = viewer_model(v);
    const chart *graph = &v->chart.graph;
    painter brush = window_painter();
    if (v->chart.shown && v->study.laps && graph->length > 0 && graph->path < m->path_count &&
        v->view.cam.mode != CAMERA_RIDE)
        legend_paint_distances(&brush, &v->view.cam, model_mesh(m, graph->path),
                               chart_s_step(graph, &brush));
    if (v->study.laps && v->view.cam.mode != CAMERA_RIDE)
        legend_paint_corners(&brush, &v->view.cam, v->study.laps);
    tools_paint(&v->tools);
    if (v->view.cam.mode != CAMERA_RIDE)
        paint_race(&v->view, &v->race, m->meshed);
    paint_chart_place(&v->view, m, v->chart.graph.path, v->chart.hovered_s);
    if (view_is_near_track(&v->view) && !v->welcome_shown)
        paint_read_out(&v->view, m->path_count > 1);
    paint_legends(&v->view, v->study.laps);
    if (v->desc.live_cars && is_following(v) && v->race.car_count == 0)
        paint_invitation(&v->view, "Waiting for rows of CSV, under a header such as car,time,x,y");
    else if (m->path_count == 0 && !v->loading && !v->welcome_shown &&
             !trk_track_get_settings(m->track).picture)
        paint_invitation(&v->view, is_following(v) ? "Waiting for rows of CSV, such as 10.5,20.3"
                                   : v->tools.drawing
                                       ? "Click to place the first knot, or drop a track file here"
                                       : "Choose Draw to place knots, or drop a track file here");
}

bool is_in_dialog(const viewer *v) {
    return v->keys_shown || v->files.dialog != DIALOG_NONE || is_waiting_for_file(v);
}

static void handle_mouse(viewer *v, const event *input) {
    gesture made =
        view_follow_mouse(&v->view, viewer_model(v), input, ui_wants_mouse() || is_in_dialog(v));
    if (made.kind == GESTURE_CLICK && made.button == 0 && v->desc.on_click)
        v->desc.on_click(v->view.hover.path, &v->view.hover.location);
    if (!tools_pointer(&v->tools, &made))
        view_navigate(&v->view, &made);
}

void run_interface(viewer *v, const event *input, bool paints) {
    v->tools.locked = is_following(v) || v->contents == CONTENTS_BACKDROP;
    v->tools.drives = v->traffic.driven != NULL;
    if (v->study.changed) /* the chart points into the laps */
        chart_panel_follow_laps(&v->chart);
    v->files.name_without_file = is_demo(v) ? "demo" : "untitled";
    ui_begin_frame(input, window_area(&v->window), window_scale(&v->window));
    bool in_dialog = is_in_dialog(v);
    show_panels(v, paints);
    v->keys_shown &= v->files.dialog == DIALOG_NONE;
    if (v->keys_shown)
        show_key_list(v, input);
    if (is_waiting_for_file(v) && v->files.dialog == DIALOG_NONE)
        show_progress(v->loading, input);
    files_show_dialog(&v->files, input);
    if (input->kind == EVENT_CLOSE)
        files_run(&v->files, FILE_QUIT);
    else if (input->kind == EVENT_DROP)
        files_request_open(&v->files, v->window.dropped, v->window.dropped_count);
    else if (input->kind == EVENT_KEY && !in_dialog && !ui_wants_keys())
        handle_key(v, input);
    handle_mouse(v, input);
    if (v->study.laps && v->chart.shown)
        chart_panel_share_zoom(&v->chart);
    show_speed(v);
    show_status_bar(v);
    if (paints)
        paint_over_scene(v);
    ui_end_frame();
}
