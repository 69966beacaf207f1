/* A JSON file names other files, such as textures, relative to itself. In memory those names are
 * absolute, so they hold wherever the track is saved next. */
#ifndef IO_JSON_FILE_NAMES_H
#define IO_JSON_FILE_NAMES_H

#include <limits.h>
#include <trackmesh/base.h>

typedef struct file_name {
    char text[PATH_MAX];
} file_name;

/* The absolute name of what the file `holder` calls `name`, which need not exist. With no `holder`
 * the name stays as it is. Errors: LIMIT for one that is too long. */
bool tm_file_name_resolve(const char *holder, const char *name, file_name *resolved,
                          trk_error *error);

/* What the file `holder` should call `name`. That is `name` itself if `holder` is NULL or "-", or
 * if they share no folder but the root. */
const char *tm_file_name_relative(const char *holder, const char *name, file_name *room);

/* Whether a file is in `folder` or below it, once every link is followed. A missing file goes by
 * its folder, and no file is under NULL. */
bool tm_file_is_under(const char *file, const char *folder);

/* Whether a file that `holder` names is under neither that one's folder nor the working folder. A
 * file from someone else could name any of the user's, to have it put into an export. `holder` may
 * be NULL. */
bool tm_file_is_outside(const char *file, const char *holder);

#define OUTSIDE_TEXT                                                                               \
    "it is outside the track's folder and the working folder; the option textures-from allows "    \
    "another"

#endif
