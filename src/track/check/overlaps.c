/* Finding surfaces that overlap without being joined.
 *
 * Two segments' surfaces are clipped against each other in plan. What is left, if they are too
 * close in height there, is a piece of an overlap. Pieces that adjoin along both paths are put
 * together.
 *
 *      ═══════════╤════╤═══════
 *                 │▒▒▒▒│
 *      ═══════════╡    ╞═══════
 *
 * An overlap that holds a crossing is left to that crossing's report. So is one that reaches back
 * to where its two passes are the same place, which is a fold or the inside of a corner.
 *
 * As with crossings, a log of many laps overlaps itself too often to go through. The search then
 * gives up, and the report says so. */
#include "base/fail.h"
#include "base/vec3.h"
#include "geom/plan.h"
#include "platform/memory.h"
#include "track/check/check.h"
#include "track/surface/level.h"

/* As shares of the width, or of its square. Paths that lie edge to edge seem to overlap a little,
 * since their segments are straight. */
#define MIN_PIECE_AREA 1e-6
#define MIN_AREA 0.01
#define MIN_DEPTH 0.02

/* Work is counted in tests of boxes and of overlaps; clipping is worth many. */
enum { FREE_WORK = 10000000, WORK_PER_SEGMENT = 100, CLIPPING_WORK = 30 };

typedef struct overlap {
    uint32_t path, other_path;
    interval along, along_other; /* s on each */
    double width;                /* the narrower of the two */
    double area;
    double gap; /* the least in height */
    trk_vec3 position;
    bool is_explained; /* by a crossing, a fold or a corner */
} overlap;

#define NO_OVERLAP                                                                                 \
    ((overlap){                                                                                    \
        .along = {INFINITY, -INFINITY}, .along_other = {INFINITY, -INFINITY}, .gap = INFINITY})

static interval join(interval a, interval b) {
    return (interval){lesser(a.from, b.from), greater(a.to, b.to)};
}

static double distance_between(interval a, interval b) {
    return greater(a.from - b.to, b.from - a.to);
}

/* ---- One pair of segments -------------------------------------------------------------------- */

static trk_vec3 normal_of(const polygon *triangle) {
    const trk_vec3 *c = triangle->corners;
    return v3_cross(v3_sub(c[1], c[0]), v3_sub(c[2], c[0]));
}

/* Half of a segment's surface, anticlockwise from above. It has no corners if it is steep. */
static polygon half_of(const trk_vec3 quad[4], size_t half) {
    polygon triangle = {{quad[0], quad[1 + half], quad[2 + half]}, 3};
    trk_vec3 normal = normal_of(&triangle);
    if (normal.z < 0)
        triangle = (polygon){{quad[0], quad[2 + half], quad[1 + half]}, 3};
    if (!(fabs(normal.z) > LEAST_NORMAL_Z * v3_length(normal)))
        triangle.count = 0;
    return triangle;
}

/* The least height between a polygon and the plane of a triangle. */
static double least_gap(const polygon *shape, const polygon *triangle) {
    trk_vec3 normal = normal_of(triangle);
    interval heights = {INFINITY, -INFINITY};
    for (size_t i = 0; i < shape->count; i++) {
        double height = v3_dot(normal, v3_sub(shape->corners[i], triangle->corners[0])) / normal.z;
        heights = join(heights, (interval){height, height});
    }
    return greater(distance_between(heights, (interval){0, 0}), 0);
}

static interval s_range(const polygon *shape, const trace_point *end) {
    trk_vec3 way = v3_sub(end->position, end[-1].position);
    way.z = 0;
    interval range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < shape->count; i++) {
        double share = v3_dot(v3_sub(shape->corners[i], end[-1].position), way) / v3_dot(way, way);
        double s = end[-1].s + clamp(share, 0, 1) * (end->s - end[-1].s);
        range = join(range, (interval){s, s});
    }
    return range;
}

static void merge(overlap *whole, const overlap *part) {
    whole->along = join(whole->along, part->along);
    whole->along_other = join(whole->along_other, part->along_other);
    whole->area += part->area;
    whole->is_explained = whole->is_explained || part->is_explained;
    if (part->gap < whole->gap) {
        whole->gap = part->gap;
        whole->position = part->position;
    }
}

static bool is_too_close(const meeting_rules *rules, const trace_point *a, const trace_point *b,
                         const overlap *part) {
    bool is_close = rules->clearance > 0
                        ? part->gap < rules->clearance
                        : part->gap <= level_gap(greater(width_at(a), width_at(b)));
    return is_close &&
           !tm_is_joined(rules, a->path, part->along.from, b->path, part->along_other.from);
}

static trk_vec3 middle_of(const polygon *shape) {
    trk_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < shape->count; i++)
        sum = v3_add(sum, shape->corners[i]);
    return v3_scale(sum, 1 / (double)shape->count);
}

/* Whether a side of `quad` has all of it to the left, and all of `other` to the right. This is
 * quick, and true of nearly all segments that follow each other. */
static bool lies_outside(const trk_vec3 quad[4], const trk_vec3 other[4]) {
    for (size_t side = 0; side < 4; side++) {
        trk_vec3 from = quad[side], way = v3_sub(quad[(side + 1) % 4], from);
        bool parts = way.x != 0 || way.y != 0;
        for (size_t i = 0; parts && i < 4; i++)
            parts = v3_cross(way, v3_sub(other[i], from)).z <= 0 &&
                    v3_cross(way, v3_sub(quad[i], from)).z >= 0;
        if (parts)
            return true;
    }
    return false;
}

/* Its area is 0 if the segments do not overlap against the rules. */
static overlap find_piece(const trace_point *a, const trace_point *b, const meeting_rules *rules) {
    overlap piece = NO_OVERLAP;
    piece.path = a->path;
    piece.other_path = b->path;
    piece.width = lesser(width_at(a - 1) + width_at(a), width_at(b - 1) + width_at(b)) / 2;
    trk_vec3 quad_a[4], quad_b[4];
    tm_segment_corners(a, quad_a);
    tm_segment_corners(b, quad_b);
    for (size_t pair = 0; pair < 4; pair++) {
        polygon shared = half_of(quad_a, pair / 2), other = half_of(quad_b, pair % 2);
        for (size_t i = 0; i < other.count; i++)
            shared = polygon_clip(&shared, other.corners[i], other.corners[(i + 1) % 3]);
        double area = polygon_area(&shared);
        if (other.count == 0 || area <= MIN_PIECE_AREA * piece.width * piece.width)
            continue;
        overlap part = {.along = s_range(&shared, a),
                        .along_other = s_range(&shared, b),
                        .area = area,
                        .gap = least_gap(&shared, &other),
                        .position = middle_of(&shared)};
        if (is_too_close(rules, a, b, &part))
            merge(&piece, &part);
    }
    return piece;
}

/* ---- The whole track ------------------------------------------------------------------------- */

typedef struct overlap_search {
    findings *found;
    const meeting_rules *rules;
    run_tree tree;
    const trace_point *segment; /* whose overlaps with later segments are sought */
    trk_vec3 corners[4];        /* of that segment */
    double path_length;         /* of its path */
    overlap *growing;
    size_t growing_count, growing_capacity;
    size_t work;
    bool failed;
} overlap_search;

static bool is_explained(const overlap_search *search, const overlap *piece, const trace_point *b) {
    double apart = distance_between(piece->along, piece->along_other);
    if (b->is_on_loop)
        apart = lesser(apart, piece->along.from + search->path_length - piece->along_other.to);
    trk_problem crossing;
    return (piece->path == piece->other_path && apart < piece->width) ||
           tm_segments_cross(search->segment, b, search->rules, &crossing);
}

static bool adjoin(const overlap *a, const overlap *b) {
    return a->other_path == b->other_path && distance_between(a->along, b->along) < a->width / 2 &&
           distance_between(a->along_other, b->along_other) < a->width / 2;
}

static void add_piece(overlap_search *search, overlap piece) {
    search->work += search->growing_count;
    for (size_t i = search->growing_count; i-- > 0;) {
        if (adjoin(&piece, &search->growing[i])) {
            merge(&piece, &search->growing[i]);
            search->growing[i] = search->growing[--search->growing_count];
        }
    }
    if (RESERVE(&search->found->allocator, search->growing, search->growing_capacity,
                search->growing_count + 1))
        search->growing[search->growing_count++] = piece;
    else
        search->failed = true;
}

static void test_run(void *context, uint32_t run) {
    overlap_search *search = context;
    const trace_point *a = search->segment;
    segment_run later = search->tree.runs[run];
    search->work++;
    for (const trace_point *b = later.first > a ? later.first : a + 1; b < later.end; b++) {
        trk_vec3 corners[4];
        tm_segment_corners(b, corners);
        search->work++;
        if (lies_outside(search->corners, corners) || lies_outside(corners, search->corners))
            continue;
        overlap piece = find_piece(a, b, search->rules);
        search->work += CLIPPING_WORK;
        if (piece.area > 0) {
            piece.is_explained = is_explained(search, &piece, b);
            add_piece(search, piece);
        }
    }
}

static bool report(findings *found, const overlap *whole) {
    double length = greater(whole->along.to - whole->along.from,
                            whole->along_other.to - whole->along_other.from);
    if (whole->is_explained ||
        whole->area < whole->width * greater(MIN_AREA * whole->width, MIN_DEPTH * length))
        return true;
    trk_problem problem = {.kind = TRK_PROBLEM_OVERLAP,
                           .path = whole->path,
                           .other_path = whole->other_path,
                           .s = whole->along.from,
                           .s_end = whole->along.to,
                           .amount = whole->area,
                           .position = whole->position};
    snprintf(problem.message, sizeof problem.message,
             "%.4g m2 of the surface overlaps %s at s = %.1f m, with a clearance of %.2f m",
             whole->area, tm_words_for_other_path(&problem).text, whole->along_other.from,
             whole->gap);
    return tm_findings_add(found, &problem);
}

/* Reports the overlaps that no piece from `s` on can adjoin. */
static void report_finished(overlap_search *search, double s) {
    for (size_t i = search->growing_count; i-- > 0;) {
        const overlap *whole = &search->growing[i];
        if (s - whole->along.to < whole->width)
            continue;
        search->failed = search->failed || !report(search->found, whole);
        search->growing[i] = search->growing[--search->growing_count];
    }
}

static double length_of_path(const trace_point *point) {
    while (!point->ends_path)
        point++;
    return point->s;
}

static void search_segment(overlap_search *search, const trace_point *end) {
    search->segment = end;
    tm_segment_corners(end, search->corners);
    box3 reach = tm_segment_box(end, true);
    double height = search->rules->clearance > 0 ? search->rules->clearance : INFINITY;
    reach.min.z -= height;
    reach.max.z += height;
    tm_box_tree_search(&search->tree.boxes, &reach, test_run, search);
    report_finished(search, end->ends_path ? INFINITY : end->s);
}

bool tm_check_overlaps(findings *found, const trace *lines, const meeting_rules *rules) {
    size_t crossings = found->listed[TRK_PROBLEM_CROSSING] + found->unlisted[TRK_PROBLEM_CROSSING];
    found->report.lacks_overlaps = found->report.is_estimate || crossings > TRK_MAX_PROBLEMS;
    if (found->report.lacks_overlaps)
        return true;
    overlap_search search = {.found = found, .rules = rules};
    search.failed = !tm_run_tree_build(&search.tree, lines, true);
    size_t allowed = FREE_WORK + WORK_PER_SEGMENT * lines->count, done = 0;
    for (; !search.failed && done < lines->count && search.work < allowed; done++) {
        const trace_point *point = &lines->points[done];
        if (point->starts_path)
            search.path_length = length_of_path(point);
        else
            search_segment(&search, point);
    }
    report_finished(&search, INFINITY);
    found->report.lacks_overlaps = done < lines->count;
    tm_release(&found->allocator, search.growing);
    tm_run_tree_free(&search.tree, lines);
    return !search.failed || fail_memory(found->error);
}
