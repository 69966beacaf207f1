/* The side panel's tabs that dress the active path: its surface, and its rows of props.
 *
 * An edit replaces the path, and with it every name and list that its details point to. So each
 * group of controls changes a copy, and makes at most one edit, after the last of them. */
#include <stdio.h>
#include <string.h>

#include "base/vec3.h"
#include "platform/file.h"
#include "viewer/edit/dressing.h"
#include "viewer/edit/paths.h"
#include "viewer/edit/settings.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double FAR = TRK_MAX_COORDINATE, DEGREES = 180 / PI, KM_PER_HOUR = 3.6;
static const double ROW_LIST_HEIGHT = 130, MIN_SPACING = 0.1;

/* A number that is shown in another unit than it is kept in. */
static bool show_number(const char *label, double *value, double unit, double step,
                        value_range range, const char *format) {
    double shown = *value * unit;
    if (!ui_number(label, &shown, step, range.low, range.high, format))
        return false;
    *value = shown / unit;
    return true;
}

/* ---- The surface ---- */

static void show_profile_menu(tools *t) {
    editor *ed = &t->doc->editor;
    trk_profile_kind now = editor_details(ed).profile.kind;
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

static void show_banking(tools *t) {
    ui_share_row(2);
    show_number("#bank speed", &t->dressing.bank_speed, KM_PER_HOUR, 0.5, (value_range){0, 1000},
                "for %.0f km/h");
    ui_tooltip("At this speed a car needs no grip to take a banked bend");
    show_number("#max bank", &t->dressing.max_bank, DEGREES, 0.1, (value_range){0, 89},
                "up to %.0f°");
    SHOW_EDIT_ROW(t, EDIT_BANK_BENDS);
}

static trk_material shown_material(tools *t) {
    trk_profile profile = editor_details(&t->doc->editor).profile;
    if (!trk_profile_material(&profile, t->dressing.material))
        t->dressing.material = TRK_MATERIAL_ASPHALT;
    return *trk_profile_material(&profile, t->dressing.material);
}

static void show_material_menu(tools *t) {
    trk_profile profile = editor_details(&t->doc->editor).profile;
    if (!ui_begin_menu("Material", shown_material(t).name, 0))
        return;
    const trk_material *material;
    for (size_t i = 0; (material = trk_profile_material(&profile, i)); i++)
        if (ui_item(material->name, UI_TEXT, i == t->dressing.material))
            t->dressing.material = i;
    ui_end_menu();
}

void set_texture(tools *t, const char *file) {
    editor *ed = &t->doc->editor;
    if (ed->path >= ed->model.path_count)
        return;
    trk_material material = shown_material(t);
    material.texture = file;
    material.texture_is_outside = false; /* the user has chosen it */
    trk_error error;
    history_end_step(&ed->history);
    finish_edit(t, editor_set_material(ed, &material, &error), &error);
    history_end_step(&ed->history);
}

static bool show_texture_menu(tools *t, trk_material *material) {
    if (!ui_begin_menu("Texture", material->texture ? base_name(material->texture) : "none", 0))
        return false;
    bool removed = ui_item("none", UI_TEXT, !material->texture) && material->texture;
    if (ui_item("Open a PNG or JPEG", UI_ACCENT, false))
        files_run(t->files, FILE_OPEN_TEXTURE);
    ui_end_menu();
    material->texture = removed ? NULL : material->texture;
    return removed;
}

static void show_material(tools *t) {
    static const char *const patterns[] = {"plain", "road", "stripes", "joints", "edges"};
    editor *ed = &t->doc->editor;
    show_material_menu(t);
    trk_material material = shown_material(t);
    int pattern = (int)material.pattern;
    ui_begin_disabled(material.texture != NULL); /* which covers both */
    bool changed = ui_colour_box("Colour", material.colour);
    changed |= ui_choose("Pattern", patterns, COUNT_OF(patterns), &pattern);
    ui_end_disabled();
    material.pattern = (trk_pattern)pattern;
    changed |= show_texture_menu(t, &material);
    ui_share_row(2);
    changed |= ui_checkbox("Metal", &material.metal);
    ui_begin_disabled(!editor_can_reset_material(ed, t->dressing.material));
    bool resets = ui_button("Reset", false);
    ui_tooltip("Go back to the built-in material");
    ui_end_disabled();

    trk_error error;
    if (resets || changed)
        finish_edit(t,
                    resets ? editor_reset_material(ed, t->dressing.material, &error)
                           : editor_set_material(ed, &material, &error),
                    &error);
}

static void show_ground(tools *t) {
    static const char *const names[] = {[TRK_GROUND_AUTO] = "shown",
                                        [TRK_GROUND_ON] = "shown and exported",
                                        [TRK_GROUND_OFF] = "none"};
    editor *ed = &t->doc->editor;
    trk_track_settings settings = trk_track_get_settings(ed->model.track);
    int use = (int)settings.ground;
    trk_error error;
    if (!ui_choose("Ground", names, COUNT_OF(names), &use))
        return;
    settings.ground = (trk_ground_choice)use;
    finish_edit(t, editor_set_settings(ed, &settings, &error), &error);
}

void show_dress_tab(tools *t) {
    show_profile_menu(t);
    SHOW_EDIT_ROW(t, EDIT_KERBS);
    ui_heading("Banking");
    show_banking(t);
    ui_heading("Materials");
    show_material(t);
    ui_heading("The whole track");
    show_ground(t);
}

/* ---- Props ---- */

static const char *const SIDES[] = {
    [TRK_ANCHOR_CENTRE] = "centre", [TRK_ANCHOR_LEFT] = "left", [TRK_ANCHOR_RIGHT] = "right"};

/* Returns whether one was chosen. */
static bool show_model_menu(const char *label, const char *chosen, trk_model_kind *kind) {
    if (!ui_begin_menu(label, chosen, 0))
        return false;
    bool picked = false;
    for (trk_model_kind each = 0; each < TRK_MODEL_KINDS; each++) {
        if (ui_item(trk_model_name(each), UI_TEXT, each == *kind)) {
            *kind = each;
            picked = true;
        }
    }
    ui_end_menu();
    return picked;
}

static void show_row_list(tools *t) {
    editor *ed = &t->doc->editor;
    trk_model_kind kind = TRK_MODEL_KINDS;
    trk_error error;
    if (show_model_menu("Add a row", "choose a model", &kind)) {
        t->dressing.prop_row = editor_details(ed).prop_count;
        finish_edit(t, editor_add_props(ed, kind, &error), &error);
    }
    trk_path_details details = editor_details(ed);
    if (t->dressing.prop_row >= details.prop_count)
        t->dressing.prop_row = details.prop_count > 0 ? details.prop_count - 1 : 0;
    ui_begin_list("rows", ROW_LIST_HEIGHT);
    if (details.prop_count == 0)
        ui_text(UI_DIM, "A new row runs along the selected knots, if there are two or more.");
    for (size_t i = 0; i < details.prop_count; i++) {
        char text[TRK_MESSAGE_SIZE];
        snprintf(text, sizeof text, "%.200s, %s", details.props[i].name,
                 SIDES[details.props[i].anchor]);
        ui_push_id(i);
        if (ui_item(text, UI_TEXT, i == t->dressing.prop_row))
            t->dressing.prop_row = i;
        if (i == t->dressing.prop_row && details.prop_count != t->dressing.listed_rows)
            ui_reveal();
        ui_pop_id();
    }
    t->dressing.listed_rows = details.prop_count;
    ui_end_list();
}

/* A row that changes sides stays as far out, and goes on facing the road. */
static bool show_side(trk_prop_row *row) {
    int side = (int)row->anchor;
    if (!ui_choose("Side", SIDES, COUNT_OF(SIDES), &side))
        return false;
    if ((side == TRK_ANCHOR_RIGHT) != (row->anchor == TRK_ANCHOR_RIGHT))
        *row = props_mirrored(*row);
    row->anchor = (trk_anchor)side;
    return true;
}

static bool show_placing(trk_prop_row *row) {
    const value_range any = {-FAR, FAR}, positive = {0, FAR};
    bool changed = show_side(row);
    double outwards = row->anchor == TRK_ANCHOR_RIGHT ? -1 : 1;
    changed |= show_number("Offset", &row->across, outwards, 0.05, any, "%.2f m");
    ui_tooltip("Outwards from that edge, or to the left of the centre line");
    changed |= show_number("Scatter", &row->scatter, 1, 0.2, positive, "%.1f m");
    ui_tooltip("Each stands up to this much further out, as the trees of a wood do");
    if (show_number("Spacing", &row->spacing, 1, 0.05, positive,
                    row->spacing > 0 ? "%.2f m" : "just one")) {
        row->spacing = row->spacing > 0 ? greater(row->spacing, MIN_SPACING) : 0;
        changed = true;
    }
    ui_share_row(2);
    changed |= show_number("#from", &row->from, 1, 0.5, any, "from %.1f m");
    ui_tooltip("Along the path; a negative distance counts back from its end");
    changed |= show_number("#to", &row->to, 1, 0.5, any, row->to == 0 ? "to the end" : "to %.1f m");
    ui_share_row(2);
    changed |= show_number("#up", &row->up, 1, 0.02, any, "up %.2f m");
    changed |=
        show_number("#turn", &row->turn, DEGREES, 0.5, (value_range){-360, 360}, "turn %.0f°");
    double scale = row->scale > 0 ? row->scale : 1;
    ui_share_row(2);
    if (show_number("#size", &scale, 100, 0.5, (value_range){1, 10000}, "size %.0f%%")) {
        row->scale = scale;
        changed = true;
    }
    changed |= ui_checkbox("Upright", &row->upright);
    ui_tooltip("Stands vertical, whatever the bank and the slope");
    return changed;
}

static void show_row(tools *t, trk_prop_row row) {
    editor *ed = &t->doc->editor;
    char before[TRK_MESSAGE_SIZE], name[sizeof before];
    snprintf(before, sizeof before, "%s", row.name);
    memcpy(name, before, sizeof name);
    ui_text_box("Name", name, sizeof name, false);
    bool changed = name[0] && strcmp(name, before) != 0;
    row.name = changed ? name : row.name;
    bool is_named_for_model = strcmp(row.name, trk_model_name(row.model)) == 0;
    if (show_model_menu("Model", trk_model_name(row.model), &row.model)) {
        row.name = is_named_for_model && row.model != TRK_MODEL_NONE ? trk_model_name(row.model)
                                                                     : row.name;
        changed = true;
    }
    changed |= show_placing(&row);

    trk_prop_row fitted = row;
    ui_begin_disabled(!editor_fit_props(ed, &fitted));
    ui_share_row(1);
    bool fits = ui_button("Run it along the selected knots", false);
    ui_end_disabled();
    ui_share_row(2);
    bool doubles = ui_button("Copy to other side", false);
    bool removes = ui_button("Remove the row", false);

    size_t index = doubles ? editor_details(ed).prop_count : t->dressing.prop_row;
    row = doubles ? props_mirrored(row) : fits ? fitted : row;
    trk_error error;
    if (changed || fits || doubles || removes) {
        finish_edit(t, editor_set_props(ed, index, removes ? NULL : &row, &error), &error);
        t->dressing.prop_row = index;
    }
}

void show_props_tab(tools *t) {
    show_row_list(t);
    trk_path_details details = editor_details(&t->doc->editor);
    ui_begin_disabled(details.prop_count == 0);
    show_row(t, details.prop_count > 0 ? details.props[t->dressing.prop_row]
                                       : (trk_prop_row){.name = ""});
    ui_end_disabled();
}

void paint_prop_row(const tools *t) {
    enum { STEPS = 400 };
    static const double THICKNESS = 2, END_RADIUS = 3;
    const editor *ed = &t->doc->editor;
    if (!t->shows_props || ed->path >= ed->model.path_count ||
        t->dressing.prop_row >= editor_details(ed).prop_count)
        return;
    trk_prop_row guide = editor_details(ed).props[t->dressing.prop_row];
    const trk_mesh *mesh = model_mesh(&ed->model, ed->path);
    guide.scatter = 0;
    if (guide.spacing > 0)
        guide.spacing *= (double)trk_props_place(mesh, &guide, NULL, 0) / STEPS;
    trk_prop places[STEPS + 1];
    size_t count = trk_props_place(mesh, &guide, places, COUNT_OF(places));
    count = count < COUNT_OF(places) ? count : COUNT_OF(places);
    stroke line = {camera_resolve(&t->view->cam), t->view->area, UI_MARKER, THICKNESS};
    for (size_t i = 0; i < count; i++)
        stroke_to(&line, places[i].position);
    stroke_end(&line);
    ui_point start;
    if (count > 0 && view_project(t->view, places->position, &start))
        ink_dot(start, END_RADIUS, UI_MARKER);
}
