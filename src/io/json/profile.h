/* Reading profiles from JSON. */
#ifndef IO_JSON_PROFILE_H
#define IO_JSON_PROFILE_H

#include "io/json/json.h"
#include "track/profile.h"

/* From an object with "outlines". Errors do not name the file. */
trk_profile *tm_profile_from_json(json_t *object, trk_error *error);

/* The source must be open. */
trk_profile *tm_profile_from_source(source *input, trk_error *error);

/* Of the built-in kinds, in their order. */
extern const char *const tm_profile_names[];
extern const char *const tm_anchor_names[];

#endif
