/* Chooses the steps of spans. A span is probed at a few sections. If it bends about evenly, that
 * gives its number of steps; if not, each half is treated in the same way. */
#include "core/divide.h"

#define MAX_PROBE_TURN                                                                             \
    0.2            /* radians in one step; past this, the probe may have missed something          \
                    */
#define UNEVEN 1.6 /* even steps may be this many times as many as uneven ones need */
#define SAFETY 1.07
#define STRAIGHT 1e-10

enum { MAX_DEPTH = 16, CUSP_STEPS = 8 };

struct divider {
    const struct kernel *kernel;
    const struct span *span;
    double max_error, extent;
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
    double bend = probe_bend * (PROBE_STEPS * PROBE_STEPS / 4.0), twist = probe_twist * PROBE_STEPS;
    double error = divider->max_error;
    return SAFETY * (twist + sqrt(twist * twist + 4 * bend * error)) / (2 * error);
}

static void divide(struct divider *divider, double t, double length, size_t depth) {
    const struct span *span = divider->span;
    struct probe probe = divider->kernel->probe(span, t, length);
    double roll = fabs(span->roll.change) * length;
    double steps = steps_for(divider, probe.bend, probe.twist);
    bool blind = probe.turn > MAX_PROBE_TURN + roll / PROBE_STEPS;
    if (blind ||
        (steps > 2 && steps > 2 + UNEVEN * steps_for(divider, probe.mean_bend, probe.mean_twist))) {
        /* Each level above this one may still add a piece. */
        if (depth < MAX_DEPTH && divider->count + depth + 2 <= MAX_PIECES) {
            divide(divider, t, length / 2, depth + 1);
            divide(divider, t + length / 2, length / 2, depth + 1);
            return;
        }
        if (blind && depth == MAX_DEPTH)
            steps = lesser(steps, CUSP_STEPS);
    }
    if (roll > 1) /* a fast roll can hide between the probe's sections */
        steps = greater(steps, SAFETY * roll * span_widest(span) / (4 * divider->max_error));
    uint32_t whole = whole_steps(greater(steps, span->reach * length / divider->extent));
    divider->pieces[divider->count++] = (struct piece){t, length / whole, whole};
}

size_t tm_span_pieces(const trk_mesh *mesh, const struct scale *scale, const struct span *span,
                      struct piece pieces[MAX_PIECES]) {
    /* Rounding to the lattice uses up some of the error. */
    struct divider divider = {mesh->kernel,
                              span,
                              greater(scale->max_error - scale->step, scale->max_error / 2),
                              CHUNK_EXTENT * scale->step,
                              pieces,
                              0};
    divide(&divider, 0, 1, 0);
    return divider.count;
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

/* Returns the longest step, in t. */
static double divide_adaptively(const trk_mesh *mesh, const struct scale *scale,
                                struct span *span) {
    struct piece pieces[MAX_PIECES];
    size_t count = tm_span_pieces(mesh, scale, span, pieces);
    double steps = 0, longest = 0;
    for (size_t i = 0; i < count; i++) {
        steps += pieces[i].steps;
        longest = greater(longest, pieces[i].dt);
    }
    span->steps = whole_steps(steps);
    if (count > 1)
        span->flags |= SPAN_SPLIT;
    return longest;
}

void tm_divide_spans(const trk_mesh *mesh, const struct scale *scale, struct span *spans,
                     size_t count) {
    double extent = CHUNK_EXTENT * scale->step;
    for (struct span *span = spans; span < spans + count; span++) {
        if (!span->steps)
            continue;
        double longest_step = 0;
        span->flags &= (uint16_t)~SPAN_SPLIT;
        span->steps = mesh->subdivisions ? mesh->subdivisions : 1;
        span->steps_per_chunk = CHUNK_QUADS;
        if (!mesh->subdivisions && !is_flat_and_straight(span))
            longest_step = divide_adaptively(mesh, scale, span);
        if (span->reach <= extent)
            continue;
        if (longest_step == 0) {
            span->steps = whole_steps(greater(span->steps, span->reach / extent));
            longest_step = 1.0 / span->steps;
        }
        span->steps_per_chunk =
            (uint16_t)clamp(extent / (span->reach * longest_step), 1, CHUNK_QUADS);
    }
}
