/* Judges whether a mend is safe.
 *
 * It is judged against the opposite edge as that was swept. So it is refused where that edge folds:
 * then no cut can move it, and only another mend can. In plan, a trim only moves an edge along
 * itself, so two opposite ones agree; for two that change heights, see mends.c. */
#include "core/chunk/contains.h"
#include "core/repair/mend.h"

#define SLIVER_STEPS 2 /* of the lattice */
/* The least cosine between a triangle and the track's normal, which is known less well at a corner.
 */
#define LEAST_FACING 0.002
#define LEAST_FACING_AT_CORNER 0.25
#define INWARDS 0.02 /* of its section: a loop may poke this far out of the track */

enum { CLEAR_STEPS = 2 }; /* past either end, as a cut moves the section beside its quad */

/* Keeps the span that it last needed. */
struct normal_finder {
    const struct span_store *spans;
    size_t loaded;
    struct span span;
    double least_facing; /* for the last normal */
};

static trk_vec3 span_normal(struct normal_finder *finder, size_t span, double t) {
    if (!(finder->spans->flags[span] & (SPAN_TILTED | SPAN_OWN_FRAME)))
        return (trk_vec3){0, 0, 1};
    if (span != finder->loaded)
        tm_store_load_span(finder->spans, span, &finder->span);
    finder->loaded = span;
    return tm_span_frame(&finder->span, t).normal;
}

/* Near enough to the section's own, which is not kept. */
static trk_vec3 normal_at(struct normal_finder *finder, const struct cursor *cursor) {
    double t;
    size_t span = span_at_cursor(finder->spans, cursor, &t);
    trk_vec3 normal = span_normal(finder, span, t);
    finder->least_facing = LEAST_FACING;
    if (t > 0 || !(finder->spans->flags[span] & (SPAN_MITRE | SPAN_BEVEL)))
        return normal;
    finder->least_facing = LEAST_FACING_AT_CORNER;
    return v3_unit(
        v3_add(normal, span_normal(finder, store_live_span(finder->spans, span, false), 1)));
}

/* Rounding can turn over a triangle that is a step or two high. */
static bool faces_up(trk_vec3 a, trk_vec3 b, trk_vec3 c, trk_vec3 normal, double least,
                     double step) {
    trk_vec3 ab = v3_sub(b, a), ac = v3_sub(c, a), area = v3_cross(ab, ac);
    double facing = v3_dot(area, normal), squared = v3_dot(area, area);
    return (facing > 0 && facing * facing >= least * least * squared) ||
           squared <=
               SLIVER_STEPS * SLIVER_STEPS * step * step * greater(v3_dot(ab, ab), v3_dot(ac, ac));
}

/* The tips of a fold, which a trim takes away, and which must still be covered after it. */
struct tips {
    trk_vec3 points[2];
    bool covered[2];
};

/* Each section is its left point and then its right. */
static void cover_tips(struct tips *tips, const trk_vec3 near[2], const trk_vec3 far[2]) {
    const trk_vec3 corners[4] = {near[0], near[1], far[0], far[1]};
    struct contact contact;
    for (int i = 0; i < 2; i++)
        for (int first = 0; first < 2 && !tips->covered[i]; first++)
            tips->covered[i] =
                triangle_holds(corners + first, tips->points[i].x, tips->points[i].y, &contact);
}

static void section_at(const struct cursor *cursor, int edge, trk_vec3 points[2]) {
    for (int side = 0; side < 2; side++)
        points[side] = edge_point_at(cursor, (edge & ~1) + side);
}

/* By the unfolded quads within reach, on one side of a trim. */
static void cover_tips_beside(const struct fold *fold, struct tips *tips, struct cursor cursor,
                              bool forwards) {
    for (int steps = 0; steps < MAX_BRANCH_STEPS && !(tips->covered[0] && tips->covered[1]);
         steps++) {
        if (!make_way(fold->mesh->tree, &cursor, forwards) || !is_within_reach(fold, &cursor))
            return;
        bool folded = next_step_is_backward(&cursor, fold->edge, forwards) ||
                      next_step_is_backward(&cursor, fold->edge ^ 1, forwards);
        trk_vec3 sections[2][2];
        section_at(&cursor, fold->edge, sections[!forwards]);
        cursor.section += forwards ? 1 : UINT32_MAX;
        section_at(&cursor, fold->edge, sections[forwards]);
        if (!folded)
            cover_tips(tips, sections[0], sections[1]);
    }
}

bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold) {
    const struct swept_mesh *mesh = edge->mesh;
    int own = mend->edge, side = own % 2;
    if (!is_clear(mesh->tree, mend->start, own ^ 1, false, CLEAR_STEPS) ||
        !is_clear(mesh->tree, mend->start, own ^ 1, true,
                  mend->end - number_at(&mend->start) + CLEAR_STEPS))
        return false;
    struct tips tips = {.covered = {!fold, !fold}};
    for (int i = 0; i < 2 && fold; i++)
        tips.points[i] = v3_lerp(edge_point_at(&fold->ends[i], own),
                                 edge_point_at(&fold->ends[i], own ^ 1), INWARDS);
    struct normal_finder finder = {.spans = mesh->spans, .loaded = NO_SPAN};
    struct mended_edge walk = start_of_mend(edge, mend);
    trk_vec3 near[2], far[2], normal = normal_at(&finder, &walk.cursor);
    near[side] = walk.point;
    near[!side] = edge_point_at(&walk.cursor, own ^ 1);
    while (number_at(&walk.cursor) < mend->end) {
        step_along_mend(edge, mend, &walk);
        far[side] = walk.point;
        far[!side] = edge_point_at(&walk.cursor, own ^ 1);
        if (!faces_up(near[0], near[1], far[0], normal, finder.least_facing,
                      mesh->settings->scale.step))
            return false;
        normal = normal_at(&finder, &walk.cursor);
        if (!faces_up(near[1], far[1], far[0], normal, finder.least_facing,
                      mesh->settings->scale.step))
            return false;
        cover_tips(&tips, near, far);
        memcpy(near, far, sizeof near);
    }
    if (!fold)
        return true;
    cover_tips_beside(fold, &tips, mend->start, false);
    cover_tips_beside(fold, &tips, walk.cursor, true);
    return tips.covered[0] && tips.covered[1];
}
