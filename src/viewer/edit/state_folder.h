/* Where the editor keeps files between runs: "trackmesh" in the user's folder for state. */
#ifndef VIEWER_EDIT_STATE_FOLDER_H
#define VIEWER_EDIT_STATE_FOLDER_H

#include <limits.h>
#include <trackmesh/base.h>

/* The full name of a file in that folder. With `create`, the folder is made if it is missing. */
bool state_file(char path[PATH_MAX], const char *name, bool create, trk_error *error);

#endif
