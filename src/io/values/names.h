/* What the name of a column or a channel means, in every format. */
#ifndef IO_VALUES_NAMES_H
#define IO_VALUES_NAMES_H

#include "io/values/units.h"
#include "track/channels.h"
#include "track/text.h"

/* The parts of a vector follow each other. */
typedef enum name_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_LATITUDE,
    ROLE_LONGITUDE,
    ROLE_LEFT_X,
    ROLE_LEFT_Y,
    ROLE_LEFT_Z,
    ROLE_RIGHT_X,
    ROLE_RIGHT_Y,
    ROLE_RIGHT_Z,
    ROLE_UP_X,
    ROLE_UP_Y,
    ROLE_UP_Z,
    ROLE_WIDTH,
    ROLE_WIDTH_LEFT,
    ROLE_WIDTH_RIGHT,
    ROLE_BANK,
    KNOT_ROLES, /* those above go into the knot; the rest are channels */
    ROLE_TIME = KNOT_ROLES,
    ROLE_SPEED,
    ROLE_LAP,
    ROLE_LAP_INVALID,
    ROLE_LAP_VALID,
    ROLE_PATH,
    ROLE_CAR,
    ROLE_TAG, /* what a point of a cone map is */
    ROLE_CHANNEL,
    ROLE_IGNORED,
    ROLE_COUNT
} name_role;

/* What else a name says. */
enum {
    QUIRK_Y_UP = 1,
    QUIRK_PLAN_WIDTHS = 2,  /* widths are as seen from above, not along the banked surface */
    QUIRK_SIGNED_RIGHT = 4, /* the right width may be written as an offset to the left */
    QUIRK_NO_CHANNEL = 8,   /* if it does not get its role, it is dropped */
    QUIRK_FIT = 32,     /* with no unit, numbers too great for degrees are Garmin's semicircles */
    QUIRK_DOUBTFUL = 16 /* only its numbers can get it its role */
};

enum { NO_RANK = 100 };

typedef struct name_meaning {
    name_role role;
    int rank; /* of several with one role, the first of the lowest rank gets it */
    unsigned quirks;
    const known_unit *unit; /* NULL if none is stated, or an unknown one */
    excerpt unit_text;      /* to show: the symbol, what the file has, or "" */
} name_meaning;

/* `unit` is one that the file states apart from the name, or "". */
name_meaning tm_name_meaning(const char *name, const char *unit);

/* The same where the position is s and d, which take the roles of x and y. */
name_meaning tm_coordinate_meaning(const char *name, const char *unit);

/* Sets every channel's meaning from its name and the unit that it has so far: one at most is the
 * time, and so on for each role. Fails only for lack of memory. */
bool tm_explain_channels(channel_set *set);

#endif
