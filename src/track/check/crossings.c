/* Finding where centre lines cross in plan.
 *
 * Each run of segments is tested against the later runs that its box touches, in the order of the
 * track, until the list of problems is full. The rest are only counted. But n laps of a log cross
 * each other about n² times, so counting gets an amount of work in proportion to the track. The
 * runs are then taken in a scattered order, and those that were reached stand for all. */
#include "base/fail.h"
#include "base/vec3.h"
#include "track/check/check.h"

#define BRIDGE_ROOM 5.0 /* metres: a lorry, and the thickness of a deck */

#define MIN_SINE 1e-6 /* a vertical loop runs back along itself in plan, and does not cross */
#define GOLDEN_SHARE 0.6180339887

/* Work is counted in tests of a box or of two segments. */
enum { FREE_WORK = 10000000, WORK_PER_RUN = 1000 };

/* Twice the area of the triangle, in plan: positive if `point` is left of the segment. */
static double side_of(const trace_point *end, trk_vec3 point) {
    trk_vec3 start = end[-1].position;
    return v3_cross(v3_sub(end->position, start), v3_sub(point, start)).z;
}

/* Where the segment that ends at `end` passes the line of `other`, from 0 to 1, or NaN. A point on
 * that line counts as right of it, so a crossing there is found in one segment only. */
static double share_at_crossing(const trace_point *end, const trace_point *other) {
    double before = side_of(other, end[-1].position);
    double after = side_of(other, end->position);
    return (before > 0) != (after > 0) ? before / (before - after) : NAN;
}

/* Paths that merely meet, end to end or end to side, do not cross. */
static bool is_loose_end(const trace_point *end, double share) {
    return share == 0 ? end[-1].starts_path : share == 1 && end->ends_path && !end->is_on_loop;
}

static bool are_neighbours(const trace_point *a, const trace_point *b) {
    return b == a + 1 || (a[-1].starts_path && b->ends_path && b->is_on_loop && a->path == b->path);
}

bool tm_segments_cross(const trace_point *a, const trace_point *b, const meeting_rules *rules,
                       trk_problem *crossing) {
    double along_a = share_at_crossing(a, b);
    double along_b = isnan(along_a) ? NAN : share_at_crossing(b, a);
    if (isnan(along_b) || are_neighbours(a, b) || is_loose_end(a, along_a) ||
        is_loose_end(b, along_b))
        return false;
    trk_vec3 way_a = v3_unit(v3_sub(a->position, a[-1].position));
    trk_vec3 way_b = v3_unit(v3_sub(b->position, b[-1].position));
    if (fabs(v3_cross(way_a, way_b).z) < MIN_SINE)
        return false;
    trk_vec3 position = v3_lerp(a[-1].position, a->position, along_a);
    double gap = fabs(v3_lerp(b[-1].position, b->position, along_b).z - position.z);
    double s = a[-1].s + along_a * (a->s - a[-1].s), other_s = b[-1].s + along_b * (b->s - b[-1].s);
    double room = rules->clearance > 0 ? rules->clearance
                  : rules->accepts_bridges
                      ? lesser(BRIDGE_ROOM, greater(width_at(a), width_at(b)) / 2)
                      : 0;
    if ((room > 0 && gap >= room) || tm_is_joined(rules, a->path, s, b->path, other_s))
        return false;
    *crossing = (trk_problem){.kind = TRK_PROBLEM_CROSSING,
                              .path = a->path,
                              .other_path = b->path,
                              .s = s,
                              .s_end = other_s,
                              .amount = gap,
                              .position = position};
    return true;
}

typedef struct crossing_search {
    findings *found;
    const meeting_rules *rules;
    run_tree tree;
    uint32_t run; /* whose crossings with later runs are sought */
    bool is_counting, failed;
    size_t counted, work;
} crossing_search;

static void record(crossing_search *search, trk_problem *crossing) {
    if (search->is_counting) {
        search->counted++;
        return;
    }
    snprintf(crossing->message, sizeof crossing->message,
             "the path crosses %s at s = %.1f m, with a clearance of %.2f m",
             tm_words_for_other_path(crossing).text, crossing->s_end, crossing->amount);
    search->failed = search->failed || !tm_findings_list(search->found, crossing);
}

static bool touch_in_plan(const box3 *a, const box3 *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y;
}

static void test_runs(void *context, uint32_t other) {
    crossing_search *search = context;
    search->work++;
    if (other < search->run)
        return;
    segment_run own = search->tree.runs[search->run], later = search->tree.runs[other];
    box3 later_box = tm_box_tree_get(&search->tree.boxes, other);
    for (const trace_point *a = own.first; a < own.end; a++) {
        box3 a_box = tm_segment_box(a, false);
        search->work++;
        if (!touch_in_plan(&a_box, &later_box))
            continue;
        search->work += (size_t)(later.end - later.first);
        trk_problem crossing;
        for (const trace_point *b = later.first > a ? later.first : a + 1; b < later.end; b++)
            if (tm_segments_cross(a, b, search->rules, &crossing))
                record(search, &crossing);
    }
}

static void search_run(crossing_search *search, size_t run) {
    search->run = (uint32_t)run;
    box3 reach = tm_box_tree_get(&search->tree.boxes, search->run);
    double height = search->rules->clearance > 0 ? search->rules->clearance : INFINITY;
    reach.min.z -= height;
    reach.max.z += height;
    tm_box_tree_search(&search->tree.boxes, &reach, test_runs, search);
}

static size_t greatest_common_divisor(size_t a, size_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* Steps of this size, round `count` things, reach each once and are spread evenly all the while. */
static size_t scattering_step(size_t count) {
    size_t step = (size_t)(GOLDEN_SHARE * (double)count) + 1;
    while (greatest_common_divisor(step, count) != 1)
        step++;
    return step;
}

static void count_from(crossing_search *search, size_t first) {
    size_t count = search->tree.count - first, step = scattering_step(count), done = 0;
    size_t allowed = search->work + FREE_WORK + WORK_PER_RUN * search->tree.count;
    search->is_counting = true;
    for (size_t next = 0; done < count && search->work < allowed; next = (next + step) % count) {
        search_run(search, first + next);
        done++;
    }
    search->found->report.is_estimate = done < count;
    search->found->unlisted[TRK_PROBLEM_CROSSING] =
        (size_t)round((double)search->counted * ((double)count / (double)done));
}

bool tm_check_crossings(findings *found, const trace *lines, const meeting_rules *rules) {
    crossing_search search = {.found = found, .rules = rules};
    search.failed = !tm_run_tree_build(&search.tree, lines, false);
    size_t run = 0;
    while (!search.failed && run < search.tree.count &&
           findings_have_room(found, TRK_PROBLEM_CROSSING))
        search_run(&search, run++);
    if (!search.failed && run < search.tree.count)
        count_from(&search, run);
    tm_run_tree_free(&search.tree, lines);
    return !search.failed || fail_memory(found->error);
}
