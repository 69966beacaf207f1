/* Line and bar charts as inline SVG. */
#include "bench/report/plot.h"

#include <string.h>

#include "base/array.h"
#include "base/html.h"
#include "base/vec3.h"
#include "bench/report/table.h"

/* In pixels. */
enum { WIDTH = 560, LINES_HEIGHT = 300, LEFT = 56, RIGHT = 16, TOP = 10, BOTTOM = 42 };
enum { BAR_LEFT = 170, BAR_RIGHT = 56, BAR_PITCH = 20, BAR_THICKNESS = 14 };
enum { TRACE_LEFT = 110, TRACE_RIGHT = 80, TRACE_PITCH = 30, TRACE_HEIGHT = 26 };
#define PADDING 1.25     /* the factor by which an axis reaches past its values */
#define WIDE_RANGE 300.0 /* an axis beyond it has ticks at powers of ten only */

static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                      "#cc79a7", "#56b4e9", "#8c6d31", "#6a3d9a",
                                      "#b2b200", "#e7298a", "#1b5e63", "#777777"};

/* A logarithmic axis. */
typedef struct axis {
    double low, high;
    double from, to; /* where those are drawn */
    bool counts;     /* so it has ticks at whole numbers only */
} axis;

void plot_add(plot *chart, const char *name, bool peer, plot_point point) {
    if (!(point.x > 0 && point.y > 0))
        return;
    size_t index = 0;
    while (index < chart->series_count && strcmp(chart->series[index].name, name) != 0)
        index++;
    if (index == PLOT_MAX_SERIES || chart->series[index].point_count == PLOT_MAX_POINTS)
        return;
    chart->series_count += index == chart->series_count;
    plot_series *series = &chart->series[index];
    snprintf(series->name, sizeof series->name, "%s", name);
    series->peer = peer;
    size_t place = series->point_count++;
    for (; place > 0 && series->points[place - 1].x > point.x; place--)
        series->points[place] = series->points[place - 1];
    series->points[place] = point;
}

static void include(axis *line, double value) {
    line->low = lesser(line->low, value / PADDING);
    line->high = greater(line->high, value * PADDING);
}

static double locate(const axis *line, double value) {
    double share = log(value / line->low) / log(line->high / line->low);
    return line->from + share * (line->to - line->from);
}

static void draw_tick(FILE *stream, const axis *line, const axis *across, bool upright,
                      double value) {
    double at = locate(line, value);
    const char *suffix = value >= 1e6 ? "M" : value >= 1e3 ? "k" : "";
    double shown = value >= 1e6 ? value / 1e6 : value >= 1e3 ? value / 1e3 : value;
    if (upright)
        fprintf(stream,
                "<path class='grid' d='M%.1f %.1fH%.1f'/><text class='end' x='%.1f' y='%.1f'>",
                across->from, at, across->to, across->from - 6, at + 4);
    else
        fprintf(stream,
                "<path class='grid' d='M%.1f %.1fV%.1f'/><text class='mid' x='%.1f' y='%.1f'>", at,
                across->from, across->to, at, across->from + 16);
    fprintf(stream, "%g%s</text>\n", shown, suffix);
}

static void draw_axis(FILE *stream, const axis *line, const axis *across, bool upright,
                      const char *label) {
    static const double steps[] = {1, 2, 5, 1.5, 3, 4, 7};
    double range = line->high / line->low;
    size_t step_count = range > WIDE_RANGE ? 1 : range > 6 ? 3 : COUNT_OF(steps);
    for (int power = (int)floor(log10(line->low)); pow(10, power) <= line->high; power++) {
        for (size_t i = 0; i < step_count; i++) {
            double value = steps[i] * pow(10, power);
            if (value >= line->low && value <= line->high &&
                (!line->counts || value == floor(value)))
                draw_tick(stream, line, across, upright, value);
        }
    }
    double middle = (line->from + line->to) / 2;
    if (upright)
        fprintf(stream, "<text class='mid' transform='translate(12 %.1f) rotate(-90)'>", middle);
    else
        fprintf(stream, "<text class='mid' x='%.1f' y='%.1f'>", middle, across->from + 34);
    html_text(stream, label);
    fputs("</text>\n", stream);
}

static void open_figure(FILE *stream, const char *title, double height) {
    fputs("<figure><figcaption>", stream);
    html_text(stream, title);
    fprintf(stream, "</figcaption>\n<svg role='img' viewBox='0 0 %d %.0f'>\n", WIDTH, height);
}

static void draw_line(FILE *stream, const plot_series *series, const axis *x, const axis *y,
                      const char *colour) {
    fprintf(stream, "<polyline class='%s' stroke='%s' points='", series->peer ? "peer" : "own",
            colour);
    for (const plot_point *at = series->points; at < series->points + series->point_count; at++)
        fprintf(stream, "%.1f,%.1f ", locate(x, at->x), locate(y, at->y));
    fputs("'/>\n", stream);
    for (const plot_point *at = series->points; at < series->points + series->point_count; at++) {
        fprintf(stream, "<circle r='3.5' fill='%s' cx='%.1f' cy='%.1f'><title>", colour,
                locate(x, at->x), locate(y, at->y));
        html_text(stream, series->name);
        fprintf(stream, ": %.3g at %.0f</title></circle>\n", at->y, at->x);
    }
}

void plot_lines(FILE *stream, const plot *chart) {
    axis x = {.low = INFINITY, .from = LEFT, .to = WIDTH - RIGHT, .counts = true};
    axis y = {.low = INFINITY, .from = LINES_HEIGHT - BOTTOM, .to = TOP};
    const plot_series *drawn[PLOT_MAX_SERIES];
    size_t count = 0;
    for (const plot_series *series = chart->series; series < chart->series + chart->series_count;
         series++) {
        if (series->point_count < 2)
            continue;
        drawn[count++] = series;
        for (size_t i = 0; i < series->point_count; i++) {
            include(&x, series->points[i].x);
            include(&y, series->points[i].y);
        }
    }
    if (count == 0)
        return;
    open_figure(stream, chart->title, LINES_HEIGHT);
    draw_axis(stream, &x, &y, false, chart->x_label);
    draw_axis(stream, &y, &x, true, chart->y_label);
    for (size_t i = 0; i < count; i++)
        draw_line(stream, drawn[i], &x, &y, colours[i % COUNT_OF(colours)]);
    fputs("</svg>\n<ul>", stream);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "<li><i style='border-top:3px %s %s'></i>",
                drawn[i]->peer ? "dotted" : "solid", colours[i % COUNT_OF(colours)]);
        html_text(stream, drawn[i]->name);
        fputs("</li>", stream);
    }
    fputs("</ul></figure>\n", stream);
}

static void draw_bar(FILE *stream, const plot_series *series, const axis *x, double middle) {
    plot_point point = series->points[0];
    double end = locate(x, point.x), whisker = locate(x, point.y);
    char value[BENCH_NAME_SIZE];
    bench_format_number(point.x, value);
    fprintf(stream,
            "<rect class='%s' x='%d' y='%.1f' width='%.1f' height='%d'/>"
            "<path class='whisker' d='M%.1f %.1fH%.1fm0 -4v8'/>"
            "<text class='end' x='%d' y='%.1f'>%s</text><text class='end' x='%d' y='%.1f'>",
            series->peer ? "peer" : "own", BAR_LEFT, middle - BAR_THICKNESS / 2.0, end - BAR_LEFT,
            BAR_THICKNESS, end, middle, whisker, WIDTH, middle + 4, value, BAR_LEFT - 6,
            middle + 4);
    html_text(stream, series->name);
    fputs("</text>\n", stream);
}

void plot_bars(FILE *stream, const plot *chart) {
    double bottom = TOP + BAR_PITCH * (double)chart->series_count;
    axis x = {.low = INFINITY, .from = BAR_LEFT, .to = WIDTH - BAR_RIGHT};
    axis y = {.from = bottom, .to = TOP};
    for (size_t i = 0; i < chart->series_count; i++) {
        include(&x, chart->series[i].points[0].x / PADDING);
        include(&x, chart->series[i].points[0].y);
    }
    if (chart->series_count == 0)
        return;
    open_figure(stream, chart->title, bottom + BOTTOM);
    draw_axis(stream, &x, &y, false, chart->x_label);
    for (size_t i = 0; i < chart->series_count; i++)
        draw_bar(stream, &chart->series[i], &x, TOP + BAR_PITCH * ((double)i + 0.5));
    fputs("</svg></figure>\n", stream);
}

static void draw_trace(FILE *stream, const bench_result *row, double base) {
    double top = bench_trace_top(row, row->trace_count);
    double pitch = (WIDTH - TRACE_LEFT - TRACE_RIGHT) / (double)row->trace_count;
    fprintf(stream, "<path class='trace' stroke-width='%.2f' d='", 0.8 * pitch);
    for (size_t i = 0; i < row->trace_count; i++)
        fprintf(stream, "M%.1f %.0fv%.1f", TRACE_LEFT + pitch * ((double)i + 0.5), base,
                -TRACE_HEIGHT * row->trace[i] / top);
    fprintf(
        stream,
        "'/><text class='end' x='%d' y='%.0f'>up to %.3g</text><text class='end' x='%d' y='%.0f'>",
        WIDTH, base, top, TRACE_LEFT - 6, base);
    html_text(stream, row->method);
    fputs("</text>\n", stream);
}

void plot_traces(FILE *stream, const char *title, const bench_result *const *rows, size_t count) {
    if (count == 0)
        return;
    open_figure(stream, title, TRACE_PITCH * (double)count + TOP);
    for (size_t i = 0; i < count; i++)
        draw_trace(stream, rows[i], TRACE_PITCH * (double)(i + 1));
    fputs("</svg></figure>\n", stream);
}
