/* Finding folds and kinks, by walking along a path in steps that turn only a little. */
#include <trackmesh/query.h>

#include "base/fail.h"
#include "track/check/check.h"
#include "track/text.h"

#define KINK_ANGLE (30 * RADIANS_PER_DEGREE)      /* between the curve's directions at a knot */
#define REVERSAL_ANGLE (150 * RADIANS_PER_DEGREE) /* between the chords at a knot */
#define STEP_COSINE 0.9997                        /* a step's ends are within 1.4° of its chord */

enum { MAX_HALVINGS = 10 };

typedef struct walk {
    findings *found;
    const trk_mesh *mesh;
    size_t path;
    bool is_loop;
    trace *lines;
    bool folding;
    trk_problem fold;  /* so far */
    double fold_width; /* on the inside, where it is tightest */
} walk;

static bool trace_to(const walk *along, const trk_sample *at) {
    return tm_trace_add(along->lines, along->path, along->is_loop, at) ||
           fail_memory(along->found->error);
}

static bool end_fold(walk *along) {
    if (!along->folding)
        return true;
    along->folding = false;
    snprintf(along->fold.message, sizeof along->fold.message,
             "a bend of radius %.3g m is tighter than the %.3g m of width on its inside",
             along->fold.amount, along->fold_width);
    return tm_findings_add(along->found, &along->fold);
}

/* Judges the turn from `from` to `to`, spread over `length`. Only the turn within the surface
 * counts, so a vertical loop is no fold. Tight places within a width of each other are one fold. */
static bool judge_turn(walk *along, const trk_sample *from, const trk_sample *to, double length) {
    trk_vec3 side = v3_unit(v3_add(from->side, to->side));
    double sideways = v3_dot(v3_sub(to->tangent, from->tangent), side);
    double forwards = v3_length(v3_add(to->tangent, from->tangent)) / 2;
    double width = sideways > 0 ? (from->width_left + to->width_left) / 2
                                : (from->width_right + to->width_right) / 2;
    double radius = length * forwards / fabs(sideways);
    if (!(radius < width))
        return true;
    if (from->s - along->fold.s_end > from->width_left + from->width_right && !end_fold(along))
        return false;
    if (!along->folding)
        along->fold = (trk_problem){
            .kind = TRK_PROBLEM_FOLD, .path = along->path, .s = from->s, .amount = INFINITY};
    along->folding = true;
    along->fold.s_end = to->s;
    if (radius < along->fold.amount) {
        along->fold.amount = radius;
        along->fold.position = v3_lerp(from->position, to->position, 0.5);
        along->fold_width = width;
    }
    return true;
}

static bool walk_between(walk *along, size_t span, const trk_sample *from, const trk_sample *to,
                         int halvings) {
    trk_vec3 chord = v3_unit(v3_sub(to->position, from->position));
    if (halvings == MAX_HALVINGS ||
        lesser(v3_dot(chord, from->tangent), v3_dot(chord, to->tangent)) > STEP_COSINE)
        return judge_turn(along, from, to, to->s - from->s) && trace_to(along, to);
    double t = (from->t + to->t) / 2;
    trk_sample middle = trk_mesh_sample_span(along->mesh, span, t);
    middle.t = t;
    return walk_between(along, span, from, &middle, halvings + 1) &&
           walk_between(along, span, &middle, to, halvings + 1);
}

typedef struct span_ends {
    trk_sample start, end;
} span_ends;

static double angle_between(trk_vec3 a, trk_vec3 b) {
    return atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

/* `smoothed` says that the knot's direction is the spline's choice, not the author's. */
static bool judge_knot(walk *along, const span_ends *before, const span_ends *after,
                       bool smoothed) {
    double corner = angle_between(before->end.tangent, after->start.tangent);
    double reversal = angle_between(v3_sub(before->end.position, before->start.position),
                                    v3_sub(after->end.position, after->start.position));
    trk_sample arriving = before->end;
    arriving.s = after->start.s; /* they differ at a loop's seam */
    double length = (before->end.s - before->start.s + after->end.s - after->start.s) / 2;
    if (!judge_turn(along, &arriving, &after->start, length))
        return false;
    if (corner <= KINK_ANGLE && !(smoothed && reversal > REVERSAL_ANGLE))
        return true;
    trk_problem kink = {.kind = TRK_PROBLEM_KINK,
                        .path = along->path,
                        .s = arriving.s,
                        .s_end = arriving.s,
                        .amount = corner > KINK_ANGLE ? corner : reversal,
                        .position = arriving.position};
    snprintf(kink.message, sizeof kink.message,
             "the direction changes by %.0f degrees at one point",
             kink.amount / RADIANS_PER_DEGREE);
    return tm_findings_add(along->found, &kink);
}

/* Returns false for the empty span between repeated points. */
static bool sample_ends(const trk_mesh *mesh, size_t span, span_ends *ends) {
    ends->start = trk_mesh_sample_span(mesh, span, 0);
    ends->end = trk_mesh_sample_span(mesh, span, 1);
    ends->start.t = 0;
    ends->end.t = 1;
    return ends->end.s > ends->start.s;
}

bool tm_check_bends(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index,
                    trace *lines) {
    trk_path_desc desc = trk_path_describe(path);
    walk along = {
        .found = found, .mesh = mesh, .path = index, .is_loop = desc.closed, .lines = lines};
    size_t span_count = desc.knot_count - !desc.closed;
    span_ends before;
    bool joined = false;
    for (size_t span = span_count; desc.closed && !joined && span-- > 0;)
        joined = sample_ends(mesh, span, &before);
    size_t first_point = lines->count;
    for (size_t span = 0; span < span_count; span++) {
        span_ends ends;
        if (!sample_ends(mesh, span, &ends))
            continue;
        bool smoothed = !(desc.knots[span].flags & (TRK_KNOT_IN | TRK_KNOT_OUT));
        if (lines->count == first_point && !trace_to(&along, &ends.start))
            return false;
        tm_trace_turn(lines, ends.start.side);
        if ((joined && !judge_knot(&along, &before, &ends, smoothed)) ||
            !walk_between(&along, span, &ends.start, &ends.end, 0))
            return false;
        before = ends;
        joined = true;
    }
    return end_fold(&along);
}
