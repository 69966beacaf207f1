/* The outlines of any kind of profile, in one form: what the columns are made from. */
#ifndef CORE_PROFILE_OUTLINES_H
#define CORE_PROFILE_OUTLINES_H

#include <trackmesh/profile.h>

/* The built-in profiles. Each is a file of this folder that defines tm_draw_NAME. A kind's number
 * never changes, so a new row takes the next after the highest, TRK_PROFILE_CUSTOM included. */
#define BUILT_IN_PROFILES(ROW)                                                                     \
    ROW(TRK_PROFILE_RIBBON, ribbon)                                                                \
    ROW(TRK_PROFILE_ROAD, road)                                                                    \
    ROW(TRK_PROFILE_TUBE, tube)                                                                    \
    ROW(TRK_PROFILE_RAILS, rails)                                                                  \
    ROW(TRK_PROFILE_CIRCUIT, circuit)

/* What an outline is like from a point to the next. */
struct edge {
    uint8_t material;
    uint8_t part;    /* 1 + its number, or 0 */
    uint8_t lies_on; /* as in trk_column */
    bool own_u;      /* if not, u goes by distance along a run of edges */
    bool starts_u;   /* such a run starts here */
    double u[2];
};

/* A profile point, with what only the built-in profiles need. */
struct outline_point {
    trk_anchor anchor;
    bool smooth;
    bool starts_outline, closed;
    double across, up;
    double across_share, up_share; /* of the width */
    struct edge edge;              /* that starts here */
};

struct outlines {
    struct outline_point points[TRK_MAX_PROFILE_POINTS];
    const char *parts[TRK_MAX_PROFILE_POINTS]; /* their names */
    uint32_t point_count, part_count;
};

/* Draws a checked profile for a track of this typical width. */
void tm_outlines_draw(struct outlines *outlines, const trk_profile *profile, double width);

/* For drawing a profile. The number of points must not depend on the width. */

#define DECLARE_PROFILE(kind, name) void tm_draw_##name(struct outlines *outlines, double width);
BUILT_IN_PROFILES(DECLARE_PROFILE)

void tm_outlines_add(struct outlines *outlines, const struct outline_point *points, size_t count,
                     bool closed);

/* A smooth circle round `middle`, which gives each point its edge too. It starts at the bottom. Its
 * radius is `radius` plus `radius_share` of the width. */
void tm_outlines_add_circle(struct outlines *outlines, struct outline_point middle, double radius,
                            double radius_share, int sides);

/* The `part` of an edge that belongs to the part of this name, which may be NULL. */
uint8_t tm_outlines_part(struct outlines *outlines, const char *name);

#endif
