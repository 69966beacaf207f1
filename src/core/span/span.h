/* One span, and its evaluation in double precision. Queries use it, and so does an update for the
 * rare section that the kernel cannot make in floats. A mesh keeps less than this: see store.h.
 *
 * Every kind of frame has one form. The side vector starts as unit(axis × tangent), and is then
 * rolled about the tangent. A level span's axis is up or down, and its roll is its bank;
 * update/frames.c chooses the axis of the others, and adds an angle that is linear in t. */
#ifndef CORE_SPAN_SPAN_H
#define CORE_SPAN_SPAN_H

#include <trackmesh/path.h>

#include "base/vec3.h"

enum span_flag {
    /* What its knots give. The first three are the first knot's own flags. */
    SPAN_START_IN = TRK_KNOT_IN,
    SPAN_START_OUT = TRK_KNOT_OUT,
    SPAN_PINNED = TRK_KNOT_UP,
    SPAN_END_IN = 1 << 3,
    SPAN_END_OUT = 1 << 4,
    /* How it meets its neighbours. */
    SPAN_REPEAT = 1 << 5, /* its knots are at one place */
    SPAN_CORNER = 1 << 6, /* it is not known to go on smoothly from the span before */
    SPAN_EASED = 1 << 7,  /* a width or the bank is not linear in t */
    /* Its frame. */
    SPAN_TILTED = 1 << 8,     /* it climbs or is banked */
    SPAN_BANKED = 1 << 9,     /* at all... */
    SPAN_ROLLED = 1 << 10,    /* ...or past ROAD_BANK */
    SPAN_STEEP = 1 << 11,     /* its slope may pass 40° */
    SPAN_OWN_FRAME = 1 << 12, /* its axis and roll are stored, and are not just up and its bank */
    /* How it bends. */
    SPAN_TIGHT = 1 << 13,    /* perhaps so tightly that an edge stalls or runs backwards */
    SPAN_MAY_FOLD = 1 << 14, /* that, or a mitre may eat up a step */
    SPAN_SHARP = 1 << 15,    /* perhaps so tightly that floats give no frame: see UNSURE */
    SPAN_TANGLED = 1 << 16,  /* as only noise does, so the error bound gives way */
    /* Its steps. */
    SPAN_UNEVEN = 1 << 17, /* they differ in t: see kernel/spacing.h */
    SPAN_LARGE = 1 << 18,  /* it may not fit in one chunk */
    /* How it starts: see sweep/joint.h. */
    SPAN_MITRE = 1 << 19,
    SPAN_LEVEL_MITRE = 1 << 20, /* it is one that the kernel makes by itself */
    SPAN_BEVEL = 1 << 21,
    SPAN_TWIN_SECTION = 1 << 22,
    SPAN_PANELS = 15 << 23, /* not a flag, but its panels less one */

    SPAN_START_HANDLES = SPAN_START_IN | SPAN_START_OUT,
    SPAN_END_HANDLES = SPAN_END_IN | SPAN_END_OUT,
    SPAN_HANDLES = SPAN_START_HANDLES | SPAN_END_HANDLES,
    SPAN_GIVEN = SPAN_HANDLES | SPAN_PINNED,
    SPAN_ANY_FRAME = SPAN_ROLLED | SPAN_OWN_FRAME, /* without these, it is meant to face up */
    SPAN_JOINT = SPAN_MITRE | SPAN_LEVEL_MITRE | SPAN_BEVEL | SPAN_TWIN_SECTION
};

#define MITRE_LIMIT 4 /* half-widths */

enum { SPAN_END_SHIFT = 3, SPAN_PANELS_SHIFT = 23, MAX_PANELS = 16, BEVEL_QUADS = 3 };

/* As shares of the chord. A span within both is gentle: its speed is nearly a cubic in t, and is
 * within a quarter of the chord's length. */
#define GENTLE 0.25     /* from the velocity at either end to the chord */
#define GENTLE_CUBE 0.1 /* the size of c3 */

/* An edge goes forwards with room to spare while its width times the curvature is below this. */
#define SAFE_BEND 0.7

#define ROAD_BANK 0.78 /* up to here, a short series gives a roll's sine and cosine */

/* Where |axis × velocity| is below this share of a span's reach, floats cannot give a frame. */
#define UNSURE 1e-3

/* A width or an angle along a span: the cubic in t whose slope is change + lead at the start, and
 * change + trail at the end. */
struct easing {
    double start, change, lead, trail;
};

/* Span i starts at knot i. An empty one has no steps: it joins repeated points, or would close an
 * open path. The others are called live. */
struct span {
    trk_vec3 c[4]; /* the centre line is c0 + c1 t + c2 t² + c3 t³ */
    struct easing left, right, bank, roll;
    trk_vec3 axis;
    double length;
    double reach; /* a bound on the speed, and so on the length */
    uint32_t steps, flags;
    int panels; /* how many parts the arc length's quadrature needs: 1 if it is gentle */
};

struct frame {
    trk_vec3 tangent, side, normal;
};

static inline double easing_at(struct easing value, double t) {
    return value.start + t * (value.change + (1 - t) * (value.lead * (1 - t) - value.trail * t));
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

/* The control points of the velocity, which is a quadratic Bézier curve. */
static inline void span_hodograph(const struct span *span, trk_vec3 points[3]) {
    points[0] = span->c[1];
    points[1] = v3_add(span->c[1], span->c[2]);
    points[2] = span_velocity(span, 1);
}

/* The quads that a span's joint adds before its steps. */
static inline uint32_t joint_quads(uint32_t flags) {
    return flags & SPAN_BEVEL ? BEVEL_QUADS : flags & SPAN_TWIN_SECTION ? 1 : 0;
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
