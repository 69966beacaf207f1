/* The side panel's sections for how drags work, and for the selected knots.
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
static const double DEGREES = 180 / PI, GAP = 4, GROUP = 14;

static void show_length(const char *label, double shown, double *metres) {
    if (ui_number(label, &shown, shown / 100, 0.001, FAR, "%.2f m"))
        *metres = shown;
}

void show_tool_section(tools *t) {
    drag_options *options = &t->options;
    if (!ui_section("Dragging", true))
        return;
    show_edit_buttons(t, EDIT_MOVE, EDIT_SCALE);
    ui_beside(GROUP);
    show_edit_buttons(t, EDIT_LOCK_X, EDIT_LOCK_Z);
    show_edit_checkbox(t, EDIT_SOFT);
    ui_beside(GROUP);
    show_edit_checkbox(t, EDIT_SNAP_GRID);
    ui_beside(GROUP);
    show_edit_checkbox(t, EDIT_SNAP_PATHS);
    if (options->soft)
        show_length("Falloff", falloff_in_use(t), &options->falloff);
    if (options->to_grid)
        show_length("Grid step", grid_step(t), &options->grid);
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
    [FIELD_X] = {"X", "%.3f m", "%.3f m (middle)", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_Y] = {"Y", "%.3f m", "%.3f m (middle)", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_HEIGHT] = {"Height", "%.3f m", "%.3f m (varies)", 0.01, -TRK_MAX_COORDINATE},
    [FIELD_WIDTH] = {"Width", "%.3f m", "%.3f m (varies)", 0.01, 0},
    [FIELD_LEFT] = {"#left", "%.2f m left", "~%.2f m left", 0.005, 0},
    [FIELD_RIGHT] = {"#right", "%.2f m right", "~%.2f m right", 0.005, 0},
    [FIELD_BANK] = {"Bank", "%.1f°", "%.1f° (varies)", 0.25, -TRK_MAX_COORDINATE},
    [FIELD_TURN] = {"#turn", "rotate %.1f°", NULL, 0.25, -TRK_MAX_COORDINATE},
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
    bool is_ours = typing->field == field->label && typing->stamp == editor_stamp(ed);
    double value = is_ours ? typing->value : (low + high) / 2;
    double step = kind >= FIELD_BANK ? field->step : field->step * working_width(ed);
    if (!ui_number(field->label, &value, step, field->least, FAR,
                   low == high ? field->format : field->mixed_format))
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
    ui_begin_columns(2);
    show_field(t, first);
    ui_next_column();
    show_field(t, first + 1);
    ui_end_columns();
}

static void show_up_numbers(tools *t, trk_vec3 up) {
    static const char *const labels[] = {"#up x", "#up y", "#up z"};
    static const char *const formats[] = {"x %.2f", "y %.2f", "z %.2f"};
    double *numbers[] = {&up.x, &up.y, &up.z};
    bool changed = false;
    ui_begin_columns(COUNT_OF(labels));
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        changed |= ui_number(labels[i], numbers[i], 0.01, -1, 1, formats[i]);
        ui_next_column();
    }
    ui_end_columns();
    trk_error error;
    if (changed && v3_length(up) > 0)
        finish_edit(t, editor_set_up(&t->doc->editor, &up, &error), &error);
}

static void show_up(tools *t) {
    editor *ed = &t->doc->editor;
    trk_knot knot = editor_knot(ed);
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
    if (pinned)
        show_up_numbers(t, knot.up);
}

static void show_parts(tools *t) {
    editor *ed = &t->doc->editor;
    ui_begin_columns(2);
    for (size_t part = 0;; part++) {
        trk_profile profile = trk_track_details(ed->model.track, ed->path).profile;
        const char *name = trk_profile_part(&profile, part);
        if (!name)
            break;
        char label[TRK_MESSAGE_SIZE];
        snprintf(label, sizeof label, "%s", name);
        for (char *c = label; *c; c++) /* "##" has a meaning in a label */
            *c = (char)(*c == '_' || *c == '#' ? ' ' : *c);
        bool present = editor_has_part(ed, part);
        trk_error error;
        ui_push_id(part);
        if (ui_checkbox(label, &present))
            finish_edit(t, editor_set_part(ed, name, present, &error), &error);
        ui_tooltip("Whether the spans between the selected knots have this part");
        ui_pop_id();
        ui_next_column();
    }
    ui_end_columns();
}

static void show_knots(tools *t) {
    for (field_kind kind = FIELD_X; kind <= FIELD_WIDTH; kind++)
        show_field(t, kind);
    show_field_pair(t, FIELD_LEFT);
    show_field(t, FIELD_BANK);
    if (t->cache.summary.count > 1)
        show_field_pair(t, FIELD_TURN);
    show_up(t);
    show_parts(t);
    if (t->cache.summary.any_flags & BOTH_HANDLES)
        show_edit_button(t, EDIT_FREE_HANDLES);
    show_edit_buttons(t, EDIT_START, EDIT_JOIN);
    ui_beside(GAP);
    show_edit_button(t, EDIT_DELETE);
}

void show_selection_section(tools *t) {
    editor *ed = &t->doc->editor;
    if (!ed->history.in_step && t->typing.field) {
        t->typing.field = NULL;
        grab_release(&t->typing.held);
    }
    size_t count = cached_selection(t)->summary.count;
    char title[64] = "Nothing selected###selection";
    if (count > 0)
        snprintf(title, sizeof title, count > 1 ? "%zu knots###selection" : "Knot %zu###selection",
                 count > 1 ? count : ed->knot);
    if (!ui_section(title, true))
        return;
    if (ed->knot == NO_KNOT) {
        show_edit_buttons(t, EDIT_FIT, EDIT_SMOOTH);
        ui_beside(GROUP);
        show_edit_buttons(t, EDIT_SELECT_ALL, EDIT_SELECT_PATH);
        return;
    }
    show_edit_buttons(t, EDIT_FIT, EDIT_ARC);
    show_knots(t);
}
