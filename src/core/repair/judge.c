/* Judges whether a mend is safe.
 *
 * It is judged against the opposite edge as that was swept. So it is refused where that edge folds:
 * then no cut can move it, and only another mend can. In plan, a trim only moves an edge along
 * itself, so two opposite ones agree; for two that change heights, see list.c. */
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
static inline trk_vec3 normal_at(struct normal_finder *finder, const struct cursor *cursor) {
    finder->least_facing = LEAST_FACING;
    if (cursor->chunk->level)
        return (trk_vec3){0, 0, 1};
    double t;
    size_t span = span_at_cursor(finder->spans, cursor, &t);
    trk_vec3 normal = span_normal(finder, span, t);
    if (t > 0 || !(finder->spans->flags[span] & (SPAN_MITRE | SPAN_BEVEL)))
        return normal;
    finder->least_facing = LEAST_FACING_AT_CORNER;
    return v3_unit(
        v3_add(normal, span_normal(finder, store_live_span(finder->spans, span, false), 1)));
}

/* Rounding can turn over a triangle that is a step or two high. */
static inline bool faces_up(trk_vec3 a, trk_vec3 b, trk_vec3 c, trk_vec3 normal, double least,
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

static inline double side_of_section(const trk_vec3 section[2], trk_vec3 point) {
    return v3_cross(v3_sub(section[0], point), v3_sub(section[1], point)).z;
}

/* Each section is its left point and then its right. */
static inline void cover_tips(struct tips *tips, const trk_vec3 near[2], const trk_vec3 far[2]) {
    for (int i = 0; i < 2; i++) {
        trk_vec3 tip = tips->points[i];
        if (tips->covered[i] || side_of_section(near, tip) * side_of_section(far, tip) > 0)
            continue;
        const trk_vec3 corners[4] = {near[0], near[1], far[0], far[1]};
        struct contact contact;
        tips->covered[i] = triangle_holds(corners, tip.x, tip.y, &contact) ||
                           triangle_holds(corners + 1, tip.x, tip.y, &contact);
    }
}

static void section_at(const struct cursor *cursor, int edge, trk_vec3 points[2]) {
    for (int side = 0; side < 2; side++)
        points[side] = edge_point_at(cursor, (edge & ~1) + side);
}

/* By the next quad, unless it is folded. Returns false if there is none within reach. */
static bool cover_tips_by_next(const struct fold *fold, struct tips *tips, struct cursor *cursor,
                               bool forwards) {
    if (!prepare_step(fold->mesh->tree, cursor, forwards) || !is_within_reach(fold, cursor))
        return false;
    bool folded = next_step_is_backward(cursor, fold->edge, forwards) ||
                  next_step_is_backward(cursor, fold->edge ^ 1, forwards);
    trk_vec3 sections[2][2];
    section_at(cursor, fold->edge, sections[!forwards]);
    cursor->section += forwards ? 1 : UINT32_MAX;
    section_at(cursor, fold->edge, sections[forwards]);
    if (!folded)
        cover_tips(tips, sections[0], sections[1]);
    return true;
}

/* Looks outwards from both ends of a trim in turn. */
static bool are_tips_covered(const struct fold *fold, struct tips *tips, struct cursor ends[2]) {
    bool has_more[2] = {true, true};
    for (int turn = 0; !tips->covered[0] || !tips->covered[1]; turn++) {
        bool forwards = turn % 2;
        if (turn == 2 * MAX_BRANCH_STEPS || !(has_more[0] || has_more[1]))
            return false;
        has_more[forwards] =
            has_more[forwards] && cover_tips_by_next(fold, tips, &ends[forwards], forwards);
    }
    return true;
}

/* On level ground, most of a trim's fan plainly faces up and holds no tip. Returns how many such
 * steps follow a cursor within it. */
static uint32_t plain_fan_steps(const struct mend *trim, const struct cursor *cursor,
                                const struct tips *tips) {
    const struct chunk *chunk = cursor->chunk;
    const float *edges = chunk_swept_edges(chunk);
    int opposite = trim->edge ^ 1;
    trk_vec3 hub = v3_sub(trim->point, chunk->origin);
    trk_vec3 spoke = v3_sub(chunk_point(chunk, edges, opposite, cursor->section), hub);
    if (!chunk->level || spoke.z != 0)
        return 0;
    const trk_vec3 to_tips[2] = {v3_sub(tips->points[0], trim->point),
                                 v3_sub(tips->points[1], trim->point)};
    double turn = trim->edge % 2 ? -1 : 1;
    uint32_t section = cursor->section, end = (uint32_t)(trim->end - cursor->offset);
    /* A chunk's last section is the next one's, which may not be level. */
    for (end = end < chunk->content.quad_count ? end : chunk->content.quad_count; section + 1 < end;
         section++) {
        trk_vec3 next = v3_sub(chunk_point(chunk, edges, opposite, section + 1), hub);
        bool is_plain = turn * v3_cross(spoke, next).z > 0;
        for (int i = 0; i < 2; i++)
            is_plain =
                is_plain && (tips->covered[i] ||
                             v3_cross(spoke, to_tips[i]).z * v3_cross(next, to_tips[i]).z > 0);
        if (!is_plain)
            break;
        spoke = next;
    }
    return section - cursor->section;
}

bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold) {
    const struct swept_mesh *mesh = edge->mesh;
    int own = mend->edge, side = own % 2;
    if (!is_unfolded(mesh->tree, mend->start, own ^ 1, false, CLEAR_STEPS) ||
        !is_unfolded(mesh->tree, mend->start, own ^ 1, true,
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
    double step = mesh->settings->scale.step;
    while (number_at(&walk.cursor) < mend->end) {
        if (!mend->is_ramp && number_at(&walk.cursor) > number_at(&mend->start)) {
            walk.cursor.section += plain_fan_steps(mend, &walk.cursor, &tips);
            near[!side] = edge_point_at(&walk.cursor, own ^ 1);
        }
        step_along_mend(edge, mend, &walk);
        far[side] = walk.point;
        far[!side] = edge_point_at(&walk.cursor, own ^ 1);
        if (!faces_up(near[0], near[1], far[0], normal, finder.least_facing, step))
            return false;
        normal = normal_at(&finder, &walk.cursor);
        if (!faces_up(near[1], far[1], far[0], normal, finder.least_facing, step))
            return false;
        cover_tips(&tips, near, far);
        memcpy(near, far, sizeof near);
    }
    return !fold || are_tips_covered(fold, &tips, (struct cursor[]){mend->start, walk.cursor});
}
