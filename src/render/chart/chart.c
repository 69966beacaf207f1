/* A chart's rows, and reducing their lines to columns. */
#include "render/chart/chart.h"

#include <assert.h>

#include "base/array.h"
#include "base/fail.h"

/* A plot reaches at most this far past the colours' range, so that a wild value flattens nothing.
 */
static const double OUTLIER_SPANS = 1;
static const double LEAST_VIEW_SHARE = 1e-5;

enum { SAMPLES_PER_COLUMN = 2 };

static chart_row *add_row(chart *graph, row_source source) {
    if (graph->row_count == MAX_CHART_ROWS)
        return NULL;
    graph->is_stale = true;
    graph->rows[graph->row_count] = (chart_row){.source = source};
    return &graph->rows[graph->row_count++];
}

chart_row *chart_add_delta(chart *graph) {
    return add_row(graph, ROW_DELTA);
}

chart_row *chart_add_channel(chart *graph, const char *name) {
    chart_row *row = add_row(graph, ROW_CHANNEL);
    if (row)
        snprintf(row->channel, sizeof row->channel, "%s", name);
    return row;
}

chart_row *chart_add_quantity(chart *graph, quantity kind) {
    chart_row *row = add_row(graph, ROW_TRACK);
    if (row)
        row->kind = kind;
    return row;
}

void chart_remove_row(chart *graph, size_t index) {
    assert(index < graph->row_count);
    free(graph->rows[index].series);
    memmove(graph->rows + index, graph->rows + index + 1,
            (--graph->row_count - index) * sizeof *graph->rows);
}

void chart_free(chart *graph) {
    while (graph->row_count > 0)
        chart_remove_row(graph, graph->row_count - 1);
}

void chart_suggest_rows(chart *graph, const comparison *laps) {
    chart_free(graph);
    graph->path = laps->path;
    if (laps->gains.rival)
        chart_add_delta(graph);
    const lap *reference = laps->chosen[0].line;
    if (laps->chosen_count)
        chart_add_channel(graph, *laps->look.channel
                                     ? laps->look.channel
                                     : reference->channels[reference->default_channel].name);
}

value_range chart_span(const chart *graph) {
    double span = graph->view.high - graph->view.low;
    if (!(span > 0 && span < graph->length))
        return (value_range){0, graph->length};
    double low = clamp(graph->view.low, 0, graph->length - span);
    return (value_range){low, low + span};
}

void chart_zoom(chart *graph, double x, double factor) {
    value_range span = chart_span(graph);
    double fixed = clamp(chart_s_at(graph, x), span.low, span.high);
    factor = lesser(factor, (span.high - span.low) / (LEAST_VIEW_SHARE * graph->length));
    graph->view =
        (value_range){fixed + (span.low - fixed) / factor, fixed + (span.high - fixed) / factor};
    graph->is_stale = true;
}

void chart_pan(chart *graph, double dx) {
    value_range span = chart_span(graph);
    double shift = -dx / graph->rows[0].plot.width * (span.high - span.low);
    graph->view = (value_range){span.low + shift, span.high + shift};
    graph->is_stale = true;
}

/* ---- Reducing -------------------------------------------------------------------------------- */

/* A place on a line, with x counted in columns. */
typedef struct chart_sample {
    double x, value;
} chart_sample;

/* Each column gets the values at both of its sides, so that neighbours join. */
static void add_step(chart_series *series, chart_sample from, chart_sample to, bool outside) {
    if (to.x < from.x) {
        add_step(series, to, from, outside);
        return;
    }
    if (!(to.x >= 0 && from.x <= CHART_COLUMNS))
        return;
    double slope = to.x > from.x ? (to.value - from.value) / (to.x - from.x) : 0;
    size_t last = (size_t)lesser(to.x, CHART_COLUMNS - 1);
    for (size_t i = (size_t)clamp(from.x, 0, CHART_COLUMNS - 1); i <= last; i++) {
        double left = from.value + slope * (greater((double)i, from.x) - from.x);
        double right = to.value - slope * (to.x - lesser((double)i + 1, to.x));
        chart_column *column = &series->columns[i];
        column->range = range_union(column->range, (value_range){left, left});
        column->range = range_union(column->range, (value_range){right, right});
        column->outside |= outside;
    }
}

/* It leaves the chart at one end of a loop, and comes in at the other. */
static void add_step_over_seam(chart_series *series, chart_sample from, chart_sample to,
                               double loop_columns) {
    double shift = to.x < from.x ? loop_columns : -loop_columns;
    add_step(series, from, (chart_sample){to.x + shift, to.value}, false);
    add_step(series, (chart_sample){from.x - shift, from.value}, to, false);
}

static void reduce_lap(chart_series *series, const lap *line, size_t path, value_range span,
                       bool marks_outside) {
    double per_metre = CHART_COLUMNS / (span.high - span.low);
    chart_sample last = {0};
    for (size_t i = 0; i < line->point_count; i++) {
        const lap_point *point = &line->points[i];
        chart_sample here = {(point->along - span.low) * per_metre,
                             series->values[i] * series->factor};
        bool outside = marks_outside && point->outside;
        if (point->path == path) {
            add_step(series, here, here, outside);
            if (i > 0 && lap_steps_along(point))
                add_step(series, last, here, outside && point[-1].outside);
            else if (point->joined && point[-1].path == path && point->loop_length > 0)
                add_step_over_seam(series, last, here, point->loop_length * per_metre);
        }
        last = here;
    }
}

static void reduce_track(chart_series *series, const trk_mesh *mesh, quantity kind,
                         value_range span) {
    enum { STEPS = CHART_COLUMNS * SAMPLES_PER_COLUMN };
    chart_sample last = {0};
    for (int i = 0; i < STEPS; i++) {
        trk_sample at =
            trk_mesh_sample(mesh, span.low + (span.high - span.low) * (i + 0.5) / STEPS);
        chart_sample here = {(i + 0.5) / SAMPLES_PER_COLUMN, quantity_at(kind, &at)};
        add_step(series, i ? last : here, here, false);
        last = here;
    }
}

/* There must be room for it. */
static chart_series *add_series(chart_row *row, size_t chosen, const double *values, double factor,
                                colour ink) {
    assert(row->series_count < row->series_capacity);
    chart_series *series = &row->series[row->series_count++];
    series->chosen = chosen;
    series->values = values;
    series->factor = factor;
    series->ink = ink;
    for (size_t i = 0; i < CHART_COLUMNS; i++)
        series->columns[i] = (chart_column){.range = EMPTY_RANGE};
    return series;
}

static void list_deltas(chart_row *row, const comparison *laps) {
    snprintf(row->title, sizeof row->title, "time lost to %s (s)",
             laps && laps->chosen_count ? laps->entries[laps->chosen[0].entry].label
                                        : "the first lap");
    for (size_t i = 0; laps && i < laps->chosen_count; i++)
        if (laps->chosen[i].delta)
            add_series(row, i, laps->chosen[i].delta, 1, laps->chosen[i].ink);
}

static void list_channels(chart_row *row, const comparison *laps) {
    snprintf(row->title, sizeof row->title, "%s", row->channel);
    for (size_t i = 0; laps && i < laps->chosen_count; i++) {
        double factor;
        const lap_channel *channel = comparison_channel(laps, i, row->channel, &factor);
        if (!channel)
            continue;
        if (!row->series_count)
            lap_channel_title(channel, row->title, sizeof row->title);
        add_series(row, i, channel->values, factor, laps->chosen[i].ink);
        row->colours = range_union(
            row->colours, (value_range){channel->range.low * factor, channel->range.high * factor});
    }
}

static value_range find_range(const chart_row *row) {
    value_range range = row->source == ROW_DELTA ? (value_range){0, 0} : EMPTY_RANGE;
    for (size_t i = 0; i < row->series_count; i++)
        for (size_t column = 0; column < CHART_COLUMNS; column++)
            range = range_union(range, row->series[i].columns[column].range);
    double reach = OUTLIER_SPANS * (row->colours.high - row->colours.low);
    value_range tamed = {greater(range.low, row->colours.low - reach),
                         lesser(range.high, row->colours.high + reach)};
    return range_tidied(reach > 0 && tamed.low < tamed.high ? tamed : range);
}

static void refresh_row(chart_row *row, const chart *graph, const comparison *laps,
                        const trk_mesh *mesh) {
    row->series_count = 0;
    row->colours = EMPTY_RANGE;
    if (row->source == ROW_DELTA)
        list_deltas(row, laps);
    if (row->source == ROW_CHANNEL)
        list_channels(row, laps);
    for (size_t i = 0; laps && mesh && i < row->series_count; i++)
        reduce_lap(&row->series[i], laps->chosen[row->series[i].chosen].line, graph->path,
                   chart_span(graph), !laps->made_track && row->source == ROW_CHANNEL);
    if (row->source == ROW_TRACK) {
        snprintf(row->title, sizeof row->title, "%s", quantity_labels[row->kind]);
        if (mesh)
            reduce_track(add_series(row, 0, NULL, 1, colour_map(0.5)), mesh, row->kind,
                         chart_span(graph));
    }
    if (!row->is_frozen)
        row->range = find_range(row);
    if (row->colours.low > row->colours.high)
        row->colours = row->range;
}

bool chart_refresh(chart *graph, const comparison *laps, const trk_meshed *track,
                   trk_error *error) {
    if (!graph->is_stale)
        return true;
    const trk_mesh *mesh = graph->path < trk_meshed_describe(track).path_count
                               ? trk_meshed_mesh(track, graph->path)
                               : NULL;
    graph->length = mesh ? trk_mesh_describe(mesh).length : 0;
    for (size_t i = 0; i < graph->row_count; i++)
        graph->rows[i].series_count = 0;
    for (chart_row *row = graph->rows; row < graph->rows + graph->row_count; row++) {
        if (!ARRAY_RESERVE(row->series, row->series_capacity, laps ? laps->chosen_count + 1 : 1))
            return fail_memory(error);
        refresh_row(row, graph, laps, graph->length > 0 ? mesh : NULL);
    }
    graph->is_stale = false;
    return true;
}
