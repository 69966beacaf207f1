/* The tool bar at the top, the status bar at the bottom, the side panel at the right, the chart
 * under the scene, and dialogs over them all. */
#include "viewer/layout.h"

#include "base/vec3.h"
#include "viewer/controls.h"
#include "viewer/panels/overlay.h"

static const double TOOL_BAR_HEIGHT = 39, SECOND_ROW_HEIGHT = 28, STATUS_BAR_HEIGHT = 31;
static const double SIDEBAR_WIDTH = 290, CHART_HEIGHT = 170;
static const double GAP = 6;

static void show_tool_bar(viewer *v, ui_rect place) {
    ui_begin_panel("tools", place, false);
    files_show_buttons(&v->filing);
    ui_beside(GROUP_GAP);
    tools_show_buttons(&v->editing);
    if (place.width >= ROOMY_WIDTH)
        ui_beside(GROUP_GAP);
    show_view_buttons(v);
    ui_end_panel();
}

static const char *hint(const viewer *v) {
    if (!isnan(v->strip.hovered_s) && !v->editing.over_chart_knot)
        return "Click or drag to move the marker · Space plays and pauses";
    if (v->view.cam.mode == CAMERA_RIDE)
        return "Space pauses · Drag in the chart to go elsewhere · Esc ends the ride";
    const char *of_tools = tools_hint(&v->editing);
    if (of_tools)
        return of_tools;
    return v->view.cam.mode == CAMERA_TOP ? "Drag to pan · Wheel to zoom"
                                          : "Drag to orbit · Right drag to pan · Wheel to zoom";
}

static void show_status_bar(viewer *v) {
    static const double INSET = 10, TEXT_TOP = 8;
    ui_rect whole = window_area(&v->win);
    ui_rect place = {0, whole.height - STATUS_BAR_HEIGHT, whole.width, STATUS_BAR_HEIGHT};
    char times[96];
    meters_summarise(&v->costs.graphs, times, sizeof times);
    const char *advice = hint(v);
    ui_begin_panel("status", place, false);
    ui_paint_text((ui_point){INSET, place.y + TEXT_TOP}, 0, UI_TEXT, advice);
    if (v->costs.unfolded &&
        ui_text_size(advice).x + ui_text_size(times).x + 4 * INSET < place.width)
        ui_paint_text((ui_point){place.width - INSET, place.y + TEXT_TOP}, 1, UI_DIM, times);
    ui_end_panel();
}

static void show_live(viewer *v) {
    ui_value("Rows", "%zu", v->feed.row_count);
    ui_value("Skipped", "%zu", v->feed.bad_row_count);
    if (v->feed.bad_row_count > 0)
        ui_text(UI_WARNING, "%s", v->feed.last_bad_row.message);
    if (!is_following(v))
        ui_text(UI_DIM, "No more rows are read.");
    else if (ui_button("Stop following, to edit", false))
        live_stop(&v->feed);
}

static void show_figures(viewer *v) {
    const model *m = viewer_model(v);
    double length = 0;
    size_t triangles = 0;
    for (size_t path = 0; path < m->path_count; path++) {
        length += model_length(m, path);
        triangles += trk_mesh_describe(model_mesh(m, path)).triangle_count;
    }
    ui_text(UI_TEXT, "%s", files_track_name(&v->filing));
    ui_text(UI_DIM, "%.1f m · %zu knots · %zu triangles", length, model_knot_count(m), triangles);
    if (v->is_demo)
        ui_checkbox("Keep the demo moving", &v->demo_moves);
    if (v->feed.file)
        show_live(v);
}

static void show_line(viewer *v) {
    const lap *line = v->study.line;
    if (line && ui_begin_menu("Line colour", line->channels[v->study.channel].name, 0)) {
        for (size_t i = 0; i < line->channel_count; i++)
            if (ui_item(line->channels[i].name, UI_TEXT, i == v->study.channel))
                chart_show_channel(&v->strip, i);
        ui_end_menu();
    }
    if (ui_button("Open a line or lap", false))
        files_run(&v->filing, FILE_OPEN_LINE);
    if (line) {
        ui_beside(GAP);
        if (ui_button("Remove it", false)) {
            study_close(&v->study);
            v->strip.of_line = false;
        }
    }
}

static void show_display(viewer *v) {
    int kind = (int)v->view.look.colour_by;
    if (ui_choose("Track colour", quantity_names, QUANTITY_COUNT, &kind))
        chart_show_quantity(&v->strip, (quantity)kind);
    show_line(v);
    show_look_switches(v);
}

static void show_sidebar(viewer *v, ui_rect place) {
    const editor *ed = &v->doc.editor;
    /* The graphs keep their place, so that they can be watched while a knot is dragged. */
    double graphs = lesser(performance_height(&v->costs), place.height / 2);
    place.height -= graphs;
    performance_show(&v->costs, v->view.world,
                     (ui_rect){place.x, place.y + place.height, place.width, graphs});
    ui_begin_panel("sidebar", place, true);
    show_figures(v);
    tools_show_sections(&v->editing);
    if (ui_section("Display", true))
        show_display(v);

    trk_track_info info = trk_track_describe(ed->model.track);
    if (info.notice_count > 0 && ui_section("Guessed or skipped", false))
        for (size_t i = 0; i < info.notice_count; i++)
            ui_text(UI_DIM, "%s", info.notices[i]);
    ui_end_panel();
}

static void show_panels(viewer *v) {
    ui_rect whole = window_area(&v->win);
    double top = TOOL_BAR_HEIGHT + (whole.width < ROOMY_WIDTH ? SECOND_ROW_HEIGHT : 0);
    double middle = greater(whole.height - top - STATUS_BAR_HEIGHT, 0);
    double side = v->sidebar_shown ? lesser(SIDEBAR_WIDTH, whole.width / 2) : 0;
    double under = v->strip.shown ? lesser(CHART_HEIGHT, middle / 2) : 0;
    ui_rect area = {0, top, whole.width - side, middle - under};
    view_place(&v->view, whole, area, window_scale(&v->win));

    v->strip.hovered_s = NAN;
    v->editing.over_chart_knot = false;
    if (under > 0)
        chart_show(&v->strip, (ui_rect){0, area.y + area.height, area.width, under});
    show_tool_bar(v, (ui_rect){0, 0, whole.width, top});
    if (side > 0)
        show_sidebar(v, (ui_rect){area.width, area.y, side, middle});
    if (banner_show(&v->message, area, v->filing.outdated ? "Reload it" : NULL))
        files_run(&v->filing, FILE_RELOAD);
}

static void paint_over_scene(viewer *v) {
    const model *m = viewer_model(v);
    tools_paint(&v->editing);
    if (v->strip.shown && v->view.cam.mode != CAMERA_RIDE)
        paint_marker(&v->view, &v->study.marker, &v->doc.editor);
    paint_chart_place(&v->view, m, v->strip.path, v->strip.hovered_s);
    if (view_is_near_track(&v->view))
        paint_read_out(&v->view, m->path_count > 1);
    paint_legends(&v->view, &v->study);
    if (m->path_count == 0)
        paint_invitation(&v->view, is_following(v) ? "Waiting for rows of CSV, such as 10.5,20.3"
                                   : v->editing.drawing
                                       ? "Click to place the first knot, or drop a track file here"
                                       : "Choose Draw to place knots, or drop a track file here");
}

static bool is_in_dialog(const viewer *v) {
    return v->keys_shown || v->filing.dialog != DIALOG_NONE;
}

static void handle_mouse(viewer *v, const event *input) {
    gesture made =
        view_follow_mouse(&v->view, viewer_model(v), input, ui_wants_mouse() || is_in_dialog(v));
    if (made.kind == GESTURE_CLICK && made.button == 0 && v->desc.on_click)
        v->desc.on_click(v->view.hover.path, &v->view.hover.location);
    if (!tools_pointer(&v->editing, &made))
        view_navigate(&v->view, &made);
}

void run_interface(viewer *v, const event *input) {
    v->editing.locked = is_following(v);
    v->filing.name_without_file = v->is_demo ? "demo" : "untitled";
    ui_begin_frame(input, window_area(&v->win), window_scale(&v->win));
    bool in_dialog = is_in_dialog(v);
    show_panels(v);
    v->keys_shown &= v->filing.dialog == DIALOG_NONE;
    if (v->keys_shown)
        show_key_list(v, input);
    files_show_dialog(&v->filing, input);
    if (input->kind == EVENT_CLOSE)
        files_run(&v->filing, FILE_QUIT);
    else if (input->kind == EVENT_DROP)
        files_request_open(&v->filing, v->win.dropped, v->win.dropped_count);
    else if (input->kind == EVENT_KEY && !in_dialog && !ui_wants_keys())
        handle_key(v, input);
    handle_mouse(v, input);
    show_status_bar(v);
    paint_over_scene(v);
    ui_end_frame();
}
