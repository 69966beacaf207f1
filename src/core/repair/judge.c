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

/* The cosine of the tilt at which a triangle still faces as any span does that is neither steep nor
 * banked. */
#define PLAIN_FACING 0.7

/* Keeps the span that it last needed. */
struct normal_finder {
    const struct span_store *spans;
    size_t loaded;
    struct span span;
};

/* It need not be a unit vector. */
static trk_vec3 span_normal(struct normal_finder *finder, size_t span, double t) {
    uint32_t flags = finder->spans->flags[span];
    if (!(flags & (SPAN_TILTED | SPAN_OWN_FRAME)))
        return (trk_vec3){0, 0, 1};
    if (span != finder->loaded)
        tm_store_load_span(finder->spans, span, &finder->span);
    finder->loaded = span;
    trk_vec3 v = span_velocity(&finder->span, t);
    double plan = v.x * v.x + v.y * v.y, least = UNSURE * finder->span.reach;
    if (flags & (SPAN_BANKED | SPAN_OWN_FRAME) || plan < least * least)
        return tm_span_frame(&finder->span, t).normal;
    return (trk_vec3){-v.z * v.x, -v.z * v.y, plan};
}

/* Against a normal that is near enough to the section's own, which is not kept. */
static bool faces_as_section(struct normal_finder *finder, const struct cursor *cursor,
                             trk_vec3 area) {
    double t, least = LEAST_FACING;
    size_t span = span_at_cursor(finder->spans, cursor, &t);
    uint32_t flags = finder->spans->flags[span];
    trk_vec3 normal = span_normal(finder, span, t);
    if (t == 0 && flags & (SPAN_MITRE | SPAN_BEVEL)) {
        size_t before = store_live_span(finder->spans, span, false);
        normal = v3_add(v3_unit(normal), v3_unit(span_normal(finder, before, 1)));
        least = LEAST_FACING_AT_CORNER;
    }
    double facing = v3_dot(area, normal);
    return facing > 0 && (area.z >= 0 || flags & SPAN_ANY_FRAME) &&
           facing * facing >= least * least * v3_dot(area, area) * v3_dot(normal, normal);
}

/* The triangle has two corners in the section at `cursor`. Rounding can turn over one that is a
 * step or two high. */
static inline bool faces_up(struct normal_finder *finder, const struct cursor *cursor, trk_vec3 a,
                            trk_vec3 b, trk_vec3 c, double step) {
    trk_vec3 ab = v3_sub(b, a), ac = v3_sub(c, a), area = v3_cross(ab, ac);
    double squared = v3_dot(area, area);
    return (!(cursor->chunk->span_flags & (SPAN_STEEP | SPAN_BANKED | SPAN_OWN_FRAME)) &&
            area.z * fabs(area.z) >= PLAIN_FACING * PLAIN_FACING * squared) ||
           squared <= SLIVER_STEPS * SLIVER_STEPS * step * step *
                          greater(v3_dot(ab, ab), v3_dot(ac, ac)) ||
           faces_as_section(finder, cursor, area);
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
    if (chunk->span_flags & (SPAN_TILTED | SPAN_OWN_FRAME) || spoke.z != 0)
        return 0;
    const trk_vec3 to_tips[2] = {v3_sub(tips->points[0], trim->point),
                                 v3_sub(tips->points[1], trim->point)};
    double turn = trim->edge % 2 ? -1 : 1;
    uint32_t section = cursor->section, end = (uint32_t)(trim->end - cursor->offset);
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
    struct mended_edge mended;
    start_of_mend(edge, mend, &mended);
    struct cursor *cursor = &mended.walk.cursor;
    trk_vec3 near[2], far[2];
    near[side] = mended.walk.point;
    near[!side] = edge_point_at(cursor, own ^ 1);
    double step = mesh->settings->scale.step;
    while (number_at(cursor) < mend->end) {
        if (!mend->is_ramp && number_at(cursor) > number_at(&mend->start)) {
            cursor->section += plain_fan_steps(mend, cursor, &tips);
            near[!side] = edge_point_at(cursor, own ^ 1);
        }
        prepare_step(mesh->tree, cursor, true);
        const struct cursor base = *cursor;
        step_along_mend(edge, mend, &mended);
        far[side] = mended.walk.point;
        far[!side] = edge_point_at(cursor, own ^ 1);
        if (!faces_up(&finder, &base, near[0], near[1], far[0], step) ||
            !faces_up(&finder, cursor, near[1], far[1], far[0], step))
            return false;
        cover_tips(&tips, near, far);
        memcpy(near, far, sizeof near);
    }
    return !fold || are_tips_covered(fold, &tips, (struct cursor[]){mend->start, *cursor});
}
