/* The columns of a strip chart. */
#include "viewer/series.h"

#include "base/vec3.h"

enum { SAMPLES_PER_COLUMN = 2 };

static void clear(series *chart, double length) {
    chart->length = length;
    chart->range = (value_range){INFINITY, -INFINITY};
    for (size_t i = 0; i < SERIES_COLUMNS; i++)
        chart->columns[i] = (series_column){.range = chart->range};
}

/* NaN widens nothing. */
static void widen(value_range *range, double value) {
    *range = (value_range){lesser(value, range->low), greater(value, range->high)};
}

size_t series_column_at(const series *chart, double s) {
    return (size_t)clamp(s / chart->length * SERIES_COLUMNS, 0, SERIES_COLUMNS - 1);
}

/* A straight stretch. Columns on both sides of a boundary get the value there, so that they join.
 */
static void add_stretch(series *chart, double s, double value, double end_s, double end_value) {
    if (end_s < s) {
        add_stretch(chart, end_s, end_value, s, value);
        return;
    }
    size_t column = series_column_at(chart, s);
    widen(&chart->columns[column].range, value);
    for (size_t last = series_column_at(chart, end_s); column < last; column++) {
        double boundary = (double)(column + 1) * chart->length / SERIES_COLUMNS;
        double between = value + (end_value - value) * (boundary - s) / (end_s - s);
        widen(&chart->columns[column].range, between);
        widen(&chart->columns[column + 1].range, between);
    }
    widen(&chart->columns[column].range, end_value);
    widen(&chart->range, value);
    widen(&chart->range, end_value);
}

void series_of_track(series *chart, const trk_mesh *mesh, quantity kind) {
    enum { STEPS = SERIES_COLUMNS * SAMPLES_PER_COLUMN };
    clear(chart, trk_mesh_describe(mesh).length);
    double last_s = NAN;
    double last_value = NAN;
    for (int i = 0; i < STEPS && chart->length > 0; i++) {
        double s = chart->length * (i + 0.5) / STEPS;
        trk_sample sample = trk_mesh_sample(mesh, s);
        double value = quantity_at(kind, &sample);
        if (i > 0)
            add_stretch(chart, last_s, last_value, s, value);
        last_s = s;
        last_value = value;
    }
}

void series_of_lap(series *chart, const lap *line, size_t channel, size_t path, double length) {
    clear(chart, length);
    const double *values = line->channels[channel].values;
    for (size_t i = 0; i < line->point_count && length > 0; i++) {
        const lap_point *to = &line->points[i];
        if (to->path != path || isnan(to->s))
            continue;
        /* A step of over half the length is across the seam of a loop. */
        bool continues =
            i > 0 && to->joined && to[-1].path == path && fabs(to->s - to[-1].s) <= length / 2;
        size_t from = continues ? i - 1 : i;
        add_stretch(chart, line->points[from].s, values[from], to->s, values[i]);

        size_t here = series_column_at(chart, to->s);
        size_t before =
            line->points[from].outside ? series_column_at(chart, line->points[from].s) : here;
        for (size_t c = before < here ? before : here; to->outside && (c <= here || c <= before);
             c++)
            chart->columns[c].outside = true;
    }
}
