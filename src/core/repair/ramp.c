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

/* Walks along an edge as its trims leave it. */
struct edge_walk {
    struct cursor cursor;
    size_t trim;  /* the first that ends after the section */
    bool trimmed; /* it moves the section */
    trk_vec3 point;
};

static inline void look_at_section(const struct trimmed_edge *edge, struct edge_walk *walk) {
    const struct mend *trims = edge->trims.items;
    walk->trimmed = walk->trim < edge->trims.count &&
                    number_at(&trims[walk->trim].start) < number_at(&walk->cursor);
    walk->point =
        walk->trimmed ? trims[walk->trim].point : edge_point_at(&walk->cursor, edge->edge);
}

static inline void start_walk(const struct trimmed_edge *edge, const struct cursor *cursor,
                              struct edge_walk *walk) {
    walk->cursor = *cursor;
    walk->trim = first_mend_after(edge->trims, number_at(cursor));
    look_at_section(edge, walk);
}

/* The cursor must have prepared the step. */
static inline void take_step(const struct trimmed_edge *edge, struct edge_walk *walk,
                             bool forwards) {
    const struct mend *trims = edge->trims.items;
    walk->cursor.section += forwards ? 1 : UINT32_MAX;
    int32_t number = number_at(&walk->cursor);
    if (forwards)
        walk->trim += walk->trim < edge->trims.count && trims[walk->trim].end <= number;
    else
        walk->trim -= walk->trim > 0 && trims[walk->trim - 1].end > number;
    look_at_section(edge, walk);
}

/* One step of a trimmed edge. */
struct step {
    double run, rise; /* in plan, and up or down */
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
static inline bool meets_cut(const struct trimmed_edge *edge, struct edge_walk *walk,
                             bool forwards) {
    return prepare_step(edge->mesh->tree, &walk->cursor, forwards) &&
           next_step_is_backward(&walk->cursor, edge->edge, forwards) && !walk->trimmed;
}

/* Takes one more step. Returns false at an open end, or beside a cut. */
static inline bool walk_on(const struct trimmed_edge *edge, struct edge_walk *walk, bool forwards,
                           struct step *step) {
    trk_vec3 last = walk->point;
    if (meets_cut(edge, walk, forwards) || !prepare_step(edge->mesh->tree, &walk->cursor, forwards))
        return false;
    take_step(edge, walk, forwards);
    *step = (struct step){plan_distance(last, walk->point), fabs(walk->point.z - last.z)};
    return !meets_cut(edge, walk, forwards);
}

struct ramp_reach {
    struct edge_walk ends[2];
    double length;   /* in plan, along the edge */
    double steepest; /* of its steps, as a rise above what the allowed slope gives */
    double longest;
};

static bool measure(const struct trimmed_edge *edge, const struct cursor *start, int32_t end,
                    double slope, struct ramp_reach *stretch) {
    struct edge_walk walk;
    start_walk(edge, start, &walk);
    if (meets_cut(edge, &walk, false))
        return false;
    stretch->ends[0] = walk;
    double length = 0, steepest = 0, longest = 0;
    for (struct step step; number_at(&walk.cursor) < end;) {
        if (!walk_on(edge, &walk, true, &step))
            return false;
        steepest = greater(step.rise - slope * step.run, steepest);
        longest = greater(step.run, longest);
        length += step.run;
    }
    stretch->ends[1] = walk;
    stretch->length = length;
    stretch->steepest = steepest;
    stretch->longest = longest;
    return true;
}

/* One end of a ramp that is being widened. Its walk is a step ahead. */
struct ramp_end {
    struct edge_walk walk;
    struct step next;
    bool may_go_on;
    uint32_t steps;
    double height;
};

static inline void look_ahead(const struct trimmed_edge *edge, const struct fold *fold,
                              struct ramp_end *end, bool forwards) {
    end->height = end->walk.point.z;
    end->may_go_on =
        walk_on(edge, &end->walk, forwards, &end->next) && end->next.run <= LONG_STEP * fold->width;
}

/* Takes in one more step, if the ramp or that step is too steep. */
static inline bool widen(const struct trimmed_edge *edge, const struct fold *fold,
                         struct ramp_end ends[2], double *length, double slope, bool forwards) {
    struct ramp_end *end = &ends[forwards];
    if (!end->may_go_on || !(fabs(ends[1].height - ends[0].height) > slope * *length ||
                             end->next.rise > slope * end->next.run))
        return false;
    *length += end->next.run;
    end->steps++;
    look_ahead(edge, fold, end, forwards);
    return true;
}

bool tm_start_ramp(const struct trimmed_edge *edge, const struct fold *fold, struct mend *ramp) {
    double slope = allowed_slope(edge->mesh->spans, fold->span);
    struct ramp_reach stretch;
    if (isinf(slope) ||
        !measure(edge, &fold->ends[0], number_at(&fold->ends[1]), slope, &stretch) ||
        stretch.steepest <= ROUNDING_BACK * edge->mesh->settings->scale.step ||
        stretch.length - stretch.longest > LONG_STEP * fold->width)
        return false;
    struct ramp_end ends[2] = {{.walk = stretch.ends[0]}, {.walk = stretch.ends[1]}};
    look_ahead(edge, fold, &ends[0], false);
    look_ahead(edge, fold, &ends[1], true);
    double length = stretch.length;
    for (int steps = 0; steps < MAX_BRANCH_STEPS && length < LONGEST_RAMP * fold->width; steps++) {
        bool widened = widen(edge, fold, ends, &length, slope, false);
        if (!widen(edge, fold, ends, &length, slope, true) && !widened)
            break;
    }
    struct cursor start = moved(edge->mesh->tree, fold->ends[0], ends[0].steps, false);
    struct cursor end = moved(edge->mesh->tree, fold->ends[1], ends[1].steps, true);
    *ramp = (struct mend){.edge = edge->edge,
                          .start = start,
                          .end = number_at(&end),
                          .from = number_at(&start),
                          .to = number_at(&end),
                          .fold = number_at(&fold->ends[0]),
                          .is_ramp = true,
                          .changes_height = true,
                          .slope = (ends[1].height - ends[0].height) / length};
    return (!ends[0].steps || is_within_reach(fold, &start)) &&
           (!ends[1].steps || is_within_reach(fold, &end));
}

bool tm_finish_ramp(const struct trimmed_edge *edge, struct mend *ramp) {
    struct fold fold = {.mesh = edge->mesh, .edge = edge->edge, .ends = {ramp->start}};
    int32_t steps = ramp->end - number_at(&ramp->start);
    if (steps > MAX_BRANCH_STEPS)
        return false;
    struct ramp_reach stretch;
    if (isnan(ramp->slope) && measure(edge, &ramp->start, ramp->end, 0, &stretch))
        ramp->slope = (stretch.ends[1].point.z - stretch.ends[0].point.z) / stretch.length;
    /* Its last step may be a long one, so the section before that counts. */
    struct cursor last = moved(edge->mesh->tree, ramp->start, (uint32_t)steps - 1, true);
    tm_place_fold(&fold);
    return isfinite(ramp->slope) && is_within_reach(&fold, &last) &&
           tm_mend_is_sound(edge, ramp, NULL);
}
