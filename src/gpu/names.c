/* Looking up a name, and listing the choices if it is not among them. */
#include "gpu/names.h"

#include <string.h>
#include <strings.h>

#include "base/fail.h"

bool gpu_find_name(const char *kind, const char *name, const char *const *names, size_t count,
                   size_t *index, trk_error *error) {
    char choices[TRK_MESSAGE_SIZE / 2] = "";
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *index = i;
            return true;
        }
        size_t length = strlen(choices);
        snprintf(choices + length, sizeof choices - length, "%s%s", i ? ", " : "", names[i]);
    }
    return FAIL(error, TRK_ERROR_INPUT, "there is no %s '%.64s'; choose from %s", kind, name,
                choices);
}
