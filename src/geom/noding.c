#include "geom/noding.h"

#include "base/sort.h"
#include "geom/plan.h"

static bool add_split(noding *lines, size_t index, uint32_t point, double share) {
    if (!RESERVE(lines->allocator, lines->splits, lines->split_capacity, lines->split_count + 1))
        return false;
    lines->splits[lines->split_count++] = (split){(uint32_t)index, point, share};
    return true;
}

static bool add_point(noding *lines, trk_vec3 point) {
    size_t count = lines->point_count + 1;
    if (!RESERVE(lines->allocator, lines->points, lines->point_capacity, count) ||
        !RESERVE(lines->allocator, lines->merged, lines->merged_capacity, count))
        return false;
    lines->points[lines->point_count] = point;
    lines->merged[lines->point_count] = (uint32_t)lines->point_count;
    lines->point_count = count;
    return true;
}

typedef enum touch { APART, TOUCHING, NO_MEMORY } touch;

/* Merges a point with an end of a segment, or splits the segment there, if it is near enough. */
static touch snap(noding *lines, uint32_t point, size_t index, double tolerance) {
    const uint32_t ends[2] = {lines->segments[index].from, lines->segments[index].to};
    trk_vec3 at = lines->points[point], a = lines->points[ends[0]], b = lines->points[ends[1]];
    double share = plan_share(a, b, at);
    if (!(plan_distance(v3_lerp(a, b, clamp(share, 0, 1)), at) <= tolerance))
        return APART;
    uint32_t end = ends[share > 0.5];
    if (plan_distance(lines->points[end], at) > tolerance)
        return add_split(lines, index, point, share) ? TOUCHING : NO_MEMORY;
    uint32_t later = end > point ? end : point, earlier = end > point ? point : end;
    lines->merged[later] = earlier < lines->merged[later] ? earlier : lines->merged[later];
    return TOUCHING;
}

static bool is_clear_of(const double sides[2], double limit_squared) {
    return sides[0] * sides[1] > 0 && sides[0] * sides[0] > limit_squared &&
           sides[1] * sides[1] > limit_squared;
}

static bool node_pair(noding *lines, const size_t pair[2], double tolerance) {
    const segment both[2] = {lines->segments[pair[0]], lines->segments[pair[1]]};
    double sides[2][2], limits[2]; /* of each segment's ends, from the other's line */
    for (int i = 0; i < 2; i++) {
        trk_vec3 a = lines->points[both[!i].from], b = lines->points[both[!i].to];
        sides[i][0] = plan_turn(a, b, lines->points[both[i].from]);
        sides[i][1] = plan_turn(a, b, lines->points[both[i].to]);
        limits[i] = tolerance * tolerance * plan_dot(v3_sub(b, a), v3_sub(b, a));
        if (is_clear_of(sides[i], limits[i]))
            return true;
    }
    touch outcome = APART;
    for (int i = 0; i < 4 && outcome != NO_MEMORY; i++) {
        int own = i / 2;
        if (sides[own][i % 2] * sides[own][i % 2] > limits[own])
            continue;
        touch now = snap(lines, i % 2 ? both[own].to : both[own].from, pair[!own], tolerance);
        outcome = now > outcome ? now : outcome;
    }
    if (outcome != APART || sides[0][0] * sides[0][1] >= 0 || sides[1][0] * sides[1][1] >= 0)
        return outcome != NO_MEMORY;
    uint32_t point = (uint32_t)lines->point_count;
    double share = sides[0][0] / (sides[0][0] - sides[0][1]);
    return add_point(lines,
                     v3_lerp(lines->points[both[0].from], lines->points[both[0].to], share)) &&
           add_split(lines, pair[0], point, share) &&
           add_split(lines, pair[1], point, sides[1][0] / (sides[1][0] - sides[1][1]));
}

typedef struct pair_search {
    noding *lines;
    double tolerance;
    size_t max_splits;
} pair_search;

static bool are_neighbours(const segment *a, const segment *b) {
    return a->line == b->line && (a->to == b->from || a->from == b->to);
}

/* Nodes the segments under one node of the tree with those under another, which is no earlier. */
static bool node_runs(const pair_search *search, size_t a, size_t b) {
    noding *lines = search->lines;
    const run_boxes *tree = &lines->boxes;
    box3 reach = box_grown(tree->nodes[a], search->tolerance, 0);
    if (!boxes_touch_in_plan(&reach, &tree->nodes[b]))
        return true;
    if (a < tree->first_leaf)
        return node_runs(search, 2 * a, 2 * b) && node_runs(search, 2 * a, 2 * b + 1) &&
               (a == b || node_runs(search, 2 * a + 1, 2 * b)) &&
               node_runs(search, 2 * a + 1, 2 * b + 1);
    size_t first = (a - tree->first_leaf) * RUN_ITEMS, other = (b - tree->first_leaf) * RUN_ITEMS;
    for (size_t i = first; i < first + RUN_ITEMS && i < lines->segment_count; i++) {
        const segment *own = &lines->segments[i];
        trk_vec3 from = lines->points[own->from], to = lines->points[own->to];
        reach = box_grown((box3){v3_min(from, to), v3_max(from, to)}, search->tolerance, 0);
        for (size_t k = a == b ? i + 1 : other; k < other + RUN_ITEMS && k < lines->segment_count;
             k++) {
            from = lines->points[lines->segments[k].from];
            to = lines->points[lines->segments[k].to];
            if (boxes_touch_in_plan(&reach, &(box3){v3_min(from, to), v3_max(from, to)}) &&
                !are_neighbours(own, &lines->segments[k]) &&
                !node_pair(lines, (size_t[]){i, k}, search->tolerance))
                return false;
        }
    }
    return lines->split_count <= search->max_splits;
}

static int along_segments(const void *first, const void *second) {
    const split *a = first, *b = second;
    return a->segment != b->segment ? order_of(a->segment, b->segment)
           : a->share != b->share   ? order_of(a->share, b->share)
                                    : order_of(a->point, b->point);
}

/* Where three lines cross at one place, each two have made a point. */
static void merge_crossings(noding *lines, double tolerance) {
    for (size_t i = 1; i < lines->split_count; i++) {
        const split *a = &lines->splits[i - 1], *b = &lines->splits[i];
        uint32_t first = lines->merged[a->point], second = lines->merged[b->point];
        if (a->segment == b->segment &&
            plan_distance(lines->points[first], lines->points[second]) <= tolerance)
            lines->merged[first > second ? first : second] = first > second ? second : first;
    }
}

bool tm_node(noding *lines, double tolerance, size_t max_splits) {
    lines->split_count = 0;
    if (!RESERVE(lines->allocator, lines->merged, lines->merged_capacity, lines->point_count) ||
        !runs_start(&lines->boxes, lines->allocator, lines->segment_count))
        return false;
    for (uint32_t i = 0; i < lines->point_count; i++)
        lines->merged[i] = i;
    for (size_t i = 0; i < lines->segment_count; i++) {
        trk_vec3 from = lines->points[lines->segments[i].from];
        runs_include(&lines->boxes, i,
                     box_with((box3){from, from}, lines->points[lines->segments[i].to]));
    }
    runs_finish(&lines->boxes);
    if (!node_runs(&(pair_search){lines, tolerance, max_splits}, 1, 1))
        return false;
    if (lines->split_count > 1)
        qsort(lines->splits, lines->split_count, sizeof *lines->splits, along_segments);
    merge_crossings(lines, tolerance);
    for (size_t i = 0; i < lines->point_count; i++)
        lines->merged[i] = lines->merged[lines->merged[i]];
    return true;
}

void tm_noding_free(noding *lines) {
    tm_release(lines->allocator, lines->points);
    tm_release(lines->allocator, lines->segments);
    tm_release(lines->allocator, lines->merged);
    tm_release(lines->allocator, lines->splits);
    tm_release(lines->allocator, lines->boxes.nodes);
}
