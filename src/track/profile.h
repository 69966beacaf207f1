/* Checked copies of profiles, which the library owns. */
#ifndef TRACK_PROFILE_H
#define TRACK_PROFILE_H

#include <trackmesh/read.h>

enum { MAX_OUTLINES = TRK_MAX_PROFILE_POINTS / 2 };

/* A custom profile in one block. */
typedef struct whole_profile {
    trk_profile profile;
    trk_outline outlines[MAX_OUTLINES];
    trk_profile_point points[TRK_MAX_PROFILE_POINTS];
    size_t point_count;
} whole_profile;

bool tm_profile_add_outline(whole_profile *whole, const trk_outline *outline, trk_error *error);
bool tm_profile_fail_point_limit(trk_error *error);

/* Checks the profile too. Free the result with trk_profile_destroy. */
trk_profile *tm_profile_copy(const trk_profile *profile, trk_error *error);

#endif
