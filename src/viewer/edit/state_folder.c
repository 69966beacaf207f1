/* By the XDG Base Directory Specification: a relative $XDG_STATE_HOME is ignored, the default is
 * ~/.local/state, and folders are made for their owner alone. */
#include "viewer/edit/state_folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"

static bool make_parents(char *path, trk_error *error) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, S_IRWXU) == 0 || errno == EEXIST ||
                      FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

bool state_file(char path[PATH_MAX], const char *name, bool create, trk_error *error) {
    const char *base = getenv("XDG_STATE_HOME");
    const char *below = "";
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        below = "/.local/state";
    }
    if (!base || base[0] != '/')
        return FAIL(error, TRK_ERROR_SYSTEM, "neither XDG_STATE_HOME nor HOME names a folder");
    if (snprintf(path, PATH_MAX, "%s%s/trackmesh/%s", base, below, name) >= PATH_MAX)
        return FAIL(error, TRK_ERROR_LIMIT, "the name of the state folder is too long");
    return !create || make_parents(path, error);
}
