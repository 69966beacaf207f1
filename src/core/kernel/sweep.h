/* Sweeps sections, and rounds them to the lattice. A lane is a section. */
#ifndef CORE_KERNEL_SWEEP_H
#define CORE_KERNEL_SWEEP_H

#include "core/kernel/curve.h"

/* A copy of what the loops need of `struct sections`, which can stay in registers. */
struct sweep { /* NOLINT(*.Padding): it is never stored */
    struct sections *sections;
    float *planes;
    wide step;
    float overhang; /* in lattice steps */
};

INLINE struct sweep start_sweep(struct sections *sections) {
    return (struct sweep){sections, sections->planes, wide_all((float)sections->step),
                          (float)(sections->overhang / sections->step)};
}

INLINE void store_rounded(float *planes, wide3 anchor, wide3 point, wide step) {
    w3_store(planes, w3_add_scaled(anchor, w3_round(point), step));
}

/* The sections from `section` on. Returns the lanes whose frames are no good. */
INLINE uint32_t sweep_vector(struct sweep sweep, struct run_lanes run, size_t section, wide numbers,
                             enum frame_kind kind, bool with_centres) {
    struct sections *sections = sweep.sections;
    wide t = (numbers - run_field(run, RUN_FIRST)) * run_field(run, RUN_DT);
    const struct curve curve = run_curve(run, kind);
    struct curve_point at = curve_at(&curve, t, kind);
    w3_store(sections->tangents + section, at.velocity);
    w3_store(sections->normals + section, at.normal);

    wide3 anchor = run_vector(run, RUN_ANCHOR, true);
    const wide offsets[MAX_EDGES] = {at.left, -at.right, at.left + sweep.overhang,
                                     -at.right - sweep.overhang};
    UNROLLED
    for (int edge = 0; edge < MAX_EDGES; edge++)
        if (edge < 2 || (with_centres && sections->edge_count > 2))
            store_rounded(sweep.planes + PLANE_FLOATS + edge * VECTOR_FLOATS + section, anchor,
                          w3_add_scaled(at.centre, at.side, offsets[edge]), sweep.step);
    if (with_centres) {
        store_rounded(sections->centres + section, anchor, at.centre, sweep.step);
        w3_store(sections->sides + section, at.side);
    }

    wide v = run_field(run, RUN_V + 4);
    UNROLLED
    for (int term = 3; term >= 0; term--)
        v = wide_fma(v, t, run_field(run, RUN_V + term));
    wide_store(sections->v + section, v);
    wide_store(sweep.planes + section, run_field(run, RUN_PARAMETER) + t);
    return at.unsure;
}

/* Where no polynomial follows the speed, v sums the steps by two-point Gauss quadrature. */
static void sum_distances(struct sections *sections, const float run[RUN_FIELDS], size_t first,
                          size_t end) {
    const struct curve curve = run_curve(one_run(run, 1), ROAD_FRAMES);
    float dt = run[RUN_DT], weight = dt * (float)sections->step / 2;
    wide before = wide_all(run[RUN_V]), numbers = wide_lane_numbers();
    for (size_t i = first; i < end; i += LANES, numbers += LANES) {
        wide3 a = curve_velocity(&curve, (numbers + 0.211324865f) * dt);
        wide3 b = curve_velocity(&curve, (numbers + 0.788675135f) * dt);
        wide length = weight * (w3_length(a) + w3_length(b)), sum = wide_running_sum(length);
        wide_store(sections->v + i, before + (sum - length));
        before += wide_all_last(sum);
    }
}

static bool sweep_careful_run(struct sections *sections, const float run[RUN_FIELDS],
                              uint32_t count, const struct span *span) {
    const struct sweep sweep = start_sweep(sections);
    size_t first = (size_t)run[RUN_FIRST], end = first + count;
    bool road = span_is_road(span), with_centres = sections->with_centres;
    uint32_t unsure = 0;
    wide numbers = wide_lane_numbers() + run[RUN_FIRST];
    for (size_t i = first; i < end; i += LANES, numbers += LANES) {
        if (road)
            sweep_vector(sweep, one_run(run, 1), i, numbers, ROAD_FRAMES, with_centres);
        else
            unsure |= sweep_vector(sweep, one_run(run, 1), i, numbers, ANY_FRAMES, with_centres);
    }
    if (span->panels > 1)
        sum_distances(sections, run, first, end);
    return unsure != 0;
}

#endif
