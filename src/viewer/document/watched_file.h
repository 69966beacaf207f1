/* A file that has been read, and whether another program has rewritten it since. */
#ifndef VIEWER_DOCUMENT_WATCHED_FILE_H
#define VIEWER_DOCUMENT_WATCHED_FILE_H

#include <trackmesh/base.h>

#include "platform/file.h"

typedef struct watched_file {
    char *file;
    file_facts read; /* as it was when last read or written; zero if it was missing */
    file_facts seen; /* at the last poll */
    file_facts held; /* the version that is in memory: a poll or a failed reload leaves it */
} watched_file;

/* Call it before reading the file, so that no change is missed. */
bool watched_file_open(watched_file *watched, const char *file, trk_error *error);

/* Accepts a zeroed one. */
void watched_file_close(watched_file *watched);

/* Takes the file as it is now for the one that was read. */
void watched_file_stamp(watched_file *watched);

/* Returns true once for each rewrite, when two polls in a row find the file the same, so that one
 * which is half written is left alone. */
bool watched_file_poll(watched_file *watched);

/* Whether the file now has content other than the version that is held. */
bool watched_file_has_changed(const watched_file *watched);

/* Whether it has become longer since it was read, as of the last poll. */
bool watched_file_is_growing(const watched_file *file);

/* Whether both names lead to one existing file. */
bool is_same_file(const char *a, const char *b);

#endif
