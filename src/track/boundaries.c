/* Between two boundaries, the Delaunay triangles of their points form a ladder whose rungs each
 * join a left point to a right one:
 *
 *     left    o-------o-----o---------o
 *             | \     | \   |   \     |
 *             |   \   |   \ |     \   |
 *     right   o-----o-+-----o-------o-o
 *
 * We climb it without triangulating anything else. From a rung, the next point is the first that a
 * circle through the rung's ends meets as it swells forwards.
 *
 * That puts the points of both sides in driving order, however they came. Each point is then paired
 * with the nearest place on a smooth curve through the other side, and a knot goes between them. */
#include "track/boundaries.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/sort.h"
#include "geom/plan.h"
#include "track/point_tree.h"
#include "track/text.h"

enum { MAX_SEEDS = 8, SPANS_SEARCHED = 2, STEPS_PER_SPAN = 8, MAX_PAIRING_ROUNDS = 64 };
enum { SWELLING = 8, MAX_SWELLINGS = 8 };

/* A rung is no part of the track if it is this many times the usual width long, or if it takes a
 * step that is also this many times the usual spacing. */
#define FAR_IN_WIDTHS 3.0
#define FAR_IN_SPACINGS 5.0
#define LEAST_KNOT_STEP 0.4 /* in spacings or, where that is less, in widths */
#define STRAIGHT_AHEAD 1e-9 /* of a rung's length: any nearer to its line is not ahead of it */

typedef struct rung {
    const trk_vec3 *ends[2]; /* by side */
} rung;

typedef struct ladder {
    rung *rungs;
    size_t first, end; /* those in use */
    bool closed;       /* then the last rung is followed by the first */
} ladder;

static trk_vec3 in_plan(trk_vec3 v) {
    return (trk_vec3){v.x, v.y, 0};
}

/* As long as the rung. */
static trk_vec3 forwards(trk_vec3 left, trk_vec3 right) {
    return (trk_vec3){left.y - right.y, right.x - left.x, 0};
}

void tm_span_edges(trk_vec3 left, trk_vec3 right, trk_knot *knot) {
    trk_vec3 across = {left.x - right.x, left.y - right.y, or_else(left.z - right.z, 0)};
    knot->position = v3_add(v3_scale(left, 0.5), v3_scale(right, 0.5));
    knot->width_left = knot->width_right = v3_length(across) / 2;
    knot->bank = atan2(across.z, hypot(across.x, across.y));
}

/* ---- Climbing the ladder --------------------------------------------------------------------- */

typedef struct swelling {
    search_circle circle;
    trk_vec3 middle, ahead; /* of the rung; `ahead` is a unit vector */
    double half;            /* of the rung's length */
    double lead;            /* of the circle's centre, ahead of the rung */
    const trk_vec3 *found;
} swelling;

static void set_lead(swelling *search, double lead) {
    search->lead = lead;
    search->circle.x = search->middle.x + lead * search->ahead.x;
    search->circle.y = search->middle.y + lead * search->ahead.y;
    search->circle.radius = hypot(lead, search->half);
}

static void visit_ahead(search_circle *circle, const trk_vec3 *point) {
    swelling *search = (swelling *)circle;
    trk_vec3 offset = in_plan(v3_sub(*point, search->middle));
    double ahead = v3_dot(offset, search->ahead);
    if (!(ahead > STRAIGHT_AHEAD * search->half))
        return;
    double lead = (v3_dot(offset, offset) - search->half * search->half) / (2 * ahead);
    if (lead < search->lead) {
        set_lead(search, lead);
        search->found = point;
    }
}

/* `direction` is 1 or -1. Returns false at the ladder's end. */
static bool step_from(const boundary_points *sides, double direction, rung *at) {
    trk_vec3 left = *at->ends[LEFT_SIDE];
    trk_vec3 right = *at->ends[RIGHT_SIDE];
    swelling search = {.circle.visit = visit_ahead,
                       .middle = v3_lerp(in_plan(left), in_plan(right), 0.5),
                       .ahead = v3_scale(v3_unit(forwards(left, right)), direction),
                       .half = plan_distance(left, right) / 2};
    /* A small circle is quick to search, and nearly always enough. */
    double lead = search.half;
    for (int round = 0; round < MAX_SWELLINGS; round++) {
        lead *= SWELLING;
        set_lead(&search, lead);
        tm_point_tree_search(sides->points[LEFT_SIDE], sides->counts[LEFT_SIDE], &search.circle);
        const trk_vec3 *best_left = search.found;
        tm_point_tree_search(sides->points[RIGHT_SIDE], sides->counts[RIGHT_SIDE], &search.circle);
        if (search.found) {
            at->ends[search.found == best_left ? LEFT_SIDE : RIGHT_SIDE] = search.found;
            return true;
        }
    }
    return false;
}

static const trk_vec3 *nearest_point(const boundary_points *sides, boundary_side side,
                                     trk_vec3 place) {
    return tm_point_tree_nearest(sides->points[side], sides->counts[side], place);
}

/* Two points that are each other's nearest on the other side are sure to be a rung. */
static rung rung_near(const boundary_points *sides, trk_vec3 place) {
    const trk_vec3 *left = nearest_point(sides, LEFT_SIDE, place);
    for (int round = 1;; round++) {
        const trk_vec3 *right = nearest_point(sides, RIGHT_SIDE, *left);
        const trk_vec3 *back = nearest_point(sides, LEFT_SIDE, *right);
        if (back == left || round == MAX_PAIRING_ROUNDS)
            return (rung){{left, right}};
        left = back;
    }
}

/* Climbs both ways from rungs[room], which has that many places before and after it. */
static void climb(const boundary_points *sides, size_t room, ladder *found) {
    const rung seed = found->rungs[room];
    found->first = room;
    found->end = room + 1;
    found->closed = false;
    for (rung at = seed; found->end < 2 * room && step_from(sides, 1, &at);) {
        found->closed = at.ends[0] == seed.ends[0] && at.ends[1] == seed.ends[1];
        if (found->closed)
            return;
        found->rungs[found->end++] = at;
    }
    for (rung at = seed; found->first > 0 && step_from(sides, -1, &at);)
        found->rungs[--found->first] = at;
}

/* ---- Cutting it to the track ----------------------------------------------------------------- */

static double rung_length(const rung *at) {
    return plan_distance(*at->ends[LEFT_SIDE], *at->ends[RIGHT_SIDE]);
}

/* Only one of their ends differs. */
static double step_length(const rung *a, const rung *b) {
    return plan_distance(*a->ends[0], *b->ends[0]) + plan_distance(*a->ends[1], *b->ends[1]);
}

static double median(double *values, size_t count) {
    sort_doubles(values, count);
    return count ? values[count / 2] : 0;
}

typedef struct far_limits {
    double rung, step;
} far_limits;

static far_limits find_far_limits(const ladder *found, double *scratch) {
    size_t count = found->end - found->first;
    const rung *rungs = found->rungs + found->first;
    for (size_t i = 0; i < count; i++)
        scratch[i] = rung_length(&rungs[i]);
    double far_rung = FAR_IN_WIDTHS * median(scratch, count);
    for (size_t i = 1; i < count; i++)
        scratch[i - 1] = step_length(&rungs[i - 1], &rungs[i]);
    return (far_limits){far_rung, greater(far_rung, FAR_IN_SPACINGS * median(scratch, count - 1))};
}

static bool is_far(const rung *from, const rung *to, far_limits far) {
    return rung_length(to) > far.rung || step_length(from, to) > far.step;
}

/* A ladder also closes across the gap between an open track's ends, so a loop with one stretch of
 * far rungs is cut there. One with several is a loop whose points are unevenly spaced. */
static void open_at_gap(ladder *found, far_limits far) {
    size_t count = found->end - found->first;
    rung *rungs = found->rungs + found->first;
    size_t gaps = 0;
    bool was_far = false;
    for (size_t i = 0; i < count; i++) {
        bool now_far = is_far(&rungs[i], &rungs[(i + 1) % count], far);
        gaps += now_far && !was_far;
        was_far = now_far;
    }
    if (gaps != 1)
        return;
    memcpy(rungs - count, rungs, count * sizeof *rungs);
    found->first -= count;
    found->closed = false;
}

static void cut_where_far(ladder *found, size_t seed, far_limits far) {
    const rung *rungs = found->rungs;
    size_t first = seed;
    size_t last = seed;
    while (first > found->first && !is_far(&rungs[first], &rungs[first - 1], far))
        first--;
    while (last + 1 < found->end && !is_far(&rungs[last], &rungs[last + 1], far))
        last++;
    found->first = first;
    found->end = last + 1;
}

/* For each point, the number of separate times that a ladder has it. */
typedef struct point_uses {
    uint32_t *counts[2];
} point_uses;

static uint32_t *uses_of(const boundary_points *sides, const point_uses *uses, const rung *at,
                         boundary_side side) {
    return &uses->counts[side][at->ends[side] - sides->points[side]];
}

static boundary_side side_that_differs(const rung *a, const rung *b) {
    return a->ends[LEFT_SIDE] != b->ends[LEFT_SIDE] ? LEFT_SIDE : RIGHT_SIDE;
}

/* Past the end of an open track, the ladder may catch on points of the track beside it. Returns how
 * many points it then leaves out. */
static size_t cut_reused_ends(const boundary_points *sides, const point_uses *uses, ladder *found) {
    const rung *rungs = found->rungs;
    for (boundary_side side = LEFT_SIDE; side <= RIGHT_SIDE; side++) {
        memset(uses->counts[side], 0, sides->counts[side] * sizeof(uint32_t));
        for (size_t i = found->first; i < found->end; i++)
            *uses_of(sides, uses, &rungs[i], side) +=
                i == found->first || rungs[i].ends[side] != rungs[i - 1].ends[side];
    }
    while (!found->closed && found->end - found->first > 1) {
        const rung *first = &rungs[found->first];
        const rung *last = &rungs[found->end - 1];
        uint32_t *at_first = uses_of(sides, uses, first, side_that_differs(first, first + 1));
        uint32_t *at_last = uses_of(sides, uses, last, side_that_differs(last, last - 1));
        if (*at_first == 1 && *at_last == 1)
            break;
        bool cuts_first =
            *at_last == 1 || (*at_first > 1 && rung_length(first) > rung_length(last));
        --*(cuts_first ? at_first : at_last);
        found->first += cuts_first;
        found->end -= !cuts_first;
    }
    size_t unused = 0;
    for (boundary_side side = LEFT_SIDE; side <= RIGHT_SIDE; side++)
        for (size_t i = 0; i < sides->counts[side]; i++)
            unused += uses->counts[side][i] == 0;
    return unused;
}

/* ---- From rungs to knots --------------------------------------------------------------------- */

/* One side's points, in driving order. */
typedef struct boundary {
    trk_vec3 *points;
    ptrdiff_t count;
    bool closed;
} boundary;

static trk_vec3 point_at(const boundary *side, ptrdiff_t index) {
    ptrdiff_t count = side->count;
    return side->points[side->closed     ? (index % count + count) % count
                        : index < 0      ? 0
                        : index >= count ? count - 1
                                         : index];
}

/* That of the circle through a point and its neighbours. */
static trk_vec3 tangent_at(const boundary *side, ptrdiff_t index) {
    trk_vec3 before = in_plan(v3_sub(point_at(side, index), point_at(side, index - 1)));
    trk_vec3 after = in_plan(v3_sub(point_at(side, index + 1), point_at(side, index)));
    trk_vec3 blend = v3_add(v3_scale(v3_unit(before), v3_length(after)),
                            v3_scale(v3_unit(after), v3_length(before)));
    return v3_unit(v3_length(blend) > 0 ? blend : v3_add(before, after));
}

/* The span from `index`, as a few straight steps. */
static void sample_span(const boundary *side, ptrdiff_t index,
                        trk_vec3 samples[STEPS_PER_SPAN + 1]) {
    trk_vec3 start = point_at(side, index);
    trk_vec3 end = point_at(side, index + 1);
    trk_vec3 chord = in_plan(v3_sub(end, start));
    trk_vec3 out = v3_sub(v3_scale(tangent_at(side, index), v3_length(chord)), chord);
    trk_vec3 in = v3_sub(chord, v3_scale(tangent_at(side, index + 1), v3_length(chord)));
    for (int i = 0; i <= STEPS_PER_SPAN; i++) {
        double t = (double)i / STEPS_PER_SPAN;
        samples[i] = v3_add_scaled(v3_lerp(start, end, t), v3_lerp(out, in, t), t * (1 - t));
    }
}

static trk_vec3 nearest_on(const boundary *side, ptrdiff_t around, trk_vec3 point) {
    trk_vec3 best = point_at(side, around);
    for (ptrdiff_t span = around - SPANS_SEARCHED; span < around + SPANS_SEARCHED; span++) {
        trk_vec3 samples[STEPS_PER_SPAN + 1];
        sample_span(side, span, samples);
        for (int i = 0; i < STEPS_PER_SPAN; i++) {
            trk_vec3 step = in_plan(v3_sub(samples[i + 1], samples[i]));
            double along = v3_dot(in_plan(v3_sub(point, samples[i])), step) / v3_dot(step, step);
            trk_vec3 foot = v3_lerp(samples[i], samples[i + 1], clamp(along, 0, 1));
            if (plan_distance(foot, point) < plan_distance(best, point))
                best = foot;
        }
    }
    return best;
}

/* Facing points give the same knot twice, and noise can put the second behind the first. */
static void add_knot(centre_line *line, const trk_vec3 pair[2], double spacing) {
    trk_knot knot = {0};
    tm_span_edges(pair[LEFT_SIDE], pair[RIGHT_SIDE], &knot);
    trk_vec3 ahead = v3_unit(forwards(pair[LEFT_SIDE], pair[RIGHT_SIDE]));
    double least = LEAST_KNOT_STEP * lesser(spacing, 2 * knot.width_left);
    if (line->knot_count > 0) {
        trk_vec3 from_last =
            in_plan(v3_sub(knot.position, line->knots[line->knot_count - 1].position));
        if (v3_dot(from_last, ahead) <= least)
            return;
    }
    if (line->closed && line->knot_count > 2 &&
        plan_distance(knot.position, line->knots->position) <= least)
        return;
    line->knots[line->knot_count++] = knot;
}

static void make_knots(const ladder *found, trk_vec3 *scratch, centre_line *line) {
    const rung *rungs = found->rungs + found->first;
    size_t count = found->end - found->first;
    boundary sides[2] = {{scratch, 0, found->closed}, {scratch + count, 0, found->closed}};
    for (boundary_side s = LEFT_SIDE; s <= RIGHT_SIDE; s++) {
        for (size_t i = 0; i < count; i++)
            if (i == 0 || rungs[i].ends[s] != rungs[i - 1].ends[s])
                sides[s].points[sides[s].count++] = *rungs[i].ends[s];
        sides[s].count -=
            found->closed && sides[s].count > 1 && rungs[count - 1].ends[s] == rungs->ends[s];
    }
    ptrdiff_t reached[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        boundary_side own = i > 0 ? side_that_differs(&rungs[i], &rungs[i - 1]) : LEFT_SIDE;
        reached[own] += i > 0;
        trk_vec3 pair[2];
        pair[own] = *rungs[i].ends[own];
        pair[!own] = nearest_on(&sides[!own], reached[!own], pair[own]);
        add_knot(line, pair, i > 0 ? step_length(&rungs[i], &rungs[i - 1]) : 0);
    }
}

/* A stray pair of points makes a ladder of its own, so others are tried until one has most points.
 */
static size_t find_ladder(const boundary_points *sides, const point_uses *uses, double *scratch,
                          ladder *found) {
    size_t total = sides->counts[LEFT_SIDE] + sides->counts[RIGHT_SIDE];
    size_t room = 2 * total;
    size_t least_unused = SIZE_MAX;
    trk_vec3 best = sides->start;
    for (size_t seed = 0;; seed++) {
        trk_vec3 place =
            seed % MAX_SEEDS == 0
                ? best
                : sides->points[LEFT_SIDE][sides->counts[LEFT_SIDE] * seed / MAX_SEEDS];
        found->rungs[room] = rung_near(sides, place);
        climb(sides, room, found);
        far_limits far = find_far_limits(found, scratch);
        if (found->closed)
            open_at_gap(found, far);
        if (!found->closed)
            cut_where_far(found, room, far);
        size_t unused = cut_reused_ends(sides, uses, found);
        if (2 * unused < total || seed == MAX_SEEDS)
            return unused;
        if (unused < least_unused) {
            least_unused = unused;
            best = place;
        }
    }
}

bool tm_centre_line(const boundary_points *sides, const trk_allocator *allocator, centre_line *line,
                    trk_error *error) {
    size_t total = sides->counts[LEFT_SIDE] + sides->counts[RIGHT_SIDE];
    ladder found = {.rungs = tm_allocate(allocator, 4 * total, sizeof(rung))};
    double *lengths = tm_allocate(allocator, 4 * total, sizeof *lengths);
    uint32_t *counts = tm_allocate(allocator, total, sizeof *counts);
    trk_vec3 *ordered = NULL;
    *line = (centre_line){0};
    if (found.rungs && lengths && counts) {
        for (boundary_side side = LEFT_SIDE; side <= RIGHT_SIDE; side++)
            tm_point_tree_build(sides->points[side], sides->counts[side]);
        point_uses uses = {{counts, counts + sides->counts[LEFT_SIDE]}};
        line->unused = find_ladder(sides, &uses, lengths, &found);
        line->closed = found.closed;
        ordered = tm_allocate(allocator, 2 * (found.end - found.first), sizeof *ordered);
        line->knots =
            ordered ? tm_allocate(allocator, found.end - found.first, sizeof(trk_knot)) : NULL;
    }
    if (line->knots)
        make_knots(&found, ordered, line);
    tm_release(allocator, found.rungs);
    tm_release(allocator, lengths);
    tm_release(allocator, counts);
    tm_release(allocator, ordered);
    return line->knots || fail_memory(error);
}
