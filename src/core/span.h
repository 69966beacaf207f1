/* A span as a mesh keeps it, and its evaluation in double precision.
 *
 * Every kind of frame has one form. The side vector starts as unit(axis × tangent), and is then
 * rolled about the tangent by an angle that is linear in t. A level span's axis is up or down, and
 * its roll is its bank; frames.c chooses both for the others. */
#ifndef CORE_SPAN_H
#define CORE_SPAN_H

#include "base/vec3.h"

enum span_flag {
    SPAN_REPEAT = 1 << 0,   /* its knots are at one place */
    SPAN_SMOOTH = 1 << 1,   /* it is known to go on from the span before without a corner */
    SPAN_STEEP = 1 << 2,    /* its slope may pass 40° */
    SPAN_PINNED = 1 << 3,   /* its first knot has an up vector */
    SPAN_HANDLES = 1 << 4,  /* one of its knots has a given handle */
    SPAN_SPLIT = 1 << 5,    /* its steps are uneven: see tm_span_pieces */
    SPAN_MITRE = 1 << 6,    /* it starts with a mitre... */
    SPAN_BEVEL = 1 << 7,    /* ...or with the BEVEL_QUADS of a bevel */
    SPAN_WIDE_BEND = 1 << 8 /* it bends too little for either edge to fold */
};

enum { BEVEL_QUADS = 3 };

/* start + t * change */
struct ramp {
    double start, change;
};

/* Span i starts at knot i. An empty one has no steps: it joins repeated points, or would close an
 * open path. The others are called live. */
struct span {
    trk_vec3 c[4]; /* the centre line is c0 + c1 t + c2 t² + c3 t³ */
    struct ramp left, right, roll;
    float axis[3];
    float bank, bank_change;
    float reach; /* a bound on the speed, and so on the length */
    double length;
    double start; /* its distance from the start of the chunk that it starts in */
    uint32_t steps;
    uint16_t steps_per_chunk;
    uint16_t flags;
    /* With one panel, the arc length is length * t + t (1 - t) (lead[0] + lead[1] t + lead[2] t²),
     * to about a part in 10,000: enough for a texture. */
    float lead[3];
    uint8_t panels; /* how many parts the arc length's quadrature needs */
};

/* What an update needs to know of a run of spans as a whole. */
struct span_summary {
    double widest, longest, total_reach, farthest;
    unsigned any_flags, all_flags;
};

static inline void merge_summary(struct span_summary *sum, struct span_summary part) {
    sum->widest = greater(sum->widest, part.widest);
    sum->longest = greater(sum->longest, part.longest);
    sum->farthest = greater(sum->farthest, part.farthest);
    sum->total_reach += part.total_reach;
    sum->any_flags |= part.any_flags;
    sum->all_flags &= part.all_flags;
}

struct frame {
    trk_vec3 tangent, side, normal;
};

static inline double ramp_at(struct ramp ramp, double t) {
    return ramp.start + t * ramp.change;
}

static inline trk_vec3 span_position(const struct span *span, double t) {
    const trk_vec3 *c = span->c;
    return v3_add_scaled(c[0], v3_add_scaled(c[1], v3_add_scaled(c[2], c[3], t), t), t);
}

static inline trk_vec3 span_velocity(const struct span *span, double t) {
    return v3_add_scaled(span->c[1], v3_add_scaled(span->c[2], span->c[3], 1.5 * t), 2 * t);
}

static inline trk_vec3 span_acceleration(const struct span *span, double t) {
    return v3_scale(v3_add_scaled(span->c[2], span->c[3], 3 * t), 2);
}

static inline trk_vec3 span_axis(const struct span *span) {
    return (trk_vec3){span->axis[0], span->axis[1], span->axis[2]};
}

/* The control points of the velocity, which is a quadratic Bézier curve. */
static inline void span_hodograph(const struct span *span, trk_vec3 points[3]) {
    points[0] = span->c[1];
    points[1] = v3_add(span->c[1], span->c[2]);
    points[2] = span_velocity(span, 1);
}

static inline double span_widest(const struct span *span) {
    return span->left.start + span->right.start +
           greater(span->left.change + span->right.change, 0);
}

static inline uint32_t span_bevel_quads(const struct span *span) {
    return span->flags & SPAN_BEVEL ? BEVEL_QUADS : 0;
}

/* Before a loop of four turns: gcc vectorises one only if it has not unrolled it first. */
#define AS_ONE_VECTOR _Pragma("GCC unroll 1")

/* Four-point Gauss-Legendre quadrature over [0, 1]. */
enum { GAUSS_POINTS = 4 };
static const double gauss_nodes[GAUSS_POINTS] = {0.06943184420297371, 0.33000947820757187,
                                                 0.66999052179242813, 0.93056815579702629};
static const double gauss_weights[GAUSS_POINTS] = {0.17392742256872693, 0.32607257743127307,
                                                   0.32607257743127307, 0.17392742256872693};

/* The arc length from the span's start to t. */
static inline double span_distance(const struct span *span, double t) {
    double panel = span->panels == 1 ? t : t / span->panels, sum = 0;
    for (int i = 0; i < span->panels; i++) {
        double speeds[GAUSS_POINTS];
        AS_ONE_VECTOR
        for (int k = 0; k < GAUSS_POINTS; k++)
            speeds[k] =
                gauss_weights[k] * v3_length(span_velocity(span, (i + gauss_nodes[k]) * panel));
        sum += (speeds[0] + speeds[1]) + (speeds[2] + speeds[3]);
    }
    return sum * panel;
}

/* The inverse of span_distance. */
double tm_span_parameter(const struct span *span, double distance);

/* The unit tangent, which is its limit where the velocity vanishes. */
trk_vec3 tm_span_tangent(const struct span *span, double t);

/* The frame whose side is unit(axis × tangent), or any side if those two are parallel. */
struct frame tm_frame_from_axis(trk_vec3 axis, trk_vec3 tangent);

struct frame tm_span_frame(const struct span *span, double t);

#endif
