/* Profiles that the library owns, and their form in JSON. */
#ifndef IO_PROFILE_H
#define IO_PROFILE_H

#include "io/json.h"

/* Checks the profile too. Free the result with trk_profile_destroy. */
trk_profile *trk_profile_copy(const trk_profile *profile, trk_error *error);

/* From an object with "outlines". Errors do not name the file. */
trk_profile *trk_profile_from_json(json_t *object, trk_error *error);

/* The source must be open. */
trk_profile *trk_profile_from_source(source *input, trk_error *error);

/* Of the built-in kinds, in their order. */
extern const char *const trk_profile_names[];
extern const char *const trk_anchor_names[];

#endif
