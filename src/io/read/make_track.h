/* The steps from drafts to a track, which every format shares, in their order. */
#ifndef IO_READ_MAKE_TRACK_H
#define IO_READ_MAKE_TRACK_H

#include "io/read/reading.h"

/* Drops the rows without a fix, turns degrees into metres, and places the stated gate. */
bool tm_project_drafts(reading *from);

/* Drops empty channels, mends the time, and finds what the channels mean. */
bool tm_settle_channels(reading *from, draft *path);

/* Does both of those, fills gaps, guesses what is missing, and adds the paths to the track. */
bool tm_make_track(reading *from);

#endif
