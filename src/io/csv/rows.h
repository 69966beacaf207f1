/* The inside of the row reader, which the reader of CSV files is built on. */
#ifndef IO_CSV_ROWS_H
#define IO_CSV_ROWS_H

#include "io/csv/layout.h"
#include "io/csv/number.h"

struct trk_rows {
    trk_rows_desc desc; /* with its own name, and no other pointer */
    csv_records records;
    csv_fields fields;
    csv_layout layout;
    number_style style;
    projection map;
    double values[TRK_MAX_COLUMNS];
    size_t row_count, bad_row_count, unread_times, summary_rows;
    trk_knot last_knot;
    trk_error failure; /* TRK_OK until reading fails for good */
};

/* trk_rows_next in the C locale, with NaN for a height, width or bank that the row leaves out, and
 * without the source's name in errors. */
trk_row_result tm_rows_take(trk_rows *rows, trk_row *row, trk_error *error);

#endif
