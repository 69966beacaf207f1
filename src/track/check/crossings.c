/* Finding where centre lines cross in plan, with a binary tree of boxes over runs of segments. */
#include <stdlib.h>

#include "base/fail.h"
#include "track/check/check.h"
#include "track/text.h"

enum { LEAF_SEGMENTS = 8 };
#define MIN_SINE 1e-6 /* a vertical loop runs back along itself in plan, and does not cross */

typedef struct box {
    double min_x, min_y, max_x, max_y;
} box;

/* Node 1 is the root, and node n has the children 2n and 2n + 1. Segment i ends at station i. */
typedef struct tree {
    findings *found;
    const station *stations;
    size_t station_count;
    box *boxes;
    size_t first_leaf; /* a power of two, and the number of leaves */
} tree;

static box join(box a, box b) {
    return (box){lesser(a.min_x, b.min_x), lesser(a.min_y, b.min_y), greater(a.max_x, b.max_x),
                 greater(a.max_y, b.max_y)};
}

static size_t leaf_start(const tree *index, size_t node) {
    size_t start = (node - index->first_leaf) * LEAF_SEGMENTS + 1;
    return start < index->station_count ? start : index->station_count;
}

static void fill_boxes(const tree *index) {
    for (size_t node = index->first_leaf; node < 2 * index->first_leaf; node++) {
        box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
        size_t start = leaf_start(index, node);
        size_t end = leaf_start(index, node + 1);
        for (size_t i = start - 1; start < end && i < end; i++) {
            trk_vec3 p = index->stations[i].position;
            bounds = join(bounds, (box){p.x, p.y, p.x, p.y});
        }
        index->boxes[node] = bounds;
    }
    for (size_t node = index->first_leaf - 1; node > 0; node--)
        index->boxes[node] = join(index->boxes[2 * node], index->boxes[2 * node + 1]);
}

/* Twice the area of the triangle, in plan: positive if `point` is left of the segment. */
static double side_of(const station *end, trk_vec3 point) {
    trk_vec3 start = end[-1].position;
    return v3_cross(v3_sub(end->position, start), v3_sub(point, start)).z;
}

/* Where the segment that ends at `end` passes the line of `other`, from 0 to 1, or NaN. A station
 * on that line counts as right of it, so a crossing there is found in one segment only. */
static double share_at_crossing(const station *end, const station *other) {
    double before = side_of(other, end[-1].position);
    double after = side_of(other, end->position);
    return (before > 0) != (after > 0) ? before / (before - after) : NAN;
}

/* Paths that merely meet, end to end or end to side, do not cross. */
static bool is_loose_end(const tree *index, const station *end, double share) {
    bool last = end + 1 == index->stations + index->station_count || end[1].starts_path;
    return share == 0 ? end[-1].starts_path : share == 1 && last && !end->ends_loop;
}

static bool check_segments(const tree *index, const station *a, const station *b) {
    bool meet_at_seam = a[-1].starts_path && b->ends_loop && a->path == b->path;
    if (a->starts_path || b->starts_path || meet_at_seam)
        return true;
    double along_a = share_at_crossing(a, b);
    double along_b = isnan(along_a) ? NAN : share_at_crossing(b, a);
    if (isnan(along_b) || is_loose_end(index, a, along_a) || is_loose_end(index, b, along_b))
        return true;
    trk_vec3 way_a = v3_unit(v3_sub(a->position, a[-1].position));
    trk_vec3 way_b = v3_unit(v3_sub(b->position, b[-1].position));
    if (fabs(v3_cross(way_a, way_b).z) < MIN_SINE)
        return true;

    trk_problem crossing = {.kind = TRK_PROBLEM_CROSSING,
                            .path = a->path,
                            .s = a[-1].s + along_a * (a->s - a[-1].s),
                            .s_end = b[-1].s + along_b * (b->s - b[-1].s),
                            .position = v3_lerp(a[-1].position, a->position, along_a)};
    crossing.amount = fabs(v3_lerp(b[-1].position, b->position, along_b).z - crossing.position.z);
    char other[32] = "itself";
    if (b->path != a->path)
        snprintf(other, sizeof other, "path %u", b->path);
    snprintf(crossing.message, sizeof crossing.message,
             "the path crosses %s at s = %.1f m, with a clearance of %.2f m", other, crossing.s_end,
             crossing.amount);
    return tm_findings_add(index->found, &crossing);
}

static bool check_leaves(const tree *index, size_t a, size_t b) {
    size_t b_start = leaf_start(index, b);
    size_t b_end = leaf_start(index, b + 1);
    for (size_t i = leaf_start(index, a); i < leaf_start(index, a + 1); i++)
        for (size_t j = b_start > i + 2 ? b_start : i + 2; j < b_end; j++)
            if (!check_segments(index, &index->stations[i], &index->stations[j]))
                return false;
    return true;
}

/* The nodes are at one depth, with a <= b. */
static bool check_nodes(const tree *index, size_t a, size_t b) {
    const box *p = &index->boxes[a];
    const box *q = &index->boxes[b];
    if (p->min_x > q->max_x || q->min_x > p->max_x || p->min_y > q->max_y || q->min_y > p->max_y)
        return true;
    if (a >= index->first_leaf)
        return check_leaves(index, a, b);
    return check_nodes(index, 2 * a, 2 * b) && check_nodes(index, 2 * a, 2 * b + 1) &&
           (a == b || check_nodes(index, 2 * a + 1, 2 * b)) &&
           check_nodes(index, 2 * a + 1, 2 * b + 1);
}

bool tm_check_crossings(findings *found, const station_list *stations) {
    if (stations->count == 0)
        return true;
    tree index = {found, stations->items, stations->count, .first_leaf = 1};
    while (index.first_leaf * LEAF_SEGMENTS < stations->count)
        index.first_leaf *= 2;
    index.boxes = calloc(2 * index.first_leaf, sizeof *index.boxes);
    if (!index.boxes)
        return fail_memory(found->error);
    fill_boxes(&index);
    bool complete = check_nodes(&index, 1, 1);
    free(index.boxes);
    return complete;
}
