/* A profile as a mesh keeps it: columns, and the triangles between them.
 *
 * Its arrays lie in one block that is sized to them. A ribbon's are static. */
#ifndef CORE_PROFILE_PROFILE_H
#define CORE_PROFILE_PROFILE_H

#include <trackmesh/sweep.h>

enum { COLUMN_LANES = 16 }; /* the widest kernel's */

/* The fields of COLUMN_LANES columns, an array for each. Column i is lane i % COLUMN_LANES of block
 * i / COLUMN_LANES. */
struct column_lanes {
    float anchor[3][COLUMN_LANES]; /* 1 for the one that applies */
    float across_share[COLUMN_LANES];
    float outer_left_share[COLUMN_LANES], outer_right_share[COLUMN_LANES];
    float across[COLUMN_LANES], up[COLUMN_LANES], up_share[COLUMN_LANES], u[COLUMN_LANES];
    float normal[2][COLUMN_LANES];
    float normal_per_left[2][COLUMN_LANES], normal_per_right[2][COLUMN_LANES];
};

struct profile {
    trk_profile_kind kind;
    bool ribbon;    /* it has a faster way, and no columns or lanes */
    int edge_count; /* the track's two, and for all but a ribbon the two outer ones */
    uint32_t column_count, strip_count, cap_index_count, point_count;
    double overhang;             /* how far it reaches past the track's edges */
    double radius, radius_share; /* no point is farther from its anchor, bar mitres */
    const uint8_t (*strips)[2];  /* a left and a right column */
    const uint8_t *cap;          /* columns, wound for the path's end */
    trk_column *columns;
    struct column_lanes *lanes;   /* the start of the block */
    struct outline_point *points; /* of a custom profile, for resizing */
    size_t bytes;                 /* of the block */
};

/* Checks `source`, and sizes it for a track of this typical width. Errors: INPUT, LIMIT, MEMORY. */
bool tm_profile_init(struct profile *profile, const trk_profile *source, double width,
                     const trk_allocator *allocator, trk_error *error);

/* Sizes it for another typical width. The counts stay, so this needs no memory. */
void tm_profile_resize(struct profile *profile, double width);

/* Accepts a profile that is zero, or whose init failed. */
void tm_profile_release(struct profile *profile, const trk_allocator *allocator);

#endif
