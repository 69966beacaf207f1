/* A file that has been read, and whether another program has rewritten it since. */
#ifndef VIEWER_SOURCE_H
#define VIEWER_SOURCE_H

#include <trackmesh/base.h>

#include "platform/file.h"

typedef struct source {
    char *file;
    file_facts read; /* as it was when last read or written; zero if it was missing */
    file_facts seen; /* at the last poll */
    file_facts held; /* the version that is in memory: a poll or a failed reload leaves it */
} source;

/* Call it before reading the file, so that no change is missed. */
bool source_open(source *s, const char *file, trk_error *error);

/* Accepts a zeroed one. */
void source_close(source *s);

/* Takes the file as it is now for the one that was read. */
void source_stamp(source *s);

/* Returns true once for each rewrite, when two polls in a row find the file the same, so that one
 * which is half written is left alone. */
bool source_poll(source *s);

/* Whether the file now has content other than the version that is held. */
bool source_has_changed(const source *s);

/* Whether both names lead to one existing file. */
bool is_same_file(const char *a, const char *b);

#endif
