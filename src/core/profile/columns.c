/* In a profile's plane, x is across (to the left) and y is up. An outline that runs from left to
 * right over its top is counter-clockwise there, and faces outwards. Each side of an outline is a
 * strip between two columns. Sides that meet smoothly, and are alike, share the one between them.
 */
#include "core/profile/columns.h"

#include "geom/ears.h"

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

/* An outline's points and edges, in the order in which they face outwards. */
struct outline_loop {
    const struct outline_point *points[TRK_MAX_PROFILE_POINTS];
    struct edge edges[TRK_MAX_PROFILE_POINTS];
    trk_vec3 typical[TRK_MAX_PROFILE_POINTS]; /* the points' places at the typical width */
    uint32_t count, side_count;
    bool closed;
    double width;
};

static void fill_ring(struct outline_loop *ring, const struct outline_point *points,
                      bool reversed) {
    for (uint32_t i = 0, count = ring->count; i < count; i++) {
        ring->points[i] = &points[reversed ? (count - i) % count : i];
        ring->typical[i] = at_width(place_of(ring->points[i]), ring->width);
        struct edge given = points[reversed ? count - 1 - i : i].edge;
        ring->edges[i] = given;
        ring->edges[i].u[0] = given.u[reversed];
        ring->edges[i].u[1] = given.u[!reversed];
        ring->edges[i].starts_u = ring->points[i]->edge.starts_u;
    }
}

static double twice_area(const struct outline_loop *ring) {
    double area = 0;
    for (uint32_t i = 0; i < ring->count; i++)
        area += v3_cross(ring->typical[i], ring->typical[(i + 1) % ring->count]).z;
    return area;
}

static double side_length(const struct outline_loop *ring, uint32_t side) {
    return v3_distance(ring->typical[side], ring->typical[(side + 1) % ring->count]);
}

static void add_turned(float normal[2], trk_vec3 along, double scale) {
    normal[0] += (float)(along.y * scale);
    normal[1] -= (float)(along.x * scale);
}

/* Adds the normal of the side from point `side` to the next: a unit vector at the typical width. */
static void add_normal(trk_column *column, const struct outline_loop *ring, uint32_t side) {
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

static trk_column *add_column(struct columns *columns, const struct outline_point *point,
                              double u) {
    trk_column *column = &columns->items[columns->count++];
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
            (float)(overhang / columns->overhang);
    else
        column->across = (float)point->across;
    return column;
}

/* Gives u to the edges that have none of their own, by distance along each run. */
static void spread_u(struct outline_loop *ring) {
    for (uint32_t first = 0, end; first < ring->side_count; first = end) {
        double length = 1e-300 + side_length(ring, first), distance = 0;
        for (end = first + 1; end < ring->side_count && !ring->edges[end].starts_u; end++)
            length += side_length(ring, end);
        for (uint32_t side = first; side < end; side++) {
            struct edge *edge = &ring->edges[side];
            double start = distance;
            distance += side_length(ring, side);
            if (!edge->own_u) {
                edge->u[0] = start / length;
                edge->u[1] = distance / length;
            }
        }
    }
}

/* Whether a side starts at the column where the one before it ends. */
static bool shares_column(const struct outline_loop *ring, uint32_t side) {
    if (side == 0 || !ring->points[side]->smooth)
        return false;
    const struct edge *before = &ring->edges[side - 1], *edge = &ring->edges[side];
    bool same_u =
        before->own_u ? edge->own_u && before->u[1] == edge->u[0] : !edge->own_u && !edge->starts_u;
    return same_u && before->material == edge->material && before->part == edge->part;
}

/* The one material of an outline's edges, or else concrete. */
static uint8_t cap_material_of(const struct outline_loop *ring) {
    for (uint32_t side = 1; side < ring->side_count; side++)
        if (ring->edges[side].material != ring->edges[0].material)
            return TRK_MATERIAL_CONCRETE;
    return ring->edges[0].material;
}

/* Adds the column at the start (0) or the end (1) of a side. */
static void add_side_column(struct columns *columns, const struct outline_loop *ring, uint32_t side,
                            uint32_t end) {
    const struct outline_point *point = ring->points[(side + end) % ring->count];
    const struct edge *edge = &ring->edges[side];
    trk_column *column = add_column(columns, point, edge->u[end]);
    column->material = edge->material;
    column->cap_material = cap_material_of(ring);
    column->part = edge->part;
    column->lies_on = edge->lies_on;
    column->closed = ring->closed;
    column->starts_outline = side == 0 && !end;
    add_normal(column, ring, side);
    uint32_t neighbour = (side + (end ? 1 : ring->count - 1)) % ring->count;
    if (point->smooth && neighbour < ring->side_count)
        add_normal(column, ring, neighbour);
}

/* Adds a strip for each side, and notes a column at each point in `corners`. */
static void add_strips(struct columns *columns, const struct outline_loop *ring, uint8_t *corners) {
    for (uint32_t side = 0; side < ring->side_count; side++) {
        if (!shares_column(ring, side))
            add_side_column(columns, ring, side, 0);
        corners[side] = (uint8_t)(columns->count - 1);
        columns->items[corners[side]].starts_strip = true;
        add_side_column(columns, ring, side, 1);
        columns->strips[columns->strip_count][0] = corners[side];
        columns->strips[columns->strip_count++][1] = (uint8_t)(corners[side] + 1);
    }
}

static void add_cap(struct columns *columns, struct outline_loop *ring, uint8_t *corners) {
    clip_ears(ring->typical, corners, ring->count, (trk_vec3){0, 0, 1},
              columns->cap + columns->cap_index_count);
    columns->cap_index_count += 3 * (ring->count - 2);
}

void tm_columns_build(struct columns *columns, const struct outline_point *points,
                      uint32_t point_count, double width) {
    columns->count = columns->strip_count = columns->cap_index_count = 0;
    columns->overhang = 0;
    for (uint32_t i = 0; i < point_count; i++)
        columns->overhang = greater(columns->overhang, overhang_of(&points[i]));
    struct outline_loop ring;
    ring.width = width;
    for (uint32_t first = 0; first < point_count; first += ring.count) {
        ring.count = 2;
        while (first + ring.count < point_count && !points[first + ring.count].starts_outline)
            ring.count++;
        ring.closed = points[first].closed;
        ring.side_count = ring.closed ? ring.count : ring.count - 1;
        fill_ring(&ring, points + first, false);
        if (ring.closed && twice_area(&ring) < 0)
            fill_ring(&ring, points + first, true);
        spread_u(&ring);
        uint8_t corners[TRK_MAX_PROFILE_POINTS] = {0};
        add_strips(columns, &ring, corners);
        if (ring.closed)
            add_cap(columns, &ring, corners);
    }
}
