/* Small questions about knots and the spans between them. */
#ifndef TRACK_SHAPE_KNOTS_H
#define TRACK_SHAPE_KNOTS_H

#include <trackmesh/path.h>

#include "base/vec3.h"

#define SAME_PLACE 1e-8 /* as the core has it */

enum { BOTH_HANDLES = TRK_KNOT_IN | TRK_KNOT_OUT };

static inline bool is_same_place(const trk_knot *a, const trk_knot *b) {
    trk_vec3 chord = v3_sub(a->position, b->position);
    return v3_dot(chord, chord) < SAME_PLACE * SAME_PLACE;
}

/* Whether the surface would jump between two knots at one place. */
static inline bool is_step(const trk_knot *a, const trk_knot *b) {
    return a->width_left != b->width_left || a->width_right != b->width_right || a->bank != b->bank;
}

/* A knot as it is when driven the other way, but for what it says of its span. */
static inline trk_knot turned_round(trk_knot knot) {
    trk_knot turned = knot;
    turned.in = knot.out;
    turned.out = knot.in;
    turned.width_left = knot.width_right;
    turned.width_right = knot.width_left;
    turned.bank = 0 - knot.bank;
    turned.flags = (knot.flags & ~(uint32_t)BOTH_HANDLES) |
                   (knot.flags & TRK_KNOT_IN ? TRK_KNOT_OUT : 0) |
                   (knot.flags & TRK_KNOT_OUT ? TRK_KNOT_IN : 0);
    return turned;
}

static inline bool is_raised(const trk_knot *knot) {
    return knot->flags & TRK_KNOT_RAISED;
}

/* Has the span from `knot` lack the same parts as that from `model`, and be raised if that is. */
static inline void copy_span_details(trk_knot *knot, const trk_knot *model) {
    knot->absent_parts = model->absent_parts;
    knot->flags = (knot->flags & ~(uint32_t)TRK_KNOT_RAISED) | (model->flags & TRK_KNOT_RAISED);
}

/* The knot a share of the way along a span, without handles, and with its position on the chord. */
trk_knot tm_knot_between(const trk_knot *from, const trk_knot *to, double share);

/* The knot at `index`, with the handles in use written down, so that its spans keep their shape
 * whatever becomes of its neighbours. A side that has no span, or one of no length, gets none. */
trk_knot tm_knot_frozen(const trk_path *path, size_t index);

typedef struct bezier {
    trk_vec3 at[4];
} bezier;

/* The knots' handles must be resolved. */
static inline bezier bezier_between(const trk_knot *from, const trk_knot *to) {
    return (bezier){{from->position, v3_add(from->position, from->out),
                     v3_add(to->position, to->in), to->position}};
}

/* The point at t, and the two beside it that are its handles if the curve is cut there. */
typedef struct bezier_cut {
    trk_vec3 before, point, after;
} bezier_cut;

static inline bezier_cut cut_bezier(const bezier *curve, double t) {
    trk_vec3 middle = v3_lerp(curve->at[1], curve->at[2], t);
    trk_vec3 before = v3_lerp(v3_lerp(curve->at[0], curve->at[1], t), middle, t);
    trk_vec3 after = v3_lerp(middle, v3_lerp(curve->at[2], curve->at[3], t), t);
    return (bezier_cut){before, v3_lerp(before, after, t), after};
}

#endif
