/* Finding jumps: steps between knots that are out of keeping with the steps around them. */
#include <trackmesh/query.h>

#include "track/check/check.h"
#include "track/text.h"

enum { REACH = 4 };      /* neighbouring steps on each side */
enum { MIN_AROUND = 4 }; /* with fewer, nothing is usual */
#define JUMP_RATIO 5.0   /* to the neighbours' median */
#define EVEN_SPREAD 1.25 /* between even steps, leaving out the longest and the shortest */
#define MIN_SLOPE 0.5    /* the least change of height, width or edge height, per usual step */

typedef enum jump_kind { STEP, HEIGHT, WIDTH, TILT, QUANTITY_COUNT } jump_kind;

static const char *const wording[QUANTITY_COUNT] = {
    "one step is",
    "in one step the height changes by",
    "in one step the width changes by",
    "in one step the bank moves an edge by",
};

/* Over the span that starts at knot `span`. */
static double change(const trk_path_desc *path, size_t span, jump_kind what) {
    const trk_knot *from = &path->knots[span];
    const trk_knot *to = span + 1 < path->knot_count ? from + 1 : path->knots;
    switch (what) {
    case STEP:
        return v3_distance(from->position, to->position);
    case HEIGHT:
        return fabs(to->position.z - from->position.z);
    case WIDTH:
        return greater(fabs(to->width_left - from->width_left),
                       fabs(to->width_right - from->width_right));
    default:
        return fabs(to->bank - from->bank) * greater(from->width_left, from->width_right);
    }
}

/* Sorts the changes over the spans around one, and returns their number. */
static size_t changes_around(const trk_path_desc *path, size_t span, jump_kind what,
                             double sorted[2 * REACH]) {
    size_t span_count = path->knot_count - !path->closed;
    bool wraps = path->closed && span_count > 2 * REACH;
    size_t count = 0;
    for (size_t other = span - REACH; other != span + REACH + 1; other++) {
        size_t index = wraps ? (other + span_count) % span_count : other;
        if (other == span || index >= span_count || change(path, index, STEP) == 0)
            continue;
        double value = change(path, index, what);
        size_t at = count++;
        for (; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    return count;
}

/* Words the problem, if the span has one. Among uneven steps, as on a map, a long one is a
 * straight. */
static bool is_jump(const trk_path_desc *path, size_t span, trk_problem *jump) {
    double steps[2 * REACH];
    size_t count = changes_around(path, span, STEP, steps);
    if (count < MIN_AROUND || change(path, span, STEP) == 0)
        return false;
    bool even = steps[count - 2] <= EVEN_SPREAD * steps[1];
    for (jump_kind what = even ? STEP : HEIGHT; what < QUANTITY_COUNT; what++) {
        double around[2 * REACH];
        double size = change(path, span, what);
        if (size <= MIN_SLOPE * greater(steps[count / 2], change(path, span, STEP)))
            continue;
        double usual = around[changes_around(path, span, what, around) / 2];
        if (size > JUMP_RATIO * usual) {
            jump->amount = size;
            snprintf(jump->message, sizeof jump->message, "%s %.3g m, where about %.3g m is usual",
                     wording[what], size, usual);
            return true;
        }
    }
    return false;
}

bool tm_check_jumps(findings *found, const trk_path *path, const trk_mesh *mesh, size_t index) {
    trk_path_desc desc = trk_path_describe(path);
    for (size_t span = 0; span < desc.knot_count - !desc.closed; span++) {
        trk_problem jump = {
            .kind = TRK_PROBLEM_JUMP, .path = index, .position = desc.knots[span].position};
        bool drawn_by_hand = desc.knots[span].flags & (TRK_KNOT_IN | TRK_KNOT_OUT);
        if (drawn_by_hand || !is_jump(&desc, span, &jump))
            continue;
        jump.s = trk_mesh_sample_span(mesh, span, 0).s;
        jump.s_end = trk_mesh_sample_span(mesh, span, 1).s;
        if (!tm_findings_add(found, &jump))
            return false;
    }
    return true;
}
