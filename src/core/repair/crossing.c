/* Intersects two polylines by halving whichever is longer while their boxes overlap. */
#include "core/repair/crossing.h"

#include <string.h>

#include "base/vec3.h"

enum { FEW_STEPS = 3 };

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

/* Two points. */
typedef float corners __attribute__((vector_size(16)));
typedef int32_t corner_bits __attribute__((vector_size(16)));

static corners least_of(corners a, corners b) {
    corner_bits less = a < b;
    return (corners)((less & (corner_bits)a) | (~less & (corner_bits)b));
}

/* Takes two points at a time. */
static struct part part_of(const struct branch *branch, uint32_t first, uint32_t end) {
    corners pair;
    memcpy(&pair, branch->points[end - 1], sizeof pair);
    corners low = pair, high = -pair;
    for (uint32_t i = first; i + 1 < end; i += 2) {
        memcpy(&pair, branch->points[i], sizeof pair);
        low = least_of(low, pair);
        high = least_of(high, -pair);
    }
    corners box = least_of((corners){low[0], low[1], high[0], high[1]},
                           (corners){low[2], low[3], high[2], high[3]});
    return (struct part){first, end, {box[0], box[1]}, {-box[2], -box[3]}};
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

static void intersect(struct finder *finder, const struct part *a, const struct part *b) {
    float slack = (float)finder->slack;
    if (a->min[0] - slack > b->max[0] || b->min[0] - slack > a->max[0] ||
        a->min[1] - slack > b->max[1] || b->min[1] - slack > a->max[1] ||
        !could_be_further(finder, a->end - 1, b->end - 1))
        return;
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
        intersect(finder, halve_b ? a : &half, halve_b ? &half : b);
    }
}

bool tm_cross_branches(const struct branch branches[2], double turn, double slack,
                       struct crossing *crossing) {
    if (!branches[0].steps || !branches[1].steps)
        return false;
    struct finder finder = {.branches = branches, .turn = turn, .slack = slack};
    struct part in = part_of(&branches[0], 0, branches[0].steps);
    struct part out = part_of(&branches[1], 0, branches[1].steps);
    intersect(&finder, &in, &out);
    *crossing = finder.best;
    return finder.found;
}
