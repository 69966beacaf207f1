/* The folder is made only when there is something to keep. */
#include "viewer/edit/state_folder.h"

#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "platform/file.h"
#include "platform/process.h"

static bool make_parents(char *path, trk_error *error) {
    for (char *slash = strchr(path + tm_volume_length(path) + 1, '/'); slash;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists =
            tm_make_folder(path) || FAIL(error, TRK_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
        *slash = '/';
        if (!exists)
            return false;
    }
    return true;
}

bool state_file(char path[PATH_MAX], const char *name, bool create, trk_error *error) {
    char base[PATH_MAX];
    if (!tm_state_folder(base))
        return FAIL(error, TRK_ERROR_SYSTEM, "the environment names no home folder");
    if (snprintf(path, PATH_MAX, "%s/trackmesh/%s", base, name) >= PATH_MAX)
        return FAIL(error, TRK_ERROR_LIMIT, "the name of the state folder is too long");
    return !create || make_parents(path, error);
}
