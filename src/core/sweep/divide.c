/* Chooses the steps of careful spans. A span is probed at a few sections. If it bends about evenly,
 * that gives its number of steps; if not, each half is treated in the same way.
 *
 * A tangle, such as a logger's noise at rest, would take hundreds of steps a span to follow edges
 * that lie deep inside the track. So there the bound gives way, and a span gets a few. */
#include "core/sweep/divide.h"

#include "core/sweep/run.h"

/* Past this many radians in one step, a probe may have missed something. */
#define MAX_PROBE_TURN 0.2
#define UNEVEN 1.6 /* even steps may be this many times as many as uneven ones need */
#define STRAIGHT 1e-10

#define TANGLE_RADIUS 0.25 /* widths */
#define TANGLE_LENGTH 2
#define TANGLE_SLOPE 0.3  /* a sine */
#define TANGLE_TURN 0.6   /* radians, roughly */
#define TANGLE_STEPS 16.0 /* at the default error bound or a larger one */

enum { MAX_DEPTH = 16, TANGLE_DEPTH = 4, CUSP_STEPS = 8 };

struct divider {
    const struct kernel *kernel;
    const struct span *span;
    struct step_rule rule;
    bool tangled;      /* the twist does not count, and halving stops early */
    double most_steps; /* past these, it gives up */
    double steps;
    struct piece *pieces;
    size_t count;
};

/* Counts are capped above the vertex limit, so that the limit is reported and nothing overflows. */
static uint32_t whole_steps(double steps) {
    steps = lesser(steps, TRK_MAX_VERTICES);
    uint32_t whole = (uint32_t)steps;
    return whole + (whole < steps || !whole);
}

/* With n steps the error is bend / n² + twist / n. */
static double steps_for(const struct divider *divider, double probe_bend, double probe_twist) {
    double bend = probe_bend * (PROBE_STEPS * PROBE_STEPS / 4.0);
    double twist = divider->tangled ? 0 : probe_twist * PROBE_STEPS,
           error = divider->rule.max_error;
    return STEP_SAFETY * (twist + sqrt(twist * twist + 4 * bend * error)) / (2 * error);
}

static struct probe probe_part(const struct divider *divider, double t, double length) {
    float run[RUN_FIELDS];
    tm_run_in_metres(run, divider->span, t, length / PROBE_STEPS);
    return divider->kernel->probe(run, divider->span, t);
}

static void divide(struct divider *divider, double t, double length, size_t depth) {
    const struct span *span = divider->span;
    if (divider->steps > divider->most_steps)
        return;
    struct probe probe = probe_part(divider, t, length);
    double roll = fabs(span->roll.change) * length, error = divider->rule.max_error;
    double steps = steps_for(divider, probe.bend, probe.twist);
    double size = span_widest(span) + span->reach * length / PROBE_STEPS;
    bool blind = probe.turn > MAX_PROBE_TURN + roll / PROBE_STEPS ||
                 (probe.hidden_turn - roll / PROBE_STEPS) * size > error;
    if (blind ||
        (steps > 2 && steps > 2 + UNEVEN * steps_for(divider, probe.mean_bend, probe.mean_twist))) {
        /* Each level above this one may still add a piece. */
        if (depth < (divider->tangled ? TANGLE_DEPTH : MAX_DEPTH) &&
            divider->count + depth + 2 <= MAX_PIECES) {
            divide(divider, t, length / 2, depth + 1);
            divide(divider, t + length / 2, length / 2, depth + 1);
            return;
        }
        if (blind && depth == MAX_DEPTH)
            steps = lesser(steps, CUSP_STEPS);
    }
    if (roll > 1 && !divider->tangled) /* a fast roll can hide between the probe's sections */
        steps = greater(steps, STEP_SAFETY * roll * span_widest(span) / (4 * error));
    uint32_t whole = whole_steps(greater(steps, span->reach * length / divider->rule.extent));
    divider->pieces[divider->count++] = (struct piece){t, length / whole, whole};
    divider->steps += whole;
}

/* Whether a short span with automatic handles bends far more tightly than any track of its width
 * would. One that also climbs steeply need not bend as much. */
static bool is_tangled(const struct span *span) {
    trk_vec3 ahead = v3_unit(v3_sub(span_position(span, 1), span->c[0]));
    trk_vec3 start = tm_span_tangent(span, 0), end = tm_span_tangent(span, 1);
    double turn = v3_distance(start, ahead) + v3_distance(end, ahead);
    double slope = greater(fabs(ahead.z), greater(fabs(start.z), fabs(end.z))),
           widths = span->length / span_widest(span);
    return !(span->flags & SPAN_HANDLES) &&
           (widths < TANGLE_RADIUS * turn ||
            (slope > TANGLE_SLOPE && turn > TANGLE_TURN && widths < TANGLE_LENGTH));
}

/* Every piece keeps one step, and they share the rest. */
static void thin_out(struct divider *divider, double steps) {
    assert(steps >= (double)divider->count && divider->steps > steps);
    double share = (steps - (double)divider->count) / (divider->steps - (double)divider->count);
    double owed = 0;
    for (struct piece *piece = divider->pieces; piece < divider->pieces + divider->count; piece++) {
        owed += share * (piece->steps - 1);
        uint32_t kept = 1 + (uint32_t)owed;
        owed -= kept - 1;
        *piece = (struct piece){piece->t, piece->dt * piece->steps / kept, kept};
    }
}

static size_t find_pieces(const struct mesh_settings *settings, const struct span *span,
                          struct piece pieces[MAX_PIECES]) {
    struct divider divider = {.kernel = settings->kernel,
                              .span = span,
                              .rule = settings_step_rule(settings),
                              .most_steps = INFINITY,
                              .pieces = pieces};
    if (is_tangled(span))
        divider.most_steps =
            TANGLE_STEPS *
            sqrt(greater(DEFAULT_ERROR * span_widest(span) / settings->scale.max_error, 1));
    struct divider fresh = divider;
    divide(&divider, 0, 1, 0);
    if (divider.steps <= divider.most_steps)
        return divider.count;

    fresh.tangled = true;
    fresh.most_steps = INFINITY;
    divide(&fresh, 0, 1, 0);
    if (fresh.steps > divider.most_steps)
        thin_out(&fresh, divider.most_steps);
    return fresh.count;
}

size_t tm_span_pieces(const struct mesh_settings *settings, const struct span *span,
                      struct piece pieces[MAX_PIECES]) {
    if (span->flags & SPAN_SPLIT)
        return find_pieces(settings, span, pieces);
    pieces[0] = (struct piece){0, 1.0 / span->steps, span->steps};
    return 1;
}

/* Whether one quad is exact, however long the span: a probe in floats could not be sure. */
static bool is_flat_and_straight(const struct span *span) {
    if (span->roll.change != 0)
        return false;
    trk_vec3 hodograph[3], chord = v3_add(span->c[1], v3_add(span->c[2], span->c[3]));
    double squared = v3_dot(chord, chord), speeds[3];
    span_hodograph(span, hodograph);
    for (int i = 0; i < 3; i++) {
        trk_vec3 off = v3_cross(hodograph[i], chord);
        if (v3_dot(off, off) >= STRAIGHT * STRAIGHT * squared * squared)
            return false;
        speeds[i] = v3_dot(hodograph[i], chord) / squared;
    }
    if (span->left.change != 0 || span->right.change != 0)
        return fabs(speeds[0] - 1) + fabs(speeds[2] - 1) < STRAIGHT;
    return lesser(speeds[0], speeds[2]) > -STRAIGHT &&
           (speeds[1] >= 0 || speeds[1] * speeds[1] < speeds[0] * speeds[2]);
}

void tm_divide_span(const struct mesh_settings *settings, struct span *span) {
    assert(span->steps);
    span->flags &= ~(uint32_t)(SPAN_SPLIT | SPAN_MAY_FOLD);
    bool straight = is_flat_and_straight(span);
    if (settings->subdivisions || straight) {
        double least = span->reach / settings_step_rule(settings).extent;
        span->steps = whole_steps(greater(settings->subdivisions, least));
    } else {
        struct piece pieces[MAX_PIECES];
        size_t count = find_pieces(settings, span, pieces);
        double steps = 0;
        for (size_t i = 0; i < count; i++)
            steps += pieces[i].steps;
        span->steps = whole_steps(steps);
        span->flags |= count > 1 ? SPAN_SPLIT : 0;
    }
    double width = greater(span->left.start + greater(span->left.change, 0),
                           span->right.start + greater(span->right.change, 0)) +
                   settings->profile.overhang;
    if (width * span->setback * span->steps > SAFE_BEND * span->length ||
        (!straight && tm_span_bends_tightly(span, width)))
        span->flags |= SPAN_MAY_FOLD;
}

uint32_t tm_steps_per_chunk(const struct mesh_settings *settings, const struct span *span) {
    struct piece pieces[MAX_PIECES];
    double longest = 0;
    for (size_t i = tm_span_pieces(settings, span, pieces); i--;)
        longest = greater(longest, pieces[i].dt);
    double extent = settings_step_rule(settings).extent;
    return (uint32_t)clamp(extent / (span->reach * longest), 1, CHUNK_QUADS);
}
