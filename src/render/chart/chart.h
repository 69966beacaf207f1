/* A chart against s: the delta, channels and quantities of the track, in rows one above the other.
 *
 * What is in view of each line is reduced to a fixed number of columns, each with the least and the
 * greatest value there. Painting then costs the same for a ten-hour log as for one lap, and no peak
 * is lost between two pixels. It makes no GL call. */
#ifndef RENDER_CHART_CHART_H
#define RENDER_CHART_CHART_H

#include "render/painter.h"
#include "study/comparison.h"

enum { MAX_CHART_ROWS = 6, CHART_COLUMNS = 1024 };

typedef enum row_source { ROW_DELTA, ROW_CHANNEL, ROW_TRACK } row_source;

typedef struct chart_column {
    value_range range; /* empty if nothing falls here */
    bool outside;      /* the lap is off the track */
} chart_column;

/* One line of one row. */
typedef struct chart_series {
    size_t chosen;        /* its lap, unless the row is of the track */
    const double *values; /* of that lap's points */
    double factor;        /* takes them to the row's unit */
    colour ink;
    chart_column columns[CHART_COLUMNS];
} chart_series;

typedef struct chart_row {
    row_source source;
    char channel[LABEL_SIZE]; /* for ROW_CHANNEL */
    quantity kind;            /* for ROW_TRACK */
    bool is_frozen;           /* `range` stays as it is, as during a drag */

    /* Set by chart_refresh. */
    char title[2 * LABEL_SIZE];
    value_range range;   /* from the bottom of the plot to its top */
    value_range colours; /* of the colour map, for a lone line; it may be set afterwards */
    chart_series *series;
    size_t series_count, series_capacity;

    rectangle plot; /* set by chart_lay_out */
} chart_row;

/* Starts as zeros. Set `is_stale` after any change to its rows, its path, the laps or the track. */
typedef struct chart {
    chart_row rows[MAX_CHART_ROWS];
    size_t row_count;
    size_t path;
    bool is_stale;
    double length;    /* of the path; 0 if there is nothing to show */
    value_range view; /* the s in view; zero for all of it */
} chart;

/* Each returns the new row, or NULL if the chart is full. */
chart_row *chart_add_delta(chart *graph);
chart_row *chart_add_channel(chart *graph, const char *name);
chart_row *chart_add_quantity(chart *graph, quantity kind);
void chart_remove_row(chart *graph, size_t index);

/* Replaces the rows with the delta, if there is one, and the channel that colours the lines or
 * else the reference's default one. */
void chart_suggest_rows(chart *graph, const comparison *laps);

/* Reduces the lines again if the chart is stale. `laps` may be NULL. The chart refers to it until
 * the next refresh. Errors: MEMORY. */
bool chart_refresh(chart *graph, const comparison *laps, const trk_meshed *track, trk_error *error);

void chart_free(chart *graph);

/* The s in view. */
value_range chart_span(const chart *graph);

/* ---- On a painter ---------------------------------------------------------------------------- */

/* Gives each row its plot within `area`. What follows needs that, and a row. */
void chart_lay_out(chart *graph, const painter *brush, rectangle area);

/* The metres between the labels of s. */
double chart_s_step(const chart *graph, const painter *brush);

double chart_x_of(const chart *graph, double s);
double chart_s_at(const chart *graph, double x); /* clamped to the path */
double chart_y_of(const chart_row *row, double value);
double chart_value_at(const chart_row *row, double y);

/* A `factor` above 1 magnifies, and what is at `x` stays there. Both leave the chart stale. */
void chart_zoom(chart *graph, double x, double factor);
void chart_pan(chart *graph, double dx);

/* The values beside each title are read at the hover if there is one, and else at the markers. */
typedef struct chart_cursors {
    const lap_place *markers; /* optional: one for each chosen lap */
    double track_s;           /* of a marker that follows the track itself, or NaN */
    double hover_s;           /* or NaN */
    colour track_ink, hover_ink;
} chart_cursors;

/* What a line reads at the cursors, or "". Where several laps of one line pass the hover, it is
 * their range. */
typedef struct chart_reading {
    char text[96];
} chart_reading;

chart_reading chart_read(const chart *graph, const chart_row *row, const chart_series *series,
                         const chart_cursors *cursors);

/* `laps` is as in the last refresh. `cursors` may be NULL. */
void chart_paint(const chart *graph, const comparison *laps, const painter *brush,
                 const chart_cursors *cursors);

#endif
