/* The tags of a map of cones. Blue cones stand on the driver's left, and yellow ones on the right.
 */
#include "io/values/cones.h"

#include "track/text.h"

enum { MAX_TAG = 32 };

static const char *const tags[] = {
    [CONE_LEFT] = "blue left inner inside",
    [CONE_RIGHT] = "yellow right outer outside",
    [CONE_START] = "bigorange orangebig largeorange orangelarge",
    [CONE_OTHER] = "orange smallorange orangesmall carstart midpoint unknown unknowncolor",
};

cone_kind tm_cone_kind(const char *tag) {
    char letters[MAX_TAG];
    size_t length = 0;
    for (; *tag && length + 1 < sizeof letters; tag++)
        if (!strchr(" _-", *tag))
            letters[length++] = to_lower(*tag);
    letters[length] = '\0';
    if (ends_with(letters, "cone"))
        letters[length - strlen("cone")] = '\0';
    for (cone_kind kind = CONE_LEFT; kind <= CONE_OTHER; kind++)
        if (tm_is_listed(tags[kind], letters))
            return kind;
    return NO_CONE;
}
