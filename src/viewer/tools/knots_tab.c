/* The side panel's tab for how drags work, and for the selected knots. Every control is always
 * there, and greyed out if it does not apply, so that none moves as the selection changes.
 *
 * A number is applied at each keystroke and each step of a drag. With a falloff that would build
 * up, so the knots are grabbed once for as long as one number is being changed. */
#include <stdio.h>

#include "base/array.h"
#include "base/vec3.h"
#include "viewer/edit/dressing.h"
#include "viewer/tools/internal.h"

static const double FAR = TRK_MAX_COORDINATE;
static const double SHOWN_PRECISION = 0.051; /* of the coarsest format */
static const double DEGREES = 180 / PI, PART_NAME_WIDTH = 100;

static void show_length(const char *label, const char *format, double shown, double *metres) {
    ui_begin_disabled(shown == 0);
    if (ui_number(label, &shown, shown / 100, 0.001, FAR, shown > 0 ? format : label + 1))
        *metres = shown;
    ui_end_disabled();
}

static void show_drag_options(tools *t) {
    drag_options *options = &t->options;
    for (edit_action id = EDIT_MOVE; id <= EDIT_LOCK_Z; id++) {
        if (id > EDIT_MOVE)
            ui_beside(id == EDIT_LOCK_X ? GROUP_GAP : BUTTON_GAP);
        show_edit_button(t, id);
    }
    ui_share_row(3);
    show_edit_checkbox(t, EDIT_SOFT);
    show_edit_checkbox(t, EDIT_SNAP_GRID);
    show_edit_checkbox(t, EDIT_SNAP_PATHS);
    ui_share_row(2);
    show_length("#falloff", "falloff %.1f m", falloff_in_use(t), &options->falloff);
    show_length("#grid step", "grid step %.3g m", snapping_in_use(t).grid, &options->grid);
}

typedef enum field_kind {
    FIELD_X,
    FIELD_Y,
    FIELD_HEIGHT,
    FIELD_WIDTH,
    FIELD_LEFT,
    FIELD_RIGHT,
    FIELD_BANK,
    FIELD_TURN,
    FIELD_SCALE,
} field_kind;

/* Steps are for each point of a drag: in track widths for a length. */
static const struct field {
    const char *label, *format, *mixed_format;
    double step, least;
} fields[] = {
    [FIELD_X] = {"#x", "x %.3f m", "mid x %.2f m", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_Y] = {"#y", "y %.3f m", "mid y %.2f m", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_HEIGHT] = {"Height", "%.3f m", "%.3f m (varies)", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_WIDTH] = {"Width", "%.3f m", "%.3f m (varies)", 0.01, 0},
    [FIELD_LEFT] = {"#left", "%.2f m left", "~%.2f m left", 0.005, 0},
    [FIELD_RIGHT] = {"#right", "%.2f m right", "~%.2f m right", 0.005, 0},
    [FIELD_BANK] = {"Bank", "%.1f°", "%.1f° (varies)", 0.25, -TRK_MAX_COORDINATE},
    [FIELD_TURN] = {"#rotate", "rotate %.1f°", NULL, 0.25, -TRK_MAX_COORDINATE},
    [FIELD_SCALE] = {"#scale", "scale %.1f%%", NULL, 0.25, 1},
};

static double value_of(field_kind kind, const trk_knot *knot) {
    const double values[] = {
        [FIELD_X] = knot->position.x,
        [FIELD_Y] = knot->position.y,
        [FIELD_HEIGHT] = knot->position.z,
        [FIELD_WIDTH] = knot->width_left + knot->width_right,
        [FIELD_LEFT] = knot->width_left,
        [FIELD_RIGHT] = knot->width_right,
        [FIELD_BANK] = knot->bank * DEGREES,
        [FIELD_TURN] = 0,
        [FIELD_SCALE] = 100,
    };
    return values[kind];
}

/* X and Y move the selection as a whole; the others give each knot the value. */
static reshaping reshaping_for(field_kind kind, double value, const selection_summary *before) {
    reshaping how = {.pivot = summary_centre(before), .axis = {0, 0, 1}};
    if (kind == FIELD_X)
        how.shift.x = value - how.pivot.x;
    if (kind == FIELD_Y)
        how.shift.y = value - how.pivot.y;
    if (kind == FIELD_HEIGHT) {
        how.pivot.z = 0;
        how.scale_gain.z = -1;
        how.shift.z = value;
    }
    if (kind == FIELD_WIDTH || kind == FIELD_LEFT)
        how.width_left = (adjustment){-1, kind == FIELD_WIDTH ? value / 2 : value};
    if (kind == FIELD_WIDTH || kind == FIELD_RIGHT)
        how.width_right = (adjustment){-1, kind == FIELD_WIDTH ? value / 2 : value};
    if (kind == FIELD_BANK)
        how.bank = (adjustment){-1, value / DEGREES};
    if (kind == FIELD_TURN)
        how.angle = value / DEGREES;
    if (kind == FIELD_SCALE)
        how.scale_gain = v3_scale((trk_vec3){1, 1, 1}, value / 100 - 1);
    return how;
}

static void show_field(tools *t, field_kind kind) {
    editor *ed = &t->doc->editor;
    value_drag *typing = &t->typing;
    const struct field *field = &fields[kind];
    selection_summary now = cached_selection(t)->summary;
    double low = value_of(kind, &now.least);
    double high = value_of(kind, &now.most);
    const char *unset = field->label[0] == '#' ? field->label + 1 : "";
    bool is_ours = typing->field == field->label && typing->stamp == editor_stamp(ed);
    double value = is_ours ? typing->value : (low + high) / 2;
    double step = kind >= FIELD_BANK ? field->step : field->step * working_width(ed);
    if (!ui_number(field->label, &value, step, field->least, FAR,
                   now.count == 0 ? unset
                   : low == high  ? field->format
                                  : field->mixed_format))
        return;
    trk_error error;
    if (is_ours && !ui_is_busy() && fabs(value - typing->first_value) <= SHOWN_PRECISION) {
        /* Esc has put the text back, but the knots did not all have that value. */
        finish_edit(t, editor_cancel_step(ed, &error), &error);
        return;
    }
    if (!is_ours) {
        history_end_step(&ed->history);
        typing->before = now;
        typing->first_value = (low + high) / 2;
    }
    bool held = is_ours || grab_take(&typing->held, ed, falloff_in_use(t), &error);
    typing->field = held ? field->label : NULL;
    typing->value = value;
    reshaping how = reshaping_for(kind, value, &typing->before);
    finish_edit(t, held && grab_reshape(&typing->held, ed, &how, &error), &error);
    typing->stamp = editor_stamp(ed);
}

static void show_field_pair(tools *t, field_kind first) {
    ui_share_row(2);
    show_field(t, first);
    show_field(t, first + 1);
}

static void show_up_numbers(tools *t, trk_vec3 up) {
    static const char *const labels[] = {"#up x", "#up y", "#up z"};
    static const char *const formats[] = {"x %.2f", "y %.2f", "z %.2f"};
    double *numbers[] = {&up.x, &up.y, &up.z};
    bool changed = false;
    ui_share_row(COUNT_OF(labels));
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        changed |= ui_number(labels[i], numbers[i], 0.01, -1, 1, formats[i]);
    trk_error error;
    if (changed && v3_length(up) > 0)
        finish_edit(t, editor_set_up(&t->doc->editor, &up, &error), &error);
}

static void show_up(tools *t) {
    editor *ed = &t->doc->editor;
    trk_knot knot = ed->knot == NO_KNOT ? (trk_knot){0} : editor_knot(ed);
    bool pinned = knot.flags & TRK_KNOT_UP;
    trk_error error;
    if (ui_begin_menu("Up", pinned ? "pinned" : "automatic", 0)) {
        if (ui_item("automatic", UI_TEXT, !pinned))
            finish_edit(t, editor_set_up(ed, NULL, &error), &error);
        if (ui_item("upright", UI_TEXT, false))
            finish_edit(t, editor_set_up(ed, &(trk_vec3){0, 0, 1}, &error), &error);
        if (ui_item("upside down", UI_TEXT, false))
            finish_edit(t, editor_set_up(ed, &(trk_vec3){0, 0, -1}, &error), &error);
        if (ui_item("into the bend", UI_TEXT, false))
            finish_edit(t, editor_point_up_inwards(ed, &error), &error);
        ui_tooltip("For a vertical loop: select all of its knots first");
        ui_end_menu();
    }
    ui_begin_disabled(!pinned);
    show_up_numbers(t, knot.up);
    ui_end_disabled();
}

static void show_part(tools *t, size_t part, const char *name) {
    editor *ed = &t->doc->editor;
    char label[TRK_MESSAGE_SIZE];
    snprintf(label, sizeof label, "%s", ui_shorten(name, PART_NAME_WIDTH).text);
    for (char *c = label; *c; c++) /* "##" has a meaning in a label */
        *c = (char)(*c == '_' || *c == '#' ? ' ' : *c);
    bool present = editor_has_part(ed, part);
    trk_error error;
    ui_push_id(part);
    if (ui_checkbox(label, &present))
        finish_edit(t, editor_set_part(ed, name, present, &error), &error);
    ui_tooltip("Whether the spans between the selected knots have this part");
    ui_pop_id();
}

/* The parts differ from path to path, so they come last. */
static void show_spans(tools *t) {
    editor *ed = &t->doc->editor;
    bool raised = editor_is_raised(ed);
    trk_error error;
    if (ui_checkbox("Raised on supports", &raised))
        finish_edit(t, editor_set_raised(ed, raised, &error), &error);
    ui_tooltip("The spans between the selected knots stand clear of the ground, as a bridge does");
    trk_profile profile =
        ed->path < ed->model.path_count ? editor_details(ed).profile : (trk_profile){0};
    const char *name;
    for (size_t part = 0; (name = trk_profile_part(&profile, part)); part++) {
        if (part % 2 == 0)
            ui_share_row(trk_profile_part(&profile, part + 1) ? 2 : 1);
        show_part(t, part, name);
        profile = editor_details(ed).profile; /* an edit ends the old one */
    }
}

static void show_numbers(tools *t) {
    show_field_pair(t, FIELD_X);
    show_field(t, FIELD_HEIGHT);
    show_field(t, FIELD_WIDTH);
    show_field_pair(t, FIELD_LEFT);
    show_field(t, FIELD_BANK);
    ui_begin_disabled(t->cache.summary.count < 2);
    show_field_pair(t, FIELD_TURN);
    ui_end_disabled();
    show_up(t);
}

void show_knots_tab(tools *t) {
    editor *ed = &t->doc->editor;
    if (!ed->history.in_step && t->typing.field) {
        t->typing.field = NULL;
        grab_release(&t->typing.held);
    }
    show_drag_options(t);
    size_t count = cached_selection(t)->summary.count;
    char title[64] = "Nothing selected";
    if (count > 0)
        snprintf(title, sizeof title, count > 1 ? "%zu knots" : "Knot %zu",
                 count > 1 ? count : ed->knot);
    ui_heading(title);
    SHOW_EDIT_ROW(t, EDIT_FIT, EDIT_SMOOTH, EDIT_STRAIGHT, EDIT_ARC);
    SHOW_EDIT_ROW(t, EDIT_COPY, EDIT_PASTE, EDIT_MIRROR, EDIT_DELETE);
    SHOW_EDIT_ROW(t, EDIT_START, EDIT_SPLIT, EDIT_FREE_HANDLES);
    ui_begin_disabled(ed->knot == NO_KNOT || !may_edit(t));
    show_numbers(t);
    show_spans(t);
    ui_end_disabled();
}
