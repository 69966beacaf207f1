/* Where the two branches of a folded edge cross in plan. */
#ifndef CORE_REPAIR_CROSSING_H
#define CORE_REPAIR_CROSSING_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BRANCH_STEPS = 4096 };

/* The edge before or after a fold, listed from the fold outwards. */
struct branch {
    uint32_t steps;
    float points[MAX_BRANCH_STEPS + 1][2];
};

struct crossing {
    uint32_t steps[2]; /* out along each branch, before the step that crosses */
};

/* Finds the outermost crossing at which the edge, coming in along the first branch and leaving by
 * the second, turns the way of `turn`: positive is to the left. A branch that starts within `slack`
 * of the other crosses it there. */
bool tm_cross_branches(const struct branch branches[2], double turn, double slack,
                       struct crossing *crossing);

#endif
