/* Laying a chart out, and painting it. Lengths are in lines of text, so it suits any painter. */
#include <stdio.h>

#include "render/chart/chart.h"
#include "render/legend.h"
#include "render/numbers.h"

static const double AXIS_WIDTH = 3.6;
static const double AXIS_HEIGHT = 1.25;
static const double TITLE_HEIGHT = 1.25;
static const double INSET = 0.3;
static const double S_TICK_SPACING = 6;       /* at least */
static const double VALUE_TICK_SPACING = 1.3; /* at least */
static const double LINE_WIDTH = 0.11;
static const double RULE_WIDTH = 0.065;

static const double INSET_SHARE = 0.06; /* of a plot's height, above and below its range */
static const double FILL_OPACITY = 0.3;
static const double SPREAD_SHARE =
    0.1; /* of the range: a column that spans more is read as a range */

void chart_lay_out(chart *graph, const painter *brush, rectangle area) {
    double line = paint_line_height(brush);
    double height = (area.height - AXIS_HEIGHT * line) / (double)graph->row_count;
    for (size_t i = 0; i < graph->row_count; i++)
        graph->rows[i].plot = (rectangle){
            area.x + AXIS_WIDTH * line, area.y + (double)i * height + TITLE_HEIGHT * line,
            greater(area.width - AXIS_WIDTH * line, 1), greater(height - TITLE_HEIGHT * line, 1)};
}

double chart_s_step(const chart *graph, const painter *brush) {
    value_range span = chart_span(graph);
    double spacing = S_TICK_SPACING * paint_line_height(brush);
    return round_step((span.high - span.low) * spacing / graph->rows[0].plot.width);
}

double chart_x_of(const chart *graph, double s) {
    return graph->rows[0].plot.x + graph->rows[0].plot.width * range_share(chart_span(graph), s);
}

double chart_s_at(const chart *graph, double x) {
    value_range span = chart_span(graph);
    double share = (x - graph->rows[0].plot.x) / graph->rows[0].plot.width;
    return clamp(span.low + share * (span.high - span.low), 0, graph->length);
}

double chart_y_of(const chart_row *row, double value) {
    double share = INSET_SHARE + (1 - 2 * INSET_SHARE) * range_share(row->range, value);
    return row->plot.y + row->plot.height * (1 - share);
}

double chart_value_at(const chart_row *row, double y) {
    double share = (1 - (y - row->plot.y) / row->plot.height - INSET_SHARE) / (1 - 2 * INSET_SHARE);
    return row->range.low + share * (row->range.high - row->range.low);
}

static double y_within(const chart_row *row, double value) {
    return clamp(chart_y_of(row, value), row->plot.y, row->plot.y + row->plot.height);
}

/* ---- Axes ------------------------------------------------------------------------------------ */

static void paint_s_axis(const chart *graph, const chart_row *row, const painter *brush) {
    double line = paint_line_height(brush);
    rectangle plot = row->plot;
    value_range span = chart_span(graph);
    double step = chart_s_step(graph, brush);
    for (long i = lround(ceil(span.low / step)); (double)i * step <= span.high; i++) {
        screen_point foot = {chart_x_of(graph, (double)i * step), plot.y + plot.height};
        paint_line(brush, (screen_point){foot.x, plot.y}, foot, brush->theme.rule,
                   RULE_WIDTH * line);
        char text[sizeof(number_text) + 2];
        snprintf(text, sizeof text, "%s m", fixed_text((double)i * step, step_decimals(step)).text);
        foot.y += INSET * line / 2;
        if (row == &graph->rows[graph->row_count - 1] &&
            foot.x + brush->text_size(brush->context, text).x / 2 < plot.x + plot.width)
            paint_text(brush, foot, 0.5, brush->theme.dim, text);
    }
}

static void paint_tick(const chart_row *row, const painter *brush, double value, const char *text) {
    double line = paint_line_height(brush);
    screen_point left = {row->plot.x, chart_y_of(row, value)};
    bool is_reference = row->source == ROW_DELTA && value == 0;
    paint_line(brush, left, (screen_point){left.x + row->plot.width, left.y},
               is_reference ? brush->theme.dim : brush->theme.rule, RULE_WIDTH * line);
    paint_text(brush, (screen_point){left.x - INSET * line, left.y - line / 2}, 1, brush->theme.dim,
               text);
}

static void paint_value_axis(const chart_row *row, const painter *brush) {
    double span = row->range.high - row->range.low;
    double spacing = VALUE_TICK_SPACING * paint_line_height(brush);
    double step = round_step(span * spacing / row->plot.height);
    double first = ceil(row->range.low / step);
    if (!isfinite(span) || !(span > 0 && (first + 1) * step <= row->range.high)) {
        paint_tick(row, brush, row->range.high, fitting_text(row->range.high, span).text);
        if (span > 0 && row->plot.height > spacing)
            paint_tick(row, brush, row->range.low, fitting_text(row->range.low, span).text);
        return;
    }
    for (int i = 0; (first + i) * step <= row->range.high; i++) {
        double value = (first + i) * step;
        paint_tick(
            row, brush, value,
            (row->source == ROW_DELTA ? signed_text : fixed_text)(value, step_decimals(step)).text);
    }
}

/* ---- Lines ----------------------------------------------------------------------------------- */

static bool is_blank(const chart_column *column) {
    return column->range.low > column->range.high;
}

static double middle_of(value_range range) {
    return (range.low + range.high) / 2;
}

/* A column is one point where the line is smooth, and both of its extremes where it is not. */
static void paint_series(const chart_row *row, const chart_series *series, const painter *brush) {
    double width = LINE_WIDTH * paint_line_height(brush);
    screen_point points[2 * CHART_COLUMNS];
    size_t count = 0;
    for (size_t i = 0; i <= CHART_COLUMNS; i++) {
        if (i == CHART_COLUMNS || is_blank(&series->columns[i])) {
            if (count > 1)
                brush->polyline(brush->context, points, count, series->ink, width);
            count = 0;
            continue;
        }
        double left = row->plot.x + row->plot.width * (double)i / CHART_COLUMNS;
        double right = left + row->plot.width / CHART_COLUMNS;
        double top = y_within(row, series->columns[i].range.high);
        double bottom = y_within(row, series->columns[i].range.low);
        bool falls = count > 0 && points[count - 1].y < (top + bottom) / 2;
        if (count > 0 && bottom - top < width) {
            points[count++] = (screen_point){(left + right) / 2, (top + bottom) / 2};
        } else {
            points[count++] = (screen_point){left, falls ? top : bottom};
            points[count++] = (screen_point){right, falls ? bottom : top};
        }
    }
}

/* A lone line has the colours that it has on the track. The delta is shaded to its zero, in the
 * colour of the lap that is ahead. */
static void paint_filled(const chart_row *row, const comparison *laps, const painter *brush) {
    double width = row->plot.width / CHART_COLUMNS;
    double half_line = LINE_WIDTH * paint_line_height(brush) / 2;
    for (size_t i = 0; i < CHART_COLUMNS; i++) {
        value_range range = row->series->columns[i].range;
        if (is_blank(&row->series->columns[i]))
            continue;
        double x = row->plot.x + (double)i * width;
        double y = y_within(row, middle_of(range));
        if (laps && row->source == ROW_DELTA) {
            double zero = y_within(row, 0);
            brush->fill(brush->context, (rectangle){x, lesser(y, zero), width, fabs(y - zero)},
                        y < zero ? laps->chosen[0].ink : row->series->ink, FILL_OPACITY / 2, 0);
            continue;
        }
        colour ink = colour_map(range_share(row->colours, middle_of(range)));
        double top = y_within(row, range.high) - half_line;
        double bottom = y_within(row, range.low) + half_line;
        brush->fill(brush->context, (rectangle){x, y, width, row->plot.y + row->plot.height - y},
                    ink, FILL_OPACITY, 0);
        brush->fill(brush->context, (rectangle){x, top, width, bottom - top}, ink, 1, 0);
    }
}

/* A tab along the top is wide enough to show a single point. */
static void paint_off_track(const chart_row *row, const chart_series *series,
                            const painter *brush) {
    double tab = INSET * paint_line_height(brush);
    double width = row->plot.width / CHART_COLUMNS;
    for (size_t first = 0, end; first < CHART_COLUMNS; first = end + 1) {
        for (end = first; end < CHART_COLUMNS && series->columns[end].outside;)
            end++;
        if (end == first)
            continue;
        rectangle area = {row->plot.x + (double)first * width, row->plot.y,
                          (double)(end - first) * width, row->plot.height};
        if (row->series_count == 1)
            brush->fill(brush->context, area, OFF_TRACK_COLOUR, FILL_OPACITY, 0);
        brush->fill(brush->context,
                    (rectangle){area.x - tab / 4, area.y, area.width + tab / 2, tab},
                    OFF_TRACK_COLOUR, 1, 0);
    }
}

/* ---- Cursors --------------------------------------------------------------------------------- */

static value_range read_column(const chart *graph, const chart_series *series, double s) {
    double share = range_share(chart_span(graph), s);
    return share >= 0 && share <= 1
               ? series->columns[(size_t)lesser(share * CHART_COLUMNS, CHART_COLUMNS - 1)].range
               : EMPTY_RANGE;
}

chart_reading chart_read(const chart *graph, const chart_row *row, const chart_series *series,
                         const chart_cursors *cursors) {
    value_range found;
    if (isnan(cursors->hover_s) && cursors->markers && series->values) {
        double value = lap_value_at(series->values, cursors->markers[series->chosen]);
        found = (value_range){value * series->factor, value * series->factor};
    } else {
        double marked = cursors->markers ? cursors->markers->along : cursors->track_s;
        found = read_column(graph, series, isnan(cursors->hover_s) ? marked : cursors->hover_s);
    }
    chart_reading reading = {""};
    double span = row->range.high - row->range.low;
    if (!(found.low <= found.high))
        return reading;
    if (found.high - found.low > SPREAD_SHARE * span && span > 0)
        snprintf(reading.text, sizeof reading.text, "%s to %s", fitting_text(found.low, span).text,
                 fitting_text(found.high, span).text);
    else
        snprintf(reading.text, sizeof reading.text, "%s",
                 (row->source == ROW_DELTA ? signed_text(middle_of(found), 3)
                                           : fitting_text(middle_of(found), span))
                     .text);
    return reading;
}

static void paint_cursor(const chart *graph, const chart_row *row, const painter *brush, double s,
                         colour ink) {
    value_range span = chart_span(graph);
    double x = chart_x_of(graph, s);
    if (s >= span.low && s <= span.high)
        paint_line(brush, (screen_point){x, row->plot.y},
                   (screen_point){x, row->plot.y + row->plot.height}, ink,
                   LINE_WIDTH * paint_line_height(brush));
}

static void paint_cursors(const chart *graph, const chart_row *row, const comparison *laps,
                          const painter *brush, const chart_cursors *cursors) {
    for (size_t i = laps && cursors->markers ? laps->chosen_count : 0; i-- > 0;)
        if (cursors->markers[i].path == graph->path)
            paint_cursor(graph, row, brush, cursors->markers[i].along, laps->chosen[i].ink);
    paint_cursor(graph, row, brush, cursors->track_s, cursors->track_ink);
    paint_cursor(graph, row, brush, cursors->hover_s, cursors->hover_ink);
}

static void paint_title(const chart *graph, const chart_row *row, const painter *brush,
                        const chart_cursors *cursors) {
    double line = paint_line_height(brush);
    screen_point place = {row->plot.x,
                          row->plot.y - (TITLE_HEIGHT + 1) / 2 * line + INSET * line / 4};
    place.x += paint_text(brush, place, 0, brush->theme.text, row->title) + line;
    if (!cursors)
        return;
    for (size_t i = 0; i < row->series_count; i++) {
        const chart_series *series = &row->series[i];
        bool has_colour = row->series_count > 1 || row->source == ROW_DELTA;
        place.x += line + paint_text(brush, place, 0, has_colour ? series->ink : brush->theme.text,
                                     chart_read(graph, row, series, cursors).text);
    }
    if (row != graph->rows || isnan(cursors->hover_s))
        return;
    char text[sizeof(number_text) + 8];
    snprintf(text, sizeof text, "at %s m", fixed_text(cursors->hover_s, 1).text);
    paint_text(brush, (screen_point){row->plot.x + row->plot.width, place.y}, 1, cursors->hover_ink,
               text);
}

/* Their numbers stand along the top of the first row, where there is room. */
static void paint_corners(const chart *graph, const chart_row *row, const comparison *laps,
                          const painter *brush) {
    value_range span = chart_span(graph);
    double line = paint_line_height(brush), taken = -INFINITY;
    for (size_t i = 0; i < laps->corner_count && laps->path == graph->path; i++) {
        double s = laps->corners[i].s, x = chart_x_of(graph, s);
        if (!(s > span.low && s < span.high) || fabs(x - taken) < 1.2 * line)
            continue;
        legend_paint_corner(brush, (screen_point){x, row->plot.y + 0.7 * line}, i + 1);
        taken = x;
    }
}

void chart_paint(const chart *graph, const comparison *laps, const painter *brush,
                 const chart_cursors *cursors) {
    for (const chart_row *row = graph->rows; row < graph->rows + graph->row_count; row++) {
        brush->fill(brush->context, row->plot, brush->theme.well, 1, 0);
        paint_title(graph, row, brush, cursors);
        if (!(graph->length > 0))
            continue;
        paint_s_axis(graph, row, brush);
        if (row->series_count)
            paint_value_axis(row, brush);
        bool is_lone = row->source == ROW_TRACK || (laps && laps->chosen_count == 1);
        for (size_t i = 0; i < row->series_count; i++)
            paint_off_track(row, &row->series[i], brush);
        if (row->series_count == 1 && (is_lone || row->source == ROW_DELTA))
            paint_filled(row, laps, brush);
        for (size_t i = 0; !is_lone && i < row->series_count; i++)
            paint_series(row, &row->series[i], brush);
        if (laps && row == graph->rows)
            paint_corners(graph, row, laps, brush);
        if (cursors)
            paint_cursors(graph, row, laps, brush, cursors);
    }
}
