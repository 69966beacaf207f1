/* Dates and times as files spell them. All results are seconds. */
#ifndef IO_VALUES_TIMESTAMP_H
#define IO_VALUES_TIMESTAMP_H

#include <stdbool.h>

enum { SECONDS_PER_DAY = 86400 };

/* A file's first date with slashes, read with its day first and with its month first; NaN where
 * that is no date. Later ones are read in the way that puts them nearer to it. Starts as zeros. */
typedef struct first_date {
    bool is_seen;
    double readings[2];
} first_date;

/* If so, the file's times count from that date's midnight. */
static inline bool is_either_way_round(const first_date *date) {
    return date->readings[0] < date->readings[1] || date->readings[0] > date->readings[1];
}

/* Reads a date with an optional time and zone as seconds since 1970 UTC, and "h:mm:ss", "m:ss" or
 * "2 days h:mm:ss" as a duration. */
bool tm_parse_timestamp(const char *text, first_date *first, double *seconds);

/* From 1970 to the start of a day, or NaN if there is no such day. */
double tm_date_seconds(int year, int month, int day);

/* From midnight to a time that is written as one number, such as 235959.5, or NaN. */
double tm_packed_clock_seconds(double hhmmss);

/* A count that is too large to be seconds since 1970 is milli-, micro- or nanoseconds. */
double tm_epoch_seconds(double count);

/* Follows the time of day past midnight. Starts as zeros. */
typedef struct day_clock {
    double midnight; /* the last one */
    double last;     /* time of day */
} day_clock;

double tm_clock_advance(day_clock *clock, double time_of_day);

#endif
