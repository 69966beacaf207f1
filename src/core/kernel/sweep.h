/* The update stage's main kernel: runs of sections, snapped to the lattice. */
#ifndef CORE_KERNEL_SWEEP_H
#define CORE_KERNEL_SWEEP_H

#include "core/kernel/curve.h"

/* A run is evaluated in lattice steps from the lattice point nearest to its start, and moved to the
 * chunk's origin only once rounded. That move is exact, so chunking never changes a position. */
struct anchored_curve {
    struct curve curve;
    float anchor[3]; /* from the chunk's origin */
};

INLINE void anchor_curve(struct anchored_curve *to, const struct sheet *sheet,
                         const struct run *run, double scale) {
    const struct span *span = run->span;
    trk_vec3 start = v3_scale(run->t == 0 ? span->c[0] : span_position(span, run->t), scale);
    trk_vec3 anchor = {rint(start.x), rint(start.y), rint(start.z)};
    expand_curve(&to->curve, span, run->t, scale);
    set_floats(to->curve.c[0], v3_sub(start, anchor), 1);
    set_floats(to->anchor, v3_sub(v3_scale(anchor, sheet->step), sheet->origin), 1);
}

INLINE void store_snapped(float *planes, const struct anchored_curve *run, wide3 point, wide step) {
    w3_store(planes, w3_add_scaled(w3_all(run->anchor), w3_round(point), step));
}

INLINE void sweep_sections(const struct sheet *sheet, const struct anchored_curve *curve,
                           const struct run *run, bool ribbon) {
    wide step = wide_all((float)sheet->step), number = wide_lane_numbers();
    float dt = (float)run->dt, overhang = (float)(sheet->profile->overhang / sheet->step);
    float *planes = sheet->planes + run->first, *tangents = sheet->tangents + run->first;
    for (uint32_t i = 0, count = run->count; i < count; i += LANES, number += LANES) {
        struct sections at = evaluate(&curve->curve, number * dt);
        float *edges = planes + PLANE_EDGES + i;
        w3_store(tangents + i, at.tangent);
        w3_store(planes + PLANE_NORMAL + i, at.normal);
        store_snapped(edges, curve, w3_add_scaled(at.centre, at.side, at.left), step);
        store_snapped(edges + EDGE_RIGHT * VECTOR_FLOATS, curve,
                      w3_sub(at.centre, w3_scale(at.side, at.right)), step);
        if (ribbon)
            continue;
        store_snapped(edges + EDGE_OUTER_LEFT * VECTOR_FLOATS, curve,
                      w3_add_scaled(at.centre, at.side, at.left + overhang), step);
        store_snapped(edges + EDGE_OUTER_RIGHT * VECTOR_FLOATS, curve,
                      w3_sub(at.centre, w3_scale(at.side, at.right + overhang)), step);
        store_snapped(planes + PLANE_CENTRE + i, curve, at.centre, step);
        w3_store(planes + PLANE_SIDE + i, at.side);
    }
}

INLINE wide curve_speed(const struct curve *curve, wide offset) {
    wide3 velocity = curve_velocity(curve, offset);
    return wide_sqrt(w3_dot(velocity, velocity));
}

/* Sums the arc length of each step, by two-point Gauss-Legendre quadrature. */
INLINE void sweep_distances(const struct sheet *sheet, const struct curve *curve,
                            const struct run *run) {
    float dt = (float)run->dt, weight = (float)(run->dt * sheet->step / 2);
    float *planes = sheet->planes + run->first, parameter = run->parameter;
    wide number = wide_lane_numbers(), before = wide_all(run->v);
    for (uint32_t i = 0, count = run->count; i < count; i += LANES, number += LANES) {
        wide offset = number * dt;
        wide length = weight * (curve_speed(curve, offset + 0.211324865f * dt) +
                                curve_speed(curve, offset + 0.788675135f * dt));
        wide sum = wide_running_sum(length);
        wide_store(planes + PLANE_V + i, before + (sum - length));
        wide_store(planes + PLANE_PARAMETER + i, parameter + offset);
        before += wide_all_last(sum);
    }
}

enum { RUNS_AT_ONCE = 16 }; /* set up together, so that their latencies overlap */

/* A run writes whole vectors, past its own end, so runs must come in order. */
static void sweep_runs(const struct sheet *sheet, const struct run *runs, size_t count) {
    const struct sheet local = *sheet; /* which no store to a plane can alias */
    double scale = 1 / local.step;
    for (; count;) {
        struct anchored_curve curves[RUNS_AT_ONCE];
        size_t batch = count < RUNS_AT_ONCE ? count : RUNS_AT_ONCE;
        for (size_t i = 0; i < batch; i++)
            anchor_curve(&curves[i], &local, &runs[i], scale);
        for (size_t i = 0; i < batch; i++) {
            if (local.profile->ribbon)
                sweep_sections(&local, &curves[i], &runs[i], true);
            else
                sweep_sections(&local, &curves[i], &runs[i], false);
            sweep_distances(&local, &curves[i].curve, &runs[i]);
        }
        runs += batch;
        count -= batch;
    }
}

#endif
