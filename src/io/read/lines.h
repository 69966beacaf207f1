/* Handing a source to a reader line by line. */
#ifndef IO_READ_LINES_H
#define IO_READ_LINES_H

#include "io/csv/records.h"
#include "io/read/reading.h"

/* It may change the line's text. */
typedef bool line_reader(void *context, const csv_record *line);

/* A reader's error gets the line's number. Lines end in any way, and keep to the limit. */
bool tm_read_lines(reading *from, line_reader *read_line, void *context);

#endif
