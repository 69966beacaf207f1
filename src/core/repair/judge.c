/* Judges whether a mend is safe.
 *
 * It is judged against the opposite edge as that was swept. So it is refused where that edge folds:
 * then no cut can move it, and only another mend can. In plan, a trim only moves an edge along
 * itself, so two opposite ones agree; for two that change heights, see list.c. */
#include "core/chunk/contains.h"
#include "core/repair/mend.h"

#define LANES 4
#include "core/kernel/wide3.h"

#define SLIVER_STEPS 2 /* of the lattice */
/* The least cosine between a triangle and the track's normal, which is known less well at a corner.
 */
#define LEAST_FACING 0.002
#define LEAST_FACING_AT_CORNER 0.25
#define INWARDS 0.02 /* of its section: a loop may poke this far out of the track */

enum { CLEAR_STEPS = 2 }; /* past either end, as a cut moves the section beside its quad */

/* The cosine of the tilt at which a triangle still faces as any span does that is neither steep nor
 * banked, and has no corner. */
#define PLAIN_FACING 0.7f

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

/* ---- A part of a mend, four quads at a time -------------------------------------------------- */

struct judge {
    const struct trimmed_edge *edge;
    const struct mend *mend;
    struct normal_finder finder;
    struct tips tips;
    double width; /* at the tips */
    struct mended_part part;
};

/* The left point and then the right, of the sections from one of the part's. */
static inline void load_sections(const struct judge *judge, uint32_t first, wide3 points[2]) {
    const struct mended_part *part = &judge->part;
    const float *other = swept_points(&part->start, judge->mend->edge ^ 1) + first;
    size_t stride = part->start.chunk->stride;
    wide3 own = w3_of(wide_load(part->points[0] + first), wide_load(part->points[1] + first),
                      wide_load(part->points[2] + first));
    wide3 opposite =
        w3_of(wide_load(other), wide_load(other + stride), wide_load(other + 2 * stride));
    points[0] = judge->mend->edge % 2 ? opposite : own;
    points[1] = judge->mend->edge % 2 ? own : opposite;
}

static trk_vec3 lane_of(wide3 a, int lane) {
    return (trk_vec3){a.x[lane], a.y[lane], a.z[lane]};
}

/* The triangles have two corners in the sections from `first` of the part. Rounding can turn over
 * one that is a step or two high. */
static inline bool face_up(struct judge *judge, uint32_t first, uint32_t lanes, wide3 ab,
                           wide3 ac) {
    const struct cursor *start = &judge->part.start;
    float height = (float)(SLIVER_STEPS * judge->edge->mesh->settings->scale.step);
    wide3 area = w3_cross(ab, ac);
    wide squared = w3_dot(area, area);
    lanes &= wide_bits(squared > height * height * wide_max(w3_dot(ab, ab), w3_dot(ac, ac)));
    if (!(start->chunk->span_flags & (SPAN_STEEP | SPAN_BANKED | SPAN_OWN_FRAME | SPAN_CORNER)))
        lanes &= wide_bits(area.z * wide_abs(area.z) < PLAIN_FACING * PLAIN_FACING * squared);
    for (; lanes; lanes &= lanes - 1) {
        struct cursor cursor = *start;
        cursor.section += first + (uint32_t)__builtin_ctz(lanes);
        prepare_step(judge->edge->mesh->tree, &cursor,
                     true); /* a joint is known to the next chunk */
        if (!faces_as_section(&judge->finder, &cursor, lane_of(area, __builtin_ctz(lanes))))
            return false;
    }
    return true;
}

static inline wide side_of_sections(const wide3 section[2], wide3 point) {
    return w3_cross(w3_sub(section[0], point), w3_sub(section[1], point)).z;
}

static inline void cover_tips_by_quads(struct judge *judge, uint32_t lanes, const wide3 near[2],
                                       const wide3 far[2]) {
    trk_vec3 origin = judge->part.start.chunk->origin;
    /* Floats may put a tip that is this near to a section on its other side. */
    float doubt = (float)(SLIVER_STEPS * judge->edge->mesh->settings->scale.step * judge->width);
    uint32_t between = 0;
    for (int i = 0; i < 2; i++) {
        trk_vec3 tip = v3_sub(judge->tips.points[i], origin);
        wide3 point = w3_flat(wide_all((float)tip.x), wide_all((float)tip.y));
        wide a = side_of_sections(near, point), b = side_of_sections(far, point);
        between |= judge->tips.covered[i]
                       ? 0
                       : wide_bits((wide_min(a, b) <= doubt) & (wide_max(a, b) >= -doubt));
    }
    for (lanes &= between; lanes; lanes &= lanes - 1) {
        trk_vec3 corners[4];
        for (int i = 0; i < 4; i++)
            corners[i] = v3_add(origin, lane_of((i < 2 ? near : far)[i % 2], __builtin_ctz(lanes)));
        cover_tips(&judge->tips, corners, corners + 2);
    }
}

static bool is_part_sound(struct judge *judge) {
    for (uint32_t i = 0; i < judge->part.steps; i += LANES) {
        uint32_t left = judge->part.steps - i, lanes = (1U << (left < LANES ? left : LANES)) - 1;
        wide3 near[2], far[2];
        load_sections(judge, i, near);
        load_sections(judge, i + 1, far);
        if (!face_up(judge, i, lanes, w3_sub(near[1], near[0]), w3_sub(far[0], near[0])) ||
            !face_up(judge, i + 1, lanes, w3_sub(far[1], near[1]), w3_sub(far[0], near[1])))
            return false;
        if (!judge->tips.covered[0] || !judge->tips.covered[1])
            cover_tips_by_quads(judge, lanes, near, far);
    }
    return true;
}

bool tm_mend_is_sound(const struct trimmed_edge *edge, const struct mend *mend,
                      const struct fold *fold) {
    const struct swept_mesh *mesh = edge->mesh;
    int own = mend->edge;
    if (!is_unfolded(mesh->tree, mend->start, own ^ 1, false, CLEAR_STEPS) ||
        !is_unfolded(mesh->tree, mend->start, own ^ 1, true,
                     mend->end - number_at(&mend->start) + CLEAR_STEPS))
        return false;
    struct judge judge; /* too large to clear */
    judge.edge = edge;
    judge.mend = mend;
    judge.finder.spans = mesh->spans;
    judge.finder.loaded = NO_SPAN;
    judge.width = fold ? fold->width : 0;
    judge.tips = (struct tips){.covered = {!fold, !fold}};
    for (int i = 0; i < 2 && fold; i++)
        judge.tips.points[i] = v3_lerp(edge_point_at(&fold->ends[i], own),
                                       edge_point_at(&fold->ends[i], own ^ 1), INWARDS);
    for (start_parts(mend, &judge.part); tm_next_part(edge, mend, &judge.part);)
        if (!is_part_sound(&judge))
            return false;
    return !fold ||
           are_tips_covered(fold, &judge.tips, (struct cursor[]){mend->start, judge.part.start});
}
