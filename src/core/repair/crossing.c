/* Intersects two polylines that start close together. Each is cut into parts that grow with their
 * distance from there. Of two parts whose boxes overlap, the longer is halved until few steps are
 * left. */
#include "core/repair/crossing.h"

#include <assert.h>

#include "base/vec3.h"

#define LANES 4
#include "core/kernel/wide.h"

enum { FEW_STEPS = 3, MAX_PARTS = 12 };
static_assert(MAX_BRANCH_STEPS >> (MAX_PARTS - 1) <= FEW_STEPS, "a branch has few parts");

struct part {
    uint32_t first, end; /* steps */
    float min[2], max[2];
};

struct finder {
    const struct branch *branches;
    double turn, slack;
    bool found;
    struct crossing best;
};

/* A vector holds two points. It takes the last two, then four at a time, and then any left over. */
static inline struct part part_of(const struct branch *branch, uint32_t first, uint32_t end) {
    const float *points = (const float *)branch->points;
    wide low = wide_load(points + 2 * (end - 1)), high = low;
    uint32_t i = first;
    for (; i + 3 < end; i += 4) {
        wide pair = wide_load(points + 2 * i), next = wide_load(points + 2 * i + LANES);
        low = wide_min(low, wide_min(pair, next));
        high = wide_max(high, wide_max(pair, next));
    }
    if (i + 1 < end) {
        low = wide_min(low, wide_load(points + 2 * i));
        high = wide_max(high, wide_load(points + 2 * i));
    }
    low = wide_min(low, SHUFFLE(low, low, SWAP_TWOS));
    high = wide_max(high, SHUFFLE(high, high, SWAP_TWOS));
    return (struct part){first, end, {low[0], low[1]}, {high[0], high[1]}};
}

static trk_vec3 point_of(const struct branch *branch, uint32_t index) {
    return (trk_vec3){branch->points[index][0], branch->points[index][1], 0};
}

/* Whether `point` is within `slack` of the step from the origin to `along`. */
static bool touches(trk_vec3 point, trk_vec3 along, double slack) {
    double across = v3_cross(point, along).z;
    if (across * across > slack * slack * v3_dot(along, along))
        return false;
    double share = clamp(v3_dot(point, along) / v3_dot(along, along), 0, 1);
    trk_vec3 gap = v3_add_scaled(point, along, -share);
    return v3_dot(gap, gap) <= slack * slack;
}

static void try_steps(struct finder *finder, uint32_t i, uint32_t j) {
    const struct branch *in = &finder->branches[0], *out = &finder->branches[1];
    trk_vec3 a = point_of(in, i), along_a = v3_sub(point_of(in, i + 1), a);
    trk_vec3 b = point_of(out, j), along_b = v3_sub(point_of(out, j + 1), b), gap = v3_sub(b, a);
    double cross = v3_cross(along_a, along_b).z; /* along_a points against the travel */
    if (cross * finder->turn >= 0)
        return;
    double sign = cross > 0 ? 1 : -1; /* these two are shares of the steps, times |cross| */
    double on_a = sign * v3_cross(gap, along_b).z, on_b = sign * v3_cross(gap, along_a).z;
    /* A mitre's point lies on the other branch, but for rounding. */
    if ((lesser(on_a, on_b) >= 0 && greater(on_a, on_b) <= sign * cross) ||
        (!j && touches(gap, along_a, finder->slack)) ||
        (!i && touches(v3_scale(gap, -1), along_b, finder->slack))) {
        finder->found = true;
        finder->best = (struct crossing){{i, j}};
    }
}

static bool could_be_further(const struct finder *finder, uint32_t i, uint32_t j) {
    return !finder->found || i + j > finder->best.steps[0] + finder->best.steps[1];
}

static inline bool may_cross(const struct finder *finder, const struct part *a,
                             const struct part *b) {
    float slack = (float)finder->slack;
    return !(a->min[0] - slack > b->max[0] || b->min[0] - slack > a->max[0] ||
             a->min[1] - slack > b->max[1] || b->min[1] - slack > a->max[1]) &&
           could_be_further(finder, a->end - 1, b->end - 1);
}

static void intersect(struct finder *finder, const struct part *a, const struct part *b) {
    bool halve_b = b->end - b->first > a->end - a->first;
    const struct part *longer = halve_b ? b : a;
    if (longer->end - longer->first <= FEW_STEPS) {
        for (uint32_t i = a->end; i-- > a->first;)
            for (uint32_t j = b->end; j-- > b->first && could_be_further(finder, i, j);)
                try_steps(finder, i, j);
        return;
    }
    const uint32_t cuts[] = {longer->first, (longer->first + longer->end) / 2, longer->end};
    for (int i = 1; i >= 0; i--) {
        struct part half = part_of(&finder->branches[halve_b], cuts[i], cuts[i + 1]);
        if (may_cross(finder, halve_b ? a : b, &half))
            intersect(finder, halve_b ? a : &half, halve_b ? &half : b);
    }
}

/* The outer half first, then the quarter before it, and so on. */
static int divide(const struct branch *branch, struct part parts[MAX_PARTS]) {
    int count = 0;
    for (uint32_t end = branch->steps; end > 0; end = parts[count++].first) {
        assert(count < MAX_PARTS);
        parts[count] = part_of(branch, end > FEW_STEPS ? end / 2 : 0, end);
    }
    return count;
}

bool tm_cross_branches(const struct branch branches[2], double turn, double slack,
                       struct crossing *crossing) {
    struct finder finder = {.branches = branches, .turn = turn, .slack = slack};
    struct part in[MAX_PARTS], out[MAX_PARTS];
    int in_count = divide(&branches[0], in), out_count = divide(&branches[1], out);
    for (int i = 0; i < in_count; i++)
        for (int j = 0; j < out_count; j++)
            if (may_cross(&finder, &in[i], &out[j]))
                intersect(&finder, &in[i], &out[j]);
    *crossing = finder.best;
    return finder.found;
}
