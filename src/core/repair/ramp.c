/* Eases the height of an edge that climbs or drops where it hardly advances.
 *
 * Inside a tight bend the edge makes the whole bend's climb in a short way, or all at once at a
 * trim. Each of its steps is the side of a triangle that reaches right across the track, so a wheel
 * anywhere would meet that slope. A ramp widens the stretch until an even slope along it is gentle.
 * It changes only heights, so what is covered in plan stays as it is. */
#include "core/repair/mend.h"

#define GENTLE_SLOPE 0.12 /* over the centre line's own */
#define LONG_STEP 0.5     /* widths; a ramp would flatten what a longer step spans */
#define LONGEST_RAMP 2    /* widths */

struct stretch {
    struct cursor ends[2];
    trk_vec3 points[2];
    double length;   /* in plan, along the edge */
    double steepest; /* of its steps, as a rise above what the allowed slope gives */
    double longest;
};

/* Infinite where heights are not to be touched. */
static double allowed_slope(const struct span_store *spans, size_t span) {
    if (spans->flags[span] & (SPAN_STEEP | SPAN_OWN_FRAME))
        return INFINITY;
    const double *heights = store_values(spans, VALUE_Z);
    return GENTLE_SLOPE + fabs(heights[store_next_knot(spans, span)] - heights[span]) /
                              store_values(spans, VALUE_LENGTH)[span];
}

/* Whether the next step is folded and has no trim, so that a cut may move one of its ends. */
static bool meets_cut(const struct trimmed_edge *edge, struct cursor cursor, bool forwards) {
    return prepare_step(edge->mesh->tree, &cursor, forwards) &&
           next_step_is_backward(&cursor, edge->edge, forwards) &&
           !trim_at(edge, number_at(&cursor));
}

/* Takes in one more step. Returns false at an open end, or before a cut. */
static bool grow(const struct trimmed_edge *edge, struct stretch *stretch, double slope,
                 bool forwards) {
    struct cursor *end = &stretch->ends[forwards];
    if (meets_cut(edge, *end, forwards) || !prepare_step(edge->mesh->tree, end, forwards))
        return false;
    end->section += forwards ? 1 : UINT32_MAX;
    trk_vec3 point = trimmed_point_at(edge, end);
    double run = plan_distance(point, stretch->points[forwards]);
    stretch->steepest =
        greater(fabs(point.z - stretch->points[forwards].z) - slope * run, stretch->steepest);
    stretch->longest = greater(run, stretch->longest);
    stretch->points[forwards] = point;
    stretch->length += run;
    return !meets_cut(edge, *end, forwards);
}

static bool measure(const struct trimmed_edge *edge, struct cursor start, int32_t end, double slope,
                    struct stretch *stretch) {
    trk_vec3 point = trimmed_point_at(edge, &start);
    *stretch = (struct stretch){.ends = {start, start}, .points = {point, point}};
    bool clear = !meets_cut(edge, start, false);
    while (clear && number_at(&stretch->ends[1]) < end)
        clear = grow(edge, stretch, slope, true);
    return clear;
}

/* Takes in one more step, if the ramp or that step is too steep. */
static bool widen(const struct trimmed_edge *edge, const struct fold *fold, struct stretch *stretch,
                  double slope, bool forwards) {
    struct stretch wider = *stretch;
    wider.steepest = wider.longest = 0;
    bool too_steep = fabs(stretch->points[1].z - stretch->points[0].z) > slope * stretch->length;
    if (!grow(edge, &wider, slope, forwards) || !is_within_reach(fold, &wider.ends[forwards]) ||
        wider.longest > LONG_STEP * fold->width || !(too_steep || wider.steepest > 0))
        return false;
    *stretch = wider;
    return true;
}

bool tm_start_ramp(const struct trimmed_edge *edge, const struct fold *fold, struct mend *ramp) {
    double slope = allowed_slope(edge->mesh->spans, fold->span);
    struct stretch stretch;
    if (!measure(edge, fold->ends[0], number_at(&fold->ends[1]), slope, &stretch) ||
        stretch.steepest <= ROUNDING_BACK * edge->mesh->settings->scale.step ||
        stretch.length - stretch.longest > LONG_STEP * fold->width)
        return false;
    for (int steps = 0; steps < MAX_BRANCH_STEPS && stretch.length < LONGEST_RAMP * fold->width;
         steps++) {
        bool widened = widen(edge, fold, &stretch, slope, false);
        if (!widen(edge, fold, &stretch, slope, true) && !widened)
            break;
    }
    *ramp = (struct mend){.edge = edge->edge,
                          .start = stretch.ends[0],
                          .end = number_at(&stretch.ends[1]),
                          .from = number_at(&stretch.ends[0]),
                          .to = number_at(&stretch.ends[1]),
                          .is_ramp = true,
                          .changes_height = true};
    return true;
}

bool tm_finish_ramp(const struct trimmed_edge *edge, struct mend *ramp) {
    struct fold fold = {.mesh = edge->mesh, .edge = edge->edge, .ends = {ramp->start}};
    struct stretch stretch;
    tm_place_fold(&fold);
    if (ramp->end - number_at(&ramp->start) > MAX_BRANCH_STEPS ||
        !measure(edge, ramp->start, ramp->end, 0, &stretch) || stretch.length == 0)
        return false;
    /* Its last step may be a long one, so the section before that counts. */
    struct cursor last = moved(edge->mesh->tree, stretch.ends[1], 1, false);
    ramp->slope = (stretch.points[1].z - stretch.points[0].z) / stretch.length;
    return is_within_reach(&fold, &last) && tm_mend_is_sound(edge, ramp, NULL);
}
