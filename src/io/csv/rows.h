/* The inside of the row reader, which the reader of CSV files is built on. */
#ifndef IO_CSV_ROWS_H
#define IO_CSV_ROWS_H

#include "io/csv/header.h"
#include "io/csv/number.h"
#include "io/values/timestamp.h"
#include "track/geo.h"

/* A place on the Earth that a comment states. */
typedef struct stated_place {
    bool stated;
    trk_origin place;
} stated_place;

struct trk_rows {
    trk_host host;
    trk_rows_desc desc; /* with its own name, and no other pointer */
    csv_records records;
    csv_fields fields;
    csv_header header;
    bool needs_no_text; /* of a row that is all numbers; for the caller to set */
    trk_error failure;  /* TRK_OK until reading fails for good */

    /* What the lines so far have shown. */
    number_style style;
    unsigned spellings[ROLE_Z + 1]; /* of x, y and z, between semicolons */
    day_clock clock;
    first_date first_date;
    projection map;
    stated_place origin, gate;
    bool has_beacon;
    double beacon;      /* a time at which the car is on the start and finish line */
    projection own_map; /* of x and y, if their origin is stated above the rows */
    size_t field_limit; /* of a row */
    size_t row_count, bad_row_count, unread_times, summary_rows;
    trk_knot last_knot;
    bool was_numbers; /* the last row, so the next is likely to be */

    /* The row in hand. */
    csv_record record; /* its text is not kept */
    bool is_text;
    bool is_held; /* split already, but behind the empty rows above it */
    bool is_blank;
    double numbers[TRK_MAX_COLUMNS]; /* by column, if it is nothing else */
    double parts[KNOT_ROLES];
    double values[TRK_MAX_COLUMNS + 1];

    const char *texts[TRK_MAX_COLUMNS], *column_names[TRK_MAX_COLUMNS];
    const char *channel_names[TRK_MAX_COLUMNS + 1];
    size_t column_count; /* 0 until the first row */
};

/* trk_rows_next for a caller that will see all the rows. It runs in the C locale. Its knot has NaN
 * for what the row leaves out, and a place on the Earth stays in degrees. A row without a position
 * is EMPTY. Errors do not name the source. */
trk_row_result tm_rows_take(trk_rows *rows, trk_row *row, trk_error *error);

/* The text of the row in hand in the column of this role, or "". */
static inline const char *row_text(const trk_rows *rows, name_role role) {
    const csv_columns *table = &rows->header.table;
    size_t column = table->with_role[role];
    return column == NO_COLUMN || rows->is_blank
               ? ""
               : field_at(&rows->fields, table->columns[column].field);
}

#endif
