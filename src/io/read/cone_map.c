/* Gathering the points of two boundaries, for track/boundaries.c to make a centre line of. */
#include "io/read/cone_map.h"

#include "base/fail.h"
#include "io/values/cones.h"

enum { MAX_POINTS = 1000000, KNOWN_PER_UNKNOWN = 4, USED_PER_STRAY = 4 };

static size_t point_count(const cone_map *map) {
    return map->sides.counts[LEFT_SIDE] + map->sides.counts[RIGHT_SIDE];
}

/* Past the limit, points are only counted: the rows may yet prove to be a path. */
static bool add_point(const reading *from, cone_map *map, boundary_side side, trk_vec3 point) {
    boundary_points *sides = &map->sides;
    if (point_count(map) == 0)
        sides->start = point;
    if (point_count(map) < MAX_POINTS) {
        if (!RESERVE(from->allocator, sides->points[side], map->capacities[side],
                     sides->counts[side] + 1))
            return fail_memory(from->error);
        sides->points[side][sides->counts[side]] = point;
    }
    sides->counts[side]++;
    return true;
}

bool tm_cone_map_add(const reading *from, cone_map *map, const char *tag, trk_vec3 point) {
    cone_kind kind = tm_cone_kind(tag);
    map->unknown_tags += kind == NO_CONE;
    if (kind == CONE_START) {
        map->start_sum = v3_add(map->start_sum, point);
        map->start_count++;
    }
    return (kind != CONE_LEFT && kind != CONE_RIGHT) ||
           add_point(from, map, kind == CONE_LEFT ? LEFT_SIDE : RIGHT_SIDE, point);
}

bool tm_cone_map_add_pair(const reading *from, cone_map *map, trk_vec3 left, trk_vec3 right) {
    const trk_vec3 pair[2] = {left, right};
    map->from_pairs = true;
    map->half_pairs += !isnan(left.x + left.y) != !isnan(right.x + right.y);
    for (boundary_side side = LEFT_SIDE; side <= RIGHT_SIDE; side++)
        if (!isnan(pair[side].x + pair[side].y) &&
            (!validate_knot(&(trk_knot){.position = pair[side]}, from->error) ||
             !add_point(from, map, side, pair[side])))
            return false;
    return true;
}

bool tm_cone_map_holds_track(const cone_map *map) {
    if (map->sides.counts[LEFT_SIDE] < 2 || map->sides.counts[RIGHT_SIDE] < 2)
        return false;
    return map->from_pairs ? map->half_pairs > 0
                           : map->unknown_tags * KNOWN_PER_UNKNOWN < point_count(map);
}

static bool project_points(reading *from, boundary_points *sides) {
    from->geographic = true;
    bool done = tm_geo_place(&from->map, place_of(sides->start), &sides->start, from->error);
    for (boundary_side side = LEFT_SIDE; side <= RIGHT_SIDE; side++)
        for (size_t i = 0; done && i < sides->counts[side]; i++)
            done = tm_geo_place(&from->map, place_of(sides->points[side][i]),
                                &sides->points[side][i], from->error);
    return done;
}

/* A few points may be strays. Many are a part of the track that was not reached. */
static bool tell_unused(const reading *from, size_t unused, size_t total) {
    if (unused * USED_PER_STRAY < total - unused)
        return tm_tell_count(from, TRK_NOTICE_SKIPPED, unused, "point",
                             "of the boundaries skipped, as apart from the track or repeated");
    return TELL(from, TRK_NOTICE_SUSPECT,
                "%zu of the %zu points of the boundaries are not used: boundaries that cross or "
                "branch, as a figure of eight or a skid pad has, are not supported; give the "
                "centre line instead, or each loop in a file of its own",
                unused, total);
}

bool tm_cone_map_tell_if_missed(const reading *from, const cone_map *map) {
    return map->from_pairs || point_count(map) * KNOWN_PER_UNKNOWN <= map->unknown_tags ||
           TELL(from, TRK_NOTICE_SUSPECT,
                "the rows are joined in their order, though %zu are tagged as cones; to make two "
                "boundaries of them, tag each blue or left, or else yellow or right",
                point_count(map));
}

bool tm_cone_map_replace_drafts(reading *from, cone_map *map, bool in_degrees) {
    boundary_points *sides = &map->sides;
    if (point_count(map) > MAX_POINTS)
        return FAIL(from->error, TRK_ERROR_LIMIT, "over the limit of %d points on two boundaries",
                    MAX_POINTS);
    if (map->start_count > 0)
        sides->start = v3_scale(map->start_sum, 1 / (double)map->start_count);
    if (in_degrees && !project_points(from, sides))
        return false;
    while (from->draft_count > 0)
        tm_draft_free(from, &from->drafts[--from->draft_count]);
    from->rows_without_fix -= map->half_pairs;
    from->track->has_gate = map->start_count > 0;
    from->track->gate = (trk_vec3){sides->start.x, sides->start.y, 0};

    draft *path = tm_draft_start(from, NULL);
    centre_line line;
    if (!path || !tm_centre_line(sides, from->allocator, &line, from->error))
        return false;
    path->knots = line.knots;
    path->knot_count = path->knot_capacity = line.knot_count;
    path->closure = line.closed ? TRK_CLOSURE_CLOSED : TRK_CLOSURE_OPEN;
    return TELL(from, TRK_NOTICE_OTHER,
                "the centre line and the widths are made from %zu points on the left and %zu on "
                "the right",
                sides->counts[LEFT_SIDE], sides->counts[RIGHT_SIDE]) &&
           tm_tell_count(from, TRK_NOTICE_SKIPPED, map->unknown_tags, "row",
                         "with an unknown tag skipped") &&
           tell_unused(from, line.unused, point_count(map));
}

void tm_cone_map_free(const reading *from, cone_map *map) {
    tm_release(from->allocator, map->sides.points[LEFT_SIDE]);
    tm_release(from->allocator, map->sides.points[RIGHT_SIDE]);
}
