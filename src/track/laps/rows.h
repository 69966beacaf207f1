/* What the rows of a log say besides where the car was. */
#ifndef TRACK_LAPS_ROWS_H
#define TRACK_LAPS_ROWS_H

#include "track/laps/fixes.h"

/* A channel's values, or NULL if the path has no such channel. */
const double *tm_channel_named(const trk_track *track, size_t path, const char *name);

/* The same by a channel's role. Multiply the values by `*to_si`. */
const double *tm_channel_in_role(const fix_source *source, trk_channel_role role, double *to_si);

/* Reads one channel at any fixes, whichever paths they come from. */
typedef struct channel_reader {
    const fix_list *fixes;
    const char *name;
    const fix_source *source; /* that `values` belong to; starts as NULL */
    const double *values;
} channel_reader;

/* NaN where the fix's path has no such channel. */
double tm_channel_at(channel_reader *reader, const fix *at);

/* The knot of a fix: its place in plan, with the height, widths and bank of its row. */
trk_knot tm_knot_at(const fix_list *fixes, const fix *at);

#endif
