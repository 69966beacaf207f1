/* Line and bar charts as inline SVG, styled by the page that holds them. */
#ifndef BENCH_REPORT_PLOT_H
#define BENCH_REPORT_PLOT_H

#include <stdio.h>

#include "bench/results.h"

enum { PLOT_MAX_SERIES = 32, PLOT_MAX_POINTS = 16 };

typedef struct plot_point {
    double x, y; /* both above 0 */
} plot_point;

typedef struct plot_series {
    char name[BENCH_NAME_SIZE];
    bool peer;
    plot_point points[PLOT_MAX_POINTS]; /* by rising x */
    size_t point_count;
} plot_series;

/* Starts with its texts alone. */
typedef struct plot {
    const char *title, *x_label, *y_label;
    plot_series series[PLOT_MAX_SERIES];
    size_t series_count;
} plot;

/* Adds to the series of this name. A point that does not fit, or is not above 0, is left out. */
void plot_add(plot *chart, const char *name, bool peer, plot_point point);

/* Draws the series that have two points or more, on logarithmic axes; with none, nothing. */
void plot_lines(FILE *stream, const plot *chart);

/* Draws each series' first point as a bar that reaches x, with a whisker out to y. */
void plot_bars(FILE *stream, const plot *chart);

/* Draws a row for each result: its samples in order, as bars on a linear scale of its own. */
void plot_traces(FILE *stream, const char *title, const bench_result *const *rows, size_t count);

#endif
