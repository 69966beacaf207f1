/* The side panel's sections that edit: the selected knot, and the shape of its path. */
#include <stdio.h>

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/tools/actions.h"

static const double MAX_SUBDIVISIONS = 128;
static const double MAX_SLIDER_SECTIONS = 8e6; /* so that a slip on a huge track does not hang */
static const double FINEST_ERROR = 1e-5, COARSEST_ERROR = 0.1; /* in widths */
static const double DEGREES = 180 / PI, MILLIMETRES = 1000;
static const double GAP = 6;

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
        if (ui_item(text, UI_TEXT, i == ed->path)) {
            ed->path = i;
            ed->knot = NO_KNOT;
        }
    }
    if (ui_item("Draw another", UI_ACCENT, false)) {
        ed->path = count;
        ed->knot = NO_KNOT;
        t->drawing = true;
    }
    ui_end_menu();
}

static void show_path_options(tools *t) {
    static const char *const curves[] = {"spline", "polyline"};
    static const char *const frames[] = {"auto", "fixed", "transport"};
    static const char *const profiles[] = {"ribbon", "road", "tube", "rails", "custom"};
    editor *ed = &t->doc->editor;
    trk_path_desc style = model_path(&ed->model, ed->path);
    int curve = (int)style.curve;
    int frame = (int)style.frame;
    int profile = (int)trk_track_details(ed->model.track, ed->path).profile.kind;
    trk_error error;

    if (ui_choose("Profile", profiles, TRK_PROFILE_CUSTOM, &profile))
        finish_edit(t, editor_set_profile(ed, (trk_profile_kind)profile, &error), &error);
    bool restyled = ui_choose("Curve", curves, COUNT_OF(curves), &curve);
    restyled |= ui_choose("Frame", frames, COUNT_OF(frames), &frame);
    style.curve = (trk_curve)curve;
    style.frame = (trk_frame)frame;
    if (restyled)
        finish_edit(t, editor_set_style(ed, &style, &error), &error);

    double typical = trk_mesh_describe(model_mesh(&ed->model, ed->path)).typical_width;
    double width = typical;
    if (typical > 0 &&
        ui_number("Width", &width, typical / 200, 0.01, TRK_MAX_COORDINATE, "%.2f m"))
        finish_edit(t, editor_scale_widths(ed, width / typical, &error), &error);
    ui_tooltip("Drag or type to scale the width of every knot");
    show_edit_checkbox(t, EDIT_LOOP, style.closed);
}

static void show_mesh_options(tools *t) {
    model *m = &t->doc->editor.model;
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

static void show_shape(tools *t) {
    ui_begin_disabled(t->locked);
    show_path_menu(t);
    if (t->doc->editor.path < t->doc->editor.model.path_count)
        show_path_options(t);
    ui_end_disabled();
    show_mesh_options(t);
}

static void show_knot(tools *t) {
    static const double FAR = TRK_MAX_COORDINATE;
    editor *ed = &t->doc->editor;
    trk_knot knot = editor_knot(ed);
    double step =
        greater(trk_mesh_describe(model_mesh(&ed->model, ed->path)).typical_width, 1) / 100;
    double bank = knot.bank * DEGREES;
    bool changed = ui_number("X", &knot.position.x, step, -FAR, FAR, "%.3f m");
    changed |= ui_number("Y", &knot.position.y, step, -FAR, FAR, "%.3f m");
    changed |= ui_number("Height", &knot.position.z, step, -FAR, FAR, "%.3f m");
    changed |= ui_number("Left width", &knot.width_left, step / 2, 0, FAR, "%.3f m");
    changed |= ui_number("Right width", &knot.width_right, step / 2, 0, FAR, "%.3f m");
    if (ui_number("Bank", &bank, 0.25, -FAR, FAR, "%.1f°")) {
        knot.bank = bank / DEGREES;
        changed = true;
    }
    ui_begin_disabled(!(knot.flags & (TRK_KNOT_IN | TRK_KNOT_OUT)));
    if (ui_button("Automatic handles", false)) {
        knot.flags &= TRK_KNOT_UP;
        changed = true;
    }
    ui_end_disabled();
    trk_error error;
    if (changed)
        finish_edit(t, editor_set_knot(ed, &knot, &error), &error);
    ui_beside(GAP);
    show_edit_button(t, EDIT_DELETE, false);
}

void tools_show_sections(tools *t) {
    const editor *ed = &t->doc->editor;
    if (ed->knot != NO_KNOT && may_edit(t)) {
        char title[48];
        snprintf(title, sizeof title, "Knot %zu###knot", ed->knot);
        if (ui_section(title, true))
            show_knot(t);
    }
    if (ed->model.path_count > 0 && ui_section("Shape", true))
        show_shape(t);
}
