/* The side panel's sections for the active path, and for how finely the track is meshed. */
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
static const double MILLIMETRES = 1000, GAP = 4;

static void show_path_menu(tools *t) {
    enum { MAX_LISTED = 200 }; /* any other is chosen by clicking it */
    editor *ed = &t->doc->editor;
    size_t count = ed->model.path_count;
    char text[96] = "a new path";
    if (ed->path < count)
        snprintf(text, sizeof text, "%zu %s", ed->path,
                 trk_track_details(ed->model.track, ed->path).name);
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
    snprintf(before, sizeof before, "%s", trk_track_details(ed->model.track, ed->path).name);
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
    trk_path_details details = trk_track_details(ed->model.track, ed->path);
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

static void show_profile_menu(tools *t) {
    editor *ed = &t->doc->editor;
    trk_profile_kind now = trk_track_details(ed->model.track, ed->path).profile.kind;
    if (!ui_begin_menu("Profile", trk_profile_name(now), 0))
        return;
    for (trk_profile_kind kind = 0; trk_profile_name(kind); kind++) {
        trk_error error;
        if (kind != TRK_PROFILE_CUSTOM && ui_item(trk_profile_name(kind), UI_TEXT, kind == now) &&
            kind != now)
            finish_edit(t, editor_set_profile(ed, kind, &error), &error);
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
    if (!(typical > 0))
        return;
    if (ui_number("Usual width", &width, typical / 200, 0.01, TRK_MAX_COORDINATE, "%.2f m"))
        finish_edit(t, editor_scale_widths(ed, width / typical, &error), &error);
    ui_tooltip("Drag or type to scale the width of every knot");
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
    if (!settings.junctions || ed->model.path_count < 2)
        return;
    if (ui_number("Corner radius", &settings.junction_radius, 0.05, 0, TRK_MAX_COORDINATE,
                  "%.2f m"))
        finish_edit(t, editor_set_settings(ed, &settings, &error), &error);
    ui_tooltip("Rounds the inner corners of every junction");
}

static void show_path(tools *t) {
    show_name(t);
    show_lap_menu(t);
    show_width(t);
    show_profile_menu(t);
    show_style(t);
    ui_begin_columns(2);
    show_edit_checkbox(t, EDIT_LOOP);
    ui_next_column();
    show_junctions(t);
    ui_end_columns();
    show_edit_buttons(t, EDIT_REVERSE, EDIT_KERBS);
    show_edit_button(t, EDIT_NEW_PATH);
    show_junction_radius(t);
    ui_beside(GAP);
    show_edit_button(t, EDIT_JOIN);
    ui_beside(GAP);
    show_edit_button(t, EDIT_DELETE_PATH);
}

void show_path_section(tools *t) {
    if (!ui_section("Path", true))
        return;
    ui_begin_disabled(t->locked);
    show_path_menu(t);
    if (t->doc->editor.path < t->doc->editor.model.path_count)
        show_path(t);
    ui_end_disabled();
}

void show_mesh_section(tools *t) {
    model *m = &t->doc->editor.model;
    if (!ui_section("Mesh", true))
        return;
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
