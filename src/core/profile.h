/* A profile as the emit stage uses it: columns, and the triangles between them. */
#ifndef CORE_PROFILE_H
#define CORE_PROFILE_H

#include <trackmesh/sweep.h>

enum { MAX_COLUMNS = 2 * TRK_MAX_PROFILE_POINTS };

/* A profile point, with what only the built-in profiles need. */
struct outline_point {
    trk_anchor anchor;
    bool smooth;
    double across, up;
    double across_share, up_share; /* of the width */
    double u_before, u_after;      /* on either side of the point, if the outline has `own_u` */
};

struct outline {
    uint32_t first, count;
    bool closed, own_u;
};

struct outlines {
    struct outline_point points[TRK_MAX_PROFILE_POINTS];
    struct outline items[TRK_MAX_PROFILE_POINTS / 2];
    uint32_t point_count, count;
};

/* The fields of trk_column, an array for each. */
struct column_lanes {
    float anchor[3][MAX_COLUMNS]; /* 1 for the one that applies */
    float across_share[MAX_COLUMNS], outer_left_share[MAX_COLUMNS], outer_right_share[MAX_COLUMNS];
    float across[MAX_COLUMNS], up[MAX_COLUMNS], up_share[MAX_COLUMNS], u[MAX_COLUMNS];
    float normal[2][MAX_COLUMNS], normal_per_left[2][MAX_COLUMNS], normal_per_right[2][MAX_COLUMNS];
};

struct profile {
    bool ribbon; /* set before building: it has a faster way, and fewer planes */
    int edge_count;
    double overhang;             /* how far it reaches past the track's edges */
    double radius, radius_share; /* no point is farther from its anchor, bar mitres */
    uint32_t column_count, strip_count, cap_index_count;
    uint8_t strips[TRK_MAX_PROFILE_POINTS][2]; /* a left and a right column */
    uint8_t cap[3 * TRK_MAX_PROFILE_POINTS];   /* columns, wound for the path's end */
    trk_column columns[MAX_COLUMNS];
    struct column_lanes lanes;
};

/* Copies and checks a custom profile's outlines. It does nothing for a built-in one. */
bool tm_outlines_copy(struct outlines *outlines, const trk_profile *profile, trk_error *error);

/* Sizes a built-in profile's outlines for a track of this width. */
void tm_outlines_built_in(struct outlines *outlines, trk_profile_kind kind, double width);

/* The counts of columns, strips and cap indices do not depend on `width`. */
void tm_profile_build(struct profile *profile, const struct outlines *outlines, double width);

#endif
