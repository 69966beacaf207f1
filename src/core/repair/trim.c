/* Finds where a folded edge crosses itself. The search ends where the opposite edge folds, as no
 * trim may reach there, so on a noisy line it takes only a few steps. */
#include "core/repair/mend.h"

#define SLACK_STEPS 2 /* of the lattice */
#define MOST_GAP 0.5  /* widths between the heights of the two passes */

enum { FIRST_WINDOW = 4, MOST_OTHER_FOLDS = 8 };

/* Lists the edge beyond one end of a fold, a window at a time. */
struct gatherer {
    struct cursor cursor;
    bool forwards, in_fold, stopped;
    int other_folds;
};

/* How many of the next `most` steps start within the fold's reach. */
static uint32_t steps_within_reach(const struct fold *fold, const struct gatherer *gatherer,
                                   uint32_t most) {
    uint32_t low = 0;
    for (uint32_t tried = most; low < most; tried = (low + most + 1) / 2) {
        struct cursor last =
            moved(fold->mesh->tree, gatherer->cursor, tried - 1, gatherer->forwards);
        if (is_within_reach(fold, &last))
            low = tried;
        else
            most = tried - 1;
    }
    return low;
}

static bool may_take_step(struct gatherer *gatherer, int edge) {
    if (next_step_is_backward(&gatherer->cursor, edge ^ 1, gatherer->forwards))
        return false;
    bool in_fold = next_step_is_backward(&gatherer->cursor, edge, gatherer->forwards);
    gatherer->other_folds += in_fold && !gatherer->in_fold;
    gatherer->in_fold = in_fold;
    return gatherer->other_folds <= MOST_OTHER_FOLDS;
}

static void set_point(float point[2], const struct cursor *cursor, int edge, trk_vec3 origin) {
    trk_vec3 offset = v3_sub(edge_point_at(cursor, edge), origin);
    point[0] = (float)offset.x;
    point[1] = (float)offset.y;
}

/* How many of the next `most` steps are in the cursor's word of marks, and fold on neither edge. */
static uint32_t count_clear_steps(const struct cursor *cursor, int edge, bool forwards,
                                  uint32_t most) {
    const struct chunk *chunk = cursor->chunk;
    uint32_t quad = cursor->section - !forwards, bit = quad % 64;
    uint32_t count = forwards ? chunk->content.quad_count - quad : quad + 1;
    if (chunk->folded) {
        const uint64_t *backward = chunk->marks[quad / 64].backward;
        uint64_t folds = backward[edge] | backward[edge ^ 1];
        folds = forwards ? folds >> bit : folds << (63 - bit);
        uint32_t clear = !folds     ? (forwards ? 64 - bit : bit + 1)
                         : forwards ? (uint32_t)__builtin_ctzll(folds)
                                    : (uint32_t)__builtin_clzll(folds);
        count = clear < count ? clear : count;
    }
    return count < most ? count : most;
}

/* Those after the first. With a constant `way`, the loop is vectorised. */
static inline void copy_points(float (*restrict points)[2], const float *x, const float *y,
                               trk_vec3 shift, ptrdiff_t count, ptrdiff_t way) {
    for (ptrdiff_t i = 1; i <= count; i++) {
        points[i][0] = (float)(x[i * way] + shift.x);
        points[i][1] = (float)(y[i * way] + shift.y);
    }
}

/* Adds `count` steps of the cursor's chunk to a branch. */
static void add_steps(struct gatherer *gatherer, int edge, trk_vec3 origin, uint32_t count,
                      struct branch *branch) {
    const struct chunk *chunk = gatherer->cursor.chunk;
    const float *x = swept_points(&gatherer->cursor, edge), *y = x + chunk->stride;
    trk_vec3 shift = v3_sub(chunk->origin, origin); /* exact, as both are on the lattice */
    if (gatherer->forwards)
        copy_points(branch->points + branch->steps, x, y, shift, count, 1);
    else
        copy_points(branch->points + branch->steps, x, y, shift, count, -1);
    gatherer->cursor.section += gatherer->forwards ? count : -count;
    branch->steps += count;
}

static void gather(const struct fold *fold, struct gatherer *gatherer, trk_vec3 origin,
                   uint32_t window, struct branch *branch) {
    if (gatherer->stopped)
        return;
    uint32_t end = branch->steps + steps_within_reach(fold, gatherer, window - branch->steps);
    while (branch->steps < end &&
           prepare_step(fold->mesh->tree, &gatherer->cursor, gatherer->forwards) &&
           may_take_step(gatherer, fold->edge)) {
        uint32_t count = gatherer->in_fold
                             ? 1
                             : count_clear_steps(&gatherer->cursor, fold->edge, gatherer->forwards,
                                                 end - branch->steps);
        assert(count > 0);
        add_steps(gatherer, fold->edge, origin, count, branch);
    }
    gatherer->stopped = branch->steps < window || window == MAX_BRANCH_STEPS;
}

/* Looks in a window that grows until it is twice the size of what it finds. The cost so follows
 * the size of the fold, and one fold inside another does not hide it. */
static bool find_crossing(const struct fold *fold, double turn, struct crossing *crossing) {
    struct branch branches[2];
    struct gatherer gatherers[2];
    trk_vec3 origin = edge_point_at(&fold->ends[0], fold->edge);
    for (int i = 0; i < 2; i++) {
        gatherers[i] = (struct gatherer){.cursor = fold->ends[i], .forwards = i};
        branches[i].steps = 0;
        set_point(branches[i].points[0], &fold->ends[i], fold->edge, origin);
    }
    uint32_t length = (uint32_t)(number_at(&fold->ends[1]) - number_at(&fold->ends[0]));
    for (uint32_t window = FIRST_WINDOW + 2 * length;;) {
        window = window < MAX_BRANCH_STEPS ? window : MAX_BRANCH_STEPS;
        for (int i = 0; i < 2; i++)
            gather(fold, &gatherers[i], origin, window, &branches[i]);
        double slack = SLACK_STEPS * fold->mesh->settings->scale.step;
        bool found = tm_cross_branches(branches, turn, slack, crossing), settled = true;
        for (int i = 0; i < 2; i++)
            settled &= gatherers[i].stopped || (found && 2 * crossing->steps[i] < window);
        if (settled)
            return found;
        window *= found ? 2 : 4;
    }
}

static double share_of_nearest(trk_vec3 point, const trk_vec3 step[2]) {
    trk_vec3 along = {step[1].x - step[0].x, step[1].y - step[0].y, 0};
    return clamp(v3_dot(v3_sub(point, step[0]), along) / v3_dot(along, along), 0, 1);
}

/* The shares at which two steps meet in plan. They come from the steps alone, in doubles, so every
 * fold within one trim gives the same. Steps that only touch do so at the start of one. */
static void meet(trk_vec3 steps[2][2], double shares[2]) {
    trk_vec3 a = v3_sub(steps[0][1], steps[0][0]), b = v3_sub(steps[1][1], steps[1][0]);
    trk_vec3 gap = v3_sub(steps[1][0], steps[0][0]);
    shares[0] = v3_cross(gap, b).z / v3_cross(a, b).z;
    shares[1] = v3_cross(gap, a).z / v3_cross(a, b).z;
    if (shares[0] >= 0 && shares[0] <= 1 && shares[1] >= 0 && shares[1] <= 1)
        return;
    double misses[2];
    for (int i = 0; i < 2; i++) {
        shares[i] = share_of_nearest(steps[!i][0], steps[i]);
        trk_vec3 miss = v3_sub(v3_lerp(steps[i][0], steps[i][1], shares[i]), steps[!i][0]);
        misses[i] = hypot(miss.x, miss.y);
    }
    shares[misses[0] < misses[1]] = 0;
}

static bool is_upright(const struct fold *fold) {
    if (!(fold->mesh->spans->flags[fold->span] & SPAN_ANY_FRAME))
        return true;
    struct span span;
    tm_store_load_span(fold->mesh->spans, fold->span, &span);
    return tm_span_frame(&span, fold->t).normal.z > 0;
}

/* A steep tangle is noise in the height, where a trim seldom has a sound fan. */
static bool is_noise(const struct fold *fold) {
    const uint32_t both = SPAN_TANGLED | SPAN_STEEP;
    return (fold->mesh->spans->flags[fold->span] & both) == both;
}

/* So coarse that adding a section's number to it is exact. */
static double coarse_share(double share) {
    return nearest_whole(share * 0x1p20) * 0x1p-20;
}

bool tm_find_trim(const struct fold *fold, struct mend *trim) {
    const struct tree *tree = fold->mesh->tree;
    int32_t length = number_at(&fold->ends[1]) - number_at(&fold->ends[0]);
    struct crossing crossing;
    if (is_noise(fold) || !is_unfolded(tree, fold->ends[0], fold->edge ^ 1, true, length) ||
        !find_crossing(fold, is_upright(fold) == (fold->edge % 2 == 0) ? 1 : -1, &crossing))
        return false;

    struct cursor inner[2], outer[2];
    trk_vec3 steps[2][2], points[2];
    double shares[2];
    for (int i = 0; i < 2; i++) {
        inner[i] = moved(tree, fold->ends[i], crossing.steps[i], i);
        outer[i] = moved(tree, inner[i], 1, i);
        if (!is_unfolded(tree, inner[i], fold->edge, i, 1))
            return false;
        steps[i][0] = edge_point_at(&inner[i], fold->edge);
        steps[i][1] = edge_point_at(&outer[i], fold->edge);
    }
    meet(steps, shares);
    for (int i = 0; i < 2; i++)
        points[i] = v3_lerp(steps[i][0], steps[i][1], shares[i]);
    if (fabs(points[0].z - points[1].z) > MOST_GAP * fold->width)
        return false; /* one passes over the other */
    trk_vec3 point = shares[0] == 0   ? points[0]
                     : shares[1] == 0 ? points[1]
                                      : v3_lerp(points[0], points[1], 0.5);
    point.z = (points[0].z + points[1].z) / 2;
    *trim = (struct mend){.edge = fold->edge,
                          .start = outer[0],
                          .end = number_at(&outer[1]),
                          .from = number_at(&inner[0]) - coarse_share(shares[0]),
                          .to = number_at(&inner[1]) + coarse_share(shares[1]),
                          .fold = number_at(&fold->ends[0]),
                          .changes_height = points[0].z != points[1].z,
                          .point = on_lattice(point, fold->mesh->settings->scale.step)};
    return tm_mend_is_sound(&(struct trimmed_edge){fold->mesh, fold->edge, {trim, 1}}, trim, fold);
}
