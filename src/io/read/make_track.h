/* The steps from drafts to a track, which every format shares, in their order. */
#ifndef IO_READ_MAKE_TRACK_H
#define IO_READ_MAKE_TRACK_H

#include "io/read/reading.h"

/* Drops the rows without a fix, turns degrees into metres, and places the stated gate. */
bool tm_project_drafts(reading *from);

/* Chooses the clock of a path that has times, and mends it. */
bool tm_settle_clock(reading *from, draft *path, double *times);

/* Turns those times from milliseconds into seconds, and says so. */
bool tm_take_milliseconds(const reading *from, const draft *path, double *times);

/* Drops empty channels, settles the clock, and finds what the channels mean. */
bool tm_settle_channels(reading *from, draft *path);

/* Does all that, fills gaps, guesses what is missing, and adds the paths to the track. */
bool tm_make_track(reading *from);

#endif
