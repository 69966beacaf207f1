/* The side panel: what is open, its problems, and a tab for each kind of work. */
#include "base/array.h"
#include "viewer/panels/laps.h"
#include "viewer/panels/race.h"
#include "viewer/parts.h"

static const double GAP = 6;

static void show_feed(viewer *v) {
    ui_text(UI_DIM, "%zu rows · %zu skipped", v->feed.row_count, v->feed.bad_row_count);
    if (v->feed.bad_row_count > 0)
        ui_text(UI_WARNING, "%s", v->feed.last_bad_row.message);
    if (!is_following(v))
        ui_text(UI_DIM, "No more rows are read.");
    else if (ui_button("Stop following, to edit", false))
        feed_stop(&v->feed);
}

static void show_figures(viewer *v, double width) {
    trk_meshed_info info = trk_meshed_describe(viewer_model(v)->meshed);
    ui_text(UI_TEXT, "%s", ui_shorten(files_track_name(&v->files), width).text);
    if (info.path_count > 1)
        ui_text(UI_DIM, "%.0f m · %zu paths · %zu triangles", info.length, info.path_count,
                info.triangle_count);
    else
        ui_text(UI_DIM, "%.0f m · %zu knots · %zu triangles", info.length,
                model_path(viewer_model(v), 0).knot_count, info.triangle_count);
    bool moves = v->contents == CONTENTS_MOVING_DEMO;
    if (is_demo(v) && ui_checkbox("Keep the demo moving", &moves))
        v->contents = moves ? CONTENTS_MOVING_DEMO : CONTENTS_PAUSED_DEMO;
    if (v->feed.file)
        show_feed(v);
}

static void show_laps(viewer *v) {
    comparison *laps = v->study.laps;
    lap_click click = show_lap_list(laps, v->view.modifiers, v->has_new_laps);
    v->has_new_laps = false;
    trk_error error;
    if (click.entry != SIZE_MAX &&
        !study_choose(&v->study, click.entry, click.how, viewer_model(v), &error))
        banner_say(&v->banner, "Not shown: %s", error.message);
    if (show_lap_colouring(laps)) {
        chart_panel_show_channel(&v->chart, laps->look.channel);
        v->study.changed = true;
    }
    if (ui_button("Add a file", false))
        files_run(&v->files, FILE_OPEN_LINE);
    ui_beside(GAP);
    if (ui_button("Remove all", false)) {
        study_close(&v->study);
        if (v->contents == CONTENTS_BACKDROP)
            v->contents = CONTENTS_ORDINARY;
    }
}

static void show_corners(viewer *v) {
    show_corner_list(v->study.laps, &v->chart.graph, &v->sorts_corners);
    ui_begin_disabled(!comparison_rival_lap(v->study.laps));
    if (ui_button("Write a report", false))
        files_run(&v->files, FILE_REPORT);
    ui_end_disabled();
}

static void show_timing(viewer *v) {
    static const char *const units[SPEED_UNIT_COUNT] = {"as logged", "km/h", "mph", "m/s"};
    comparison *laps = v->study.laps;
    timing_lines lines = laps->lines;
    trk_vec3 marker = lap_at(laps->chosen->line, v->study.marker.now).position;
    bool changed = ui_choose("Speed in", units, SPEED_UNIT_COUNT, &laps->look.unit);
    ui_text(UI_DIM, "At the marker, which a click in the chart moves:");
    if (ui_button("Start line", false)) {
        lines.has_gate = changed = true;
        lines.gate = marker;
        v->study.marker.now = 0;
    }
    ui_beside(GAP);
    ui_begin_disabled(lines.split_count == MAX_SPLITS);
    if (ui_button("End of a sector", false)) {
        lines.splits[lines.split_count++] = marker;
        changed = true;
    }
    ui_end_disabled();
    ui_beside(GAP);
    if (ui_button("Reset", false)) {
        lines = (timing_lines){0};
        changed = true;
    }
    trk_error error;
    if (changed && !comparison_set_lines(laps, &lines, viewer_model(v)->meshed, &error))
        banner_warn(&v->banner, "The laps are not timed anew: %s", error.message);
    v->study.changed |= changed;
}

static void show_view_tab(viewer *v) {
    static const char *const qualities[] = {[QUALITY_PLAIN] = "plain", [QUALITY_FULL] = "full"};
    int quality = (int)v->view.look.quality;
    if (ui_choose("Quality", qualities, COUNT_OF(qualities), &quality))
        v->view.look.quality = (scene_quality)quality;
    ui_tooltip("Full has shadows and fine detail; plain is quicker");
    int kind = (int)v->view.look.colour_by;
    if (ui_choose("Track colour", quantity_names, QUANTITY_COUNT, &kind)) {
        v->view.look.colour_by = (quantity)kind;
        chart_panel_show_quantity(&v->chart, (quantity)kind);
        if (v->study.laps && kind != QUANTITY_NONE)
            v->study.changed = v->study.laps->look.hides_gains = true;
    }
    if (!v->study.laps && ui_button("Open a line or a log", false))
        files_run(&v->files, FILE_OPEN_LINE);
    tools_show_meshing(&v->tools);
    if (ui_section("Debugging", false))
        show_debugging_switches(v);
}

/* Counts the notices of the track and the lines and, if asked, shows them. */
static size_t list_notices(viewer *v, bool shows) {
    size_t count = 0;
    for (size_t file = 0; file <= study_line_count(&v->study); file++) {
        trk_track_info info =
            trk_track_describe(file == 0 ? viewer_model(v)->track : v->study.laps->logs[file - 1]);
        for (size_t i = 0; i < info.notice_count; i++) {
            if (file > 0 && !notice_concerns_line(info.notice_kinds[i]))
                continue;
            count++;
            if (shows)
                ui_text(info.notice_kinds[i] == TRK_NOTICE_SUSPECT ? UI_WARNING : UI_DIM, "%s",
                        info.notices[i]);
        }
    }
    const trk_laps_info *timing = v->study.laps ? &v->study.laps->timing : &(trk_laps_info){0};
    for (size_t i = 0; shows && i < timing->notice_count; i++)
        ui_text(UI_DIM, "%s", timing->notices[i]);
    return count + timing->notice_count;
}

static void show_notices(viewer *v) {
    size_t count = list_notices(v, false);
    char title[64];
    snprintf(title, sizeof title, "Guessed or skipped (%zu)###notices", count);
    if (count > 0 && ui_section(title, false))
        list_notices(v, true);
}

static void show_laps_tab(viewer *v) {
    const car *clicked =
        v->race.car_count > 0 && ui_section("Order", true) ? show_standings(&v->race) : NULL;
    if (clicked) {
        v->traffic.chased = clicked->number;
        start_riding(v, RIDE_CHASING);
    }
    if (v->study.laps && ui_section("Laps", true))
        show_laps(v);
    if (v->study.laps && v->study.laps->corner_count > 0 && ui_section("Corners", true))
        show_corners(v);
    if (v->study.laps && v->study.laps->laps && v->study.laps->chosen_count > 0 &&
        ui_section("Timing", false))
        show_timing(v);
    if (v->contents == CONTENTS_BACKDROP) {
        ui_text(UI_DIM, "The track is made from the log, so its edges are a guess.");
        if (ui_button("Edit the track", false)) {
            v->contents = CONTENTS_ORDINARY;
            v->tab = TAB_KNOTS;
        }
    }
}

static bool has_tab(const viewer *v, sidebar_tab tab) {
    if (tab == TAB_LAPS)
        return v->study.laps || v->desc.live_cars;
    return tab == TAB_VIEW || v->contents != CONTENTS_BACKDROP;
}

static void show_tab_buttons(viewer *v) {
    static const char *const names[TAB_COUNT] = {"Knots", "Path", "Dress", "Props", "Laps", "View"};
    int count = 0;
    for (sidebar_tab tab = 0; tab < TAB_COUNT; tab++)
        count += has_tab(v, tab);
    while (!has_tab(v, v->tab))
        v->tab = (v->tab + 1) % TAB_COUNT;
    ui_space();
    ui_share_row(count);
    ui_push_id(TAB_COUNT); /* a tab may hold a control of its own name */
    for (sidebar_tab tab = 0; tab < TAB_COUNT; tab++)
        if (has_tab(v, tab) && ui_button(names[tab], tab == v->tab))
            v->tab = tab;
    ui_pop_id();
}

void show_sidebar(viewer *v, ui_rect place) {
    /* The graphs keep their place, so that they can be watched while a knot is dragged. */
    double graphs = lesser(performance_height(&v->performance), place.height / 2);
    place.height -= graphs;
    if (graphs > 0)
        performance_show(&v->performance, v->view.scene,
                         (ui_rect){place.x, place.y + place.height, place.width, graphs});

    ui_begin_panel("sidebar", place, true);
    show_figures(v, place.width - 4 * GAP);
    show_notices(v);
    if (!v->tools.locked)
        tools_show_problems(&v->tools);
    show_tab_buttons(v);
    ui_begin_page(v->tab);
    if (v->tab == TAB_LAPS)
        show_laps_tab(v);
    else if (v->tab == TAB_VIEW)
        show_view_tab(v);
    else
        tools_show_tab(&v->tools, (tools_tab)v->tab);
    ui_end_list();
    ui_end_panel();
}
