/* Finding a CSV file's header and separator among the lines above its first row. */
#ifndef IO_CSV_LAYOUT_H
#define IO_CSV_LAYOUT_H

#include "io/csv/columns.h"
#include "track/text.h"

/* In the order tried. Decimal commas come with any of the others, so those go first. */
#define CSV_SEPARATORS "\t;|, "
enum { SEPARATOR_COUNT = sizeof CSV_SEPARATORS - 1 };

/* Starts as zeros. */
typedef struct csv_layout {
    csv_columns table;
    char separator;            /* of the rows; 0 until the first is found */
    const char *assumed_names; /* if there is no header */
    bool names_given;          /* by the user */
    size_t title_count;        /* lines above the rows that are neither header nor comment */

    int header_rank; /* how surely the line that named the columns is a header */
    char header_separator;
    excerpt title; /* the last, which may be a header of unknown names */
    size_t title_line;
    size_t title_fields[SEPARATOR_COUNT];
} csv_layout;

/* Takes the names of the columns from desc->read.columns, if it has them. */
bool tm_layout_start(csv_layout *layout, csv_fields *fields, const trk_rows_desc *desc,
                     trk_error *error);

/* Looks at one more line, and sets the separator if it is the first row. */
bool tm_layout_examine(csv_layout *layout, csv_fields *fields, const csv_record *record,
                       const trk_rows_desc *desc, trk_error *error);

/* Says why no row was found. */
bool tm_layout_fail(const csv_layout *layout, const trk_rows_desc *desc, trk_error *error);

#endif
