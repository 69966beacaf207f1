/* Profiles: the cross-sections that a mesh sweeps along its path. */
#ifndef TRACKMESH_PROFILE_H
#define TRACKMESH_PROFILE_H

#include <trackmesh/base.h>

#define TRK_MAX_PROFILE_POINTS 64 /* over all outlines */

typedef enum trk_profile_kind {
    TRK_PROFILE_RIBBON, /* the driving surface alone; u is 0 on the left and 1 on the right */
    TRK_PROFILE_ROAD,   /* with kerbs (u to -0.1 and 1.1) and a thickness (u beyond those) */
    TRK_PROFILE_TUBE,   /* as wide as the track */
    TRK_PROFILE_RAILS,  /* a rail along each edge, and a spine under the centre */
    TRK_PROFILE_CUSTOM
} trk_profile_kind;

/* The line that a profile point follows. */
typedef enum trk_anchor { TRK_ANCHOR_CENTRE, TRK_ANCHOR_LEFT, TRK_ANCHOR_RIGHT } trk_anchor;

typedef struct trk_profile_point {
    trk_anchor anchor;
    bool smooth;   /* one normal here, not one for each side */
    double across; /* from the anchor, positive to the left */
    double up;
    uint64_t reserved[2];
} trk_profile_point;

/* Listed from left to right, an open outline faces up. A closed one faces outwards either way, and
 * is capped at the ends of an open path. u runs from 0 to 1 along the outline. */
typedef struct trk_outline {
    const trk_profile_point *points;
    size_t point_count; /* at least 2, or 3 if closed */
    bool closed;
    uint64_t reserved[2];
} trk_outline;

typedef struct trk_profile {
    trk_profile_kind kind;
    const trk_outline *outlines; /* for TRK_PROFILE_CUSTOM */
    size_t outline_count;
    uint64_t reserved[2];
} trk_profile;

#endif
