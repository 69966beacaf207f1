#include "track/surface/cut.h"

#include "platform/memory.h"

/* In typical widths. */
#define ON_LINE 1e-9
#define NUDGE 1e-6 /* enough to tell on which side of a rim something is */

#define ON_SECTION 1e-12 /* as a share of a quad */

enum { MAX_CORNERS = 12 }; /* a piece that gets this many becomes a fan */

typedef struct piece {
    corner corners[MAX_CORNERS];
    uint32_t count;
    size_t next_rim; /* counting three for each near cover */
} piece;

static corner blend(const corner *a, const corner *b, double share) {
    return (corner){v3_lerp(a->position, b->position, share),
                    v3_lerp(a->normal, b->normal, share),
                    a->u + share * (b->u - a->u),
                    a->t + share * (b->t - a->t),
                    a->rise + share * (b->rise - a->rise),
                    a->depth + share * (b->depth - a->depth),
                    a->starts_cut};
}

static corner middle_of(const piece *whole) {
    corner middle = whole->corners[0];
    for (uint32_t i = 1; i < whole->count; i++)
        middle = blend(&middle, &whole->corners[i], 1.0 / (i + 1));
    return middle;
}

/* The part of a piece where `sign` times the distance is not negative. */
static piece part_of(const piece *whole, const double *distances, double sign, bool along_rim) {
    piece part = {.next_rim = whole->next_rim};
    for (uint32_t i = 0; i < whole->count && part.count < MAX_CORNERS; i++) {
        uint32_t next = (i + 1) % whole->count;
        double here = sign * distances[i], there = sign * distances[next];
        if (here >= 0)
            part.corners[part.count++] = whole->corners[i];
        if (here * there < 0 && part.count < MAX_CORNERS)
            part.corners[part.count++] =
                blend(&whole->corners[i], &whole->corners[next], here / (here - there));
        if (here >= 0 && there < 0)
            part.corners[part.count - 1].starts_cut = along_rim;
    }
    return part;
}

static void push(cutter *knife, const piece *waiting) {
    if (RESERVE(knife->at->allocator, knife->pieces, knife->piece_capacity, knife->piece_count + 1))
        knife->pieces[knife->piece_count++] = *waiting;
    else
        knife->draft->status = TRK_ERROR_MEMORY;
}

static void push_fan(cutter *knife, const piece *whole, corner hub) {
    hub.starts_cut = false;
    for (uint32_t i = 0; i < whole->count; i++) {
        piece blade = {
            {whole->corners[i], whole->corners[(i + 1) % whole->count], hub}, 3, whole->next_rim};
        blade.corners[1].starts_cut = false;
        push(knife, &blade);
    }
}

/* A line through a piece. */
typedef struct transect {
    double distances[MAX_CORNERS]; /* of each corner, to the line's left */
    corner first, last;            /* where the line enters and leaves */
    double from, to;               /* how far along the line those are */
} transect;

/* Returns false unless the line has corners on both sides of it. */
static bool cross_piece(const piece *whole, trk_vec3 start, trk_vec3 way, double slack,
                        transect *line) {
    bool sides[2] = {false, false};
    for (uint32_t i = 0; i < whole->count; i++) {
        double distance = v3_cross(way, v3_sub(whole->corners[i].position, start)).z;
        line->distances[i] = fabs(distance) > slack ? distance : 0;
        sides[distance > 0] |= fabs(distance) > slack;
    }
    if (!sides[0] || !sides[1])
        return false;
    line->from = INFINITY;
    line->to = -INFINITY;
    for (uint32_t i = 0; i < whole->count; i++) {
        uint32_t next = (i + 1) % whole->count;
        double here = line->distances[i], there = line->distances[next];
        if (here != 0 && here * there >= 0)
            continue;
        corner on =
            blend(&whole->corners[i], &whole->corners[next], here != 0 ? here / (here - there) : 0);
        double along = v3_dot(way, v3_sub(on.position, start));
        line->first = along < line->from ? on : line->first;
        line->last = along > line->to ? on : line->last;
        line->from = lesser(line->from, along);
        line->to = greater(line->to, along);
    }
    return true;
}

/* Pushes the parts into which the rim from a to b divides a piece, if it does. */
static bool cut_by_rim(cutter *knife, piece *whole, trk_vec3 a, trk_vec3 b) {
    double length = plan_distance(a, b), width = knife->at->road->width, near = NUDGE * width;
    trk_vec3 way = v3_unit((trk_vec3){b.x - a.x, b.y - a.y, 0});
    transect line = {0};
    if (!cross_piece(whole, a, way, ON_LINE * width, &line))
        return false;
    /* An upright piece is crossed at one point, which may be the rim's very end. */
    double overlap = lesser(line.to, length) - greater(line.from, 0);
    if (overlap < (line.to - line.from > 2 * near ? near : -near))
        return false;
    if (line.from < -3 * near || line.to > length + 3 * near) {
        double inside = line.from < -3 * near ? 0 : length;
        push_fan(knife, whole,
                 blend(&line.first, &line.last, (inside - line.from) / (line.to - line.from)));
        return true;
    }
    whole->next_rim++;
    for (int sign = -1; sign <= 1; sign += 2) {
        piece part = part_of(whole, line.distances, sign, true);
        push(knife, &part);
    }
    return true;
}

static bool cut_by_next_rim(cutter *knife, piece *whole) {
    const site *at = knife->at;
    if (whole->count == MAX_CORNERS) {
        push_fan(knife, whole, middle_of(whole));
        return true;
    }
    box3 bounds = EMPTY_BOX3;
    for (uint32_t i = 0; i < whole->count; i++)
        bounds = box_with(bounds, whole->corners[i].position);
    bounds = box_grown(bounds, NUDGE * at->road->width, INFINITY);
    for (; whole->next_rim < 3 * at->near_count; whole->next_rim++) {
        const cover *other = at->near[whole->next_rim / 3];
        size_t rim = whole->next_rim % 3;
        if (other->is_rim[rim] && boxes_touch(&other->bounds, &bounds) &&
            cut_by_rim(knife, whole, other->corners[rim].position,
                       other->corners[(rim + 1) % 3].position))
            return true;
    }
    return false;
}

static double at_t(const double ends[2], double t) {
    return ends[0] * (1 - t) + ends[1] * t;
}

static bool is_hidden(const cutter *knife, const corner *point, face_kind kind) {
    const site *at = knife->at;
    road_point ours = {point->position, at->own.chunk.s + at_t(knife->v, point->t),
                       at_t(knife->centre_z, point->t)};
    ours.position.z -= point->rise;
    box3 column = box_grown((box3){ours.position, ours.position}, 0, INFINITY);
    for (size_t i = 0; i < at->near_count; i++) {
        const cover *other = at->near[i];
        road_point theirs;
        if (!boxes_touch(&other->bounds, &column) ||
            !tm_cover_point(other, ours.position, &theirs, NULL) ||
            !tm_roads_meet(at->road, &ours, other->road, &theirs))
            continue;
        if (tm_road_gives_way(at->meshed, at->road, ours.s, other->road, theirs.s)
                ? kind != FACE_DECK || !other->is_verge
                : kind == FACE_OTHER && !other->is_verge)
            return true;
    }
    return false;
}

/* Adding 0 turns -0 into 0, so that equal vertices have equal bits. */
static trk_vertex vertex_of(const cutter *knife, const corner *point) {
    trk_vec3 p = point->position, n = unit_normal(point->normal);
    return (trk_vertex){{(float)p.x + 0.0F, (float)p.y + 0.0F, (float)p.z + 0.0F},
                        {(float)n.x + 0.0F, (float)n.y + 0.0F, (float)n.z + 0.0F},
                        (float)point->u,
                        (float)at_t(knife->v, point->t)};
}

static void keep(const cutter *knife, const corner *corners, uint32_t count, uint8_t material) {
    trk_vertex triangle[3] = {vertex_of(knife, &corners[0]), [2] = vertex_of(knife, &corners[1])};
    for (uint32_t i = 2; i < count; i++) {
        triangle[1] = triangle[2];
        triangle[2] = vertex_of(knife, &corners[i]);
        tm_patch_draft_add(knife->draft, triangle, material);
    }
}

/* Hangs a wall from an edge of a solid's top, if what lay beyond that edge is gone. */
static void close_cut(const cutter *knife, const corner *from, const corner *to, uint8_t material) {
    trk_vec3 run = v3_sub(to->position, from->position);
    trk_vec3 outwards = v3_unit((trk_vec3){run.y, -run.x, 0});
    corner beyond = blend(from, to, 0.5);
    beyond.position = v3_add_scaled(beyond.position, outwards, NUDGE * knife->at->road->width);
    if (v3_length(outwards) == 0 || !is_hidden(knife, &beyond, FACE_OTHER))
        return;
    corner wall[] = {*to, *from, *from, *to};
    for (int i = 0; i < 4; i++) {
        wall[i].normal = outwards;
        wall[i].position.z -= i < 2 ? 0 : wall[i].depth;
    }
    keep(knife, wall, 4, material);
}

static double area_of(const piece *whole) {
    const corner *corners = whole->corners;
    double twice = 0;
    for (uint32_t i = 2; i < whole->count; i++)
        twice += v3_length(v3_cross(v3_sub(corners[i - 1].position, corners[0].position),
                                    v3_sub(corners[i].position, corners[0].position)));
    return twice / 2;
}

static void settle(cutter *knife, const piece *whole, face_kind kind, uint8_t material) {
    /* A wall that stands right on a rim belongs with the solid behind it. */
    corner middle = middle_of(whole);
    if (fabs(middle.normal.z) < 0.5)
        middle.position =
            v3_add_scaled(middle.position, middle.normal, -NUDGE * knife->at->road->width);
    if (is_hidden(knife, &middle, kind)) {
        knife->has_hidden = true;
        knife->hidden_area += kind == FACE_DECK ? area_of(whole) : 0;
        return;
    }
    keep(knife, whole->corners, whole->count, material);
    for (uint32_t i = 0; i < whole->count && middle.depth > 0; i++)
        if (whole->corners[i].starts_cut)
            close_cut(knife, &whole->corners[i], &whole->corners[(i + 1) % whole->count], material);
}

/* What lies on one side of the section at t. */
static piece trim_at(const piece *whole, double t, double sign) {
    double distances[MAX_CORNERS];
    for (uint32_t i = 0; i < whole->count; i++) {
        double distance = whole->corners[i].t - t;
        distances[i] = fabs(distance) > ON_SECTION ? distance : 0;
    }
    return part_of(whole, distances, sign, false);
}

void tm_cut_triangle(cutter *knife, const corner corners[3], face_kind kind, uint8_t material) {
    if (knife->at->near_count == 0 && knife->t[0] == 0 && knife->t[1] == 1) {
        keep(knife, corners, 3, material);
        return;
    }
    piece next = {{corners[0], corners[1], corners[2]}, 3, 0};
    next = trim_at(&next, knife->t[0], 1);
    next = trim_at(&next, knife->t[1], -1);
    knife->piece_count = 0;
    if (next.count >= 3)
        push(knife, &next);
    while (knife->piece_count > 0 && knife->draft->status == TRK_OK) {
        next = knife->pieces[--knife->piece_count];
        if (!cut_by_next_rim(knife, &next))
            settle(knife, &next, kind, material);
    }
}

void tm_cutter_free(cutter *knife) {
    tm_release(knife->at->allocator, knife->pieces);
}
