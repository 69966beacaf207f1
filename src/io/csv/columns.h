/* What the columns of CSV mean, and the knot that a row of their values stands for. */
#ifndef IO_CSV_COLUMNS_H
#define IO_CSV_COLUMNS_H

#include "io/csv/records.h"
#include "io/values/names.h"

#define NO_COLUMN SIZE_MAX

typedef enum csv_position { POSITION_NONE, POSITION_XY, POSITION_GEO, POSITION_EDGES } csv_position;

typedef struct csv_column {
    char *name; /* as the header has it */
    name_meaning meaning;
    name_role role; /* the meaning's if this column won it, or else CHANNEL or IGNORED */
    double scale;   /* to metres, radians, seconds, or degrees on the Earth; 1 for a channel */
    bool required;
    size_t field;   /* where it is in a row, which a later header may change */
    size_t channel; /* where its value goes, unless it is part of the knot */
} csv_column;

/* Starts as zeros, with its allocator. */
typedef struct csv_columns {
    const trk_allocator *allocator;
    csv_column *columns;
    size_t count;
    csv_position position; /* POSITION_NONE if the names give none */
    unsigned quirks;
    size_t with_role[ROLE_COUNT]; /* a column, or NO_COLUMN */
    channel_set channels;         /* their names and meanings, and no values */
    size_t time_channel;
} csv_columns;

/* Takes the names of the columns, and finds which give the position. Free the columns whatever the
 * result. Of `desc` it uses the up axis, is_line and track_coordinates. */
bool tm_columns_name(csv_columns *table, const csv_fields *names, const trk_rows_desc *desc,
                     trk_error *error);

/* The same again, with a row of units. */
void tm_columns_take_units(csv_columns *table, const csv_fields *units, const trk_rows_desc *desc);

/* Once names and units are settled, lists the columns that are not part of the knot. */
bool tm_columns_list_channels(csv_columns *table, trk_error *error);

void tm_columns_free(csv_columns *table);

/* `parts` has one number for each of the KNOT_ROLES, or NaN. The knot keeps such NaNs. A place on
 * the Earth is left in degrees: x is its longitude and y its latitude. */
void tm_columns_knot(const csv_columns *table, const double *parts, trk_knot *knot);

/* The vector that starts at a role such as ROLE_LEFT_X, with Z up. */
trk_vec3 tm_columns_vector(const csv_columns *table, const double *parts, name_role first);

#endif
