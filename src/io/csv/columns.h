/* What the columns of CSV mean, and the knot that a row of their values stands for. */
#ifndef IO_CSV_COLUMNS_H
#define IO_CSV_COLUMNS_H

#include "io/csv/records.h"
#include "track/geo.h"

/* The parts of a vector follow each other. */
typedef enum csv_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_LATITUDE,
    ROLE_LONGITUDE,
    ROLE_LEFT_X,
    ROLE_LEFT_Y,
    ROLE_LEFT_Z,
    ROLE_RIGHT_X,
    ROLE_RIGHT_Y,
    ROLE_RIGHT_Z,
    ROLE_UP_X,
    ROLE_UP_Y,
    ROLE_UP_Z,
    ROLE_WIDTH,
    ROLE_WIDTH_LEFT,
    ROLE_WIDTH_RIGHT,
    ROLE_BANK,
    KNOT_ROLES, /* those above go into the knot */
    ROLE_TIME = KNOT_ROLES,
    ROLE_CHANNEL,
    ROLE_IGNORED
} csv_role;

typedef enum csv_position { POSITION_NONE, POSITION_XY, POSITION_GEO, POSITION_EDGES } csv_position;

typedef struct csv_column {
    char *name; /* as the file has it */
    csv_role role;
    double scale; /* to metres, radians or seconds */
    bool required;
} csv_column;

/* Starts as zeros. */
typedef struct csv_columns {
    csv_column *columns;
    size_t count;
    csv_position position; /* POSITION_NONE if the names give none */
    unsigned quirks;
    const char **channel_names;
    size_t channel_count;
} csv_columns;

/* Free the columns whatever the result. Of `desc` it uses the up axis and track_coordinates. */
bool tm_columns_name(csv_columns *table, const csv_fields *names, const trk_rows_desc *desc,
                     trk_error *error);
void tm_columns_free(csv_columns *table);

/* `values` has one number for each of the KNOT_ROLES, or NaN. The knot keeps such NaNs. */
bool tm_columns_knot(const csv_columns *table, const double *values, projection *map,
                     trk_knot *knot, trk_error *error);

#endif
