/* A copy of the edited track, for a second thread to read while the user edits on.
 *
 * Copying a million knots at once would stall a frame. So a replica learns from the journal what
 * has changed, and copies only that, a slice at a time. */
#ifndef VIEWER_EDIT_REPLICA_H
#define VIEWER_EDIT_REPLICA_H

#include <trackmesh/track.h>

#include "viewer/edit/journal.h"

/* Zero has copied nothing. */
typedef struct replica {
    trk_track *copy;               /* the same object from the first replica_catch_up on */
    struct replicated_path *paths; /* one for each path of the original */
    size_t path_count, capacity;
    journal_mark read;
    bool has_settings;
    bool complete; /* the copy equals the original as it was at `read` */
    size_t slice;  /* the knots that one call copies */
} replica;

void replica_free(replica *r);

/* Notes the journal's news. It leaves `copy` alone, so another thread may be using that. */
bool replica_listen(replica *r, const journal *log, const trk_track *original, trk_error *error);

/* Listens, and then copies one slice or, with `all`, until it is `complete`. */
bool replica_catch_up(replica *r, const journal *log, const trk_track *original, bool all,
                      trk_error *error);

#endif
