/* Turns outlines into columns with their normals, the strips between them, and caps.
 *
 * In a profile's plane, x is across (to the left) and y is up. An outline that runs from left to
 * right over its top is counter-clockwise there, and faces outwards. */
#include "core/profile.h"

#include <string.h>

#include "base/vec3.h"
#include "core/chunk.h"

#define NORMAL_FLOOR 1e-4 /* keeps a normal's direction where the track's width falls to zero */

/* A place in the plane as a function of the widths: fixed + left * per_left + right * per_right. */
struct place {
    trk_vec3 fixed, per_left, per_right;
};

static struct place place_of(const struct outline_point *point) {
    trk_vec3 share = {point->across_share, point->up_share, 0};
    return (struct place){{point->across, point->up, 0},
                          v3_add(share, (trk_vec3){point->anchor == TRK_ANCHOR_LEFT, 0, 0}),
                          v3_sub(share, (trk_vec3){point->anchor == TRK_ANCHOR_RIGHT, 0, 0})};
}

static trk_vec3 at_width(struct place place, double width) {
    return v3_add_scaled(place.fixed, v3_add(place.per_left, place.per_right), width / 2);
}

/* An outline's points, in the order in which they face outwards. */
struct ring {
    const struct outline_point *points[TRK_MAX_PROFILE_POINTS];
    trk_vec3 typical[TRK_MAX_PROFILE_POINTS]; /* their places at the typical width */
    uint32_t count;
    double width;
};

static void fill_ring(struct ring *ring, const struct outline_point *points, bool reversed) {
    for (uint32_t i = 0; i < ring->count; i++) {
        ring->points[i] = &points[reversed ? (ring->count - i) % ring->count : i];
        ring->typical[i] = at_width(place_of(ring->points[i]), ring->width);
    }
}

static double twice_area(const struct ring *ring) {
    double area = 0;
    for (uint32_t i = 0; i < ring->count; i++)
        area += v3_cross(ring->typical[i], ring->typical[(i + 1) % ring->count]).z;
    return area;
}

static double side_length(const struct ring *ring, uint32_t side) {
    return v3_distance(ring->typical[side], ring->typical[(side + 1) % ring->count]);
}

static void add_turned(float normal[2], trk_vec3 along, double scale) {
    normal[0] += (float)(along.y * scale);
    normal[1] -= (float)(along.x * scale);
}

/* Adds the normal of the side from point `side` to the next: a unit vector at the typical width. */
static void add_normal(trk_column *column, const struct ring *ring, uint32_t side) {
    struct place from = place_of(ring->points[side]);
    struct place to = place_of(ring->points[(side + 1) % ring->count]);
    struct place along = {v3_sub(to.fixed, from.fixed), v3_sub(to.per_left, from.per_left),
                          v3_sub(to.per_right, from.per_right)};
    double length = side_length(ring, side), scale = length > 0 ? 1 / length : 0;
    add_turned(column->normal, along.fixed, scale);
    add_turned(column->normal, at_width(along, ring->width), scale * NORMAL_FLOOR);
    add_turned(column->normal_per_left, along.per_left, scale);
    add_turned(column->normal_per_right, along.per_right, scale);
}

/* How far a point lies outside the edge that it follows. */
static double overhang_of(const struct outline_point *point) {
    if (point->anchor == TRK_ANCHOR_CENTRE)
        return 0;
    return greater(point->anchor == TRK_ANCHOR_LEFT ? point->across : -point->across, 0);
}

static trk_column *add_column(struct profile *profile, const struct outline_point *point,
                              double u) {
    trk_column *column = &profile->columns[profile->column_count++];
    *column = (trk_column){.anchor = point->anchor,
                           .across_share = (float)point->across_share,
                           .up = (float)point->up,
                           .up_share = (float)point->up_share,
                           .u = (float)u,
                           .normal = {0, (float)(NORMAL_FLOOR * NORMAL_FLOOR)}};
    /* Going by the outer edges, whose folds are repaired too, keeps an overhang from folding. */
    double overhang = overhang_of(point);
    if (overhang > 0)
        *(point->anchor == TRK_ANCHOR_LEFT ? &column->outer_left_share
                                           : &column->outer_right_share) =
            (float)(overhang / profile->overhang);
    else
        column->across = (float)point->across;
    return column;
}

/* Adds a strip for each side, and notes a column at each point in `columns`. Two sides share the
 * column at a smooth point, unless it is where u starts again. */
static void add_strips(struct profile *profile, const struct ring *ring, struct outline outline,
                       uint8_t *columns) {
    uint32_t count = ring->count, side_count = outline.closed ? count : count - 1;
    double perimeter = 1e-300, distance = 0;
    for (uint32_t side = 0; side < side_count; side++)
        perimeter += side_length(ring, side);
    for (uint32_t side = 0; side < side_count; side++) {
        uint32_t next = (side + 1) % count;
        const struct outline_point *from = ring->points[side], *to = ring->points[next];
        if (!side || !from->smooth) {
            trk_column *start =
                add_column(profile, from, outline.own_u ? from->u_after : distance / perimeter);
            add_normal(start, ring, side);
            if (from->smooth && outline.closed)
                add_normal(start, ring, count - 1);
        }
        columns[side] = (uint8_t)(profile->column_count - 1);
        distance += side_length(ring, side);
        trk_column *end =
            add_column(profile, to, outline.own_u ? to->u_before : distance / perimeter);
        add_normal(end, ring, side);
        if (to->smooth && next < side_count)
            add_normal(end, ring, next);
        profile->strips[profile->strip_count][0] = columns[side];
        profile->strips[profile->strip_count++][1] = (uint8_t)(profile->column_count - 1);
    }
}

static double turn(trk_vec3 a, trk_vec3 b, trk_vec3 c) {
    return v3_cross(v3_sub(b, a), v3_sub(c, a)).z;
}

static bool is_ear(const trk_vec3 *places, uint32_t count, uint32_t tip) {
    trk_vec3 a = places[(tip + count - 1) % count], b = places[tip], c = places[(tip + 1) % count];
    for (uint32_t i = 2; i + 1 < count; i++) {
        trk_vec3 other = places[(tip + i) % count];
        if (turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0)
            return false;
    }
    return turn(a, b, c) > 0;
}

/* Clips ears. An outline that crosses itself may have none, and is closed all the same. */
static void add_cap(struct profile *profile, struct ring *ring, uint8_t *columns) {
    for (uint32_t count = ring->count; count > 2; count--) {
        uint32_t tip = 0;
        while (tip + 1 < count && !is_ear(ring->typical, count, tip))
            tip++;
        for (uint32_t i = 0; i < 3; i++)
            profile->cap[profile->cap_index_count++] = columns[(tip + count - 1 + i) % count];
        memmove(&columns[tip], &columns[tip + 1], count - tip - 1);
        memmove(&ring->typical[tip], &ring->typical[tip + 1], (count - tip - 1) * sizeof(trk_vec3));
    }
}

static void fill_lanes(struct profile *profile) {
    struct column_lanes *lanes = &profile->lanes;
    for (uint32_t i = 0; i < profile->column_count; i++) {
        const trk_column *column = &profile->columns[i];
        lanes->anchor[column->anchor][i] = 1;
        lanes->across_share[i] = column->across_share;
        lanes->outer_left_share[i] = column->outer_left_share;
        lanes->outer_right_share[i] = column->outer_right_share;
        lanes->across[i] = column->across;
        lanes->up[i] = column->up;
        lanes->up_share[i] = column->up_share;
        lanes->u[i] = column->u;
        for (int k = 0; k < 2; k++) {
            lanes->normal[k][i] = column->normal[k];
            lanes->normal_per_left[k][i] = column->normal_per_left[k];
            lanes->normal_per_right[k][i] = column->normal_per_right[k];
        }
    }
}

void tm_profile_build(struct profile *profile, const struct outlines *outlines, double width) {
    bool ribbon = profile->ribbon;
    memset(profile, 0, sizeof *profile);
    profile->ribbon = ribbon;
    profile->edge_count = ribbon ? 2 : MAX_EDGES;
    for (uint32_t i = 0; i < outlines->point_count; i++) {
        const struct outline_point *point = &outlines->points[i];
        profile->overhang = greater(profile->overhang, overhang_of(point));
        profile->radius = greater(profile->radius, hypot(point->across, point->up));
        profile->radius_share = greater(profile->radius_share, fabs(point->up_share));
    }
    for (uint32_t i = 0; i < outlines->count; i++) {
        struct outline outline = outlines->items[i];
        struct ring ring = {.count = outline.count, .width = width};
        uint8_t columns[TRK_MAX_PROFILE_POINTS] = {0};
        fill_ring(&ring, outlines->points + outline.first, false);
        if (outline.closed && twice_area(&ring) < 0)
            fill_ring(&ring, outlines->points + outline.first, true);
        add_strips(profile, &ring, outline, columns);
        if (outline.closed)
            add_cap(profile, &ring, columns);
    }
    fill_lanes(profile);
}
