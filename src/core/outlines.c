/* The outlines of each kind of profile. A new built-in one is a function and a row in the table. */
#include "base/array.h"
#include "base/fail.h"
#include "base/vec3.h"
#include "core/profile.h"

/* As shares of the track's typical width. */
#define KERB_WIDTH 0.08
#define KERB_HEIGHT 0.012
#define ROAD_THICKNESS 0.04
#define RAIL_RADIUS 0.06
#define SPINE_RADIUS 0.13
#define SPINE_DEPTH 0.35

enum { TUBE_SIDES = 24, RAIL_SIDES = 10 };

static void begin_outline(struct outlines *outlines, bool closed, bool own_u) {
    outlines->items[outlines->count++] = (struct outline){outlines->point_count, 0, closed, own_u};
}

static void add_point(struct outlines *outlines, struct outline_point point) {
    outlines->points[outlines->point_count++] = point;
    outlines->items[outlines->count - 1].count++;
}

/* Its radius is `radius` plus `radius_share` of the width. It starts at the bottom. */
static void add_circle(struct outlines *outlines, struct outline_point middle, double radius,
                       double radius_share, int sides) {
    begin_outline(outlines, true, false);
    for (int i = 0; i < sides; i++) {
        double across = sin(2 * PI * i / sides), up = -cos(2 * PI * i / sides);
        add_point(outlines, (struct outline_point){.anchor = middle.anchor,
                                                   .smooth = true,
                                                   .across = radius * across,
                                                   .up = middle.up + radius * up,
                                                   .across_share =
                                                       middle.across_share + radius_share * across,
                                                   .up_share = radius_share * up});
    }
}

static void add_ribbon(struct outlines *outlines, double width) {
    (void)width;
    begin_outline(outlines, false, false);
    add_point(outlines, (struct outline_point){.anchor = TRK_ANCHOR_LEFT});
    add_point(outlines, (struct outline_point){.anchor = TRK_ANCHOR_RIGHT});
}

static void add_road(struct outlines *outlines, double width) {
    static const struct {
        trk_anchor anchor;
        double across, up, u_before, u_after;
    } points[] = {
        {TRK_ANCHOR_LEFT, 0, 0, -0.01, 0},
        {TRK_ANCHOR_RIGHT, 0, 0, 1, 1.01},
        {TRK_ANCHOR_RIGHT, 0, KERB_HEIGHT, 1.02, 1.02},
        {TRK_ANCHOR_RIGHT, -KERB_WIDTH, KERB_HEIGHT, 1.1, 1.11},
        {TRK_ANCHOR_RIGHT, -KERB_WIDTH, -ROAD_THICKNESS, 1.2, 1.2},
        {TRK_ANCHOR_LEFT, KERB_WIDTH, -ROAD_THICKNESS, 1.9, -0.2},
        {TRK_ANCHOR_LEFT, KERB_WIDTH, KERB_HEIGHT, -0.11, -0.1},
        {TRK_ANCHOR_LEFT, 0, KERB_HEIGHT, -0.02, -0.02},
    };
    begin_outline(outlines, true, true);
    for (size_t i = 0; i < COUNT_OF(points); i++)
        add_point(outlines, (struct outline_point){.anchor = points[i].anchor,
                                                   .across = points[i].across * width,
                                                   .up = points[i].up * width,
                                                   .u_before = points[i].u_before,
                                                   .u_after = points[i].u_after});
}

static void add_tube(struct outlines *outlines, double width) {
    (void)width;
    struct outline_point middle = {.anchor = TRK_ANCHOR_RIGHT, .across_share = 0.5};
    add_circle(outlines, middle, 0, 0.5, TUBE_SIDES);
}

static void add_rails(struct outlines *outlines, double width) {
    double radius = RAIL_RADIUS * width;
    add_circle(outlines, (struct outline_point){.anchor = TRK_ANCHOR_LEFT}, radius, 0, RAIL_SIDES);
    add_circle(outlines, (struct outline_point){.anchor = TRK_ANCHOR_RIGHT}, radius, 0, RAIL_SIDES);
    add_circle(outlines, (struct outline_point){.up = -SPINE_DEPTH * width}, SPINE_RADIUS * width,
               0, RAIL_SIDES);
}

static void (*const built_in[])(struct outlines *, double) = {
    [TRK_PROFILE_RIBBON] = add_ribbon, [TRK_PROFILE_ROAD] = add_road, [TRK_PROFILE_TUBE] = add_tube,
    [TRK_PROFILE_RAILS] = add_rails,   [TRK_PROFILE_CUSTOM] = NULL,
};

void tm_outlines_built_in(struct outlines *outlines, trk_profile_kind kind, double width) {
    outlines->count = outlines->point_count = 0;
    built_in[kind](outlines, width);
}

static bool copy_outline(struct outlines *outlines, const trk_outline *outline, trk_error *error) {
    size_t least = outline->closed ? 3 : 2;
    if (!outline->points || outline->point_count < least)
        return FAIL(error, TRK_ERROR_INPUT, "outline %u of the profile needs at least %zu points",
                    outlines->count, least);
    if (outline->point_count > TRK_MAX_PROFILE_POINTS - outlines->point_count)
        return FAIL(error, TRK_ERROR_LIMIT, "a profile has at most %d points",
                    TRK_MAX_PROFILE_POINTS);
    begin_outline(outlines, outline->closed, false);
    for (size_t i = 0; i < outline->point_count; i++) {
        const trk_profile_point *point = &outline->points[i];
        if ((unsigned)point->anchor > TRK_ANCHOR_RIGHT ||
            !(fabs(point->across) + fabs(point->up) <= TRK_MAX_COORDINATE))
            return FAIL(error, TRK_ERROR_INPUT,
                        "point %zu of outline %u of the profile has a bad anchor or offset", i,
                        outlines->count - 1);
        add_point(outlines, (struct outline_point){.anchor = point->anchor,
                                                   .smooth = point->smooth,
                                                   .across = point->across,
                                                   .up = point->up});
    }
    return true;
}

bool tm_outlines_copy(struct outlines *outlines, const trk_profile *profile, trk_error *error) {
    if ((unsigned)profile->kind >= COUNT_OF(built_in))
        return FAIL(error, TRK_ERROR_INPUT, "the kind of profile is unknown");
    if (profile->kind != TRK_PROFILE_CUSTOM)
        return true;
    if (!profile->outlines || !profile->outline_count)
        return FAIL(error, TRK_ERROR_INPUT, "the profile has no outline");
    for (size_t i = 0; i < profile->outline_count; i++)
        if (!copy_outline(outlines, &profile->outlines[i], error))
            return false;
    return true;
}
