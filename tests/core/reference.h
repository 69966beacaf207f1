/* A plain double-precision track, written from the definitions, to judge the kernels by. It has
 * level frames and centripetal Catmull-Rom or given handles, and needs distinct knots. */
#ifndef CORE_REFERENCE_H
#define CORE_REFERENCE_H

#include "core/fixture.h"

struct reference_span {
    trk_vec3 control[4];
    trk_knot from, to;
};

struct reference_section {
    trk_vec3 centre, side, normal, left, right;
};

/* Barry and Goldman's pyramid, differentiated at the middle of three points, for a span that takes
 * `interval` of the centripetal parameter. */
static inline trk_vec3 reference_handle(const trk_knot *knots, size_t count, size_t i,
                                        double interval) {
    trk_vec3 before = v3_sub(knots[i].position, knots[i ? i - 1 : 0].position);
    trk_vec3 after = v3_sub(knots[i + 1 < count ? i + 1 : i].position, knots[i].position);
    if (!i || i + 1 == count)
        return v3_scale(v3_add(before, after), 1.0 / 3);
    double a = sqrt(v3_length(before)), b = sqrt(v3_length(after));
    trk_vec3 velocity = v3_add(v3_scale(before, 1 / a), v3_scale(after, 1 / b));
    return v3_scale(v3_add_scaled(velocity, v3_add(before, after), -1 / (a + b)), interval / 3);
}

static inline struct reference_span reference_span(const trk_knot *knots, size_t count, size_t i) {
    trk_knot from = knots[i], to = knots[i + 1];
    double interval = sqrt(v3_distance(from.position, to.position));
    trk_vec3 out =
        from.flags & TRK_KNOT_OUT ? from.out : reference_handle(knots, count, i, interval);
    trk_vec3 in = to.flags & TRK_KNOT_IN ? to.in : reference_handle(knots, count, i + 1, -interval);
    if (!(to.flags & TRK_KNOT_IN) && i + 2 == count)
        in = v3_scale(in, -1);
    return (struct reference_span){
        {from.position, v3_add(from.position, out), v3_add(to.position, in), to.position},
        from,
        to};
}

/* By de Casteljau's construction. */
static inline struct reference_section reference_section(const struct reference_span *span,
                                                         double t) {
    const trk_vec3 *p = span->control;
    trk_vec3 middle = v3_lerp(p[1], p[2], t);
    trk_vec3 a = v3_lerp(v3_lerp(p[0], p[1], t), middle, t);
    trk_vec3 b = v3_lerp(middle, v3_lerp(p[2], p[3], t), t);
    trk_vec3 tangent = v3_unit(v3_sub(b, a)), level = v3_unit((trk_vec3){-tangent.y, tangent.x, 0});
    double bank = (1 - t) * span->from.bank + t * span->to.bank;
    struct reference_section section = {.centre = v3_lerp(a, b, t)};
    section.side = v3_add_scaled(v3_scale(level, cos(bank)), v3_cross(tangent, level), sin(bank));
    section.normal = v3_cross(tangent, section.side);
    section.left = v3_add_scaled(section.centre, section.side,
                                 (1 - t) * span->from.width_left + t * span->to.width_left);
    section.right = v3_add_scaled(section.centre, section.side,
                                  -(1 - t) * span->from.width_right - t * span->to.width_right);
    return section;
}

/* The sum of short chords. */
static inline double reference_length(const struct reference_span *span, double from, double to,
                                      int chords) {
    double length = 0;
    for (int i = 0; i < chords; i++)
        length +=
            v3_distance(reference_section(span, from + (to - from) * i / chords).centre,
                        reference_section(span, from + (to - from) * (i + 1) / chords).centre);
    return length;
}

#endif
