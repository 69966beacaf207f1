/* The side panel: the track's shape, the selected knot, the display, and what frames cost. */
#include "base/array.h"
#include "base/vec3.h"
#include "viewer/state.h"

static const double MAX_SUBDIVISIONS = 128;
static const double MAX_SLIDER_SECTIONS = 8e6; /* so that a slip on a huge track does not hang */
static const double FINEST_ERROR = 1e-5, COARSEST_ERROR = 0.1; /* in widths */
static const double DEGREES = 180 / PI, MILLIMETRES = 1000;
static const double GAP = 6, PERFORMANCE_HEIGHT = 176;

/* Offers the first `offered` names. Returns whether `index` has changed. */
static bool choose(const char *label, const char *const *names, size_t offered, int *index) {
    int before = *index;
    if (ui_begin_menu(label, names[before], 0)) {
        for (int i = 0; i < (int)offered; i++)
            if (ui_item(names[i], UI_TEXT, i == before))
                *index = i;
        ui_end_menu();
    }
    return *index != before;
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
        triangles += trk_mesh_describe(m->meshes[path]).triangle_count;
    }
    ui_text(UI_TEXT, "%s", track_name(v));
    ui_text(UI_DIM, "%.1f m · %zu knots · %zu triangles", length, model_knot_count(m), triangles);
    if (v->is_demo)
        ui_checkbox("Keep the demo moving", &v->demo_moves);
    if (v->feed.file)
        show_live(v);
}

static void show_path_menu(viewer *v) {
    enum { MAX_LISTED = 200 }; /* any other is chosen by clicking it */
    editor *ed = &v->doc.editor;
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
        v->drawing = true;
    }
    ui_end_menu();
}

static void show_path_options(viewer *v) {
    static const char *const curves[] = {"spline", "polyline"};
    static const char *const frames[] = {"auto", "fixed", "transport"};
    static const char *const profiles[] = {"ribbon", "road", "tube", "rails", "custom"};
    editor *ed = &v->doc.editor;
    trk_path_desc style = model_path(&ed->model, ed->path);
    int curve = (int)style.curve;
    int frame = (int)style.frame;
    int profile = (int)trk_track_details(ed->model.track, ed->path).profile.kind;
    trk_error error;

    if (choose("Profile", profiles, TRK_PROFILE_CUSTOM, &profile))
        finish_edit(v, editor_set_profile(ed, (trk_profile_kind)profile, &error), &error);
    bool restyled = choose("Curve", curves, COUNT_OF(curves), &curve);
    restyled |= choose("Frame", frames, COUNT_OF(frames), &frame);
    style.curve = (trk_curve)curve;
    style.frame = (trk_frame)frame;
    if (restyled)
        finish_edit(v, editor_set_style(ed, &style, &error), &error);

    double typical = trk_mesh_describe(ed->model.meshes[ed->path]).typical_width;
    double width = typical;
    if (typical > 0 &&
        ui_number("Width", &width, typical / 200, 0.01, TRK_MAX_COORDINATE, "%.2f m"))
        finish_edit(v, editor_scale_widths(ed, width / typical, &error), &error);
    ui_tooltip("Drag or type to scale the width of every knot");
    show_action_checkbox(v, ACTION_LOOP, style.closed);
}

static void show_mesh_options(viewer *v) {
    model *m = viewer_model(v);
    trk_mesh_desc options = m->options;
    trk_mesh_info first = trk_mesh_describe(m->meshes[0]);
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
        say(v, "Not remeshed: %s", error.message);
}

static void show_shape(viewer *v) {
    ui_begin_disabled(is_following(v));
    show_path_menu(v);
    if (v->doc.editor.path < viewer_model(v)->path_count)
        show_path_options(v);
    ui_end_disabled();
    show_mesh_options(v);
}

static void show_knot(viewer *v) {
    static const double FAR = TRK_MAX_COORDINATE;
    editor *ed = &v->doc.editor;
    trk_knot knot = editor_knot(ed);
    double step = greater(trk_mesh_describe(ed->model.meshes[ed->path]).typical_width, 1) / 100;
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
        finish_edit(v, editor_set_knot(ed, &knot, &error), &error);
    ui_beside(GAP);
    show_action_button(v, ACTION_DELETE, false);
}

static void show_line(viewer *v) {
    const lap *line = v->study.line;
    if (line && ui_begin_menu("Line colour", line->channels[v->study.channel].name, 0)) {
        for (size_t i = 0; i < line->channel_count; i++)
            if (ui_item(line->channels[i].name, UI_TEXT, i == v->study.channel))
                viewer_show_channel(v, i);
        ui_end_menu();
    }
    if (ui_button("Open a line or lap", false))
        open_dialog(v, DIALOG_OPEN_LINE);
    if (line) {
        ui_beside(GAP);
        if (ui_button("Remove it", false))
            drop_line(v);
    }
}

static void show_display(viewer *v) {
    int kind = (int)v->look.colour_by;
    if (choose("Track colour", quantity_names, QUANTITY_COUNT, &kind))
        show_quantity(v, (quantity)kind);
    show_line(v);
    ui_begin_columns(2);
    show_action_checkbox(v, ACTION_WIREFRAME, v->look.wireframe);
    show_action_checkbox(v, ACTION_NORMALS, v->look.normals);
    ui_next_column();
    show_action_checkbox(v, ACTION_SECTIONS, v->look.sections);
    show_action_checkbox(v, ACTION_REBUILT, v->look.tint_rebuilt);
    ui_end_columns();
}

static void show_strategy_menu(viewer *v) {
    const gpu_strategy *current = scene_strategy(v->world);
    if (!ui_begin_menu("Upload", gpu_strategy_name(current), 0))
        return;
    for (size_t i = 0; i < GPU_STRATEGY_COUNT; i++) {
        const gpu_strategy *strategy = gpu_strategy_at(i);
        const char *lacks = gpu_strategy_lacks(strategy, &v->win.driver);
        char text[160];
        snprintf(text, sizeof text, "%s%s%s", gpu_strategy_name(strategy), lacks ? ": needs " : "",
                 lacks ? lacks : "");
        ui_begin_disabled(lacks != NULL);
        if (ui_item(text, UI_TEXT, strategy == current))
            v->next_strategy = strategy;
        ui_end_disabled();
    }
    ui_end_menu();
}

static void show_performance(viewer *v, ui_rect place) {
    scene_stats stats = scene_statistics(v->world);
    ui_begin_panel("performance", place, true);
    show_strategy_menu(v);
    meters_show(&v->performance);
    ui_text(UI_DIM, "%zu of %zu chunks rebuilt, %zu drawn", stats.chunks_rebuilt, stats.chunk_count,
            stats.chunks_drawn);
    ui_text(UI_DIM, "Drawn %s", v->win.driver.software ? "in software, with no GPU" : "by the GPU");
    ui_tooltip(v->win.driver.renderer);
    ui_end_panel();
}

void show_sidebar(viewer *v, ui_rect place) {
    const editor *ed = &v->doc.editor;
    /* The graphs keep their place, so that they can be watched while a knot is dragged. */
    double graphs = lesser(PERFORMANCE_HEIGHT, place.height / 3);
    place.height -= graphs;
    show_performance(v, (ui_rect){place.x, place.y + place.height, place.width, graphs});
    ui_begin_panel("sidebar", place, true);
    show_figures(v);
    if (ed->knot != NO_KNOT && may_edit(v)) {
        char title[48];
        snprintf(title, sizeof title, "Knot %zu###knot", ed->knot);
        if (ui_section(title, true))
            show_knot(v);
    }
    if (ed->model.path_count > 0 && ui_section("Shape", true))
        show_shape(v);
    if (ui_section("Display", true))
        show_display(v);

    trk_track_info info = trk_track_describe(ed->model.track);
    if (info.notice_count > 0 && ui_section("Guessed or skipped", false))
        for (size_t i = 0; i < info.notice_count; i++)
            ui_text(UI_DIM, "%s", info.notices[i]);
    ui_end_panel();
}
