/* Checked copies of profiles, which the library owns. */
#ifndef TRACK_PROFILE_H
#define TRACK_PROFILE_H

#include <trackmesh/read.h>

/* Checks the profile, and copies it with all that it refers to into one block, which is sized to
 * it. Free the result with tm_release. Errors: INPUT, LIMIT, MEMORY. */
trk_profile *tm_profile_clone(const trk_profile *profile, const trk_allocator *allocator,
                              trk_error *error);

/* The same from the C library's heap, for trk_profile_destroy. */
trk_profile *tm_profile_copy(const trk_profile *profile, trk_error *error);

#endif
