/* The columns of a strip chart. */
#include "viewer/study/series.h"

#include "base/vec3.h"

enum { SAMPLES_PER_COLUMN = 2 };
static const double MAX_DETOUR = 2; /* the track's length between two points, over their distance */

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

/* Columns on both sides of a boundary get the value there, so that they join. */
static void add_stretch(series *chart, double s, double value, double end_s, double end_value,
                        bool outside) {
    if (end_s < s) {
        add_stretch(chart, end_s, end_value, s, value, outside);
        return;
    }
    size_t column = series_column_at(chart, s);
    widen(&chart->columns[column].range, value);
    for (size_t last = series_column_at(chart, end_s); column < last; column++) {
        double boundary = (double)(column + 1) * chart->length / SERIES_COLUMNS;
        double between = value + (end_value - value) * (boundary - s) / (end_s - s);
        widen(&chart->columns[column].range, between);
        widen(&chart->columns[column + 1].range, between);
        chart->columns[column].outside |= outside;
    }
    widen(&chart->columns[column].range, end_value);
    chart->columns[column].outside |= outside;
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
            add_stretch(chart, last_s, last_value, s, value, false);
        last_s = s;
        last_value = value;
    }
}

/* A step of the lap. On a loop it takes the short way, across the seam if need be. A leap from one
 * end of an open path to the other is left out. */
static void add_step(series *chart, const lap_point *from, const lap_point *to, double value,
                     double end_value, bool closed) {
    bool outside = from->outside && to->outside;
    double leap = fabs(to->s - from->s);
    if (leap <= chart->length / 2 ||
        (!closed && leap < MAX_DETOUR * v3_distance(from->position, to->position))) {
        add_stretch(chart, from->s, value, to->s, end_value, outside);
        return;
    }
    double advance = remainder(to->s - from->s, chart->length);
    if (!closed || advance == 0)
        return;
    double seam = advance > 0 ? chart->length : 0;
    double between = value + (end_value - value) * (seam - from->s) / advance;
    add_stretch(chart, from->s, value, seam, between, outside);
    add_stretch(chart, chart->length - seam, between, to->s, end_value, outside);
}

void series_of_lap(series *chart, const lap *line, size_t channel, const model *m, size_t path) {
    clear(chart, model_length(m, path));
    bool closed = model_path(m, path).closed;
    const double *values = line->channels[channel].values;
    for (size_t i = 0; i < line->point_count && chart->length > 0; i++) {
        const lap_point *to = &line->points[i];
        if (to->path != path || isnan(to->s))
            continue;
        add_stretch(chart, to->s, values[i], to->s, values[i], to->outside);
        if (i > 0 && to->joined && to[-1].path == path)
            add_step(chart, to - 1, to, values[i - 1], values[i], closed);
    }
}
