/* Finding a CSV file's header, units and separator among the lines above its first row. */
#ifndef IO_CSV_HEADER_H
#define IO_CSV_HEADER_H

#include "io/csv/columns.h"

/* In the order tried. Decimal commas come with any of the others, so those go first. */
#define CSV_SEPARATORS "\t;|, "
enum { SEPARATOR_COUNT = sizeof CSV_SEPARATORS - 1, MAX_TITLES = 1000 };

/* Starts as zeros, with its table's allocator. */
typedef struct csv_header {
    csv_columns table;
    char separator;            /* of the rows; 0 until the first is found */
    const char *assumed_names; /* if there is no header */
    bool names_given;          /* by the user */
    bool open_ended;           /* rows may have more fields than there are names */
    size_t title_count;        /* lines above the rows that are no header, units or comment */
    size_t empty_rows;         /* of separators alone, straight above the first row */
    size_t first_line;         /* lines before this one are titles, whatever they hold */

    int rank; /* how surely the line that named the columns is a header */
    char names_separator;
    bool has_units;
    excerpt title; /* the last, which may be a header of unknown names */
    size_t title_line;
    size_t title_fields[SEPARATOR_COUNT];
} csv_header;

/* Takes the names of the columns from desc->read.columns, if it has them. */
bool tm_header_start(csv_header *header, csv_fields *fields, const trk_rows_desc *desc,
                     trk_error *error);

/* Looks at one more line, and sets the separator if it is the first row. */
bool tm_header_examine(csv_header *header, csv_fields *fields, const csv_record *record,
                       const trk_rows_desc *desc, trk_error *error);

/* Says why no row was found. */
bool tm_header_fail(const csv_header *header, const trk_rows_desc *desc, trk_error *error);

#endif
