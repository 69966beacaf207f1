/* Checked copies of profiles, which the library owns. */
#ifndef TRACK_PROFILE_H
#define TRACK_PROFILE_H

#include <trackmesh/track.h>

/* Checks the profile, and copies it with all that it refers to into one block, which is sized to
 * it. Free the result with tm_release. Errors: INPUT, LIMIT, MEMORY. */
trk_profile *tm_profile_clone(const trk_profile *profile, const trk_allocator *allocator,
                              trk_error *error);

/* A clone of a valid profile, with the offsets of its points multiplied by `scale`. If `mirrored`,
 * it is the same shape as seen when driving the other way. `parts` gets the new number of each
 * part. Errors: INPUT if it grows too large, MEMORY. */
trk_profile *tm_profile_transform(const trk_profile *profile, double scale, bool mirrored,
                                  uint8_t parts[TRK_MAX_PROFILE_PARTS],
                                  const trk_allocator *allocator, trk_error *error);

/* Room for the largest profile, while one is put together. */
typedef struct profile_draft {
    trk_profile profile;
    trk_outline outlines[TRK_MAX_PROFILE_POINTS];
    trk_profile_point points[TRK_MAX_PROFILE_POINTS];
    trk_edge edges[TRK_MAX_PROFILE_POINTS]; /* each starts at the point of its index */
    size_t point_count;
} profile_draft;

/* The number of the part with this name, or TRK_MAX_PROFILE_PARTS. */
size_t tm_profile_find_part(const trk_profile *profile, const char *name);

#endif
