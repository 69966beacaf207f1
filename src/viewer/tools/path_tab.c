/* The side panel's tab for the active path, and its sliders for how finely the track is meshed. */
#include <stdio.h>
#include <trackmesh/laps.h>

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/settings.h"
#include "viewer/tools/internal.h"

static const double MAX_SUBDIVISIONS = 128;
static const double MAX_SLIDER_SECTIONS = 8e6; /* so that a slip on a huge track does not hang */
static const double FINEST_ERROR = 1e-5, COARSEST_ERROR = 0.1; /* in widths */
static const double MILLIMETRES = 1000;

void show_path_menu(tools *t) {
    enum { MAX_LISTED = 200 }; /* any other is chosen by clicking it */
    editor *ed = &t->doc->editor;
    size_t count = ed->model.path_count;
    char text[96] = "a new path";
    if (ed->path < count)
        snprintf(text, sizeof text, "%zu %s", ed->path, editor_details(ed).name);
    if (!ui_begin_menu("Path", text, 0))
        return;
    for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
        snprintf(text, sizeof text, "%zu %s", i, trk_track_details(ed->model.track, i).name);
        if (ui_item(text, UI_TEXT, i == ed->path))
            editor_select(ed, i, NO_KNOT);
    }
    if (ui_item("Draw another", UI_ACCENT, false))
        run_edit(t, EDIT_NEW_PATH);
    ui_end_menu();
}

static void show_name(tools *t) {
    editor *ed = &t->doc->editor;
    char before[TRK_MESSAGE_SIZE];
    char name[sizeof before];
    snprintf(before, sizeof before, "%s", editor_details(ed).name);
    memcpy(name, before, sizeof name);
    ui_text_box("Name", name, sizeof name, false);
    trk_error error;
    if (strcmp(name, before) != 0)
        finish_edit(t, editor_rename(ed, name, &error), &error);
}

static void find_laps(lap_menu *menu, const editor *ed) {
    const trk_track *log = ed->model.track;
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = &log, .log_count = 1}, NULL);
    trk_laps_info info = laps ? trk_laps_describe(laps) : (trk_laps_info){0};
    menu->found = journal_end(&ed->model.log);
    menu->best = info.best;
    for (menu->count = 0; menu->count < info.lap_count && menu->count < MAX_LISTED_LAPS;
         menu->count++)
        menu->times[menu->count] = info.laps[menu->count].time;
    trk_laps_destroy(laps);
}

static bool is_log(const editor *ed) {
    trk_path_details details = editor_details(ed);
    for (size_t i = 0; i < details.channel_count; i++)
        if (strcmp(details.channels[i].name, TRK_CHANNEL_TIME) == 0)
            return !model_path(&ed->model, ed->path).closed;
    return false;
}

static void show_lap_menu(tools *t) {
    editor *ed = &t->doc->editor;
    lap_menu *menu = &t->laps;
    if (!is_log(ed) || !ui_begin_menu("Log", "keep one lap", 0))
        return;
    if (journal_has_news(&ed->model.log, menu->found))
        find_laps(menu, ed);
    if (menu->count == 0)
        ui_text(UI_DIM, "It has no whole lap.");
    for (size_t i = 0; i < menu->count; i++) {
        char text[64];
        trk_error error;
        snprintf(text, sizeof text, "%zu: %.2f s%s", i + 1, menu->times[i],
                 i == menu->best ? ", the best" : "");
        if (ui_item(text, i == menu->best ? UI_ACCENT : UI_TEXT, false))
            finish_edit(t, editor_keep_lap(ed, i + 1, &error), &error);
    }
    ui_end_menu();
}

static void show_style(tools *t) {
    static const char *const curves[] = {"spline", "polyline", "smooth"};
    static const char *const heights[] = {"spline", "monotone"};
    static const char *const frames[] = {"auto", "fixed", "transport"};
    editor *ed = &t->doc->editor;
    trk_path_desc style = model_path(&ed->model, ed->path);
    int curve = (int)style.curve;
    int height = (int)style.heights;
    int frame = (int)style.frame;
    bool restyled = ui_choose("Curve", curves, COUNT_OF(curves), &curve);
    restyled |= ui_choose("Heights", heights, COUNT_OF(heights), &height);
    restyled |= ui_choose("Frame", frames, COUNT_OF(frames), &frame);
    style.curve = (trk_curve)curve;
    style.heights = (trk_heights)height;
    style.frame = (trk_frame)frame;
    trk_error error;
    if (restyled)
        finish_edit(t, editor_set_style(ed, &style, &error), &error);
}

static void show_width(tools *t) {
    editor *ed = &t->doc->editor;
    double typical = trk_mesh_describe(model_mesh(&ed->model, ed->path)).typical_width;
    double width = typical;
    trk_error error;
    ui_begin_disabled(!(typical > 0));
    if (ui_number("Usual width", &width, typical / 200, 0.01, TRK_MAX_COORDINATE, "%.2f m"))
        finish_edit(t, editor_scale_widths(ed, width / typical, &error), &error);
    ui_tooltip("Drag or type to scale the width of every knot");
    ui_end_disabled();
}

static void show_junctions(tools *t) {
    editor *ed = &t->doc->editor;
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    trk_error error;
    if (ui_checkbox("Junctions", &settings.junctions))
        finish_edit(t, editor_set_settings(ed, &settings, &error), &error);
    ui_tooltip("Join the surfaces of all paths that meet at one level");
}

static void show_junction_radius(tools *t) {
    editor *ed = &t->doc->editor;
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    trk_error error;
    ui_begin_disabled(!settings.junctions);
    if (ui_number("Corner radius", &settings.junction_radius, 0.05, 0, TRK_MAX_COORDINATE,
                  "%.2f m"))
        finish_edit(t, editor_set_settings(ed, &settings, &error), &error);
    ui_tooltip("Rounds the inner corners of every junction");
    ui_end_disabled();
}

void show_path_tab(tools *t) {
    show_name(t);
    show_width(t);
    show_style(t);
    ui_share_row(2);
    show_edit_checkbox(t, EDIT_LOOP);
    show_junctions(t);
    show_junction_radius(t);
    SHOW_EDIT_ROW(t, EDIT_SELECT_PATH, EDIT_REVERSE, EDIT_FLATTEN);
    SHOW_EDIT_ROW(t, EDIT_NEW_PATH, EDIT_JOIN, EDIT_DELETE_PATH);
    if (t->doc->editor.path < t->doc->editor.model.path_count) /* it may just have gone */
        show_lap_menu(t);
}

void tools_show_meshing(tools *t) {
    model *m = &t->doc->editor.model;
    if (m->path_count == 0)
        return;
    ui_heading("Mesh");
    trk_mesh_desc options = m->options;
    trk_mesh_info first = trk_mesh_describe(model_mesh(m, 0));
    double steps = options.subdivisions;
    double most =
        clamp(floor(MAX_SLIDER_SECTIONS / (double)model_knot_count(m)), 2, MAX_SUBDIVISIONS);
    if (ui_slider("Subdivisions", &steps, 0, most, false, steps > 0 ? "%.0f" : "adaptive"))
        options.subdivisions = (uint32_t)lround(steps);
    ui_tooltip("Steps in every span; at the far left, as many as the error bound needs");

    double bound = first.max_error * MILLIMETRES;
    double width = first.typical_width * MILLIMETRES;
    ui_begin_disabled(m->options.subdivisions > 0);
    if (width > 0 && ui_slider("Max error", &bound, FINEST_ERROR * width, COARSEST_ERROR * width,
                               true, bound > 0 ? "%.2f mm" : ""))
        options.max_error = bound / MILLIMETRES;
    ui_end_disabled();

    trk_error error;
    if ((options.subdivisions != m->options.subdivisions ||
         options.max_error != m->options.max_error) &&
        !model_set_options(m, &options, &error))
        banner_say(t->banner, "Not remeshed: %s", error.message);
}
