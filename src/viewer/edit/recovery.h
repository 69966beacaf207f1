/* Recovery files: copies of unsaved work that outlive a crash or a logout.
 *
 * Each window with unsaved changes has two files in the state folder:
 *   NAME-XXXXXX.track.json   the track, replaced in one step by a second thread
 *   NAME-XXXXXX.source       the name of the file that it came from, if any
 * The window holds a lock on the second, which the system drops however the process ends. So a
 * track whose lock is free is one that has been left behind. */
#ifndef VIEWER_EDIT_RECOVERY_H
#define VIEWER_EDIT_RECOVERY_H

#include <limits.h>
#include <stdio.h>
#include <time.h>

#include "viewer/edit/editor.h"
#include "viewer/edit/job.h"

/* A recovery file that this process has locked. Zero is none. */
typedef struct recovery_file {
    char track[PATH_MAX];  /* empty for none */
    char source[PATH_MAX]; /* absolute, or empty */
    time_t written;        /* of one that was left behind */
    time_t started;        /* when it was first written */
    FILE *lock;
} recovery_file;

/* Locks the latest file that was left behind, if there is one, and returns how many there are. */
size_t recovery_file_find(recovery_file *found);

/* Locks `track` if it is a recovery file that was left behind. */
bool recovery_file_claim(recovery_file *found, const char *track);

/* Both leave `file` zero: the one keeps the work for a later start, and the other deletes it. */
void recovery_file_release(recovery_file *file);
void recovery_file_remove(recovery_file *file);

/* Keeps one window's file. Zero has none yet. It must not move. */
typedef struct recovery {
    recovery_file file;
    track_job writer; /* the file holds what this saw, or will when it is done */
    double next_time; /* no copy is begun before this */
    bool copying;     /* one has been begun */
} recovery;

/* Call it on every turn of the main loop, and without delay while `copying` is set. It does not
 * wait for the disk. `source` is the file that the track came from, or NULL. After a failure it
 * tries again later. */
bool recovery_update(recovery *r, const editor *ed, const char *source, double now,
                     trk_error *error);

/* Brings the file up to date before it returns. */
bool recovery_flush(recovery *r, const editor *ed, const char *source, trk_error *error);

/* Removes the file: the work has been saved, or thrown away on purpose. */
void recovery_discard(recovery *r);

/* Goes on with a file that was left behind, in place of its own. Leaves `found` zero. */
void recovery_adopt(recovery *r, recovery_file *found);

/* Keeps the file, if there is one. */
void recovery_close(recovery *r);

#endif
