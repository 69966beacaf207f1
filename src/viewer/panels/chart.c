/* The panel under the scene: the replay's controls, and a strip chart of one quantity against s. */
#include "viewer/panels/chart.h"

#include <GLFW/glfw3.h>

#include "base/vec3.h"

static const double AXIS_WIDTH = 58, AXIS_HEIGHT = 18, INSET = 6;
static const double TICK_SPACING = 110; /* at least */
static const double MENU_WIDTH = 190, SPEED_WIDTH = 70, GAP = 6;
static const ui_colour FILL_ALPHA = 0x58;

const action PLAY_ACTION = {"Play", "Play or pause", "Space", {GLFW_KEY_SPACE}};

void chart_show_channel(chart *c, size_t channel) {
    c->study->channel = channel;
    c->study->unsent = c->of_line = c->stale = true;
}

void chart_show_quantity(chart *c, quantity kind) {
    c->view->look.colour_by = kind;
    if (kind != QUANTITY_NONE) {
        c->kind = kind;
        c->of_line = false;
        c->stale = true;
    }
}

static void refresh(chart *c, size_t path) {
    const model *m = &c->ed->model;
    if (!c->stale && c->path == path)
        return;
    c->stale = false;
    c->path = path;
    if (path >= m->path_count)
        c->values.length = 0;
    else if (c->of_line)
        series_of_lap(&c->values, c->study->line, c->study->channel, m, path);
    else
        series_of_track(&c->values, model_mesh(m, path), c->kind);
}

static void show_quantity_menu(chart *c) {
    const lap *line = c->study->line;
    bool of_line = line && c->of_line;
    if (!ui_begin_menu("#quantity",
                       of_line ? line->channels[c->study->channel].name : quantity_labels[c->kind],
                       MENU_WIDTH))
        return;
    if (line)
        ui_text(UI_DIM, "Of the line");
    for (size_t i = 0; line && i < line->channel_count; i++)
        if (ui_item(line->channels[i].name, UI_TEXT, of_line && i == c->study->channel))
            chart_show_channel(c, i);
    ui_text(UI_DIM, "Of the track");
    for (quantity kind = QUANTITY_CURVATURE; kind < QUANTITY_COUNT; kind++)
        if (ui_item(quantity_labels[kind], UI_TEXT, !of_line && kind == c->kind))
            chart_show_quantity(c, kind);
    ui_end_menu();
}

static void show_speed_menu(replay *r) {
    static const double SLOWEST = 0.25;
    enum { SPEED_COUNT = 7 };
    char text[16];
    snprintf(text, sizeof text, "%g×", r->speed);
    if (!ui_begin_menu("#speed", text, SPEED_WIDTH))
        return;
    for (int i = 0; i < SPEED_COUNT; i++) {
        snprintf(text, sizeof text, "%g×", ldexp(SLOWEST, i));
        if (ui_item(text, UI_TEXT, r->speed == ldexp(SLOWEST, i)))
            r->speed = ldexp(SLOWEST, i);
    }
    ui_end_menu();
}

static void show_controls(chart *c) {
    replay *r = &c->study->marker;
    double end = replay_end(r, &c->ed->model, c->ed->path);
    show_quantity_menu(c);
    ui_beside(GAP);
    r->playing ^= action_button(&PLAY_ACTION, true, r->playing);
    ui_beside(GAP);
    show_speed_menu(r);
    ui_beside(GAP);
    char format[64];
    snprintf(format, sizeof format, r->timed ? "%%.2f of %.2f s" : "%%.1f of %.1f m", end);
    ui_slider("#scrubber", &r->now, 0, end, false, format);
}

static double x_of(const series *values, ui_rect plot, double s) {
    return plot.x + plot.width * clamp(s / values->length, 0, 1);
}

static plot_axes axes_of(const series *values, ui_rect plot) {
    ui_rect inner = {plot.x, plot.y + INSET, plot.width, plot.height - 2 * INSET};
    return (plot_axes){inner, {0, values->length}, values->range};
}

static double y_of(const series *values, ui_rect plot, double value) {
    return plot.y + INSET + (plot.height - 2 * INSET) * (1 - range_share(values->range, value));
}

/* The least of 1, 2 and 5 times a power of ten that is at least `size`. */
static double round_step(double size) {
    double power = pow(10, floor(log10(size)));
    double digit = size / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void paint_axes(const series *values, ui_rect plot) {
    double bottom = plot.y + plot.height;
    double step = round_step(values->length * TICK_SPACING / plot.width);
    for (int i = 0; i * step <= values->length; i++) {
        char text[32];
        double x = x_of(values, plot, i * step);
        snprintf(text, sizeof text, "%.10g m", i * step);
        ui_paint_line((ui_point){x, plot.y}, (ui_point){x, bottom}, UI_RULE, 1);
        if (x + ui_text_size(text).x / 2 < plot.x + plot.width)
            ui_paint_text((ui_point){x, bottom + 3}, 0.5, UI_DIM, text);
    }
    double ends[] = {values->range.low, values->range.high};
    double half_line = ui_text_size("0").y / 2;
    for (int i = 0; i < 2 && ends[0] <= ends[1]; i++)
        paint_number((ui_point){plot.x - INSET, y_of(values, plot, ends[i]) - half_line}, 1, UI_DIM,
                     ends[i]);
}

static ui_colour faint(ui_colour ink) {
    return (ink & ~0xffU) | FILL_ALPHA;
}

/* `colours` is the range that the scene spreads the colour map over. */
static void paint_columns(const series *values, ui_rect plot, value_range colours) {
    double width = plot.width / SERIES_COLUMNS;
    ui_colour off_track = to_ui_colour(OFF_TRACK_COLOUR);
    for (size_t i = 0; i < SERIES_COLUMNS; i++) {
        value_range range = values->columns[i].range;
        double x = plot.x + (double)i * width;
        if (values->columns[i].outside) {
            ui_paint_rect((ui_rect){x, plot.y, width, plot.height}, faint(off_track), 0);
            /* A tab, wide enough to show a single point. */
            ui_paint_rect((ui_rect){x - 1, plot.y, width + 2, INSET}, off_track, 0);
        }
        if (range.low > range.high)
            continue;
        ui_colour ink =
            to_ui_colour(colour_map(range_share(colours, (range.low + range.high) / 2)));
        double top = y_of(values, plot, range.high) - 1;
        double low = y_of(values, plot, range.low) + 1;
        ui_paint_rect((ui_rect){x, low, width, plot.y + plot.height - low}, faint(ink), 0);
        ui_paint_rect((ui_rect){x, top, width, low - top}, ink, 0);
    }
}

/* A line at `s`, labelled on its roomier side, `row` lines of text from the top. */
static void paint_cursor(const series *values, ui_rect plot, double s, ui_colour ink, int row) {
    double x = x_of(values, plot, s);
    ui_paint_line((ui_point){x, plot.y}, (ui_point){x, plot.y + plot.height}, ink, 2);
    value_range range = values->columns[series_column_at(values, s)].range;
    char text[64];
    if (range.low <= range.high)
        snprintf(text, sizeof text, "%.4g at %.1f m", (range.low + range.high) / 2, s);
    else
        snprintf(text, sizeof text, "%.1f m", s);
    ui_point size = ui_text_size(text);
    ui_rect label = {x + INSET, plot.y + 2 + row * (size.y + 4), size.x + INSET, size.y + 2};
    if (x > plot.x + plot.width / 2)
        label.x = x - INSET - label.width;
    ui_paint_rect(label, UI_CARD, 3);
    ui_paint_text((ui_point){label.x + INSET / 2, label.y + 1}, 0, ink, text);
}

static void show_plot(chart *c, replay_place marker) {
    const series *values = &c->values;
    ui_canvas canvas = ui_add_canvas("plot", 1, 0);
    ui_rect plot = {canvas.place.x + AXIS_WIDTH, canvas.place.y, canvas.place.width - AXIS_WIDTH,
                    canvas.place.height - AXIS_HEIGHT};
    if (plot.width < 1 || plot.height < 1)
        return;
    ui_paint_rect(plot, UI_WELL, 0);
    if (!(values->length > 0))
        return;
    paint_axes(values, plot);
    paint_columns(values, plot,
                  c->of_line ? c->study->line->channels[c->study->channel].range
                  : c->view->look.colour_by == c->kind
                      ? scene_statistics(c->view->world).colour_range
                      : values->range);
    if (!isnan(marker.s))
        paint_cursor(values, plot, marker.s, UI_MARKER, 0);

    const track_pick *hover = &c->view->hover;
    if (canvas.hovered || canvas.held) {
        c->hovered_s = values->length * clamp((canvas.cursor.x - plot.x) / plot.width, 0, 1);
        paint_cursor(values, plot, c->hovered_s, UI_WARNING, 1);
    } else if (view_is_near_track(c->view) && hover->path == c->path) {
        paint_cursor(values, plot, hover->location.s, UI_WARNING, 1);
    }
    track_plot offered = {c->path, c->kind, axes_of(values, plot), canvas};
    if (!(!c->of_line && tools_chart(c->tools, &offered)) && canvas.held)
        replay_seek(&c->study->marker, &c->ed->model, c->path, c->hovered_s);
}

void chart_show(chart *c, ui_rect place) {
    ui_begin_panel("chart", place, false);
    show_controls(c);
    replay_place marker = replay_locate(&c->study->marker, &c->ed->model, c->ed->path);
    refresh(c, marker.path);
    show_plot(c, marker);
    ui_end_panel();
}
