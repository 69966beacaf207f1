/* Rows of CSV as they arrive on a pipe or in a file. Reading never waits, so a silent logger cannot
 * stall the window, and it stops after a set time, so a fast one cannot either. */
#ifndef VIEWER_LIVE_FEED_H
#define VIEWER_LIVE_FEED_H

#include <trackmesh/io.h>

enum { FEED_TAIL_BYTES = 64 };

typedef struct feed {
    const char *file;      /* borrowed; "-" is standard input */
    trk_read_desc options; /* its pointers are borrowed */
    FILE *stream;
    uint64_t offset;
    char tail[FEED_TAIL_BYTES]; /* what lies just before `offset` */
    size_t tail_size;
    trk_rows *reader; /* NULL unless it is following */
    size_t row_count, bad_row_count;
    trk_error last_bad_row;
    bool behind; /* the last poll ran out of time, not of input */
} feed;

/* Takes one row. `from->row_count` is 0 for the first, also when a file has been started again.
 * It returns READY; or BAD to skip the row or FAILED to stop, with `error` set. */
typedef trk_row_result row_taker(void *context, const feed *from, const trk_row *row,
                                 trk_error *error);

bool feed_open(feed *f, const char *file, const trk_read_desc *options, trk_error *error);

/* Stops following, and keeps the counts. Accepts a feed that is zeroed or has stopped. */
void feed_stop(feed *f);

/* Hands on the rows that have arrived, and leaves what it cannot read in about `seconds` for the
 * next call. It stops at the end of standard input, and on failure. */
bool feed_poll(feed *f, row_taker *take, void *context, double seconds, trk_error *error);

#endif
