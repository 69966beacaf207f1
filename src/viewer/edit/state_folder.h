/* Where the editor keeps files between runs: "trackmesh" in the user's folder for state. */
#ifndef VIEWER_EDIT_STATE_FOLDER_H
#define VIEWER_EDIT_STATE_FOLDER_H

#include <limits.h>
#include <stddef.h>
#include <trackmesh/base.h>

/* The full name of a file in that folder. With `create`, the folder is made if it is missing. */
bool state_file(char path[PATH_MAX], const char *name, bool create, trk_error *error);

/* ---- The files that were last opened or saved, in any window ---- */

enum { MAX_RECENT_FILES = 8 };

typedef struct recent_files {
    char names[MAX_RECENT_FILES][PATH_MAX]; /* absolute; the latest is first */
    size_t count;
} recent_files;

/* Lists those that still exist, and returns how many there are. */
size_t recent_files_load(recent_files *list);

/* Puts an ordinary file first. The list is a convenience, so a failure is not reported. */
void recent_files_add(const char *file);

#endif
