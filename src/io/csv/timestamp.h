/* Dates and times as files spell them. */
#ifndef IO_CSV_TIMESTAMP_H
#define IO_CSV_TIMESTAMP_H

#include <stdbool.h>

/* Reads a date with an optional time and zone as seconds since 1970 UTC, and "h:mm:ss" or "m:ss"
 * alone as seconds. A date whose day and month could be either way round is not accepted. */
bool tm_parse_timestamp(const char *text, double *seconds);

#endif
