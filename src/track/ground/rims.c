#include "track/ground/rims.h"

#include "geom/plan.h"
#include "platform/memory.h"

#define NO_POINT UINT32_MAX

enum { MAX_RIM_PARTS = 8 }; /* of one line; further ones are left out */

/* What is left of a line. */
typedef struct rim_cutter {
    const road_map *map;
    size_t quad;
    trk_vec3 from, to; /* a ledge beyond its ends */
    double ledge;      /* as a share of that */
    interval parts[MAX_RIM_PARTS];
    size_t count;
} rim_cutter;

static void cut_out(rim_cutter *cutter, interval gap) {
    interval left[MAX_RIM_PARTS];
    size_t count = 0;
    for (const interval *part = cutter->parts; part < cutter->parts + cutter->count; part++) {
        if (part->from < gap.from && count < MAX_RIM_PARTS)
            left[count++] = (interval){part->from, lesser(part->to, gap.from)};
        if (part->to > gap.to && count < MAX_RIM_PARTS)
            left[count++] = (interval){greater(part->from, gap.to), part->to};
    }
    for (cutter->count = 0; cutter->count < count; cutter->count++)
        cutter->parts[cutter->count] = left[cutter->count];
}

/* Of two quads at one height, the earlier counts as the lower. Returns whether nothing is left. */
static bool cut_by_quad(void *context, size_t other) {
    rim_cutter *cutter = context;
    const road_map *map = cutter->map;
    double tie = slack_of(swath_of(map, other < cutter->quad ? other : cutter->quad)) *
                 (other < cutter->quad ? -1 : 1);
    for (int half = 0; half < 2 && !tm_are_neighbours(map, cutter->quad, other); half++) {
        trk_vec3 corners[3];
        line_overlap found;
        half_of_quad(map->rows[other].feet, map->rows[other + 1].feet, half, corners);
        if (!tm_line_overlaps(cutter->from, cutter->to, corners, &found))
            continue;
        double start = found.heights[0] - tie, end = found.heights[1] - tie;
        interval gap = found.shares;
        if ((start > 0) != (end > 0))
            *(start > 0 ? &gap.to : &gap.from) =
                gap.from + (gap.to - gap.from) * start / (start - end);
        if (start > 0 || end > 0)
            cut_out(cutter, (interval){gap.from - cutter->ledge, gap.to + cutter->ledge});
    }
    return cutter->count == 0;
}

/* Adds the point, unless `*number` is its number already. */
static void number_point(rim_list *rims, trk_vec3 point, uint32_t *number) {
    if (*number == NO_POINT) {
        *number = (uint32_t)rims->point_count;
        rims->points[rims->point_count++] = point;
    }
}

static void add_line(rim_list *rims, uint32_t from, uint32_t to) {
    rims->lines[rims->line_count][0] = from;
    rims->lines[rims->line_count++][1] = to;
}

/* `ends` are the numbers of its two points, or NO_POINT; they are given numbers if they are used.
 */
static void add_rim(rim_list *rims, const road_map *map, size_t quad, const trk_vec3 points[2],
                    uint32_t *const ends[2]) {
    const swath *own = swath_of(map, quad);
    double length = greater(plan_distance(points[0], points[1]), map->step),
           ledge = ledge_of(map, own);
    double share = ledge / (length + 2 * ledge);
    rim_cutter cutter = {map,
                         quad,
                         v3_lerp(points[0], points[1], -ledge / length),
                         v3_lerp(points[1], points[0], -ledge / length),
                         share,
                         {{share, 1 - share}},
                         1};
    box3 reach = box_with((box3){cutter.from, cutter.from}, cutter.to);
    reach.min.z = -INFINITY;
    reach.max.z += slack_of(own);
    tm_any_quad(map, reach, cut_by_quad, &cutter);
    for (const interval *part = cutter.parts; part < cutter.parts + cutter.count; part++) {
        uint32_t numbers[2] = {NO_POINT, NO_POINT};
        for (int end = 0; end < 2; end++) {
            double at = end ? part->to : part->from;
            bool is_whole = at == (end ? 1 - share : share);
            trk_vec3 point = is_whole ? points[end] : v3_lerp(cutter.from, cutter.to, at);
            point.z -= own->drop;
            number_point(rims, point, is_whole ? ends[end] : &numbers[end]);
            numbers[end] = is_whole ? *ends[end] : numbers[end];
        }
        add_line(rims, numbers[0], numbers[1]);
    }
}

/* Where a road ends, or leaves the ground, its row is a rim too. `numbers` are those of its feet.
 */
static void add_row(rim_list *rims, const road_map *map, size_t quad, size_t row,
                    uint32_t numbers[2]) {
    bool is_inner = row > 0 && is_grounded(map, row - 1) && is_grounded(map, row);
    if (swath_of(map, quad)->kind == SWATH_CORNER)
        return;
    if (!is_inner)
        add_rim(rims, map, quad, map->rows[row].feet, (uint32_t *const[]){numbers, numbers + 1});
    else if (numbers[LEFT] != NO_POINT && numbers[RIGHT] != NO_POINT)
        add_line(rims, numbers[LEFT], numbers[RIGHT]);
}

bool tm_list_rims(rim_list *rims, const road_map *map) {
    const size_t room = (size_t)4 * MAX_RIM_PARTS; /* lines for each quad */
    uint32_t start[2] = {NO_POINT, NO_POINT};
    for (size_t quad = 0; quad < map->row_count; quad++) {
        uint32_t end[2] = {NO_POINT, NO_POINT};
        if (!RESERVE(map->allocator, rims->points, rims->point_capacity,
                     rims->point_count + 2 * room) ||
            !RESERVE(map->allocator, rims->lines, rims->line_capacity, rims->line_count + room))
            return false;
        if (is_grounded(map, quad)) {
            const swath_row *row = &map->rows[quad];
            for (int side = swath_of(map, quad)->kind == SWATH_CORNER; side < 2; side++)
                add_rim(rims, map, quad, (trk_vec3[]){row->feet[side], row[1].feet[side]},
                        (uint32_t *const[]){&start[side], &end[side]});
            add_row(rims, map, quad, quad, start);
            if (!is_grounded(map, quad + 1))
                add_row(rims, map, quad, quad + 1, end);
        }
        start[LEFT] = end[LEFT];
        start[RIGHT] = end[RIGHT];
    }
    return true;
}
