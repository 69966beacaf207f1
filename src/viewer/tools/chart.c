/* Dragging knots up and down in the chart of height, bank or width. As in the scene, only a knot
 * that is shown can be taken hold of; a press anywhere else is left to the replay. */
#include "base/vec3.h"
#include "viewer/tools/ink.h"
#include "viewer/tools/internal.h"

static const double REACH = 8, MIN_GAP = 8;
enum { MAX_DOTS = 400 };

/* The change for each point of a drag in a chart that is level, and so has no scale of its own. */
static const double LEVEL_WIDTHS_PER_POINT = 0.005, LEVEL_DEGREES_PER_POINT = 0.1;

static ui_point place_of(const editor *ed, const track_plot *plot, size_t knot) {
    trk_sample at = editor_sample_knot(ed, plot->path, knot);
    ui_rect area = plot->axes.place;
    return (ui_point){
        plot_x(&plot->axes, at.s),
        clamp(plot_y(&plot->axes, quantity_at(plot->kind, &at)), area.y, area.y + area.height)};
}

static bool is_in_plot(const track_plot *plot, ui_point place) {
    return place.x >= plot->axes.place.x - 1 &&
           place.x <= plot->axes.place.x + plot->axes.place.width + 1;
}

/* The knots from the chart's left edge to its right. */
static knot_range knots_in_plot(const editor *ed, const track_plot *plot) {
    const trk_mesh *mesh = model_mesh(&ed->model, plot->path);
    size_t count = model_path(&ed->model, plot->path).knot_count;
    size_t first = trk_mesh_sample(mesh, greater(plot->axes.s.low, 0)).span;
    size_t end = plot->axes.s.high < model_length(&ed->model, plot->path)
                     ? trk_mesh_sample(mesh, plot->axes.s.high).span + 1
                     : count;
    return (knot_range){plot->path, first, end > first ? end - first : 0};
}

static void paint_chart_knots(const editor *ed, const track_plot *plot, knot_range range,
                              bool roomy) {
    size_t stride = range.count / MAX_DOTS + 1;
    for (size_t i = range.first; i < range.first + range.count; i += stride) {
        bool selected = selection_has(&ed->selected, plot->path, i);
        ui_point place = roomy || selected ? place_of(ed, plot, i) : (ui_point){NAN, NAN};
        if (roomy && is_in_plot(plot, place))
            ink_dot(place, 3, selected ? UI_ACCENT : UI_TEXT);
        else if (is_in_plot(plot, place))
            ui_paint_disc(place, 3, UI_ACCENT);
    }
    if (ed->knot != NO_KNOT && ed->path == plot->path &&
        is_in_plot(plot, place_of(ed, plot, ed->knot)))
        ink_dot(place_of(ed, plot, ed->knot), 5, UI_ACCENT);
}

static size_t knot_under_cursor(const tools *t, const track_plot *plot, bool roomy) {
    const editor *ed = &t->doc->editor;
    ui_point cursor = plot->canvas.cursor;
    if (ed->knot != NO_KNOT && ed->path == plot->path &&
        distance_between(place_of(ed, plot, ed->knot), cursor) < REACH)
        return ed->knot;
    size_t knot = editor_nearest_knot(ed, plot->path, plot_s_at(&plot->axes, cursor.x));
    bool is_shown = roomy || t->options.soft || selection_has(&ed->selected, plot->path, knot);
    return is_shown && distance_between(place_of(ed, plot, knot), cursor) < REACH ? knot : NO_KNOT;
}

static double rate_of(const editor *ed, const track_plot *plot) {
    double level = plot->kind == QUANTITY_BANK ? LEVEL_DEGREES_PER_POINT
                                               : LEVEL_WIDTHS_PER_POINT * working_width(ed);
    double rate = plot_value_at(&plot->axes, 0) - plot_value_at(&plot->axes, 1);
    return rate > level / 10 ? rate : level;
}

static bool start_drag(tools *t, const track_plot *plot, size_t knot) {
    editor *ed = &t->doc->editor;
    history_end_step(&ed->history);
    if (t->view->modifiers & SHIFT) {
        (t->view->modifiers & CTRL ? editor_select_up_to : editor_toggle)(ed, plot->path, knot);
    } else if (!selection_has(&ed->selected, plot->path, knot)) {
        editor_select(ed, plot->path, knot);
    }
    t->charting.rate = rate_of(ed, plot);
    t->charting.start_y = plot->canvas.cursor.y;
    t->charting.last_y = plot->canvas.cursor.y;
    return grab_take(&t->charting.held, ed, falloff_in_use(t), NULL);
}

static void follow_drag(tools *t, const track_plot *plot) {
    editor *ed = &t->doc->editor;
    chart_drag *drag = &t->charting;
    double change = (drag->start_y - plot->canvas.cursor.y) * drag->rate;
    reshaping how = {0};
    if (plot->kind == QUANTITY_HEIGHT)
        how.shift.z = change;
    else if (plot->kind == QUANTITY_BANK)
        how.bank.offset = change * PI / 180;
    else
        how.width_left.offset = how.width_right.offset = change / 2;
    trk_error error;
    drag->last_y = plot->canvas.cursor.y;
    finish_edit(t, grab_reshape(&drag->held, ed, &how, &error), &error);
}

bool tools_chart(tools *t, const track_plot *plot) {
    const editor *ed = &t->doc->editor;
    chart_drag *drag = &t->charting;
    bool pressed = plot->canvas.held && !drag->was_held;
    drag->was_held = plot->canvas.held;
    drag->edits &= plot->canvas.held;
    t->over_chart_knot = false;
    if (!drag->edits)
        grab_release(&drag->held);
    if (!may_edit(t) || plot->kind == QUANTITY_CURVATURE ||
        !(model_length(&ed->model, plot->path) > 0))
        return false;

    knot_range range = knots_in_plot(ed, plot);
    bool roomy = (double)range.count * MIN_GAP <= plot->axes.place.width;
    size_t under = plot->canvas.hovered || pressed ? knot_under_cursor(t, plot, roomy) : NO_KNOT;
    if (pressed && under != NO_KNOT)
        drag->edits = start_drag(t, plot, under);
    if (drag->edits && plot->canvas.cursor.y != drag->last_y)
        follow_drag(t, plot);
    paint_chart_knots(ed, plot, range, roomy);
    t->over_chart_knot = drag->edits || (under != NO_KNOT && !plot->canvas.held);
    if (under != NO_KNOT && !plot->canvas.held)
        ui_paint_ring(place_of(ed, plot, under), REACH, UI_ACCENT, 2);
    return drag->edits;
}
