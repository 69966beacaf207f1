/* What follows from the bends of a path: its kerbs, and its bank.
 *
 * A bend is found from the change of heading over a few widths, and not from the curvature at a
 * point. So the noise of a logged track makes no bend, and a polyline's corner makes one.
 *
 * A racing line enters a bend from the outside, touches the inside, and leaves on the outside.
 * Those three places are found by how much of the bend's whole turn lies before them, which puts a
 * late apex in a bend that tightens. */
#include <trackmesh/parts.h>
#include <trackmesh/query.h>
#include <trackmesh/shape.h>

#include "base/array.h"
#include "base/vec3.h"
#include "core/mesh/edges.h"
#include "track/parts.h"
#include "track/track.h"

#define DEFAULT_RADIUS 20.0 /* in typical widths, as are the next two */
#define KERB_REACH 1.5      /* of each of the two chords whose headings are compared */
#define BANK_REACH 3.0      /* longer, so that the road twists gently */
#define EASING 0.6          /* a bend goes on while it has this share of the least curvature */
#define LEAST_TURN 0.2      /* radians; a slighter bend is taken flat out, and needs no kerb */
#define LEAST_SHARE 0.4     /* of a span, that a kerb must cover to be given all of it */
#define GRAVITY 9.81

enum { MOST_STEPS = 64 }; /* for each knot */

/* The turn to the left for each metre about a sample, from the chords before and after it. It is
 * measured in the road's own plane before the bank, so a crest or a loop is no bend. */
static double curvature_about(const trk_mesh *mesh, const trk_sample *at, double reach) {
    trk_vec3 up = up_before_bank(at);
    trk_vec3 in = v3_sub(at->position, trk_mesh_place(mesh, at->s - reach, 0));
    trk_vec3 out = v3_sub(trk_mesh_place(mesh, at->s + reach, 0), at->position);
    if (lesser(v3_length(in), v3_length(out)) < reach / 100) /* at an open end */
        return 0;
    double ahead = v3_dot(in, out) - v3_dot(in, up) * v3_dot(out, up);
    return atan2(v3_dot(v3_cross(in, out), up), ahead + 0.0) / reach;
}

/* ---- Kerbs ----------------------------------------------------------------------------------- */

typedef struct kerbing {
    const trk_mesh *mesh;
    trk_knot *knots;
    size_t span_count;
    bool is_loop;
    double length, width;
    double radius, reach, step;
    uint32_t left, right; /* the parts; a kerb of neither side is in both */
} kerbing;

typedef struct turning_run {
    size_t first, end; /* steps; on a loop they may run on past the start */
    double turn;       /* to the left */
    double sharpest;   /* the greatest turn of one step */
} turning_run;

/* How far the path turns in a step, or 0 if that is in no bend. */
static double turn_in(const kerbing *job, size_t step) {
    trk_sample at = trk_mesh_sample(job->mesh, ((double)step + 0.5) * job->step);
    double curvature = curvature_about(job->mesh, &at, job->reach);
    return fabs(curvature) * job->radius > EASING ? curvature * job->step : 0;
}

static turning_run bend_from(const kerbing *job, size_t first, size_t limit) {
    turning_run found = {first, first + 1, .turn = turn_in(job, first)};
    found.sharpest = fabs(found.turn);
    for (; found.turn != 0 && found.end < limit; found.end++) {
        double turn = turn_in(job, found.end);
        if (turn * found.turn <= 0)
            break;
        found.turn += turn;
        found.sharpest = greater(found.sharpest, fabs(turn));
    }
    return found;
}

static double span_length(const kerbing *job, size_t span) {
    double length =
        trk_mesh_sample_span(job->mesh, span, 1).s - trk_mesh_sample_span(job->mesh, span, 0).s;
    return length < 0 ? length + job->length : length; /* a loop's last span ends at s = 0 */
}

/* A span gets the kerb if that covers much of it, or if it holds much of a kerb that is not far
 * shorter. */
static void lay_kerb(const kerbing *job, double from, double to, uint32_t parts) {
    from = job->is_loop ? from : greater(from, 0);
    trk_sample at = trk_mesh_sample(job->mesh, from);
    double start = from - (at.s - trk_mesh_sample_span(job->mesh, at.span, 0).s);
    size_t count = job->is_loop ? job->span_count + 1 : job->span_count - at.span;
    for (size_t i = 0; i < count && start < to; i++) {
        size_t span = (at.span + i) % job->span_count;
        double length = span_length(job, span);
        double covered = lesser(start + length, to) - greater(start, from);
        if (covered >= LEAST_SHARE * length ||
            (covered >= LEAST_SHARE * (to - from) && covered >= length / 5))
            job->knots[span].absent_parts &= ~parts;
        start += length;
    }
}

static void lay_kerbs_of(const kerbing *job, const turning_run *own) {
    /* Each runs between two shares of the turn, and so many widths further at each end. */
    static const struct {
        bool is_inside;
        double shares[2], widths[2];
    } kerbs[] = {
        {false, {0.04, 0.06}, {3, 0}}, {true, {0.2, 0.8}, {1, 1}}, {false, {0.88, 0.97}, {0, 3}}};
    double ends[COUNT_OF(kerbs)][2] = {{0}}, share = 0;
    for (size_t step = own->first; step < own->end; step++) {
        for (size_t i = 0; i < 2 * COUNT_OF(kerbs); i++)
            if (share < kerbs[i / 2].shares[i % 2])
                ends[i / 2][i % 2] = ((double)step + 0.5) * job->step;
        share += turn_in(job, step) / own->turn;
    }
    for (size_t i = 0; i < COUNT_OF(kerbs); i++)
        lay_kerb(job, ends[i][0] - kerbs[i].widths[0] * job->width,
                 ends[i][1] + kerbs[i].widths[1] * job->width,
                 kerbs[i].is_inside == (own->turn > 0) ? job->left : job->right);
}

static void lay_kerbs(const kerbing *job, size_t steps) {
    turning_run first = bend_from(job, 0, steps);
    if (job->is_loop && first.end == steps) { /* a ring has no entry or exit */
        if (first.sharpest * job->radius > job->step)
            lay_kerb(job, 0, job->length, first.turn > 0 ? job->left : job->right);
        return;
    }
    size_t start = job->is_loop ? first.end : 0; /* so that no bend is cut in two */
    for (turning_run next = {.end = start}; next.end < start + steps;) {
        next = bend_from(job, next.end, start + steps);
        if (fabs(next.turn) > LEAST_TURN && next.sharpest * job->radius > job->step)
            lay_kerbs_of(job, &next);
    }
}

bool trk_kerbs_on_bends(const trk_mesh *mesh, const trk_profile *profile, double radius,
                        trk_knot *knots, size_t knot_count) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    kerbing job = {mesh,
                   knots,
                   .length = info.length,
                   .width = info.typical_width,
                   .left = tm_kerbs_but(profile, "right"),
                   .right = tm_kerbs_but(profile, "left")};
    uint32_t kerbs = job.left | job.right;
    if (!kerbs || !(info.length > 0 && job.width > 0) || knot_count < 2)
        return kerbs != 0;
    for (size_t i = 0; i < knot_count; i++)
        knots[i].absent_parts |= kerbs;
    job.is_loop = tm_mesh_is_loop(mesh);
    job.span_count = knot_count - !job.is_loop;
    job.radius = radius > 0 ? radius : DEFAULT_RADIUS * job.width;
    job.reach = lesser(KERB_REACH * job.width, job.radius / 2);
    double steps = lesser(ceil(4 * job.length / job.reach), MOST_STEPS * (double)knot_count);
    job.step = job.length / steps;
    job.reach = greater(job.reach, job.step);
    lay_kerbs(&job, (size_t)steps);
    return true;
}

/* ---- Bank ------------------------------------------------------------------------------------ */

void trk_bank_bends(const trk_mesh *mesh, double speed, double max_bank, trk_knot *knots,
                    size_t knot_count) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    double reach = lesser(BANK_REACH * info.typical_width, info.length / 8);
    if (!(reach > 0))
        return;
    /* A road with no real bend stays nearly level. */
    double sharpest = 1 / (DEFAULT_RADIUS * info.typical_width);
    for (size_t i = 0; i < knot_count; i++) {
        bool is_end = i + 1 == knot_count && !tm_mesh_is_loop(mesh);
        trk_sample at = trk_mesh_sample_span(mesh, i - is_end, is_end);
        knots[i].bank = curvature_about(mesh, &at, reach); /* for now */
        sharpest = greater(sharpest, fabs(knots[i].bank));
    }
    max_bank = clamp(max_bank, 0, PI / 2);
    speed = clamp(speed, 0, TRK_MAX_COORDINATE);
    for (trk_knot *knot = knots; knot < knots + knot_count; knot++) {
        double bank = speed > 0 ? atan(speed * speed * knot->bank / GRAVITY)
                                : max_bank * knot->bank / sharpest;
        knot->bank = 0 - clamp(bank, -max_bank, max_bank);
    }
}
