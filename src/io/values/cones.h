/* The tags of a map of cones, such as Formula Student uses. */
#ifndef IO_VALUES_CONES_H
#define IO_VALUES_CONES_H

typedef enum cone_kind {
    NO_CONE, /* not a tag that we know */
    CONE_LEFT,
    CONE_RIGHT,
    CONE_START,
    CONE_OTHER /* known, but on neither boundary */
} cone_kind;

cone_kind tm_cone_kind(const char *tag);

#endif
