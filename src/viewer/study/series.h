/* A quantity against s, reduced to the columns of a strip chart. It makes no GL call. */
#ifndef VIEWER_SERIES_H
#define VIEWER_SERIES_H

#include "render/laps/lap.h"
#include "viewer/edit/model.h"

enum { SERIES_COLUMNS = 1024 };

typedef struct series_column {
    value_range range; /* low is above high if nothing falls here */
    bool outside;      /* the lap is off the track */
} series_column;

typedef struct series {
    double length;
    value_range range; /* of all columns */
    series_column columns[SERIES_COLUMNS];
} series;

void series_of_track(series *chart, const trk_mesh *mesh, quantity kind);

/* Of the lap's points on `path`. Several laps share the columns. */
void series_of_lap(series *chart, const lap *line, size_t channel, const model *m, size_t path);

/* The column that holds `s`, which is clamped. */
size_t series_column_at(const series *chart, double s);

#endif
