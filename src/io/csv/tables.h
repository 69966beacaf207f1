/* Finding the main table of a CSV file that has others above it. */
#ifndef IO_CSV_TABLES_H
#define IO_CSV_TABLES_H

#include "io/csv/records.h"

/* Gives the line of the main table's header, or 0, from the first bytes of a file. `fields` is
 * for its own use. Fails only for lack of memory. */
bool tm_find_main_table(const char *bytes, size_t size, csv_fields *fields,
                        const trk_rows_desc *desc, size_t *line, trk_error *error);

#endif
