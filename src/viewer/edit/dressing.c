/* A knot holds what is said of the span that starts at it. Materials and props are among a path's
 * details, which are replaced as a whole. */
#include "viewer/edit/dressing.h"

#include <stdlib.h>
#include <string.h>
#include <trackmesh/parts.h>
#include <trackmesh/shape.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "viewer/edit/knot_list.h"
#include "viewer/edit/knots.h"
#include "viewer/edit/paths.h"

/* For a knot that is selected. */
static bool starts_selected_span(const editor *ed, size_t path, size_t knot) {
    trk_path_desc desc = model_path(&ed->model, path);
    size_t count = desc.knot_count;
    size_t before = knot > 0 ? knot - 1 : desc.closed ? count - 1 : NO_KNOT;
    size_t after = knot + 1 < count ? knot + 1 : desc.closed ? 0 : NO_KNOT;
    return selection_has(&ed->selected, path, after) || !selection_has(&ed->selected, path, before);
}

/* Whether any selected span of the active path has one of these parts or flags. */
static bool has_any(const editor *ed, uint32_t parts, uint32_t flags) {
    const selection *set = &ed->selected;
    const trk_knot *knots = model_path(&ed->model, ed->path).knots;
    for (size_t i = selection_find(set, ed->path, 0);
         i < set->count && set->ranges[i].path == ed->path; i++) {
        knot_range range = set->ranges[i];
        for (size_t knot = range.first; knot < range.first + range.count; knot++)
            if ((~knots[knot].absent_parts & parts || knots[knot].flags & flags) &&
                starts_selected_span(ed, ed->path, knot))
                return true;
    }
    return false;
}

bool editor_has_part(const editor *ed, size_t part) {
    return has_any(ed, (uint32_t)1 << part, 0);
}

bool editor_is_raised(const editor *ed) {
    return has_any(ed, 0, TRK_KNOT_RAISED);
}

typedef struct part_change {
    const char *name;
    bool present;
} part_change;

static void set_part(const editor *ed, size_t path, size_t index, trk_knot *knot,
                     const void *context) {
    const part_change *change = context;
    trk_profile profile = trk_track_details(ed->model.track, path).profile;
    const char *name;
    for (size_t part = 0; (name = trk_profile_part(&profile, part)); part++) {
        if (strcmp(name, change->name) == 0 && starts_selected_span(ed, path, index)) {
            uint32_t bit = (uint32_t)1 << part;
            knot->absent_parts =
                change->present ? knot->absent_parts & ~bit : knot->absent_parts | bit;
        }
    }
}

bool editor_set_part(editor *ed, const char *name, bool present, trk_error *error) {
    return editor_change_selected(ed, set_part, &(part_change){name, present}, error);
}

static void set_raised(const editor *ed, size_t path, size_t index, trk_knot *knot,
                       const void *raised) {
    if (starts_selected_span(ed, path, index))
        knot->flags = *(const bool *)raised ? knot->flags | TRK_KNOT_RAISED
                                            : knot->flags & ~(uint32_t)TRK_KNOT_RAISED;
}

bool editor_set_raised(editor *ed, bool raised, trk_error *error) {
    return editor_change_selected(ed, set_raised, &raised, error);
}

/* ---- Bends ---- */

static bool mark_bends(editor *ed, trk_error *error) {
    trk_profile profile = editor_details(ed).profile;
    knot_range all = {ed->path, 0, model_path(&ed->model, ed->path).knot_count};
    knot_list list = {0};
    bool done = knot_list_read(&list, ed->model.track, ed->path, 0, all.count, error) &&
                (trk_kerbs_on_bends(model_mesh(&ed->model, ed->path), &profile, 0, list.knots,
                                    list.count) ||
                 FAIL(error, TRK_ERROR_INPUT, "this path's profile has no kerbs")) &&
                editor_splice(ed, &(knot_splice){all, list.knots, list.count, NULL}, 1, error);
    knot_list_free(&list);
    return done;
}

bool editor_kerbs_on_bends(editor *ed, trk_error *error) {
    bool is_ribbon = editor_details(ed).profile.kind == TRK_PROFILE_RIBBON;
    if ((!is_ribbon || editor_set_profile(ed, TRK_PROFILE_CIRCUIT, error)) && mark_bends(ed, error))
        return true;
    editor_cancel_step(ed, NULL);
    return false;
}

static void take_bank(const editor *ed, size_t path, size_t index, trk_knot *knot,
                      const void *banked) {
    if (path == ed->path)
        knot->bank = ((const trk_knot *)banked)[index].bank;
}

bool editor_bank_bends(editor *ed, double speed, double max_bank, trk_error *error) {
    knot_range all = {ed->path, 0, model_path(&ed->model, ed->path).knot_count};
    knot_list list = {0};
    if (!knot_list_read(&list, ed->model.track, ed->path, 0, all.count, error)) {
        knot_list_free(&list);
        return false;
    }
    trk_bank_bends(model_mesh(&ed->model, ed->path), speed, max_bank, list.knots, list.count);
    bool done =
        selection_size(&ed->selected) > 1
            ? editor_change_selected(ed, take_bank, list.knots, error)
            : editor_splice(ed, &(knot_splice){all, list.knots, list.count, NULL}, 1, error);
    knot_list_free(&list);
    return done;
}

/* ---- Materials ---- */

/* The profile's own materials keep their order. A NULL `material` removes the one of that name. */
static bool replace_material(editor *ed, const char *name, const trk_material *material,
                             trk_error *error) {
    trk_path_details details = editor_details(ed);
    trk_material own[TRK_MAX_MATERIALS + 1];
    size_t count = 0;
    bool found = false;
    for (size_t i = 0; i < details.profile.material_count; i++) {
        const trk_material *old = &details.profile.materials[i];
        bool is_it = strcmp(old->name, name) == 0;
        if (!is_it || material)
            own[count++] = is_it ? *material : *old;
        found |= is_it;
    }
    if (!found && material)
        own[count++] = *material;
    details.profile.materials = own;
    details.profile.material_count = count;
    return editor_set_details(ed, &details, error);
}

bool editor_set_material(editor *ed, const trk_material *material, trk_error *error) {
    return replace_material(ed, material->name, material, error);
}

bool editor_can_reset_material(const editor *ed, size_t number) {
    trk_profile profile = editor_details(ed).profile;
    trk_profile bare = {.kind =
                            profile.kind == TRK_PROFILE_CUSTOM ? TRK_PROFILE_RIBBON : profile.kind};
    const trk_material *built_in = trk_profile_material(&bare, number);
    return built_in && built_in != trk_profile_material(&profile, number);
}

bool editor_reset_material(editor *ed, size_t number, trk_error *error) {
    trk_profile profile = editor_details(ed).profile;
    return replace_material(ed, trk_profile_material(&profile, number)->name, NULL, error);
}

/* ---- Props ---- */

bool editor_set_props(editor *ed, size_t index, const trk_prop_row *row, trk_error *error) {
    trk_path_details details = editor_details(ed);
    trk_prop_row *rows = calloc(details.prop_count + 1, sizeof *rows);
    if (!rows)
        return fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i <= details.prop_count; i++) {
        if (i == index && row)
            rows[count++] = *row;
        else if (i != index && i < details.prop_count)
            rows[count++] = details.props[i];
    }
    details.props = rows;
    details.prop_count = count;
    bool done = editor_set_details(ed, &details, error);
    free(rows);
    return done;
}

trk_prop_row props_mirrored(trk_prop_row row) {
    if (row.anchor != TRK_ANCHOR_CENTRE)
        row.anchor = row.anchor == TRK_ANCHOR_LEFT ? TRK_ANCHOR_RIGHT : TRK_ANCHOR_LEFT;
    row.across = 0 - row.across; /* never -0 */
    row.turn = 0 - row.turn;
    return row;
}

bool editor_fit_props(const editor *ed, trk_prop_row *row) {
    size_t count = model_path(&ed->model, ed->path).knot_count;
    knot_range stretch;
    for (size_t cursor = 0; editor_next_stretch(ed, &cursor, &stretch);) {
        if (stretch.path != ed->path || stretch.count < 2 ||
            (ed->knot + count - stretch.first) % count >= stretch.count)
            continue;
        size_t last = (stretch.first + stretch.count - 1) % count;
        row->from = editor_sample_knot(ed, ed->path, stretch.first).s;
        row->to = stretch.count == count ? 0 : editor_sample_knot(ed, ed->path, last).s;
        return true;
    }
    return false;
}

/* A first row of each model, on the left. One with a `count` has that many; the others run the
 * whole length. They clear the verge of a circuit, and trees stand behind the buildings. */
static const struct {
    trk_anchor anchor;
    int count;
    double across, spacing, turn, scatter;
} first_rows[TRK_MODEL_KINDS] = {
    [TRK_MODEL_NONE] = {TRK_ANCHOR_LEFT, 0, 1, 20, 0, 0},
    [TRK_MODEL_LAMP] = {TRK_ANCHOR_LEFT, 0, 2, 40, -PI / 2, 0},
    [TRK_MODEL_POST] = {TRK_ANCHOR_LEFT, 0, 2, 10, 0, 0},
    [TRK_MODEL_CONE] = {TRK_ANCHOR_LEFT, 10, -0.5, 4, 0, 0},
    [TRK_MODEL_TYRE_STACK] = {TRK_ANCHOR_LEFT, 60, 6, 0.7, 0, 0},
    [TRK_MODEL_TREE] = {TRK_ANCHOR_LEFT, 0, 32, 6, 0, 50},
    [TRK_MODEL_PINE] = {TRK_ANCHOR_LEFT, 0, 32, 5, 0, 50},
    [TRK_MODEL_GANTRY] = {TRK_ANCHOR_CENTRE, 1, 0, 0, 0, 0},
    [TRK_MODEL_GRID_SLOT] = {TRK_ANCHOR_CENTRE, 6, 2.5, 16, 0, 0},
    [TRK_MODEL_CROSS_TIE] = {TRK_ANCHOR_CENTRE, 0, 0, 1.5, 0, 0},
    [TRK_MODEL_GARAGE] = {TRK_ANCHOR_LEFT, 6, 6, 12, -PI / 2, 0},
    [TRK_MODEL_GRANDSTAND] = {TRK_ANCHOR_LEFT, 3, 12, 24, -PI / 2, 0},
    [TRK_MODEL_HOUSE] = {TRK_ANCHOR_LEFT, 0, 8, 22, -PI / 2, 0},
    [TRK_MODEL_CAR] = {TRK_ANCHOR_LEFT, 3, -1.5, 8, 0, 0},
};

static bool turns_left(const editor *ed, const trk_prop_row *row) {
    enum { SAMPLES = 32 };
    double length =
        row->to - row->from + (row->to > row->from ? 0 : model_length(&ed->model, ed->path));
    double curvature = 0;
    for (int i = 0; i < SAMPLES; i++)
        curvature += trk_mesh_sample(model_mesh(&ed->model, ed->path),
                                     row->from + length * (i + 0.5) / SAMPLES)
                         .curvature;
    return curvature > 0;
}

/* A short row starts at the active knot. The grid of a loop lies behind that, or behind the start.
 */
static void place_short_row(const editor *ed, trk_prop_row *row, int count) {
    double length = model_length(&ed->model, ed->path);
    double extent = lesser((count - 0.5) * row->spacing, length / 2);
    row->from = ed->knot == NO_KNOT ? 0 : editor_sample_knot(ed, ed->path, ed->knot).s;
    if (!model_path(&ed->model, ed->path).closed) {
        row->to = row->from + extent < length ? row->from + extent : 0;
        return;
    }
    if (row->model == TRK_MODEL_GRID_SLOT)
        row->from = fmod(row->from + length - extent - row->spacing / 2, length);
    row->to = fmod(row->from + extent, length);
}

bool editor_add_props(editor *ed, trk_model_kind kind, trk_error *error) {
    trk_prop_row row = {.name = kind == TRK_MODEL_NONE ? "prop" : trk_model_name(kind),
                        .model = kind,
                        .anchor = first_rows[kind].anchor,
                        .across = first_rows[kind].across,
                        .spacing = first_rows[kind].spacing,
                        .turn = first_rows[kind].turn,
                        .scatter = first_rows[kind].scatter};
    if (!editor_fit_props(ed, &row) && first_rows[kind].count > 0)
        place_short_row(ed, &row, first_rows[kind].count);
    if (turns_left(ed, &row))
        row = props_mirrored(row);
    if (!editor_set_props(ed, editor_details(ed).prop_count, &row, error))
        return false;
    if (kind != TRK_MODEL_GRID_SLOT)
        return true;
    row = props_mirrored(row);
    row.from = fmod(row.from + row.spacing / 2, model_length(&ed->model, ed->path));
    row.to += row.to > 0 ? 1 : 0; /* its last slot is on the end of the first row's range */
    if (editor_set_props(ed, editor_details(ed).prop_count, &row, error))
        return true;
    editor_cancel_step(ed, NULL);
    return false;
}
