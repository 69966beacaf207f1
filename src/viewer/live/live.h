/* Growing a track from CSV rows as they arrive on a pipe or in a file. It makes no GL call. */
#ifndef VIEWER_LIVE_H
#define VIEWER_LIVE_H

#include <sys/types.h>

#include "viewer/edit/editor.h"

enum { LIVE_TAIL_BYTES = 64 };

typedef struct live {
    const char *file;      /* borrowed; "-" is standard input */
    trk_read_desc options; /* its pointers are borrowed */
    int descriptor;
    off_t offset;
    char tail[LIVE_TAIL_BYTES]; /* what lies just before `offset` */
    size_t tail_size;
    trk_rows *rows; /* NULL unless it is following */
    size_t row_count, bad_row_count;
    trk_error last_bad_row;
    bool behind; /* the last poll ran out of time, not of input */
} live;

bool live_open(live *feed, const char *file, const trk_read_desc *options, trk_error *error);

/* Stops following, and keeps the counts. Accepts a feed that is zeroed or has stopped. */
void live_stop(live *feed);

/* Appends the rows that have arrived to the editor's only path, which the first row creates. It
 * never waits, and leaves what it cannot read in about `seconds` for the next call. A file that
 * is rewritten or replaced starts a new track. It stops at the end of standard input, and on
 * failure. */
bool live_poll(live *feed, editor *ed, double seconds, trk_error *error);

#endif
