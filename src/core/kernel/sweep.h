/* The update stage's main kernel: runs of sections, snapped to the lattice. */
#ifndef CORE_KERNEL_SWEEP_H
#define CORE_KERNEL_SWEEP_H

#include "core/kernel/curve.h"

#define COARSE_STEP 0.1 /* of a span */

/* A run is evaluated in lattice steps from the lattice point nearest to its start, and moved to the
 * chunk's origin only once rounded. That move is exact, so chunking never changes a position. */
struct anchored_run {
    struct curve curve;
    float anchor[3]; /* from the chunk's origin */
    float dt, step, overhang;
    float parameter;
    float v, v_per_speed, v_per_change; /* see sweep_run */
    uint32_t first, count;
    bool road;
};

INLINE void anchor_run(struct anchored_run *to, const struct sheet *sheet, const struct run *run,
                       double scale) {
    const struct span *span = run->span;
    trk_vec3 start = v3_scale(run->t == 0 ? span->c[0] : span_position(span, run->t), scale);
    trk_vec3 anchor = {rint(start.x), rint(start.y), rint(start.z)};
    expand_curve(&to->curve, span, run->t, scale);
    set_floats(to->curve.c[0], v3_sub(start, anchor), 1);
    set_floats(to->anchor, v3_sub(v3_scale(anchor, sheet->step), sheet->origin), 1);
    to->dt = (float)run->dt;
    to->step = (float)sheet->step;
    to->overhang = (float)(sheet->profile->overhang * scale);
    to->parameter = run->parameter;
    to->v = run->v;
    to->v_per_speed = to->dt * to->step;
    to->v_per_change = to->v_per_speed * to->dt * (1.0f / 6);
    to->first = run->first;
    to->count = run->count;
    to->road = is_road(span);
}

INLINE void store_snapped(float *planes, const struct anchored_run *run, wide3 point) {
    w3_store(planes, w3_add_scaled(w3_all(run->anchor), w3_round(point), wide_all(run->step)));
}

INLINE void store_profile(float *planes, const struct anchored_run *run, struct sections at) {
    store_snapped(planes + PLANE_EDGES + EDGE_OUTER_LEFT * VECTOR_FLOATS, run,
                  w3_add_scaled(at.centre, at.side, at.left + run->overhang));
    store_snapped(planes + PLANE_EDGES + EDGE_OUTER_RIGHT * VECTOR_FLOATS, run,
                  w3_sub(at.centre, w3_scale(at.side, at.right + run->overhang)));
    store_snapped(planes + PLANE_CENTRE, run, at.centre);
    w3_store(planes + PLANE_SIDE, at.side);
}

/* v comes from the speeds at the sections, by the trapezoid rule with its end correction, which is
 * exact for a cubic. Returns whether any section is unsure, and which in `masks`. */
INLINE bool sweep_run(const struct sheet *sheet, const struct anchored_run *run, uint16_t *masks,
                      bool road, bool ribbon) {
    float *planes = sheet->planes + run->first, *tangents = sheet->tangents + run->first;
    wide number = wide_lane_numbers(), before = {0};
    uint32_t unsure = 0;
    for (size_t i = 0, count = run->count; i < count; i += LANES, number += LANES) {
        wide offset = number * run->dt;
        struct sections at = evaluate(&run->curve, offset, road);
        wide sum = wide_running_sum(at.speed) * run->v_per_speed;
        wide v =
            sum - (0.5f * run->v_per_speed * at.speed + run->v_per_change * at.half_speed_change);
        if (!i)
            before = run->v - wide_all(v[0]);
        wide_store(planes + PLANE_V + i, before + v);
        before += wide_all_last(sum);
        wide_store(planes + PLANE_PARAMETER + i, run->parameter + offset);
        w3_store(tangents + i, at.velocity);
        w3_store(planes + PLANE_NORMAL + i, at.normal);
        store_snapped(planes + PLANE_EDGES + i, run, w3_add_scaled(at.centre, at.side, at.left));
        store_snapped(planes + PLANE_EDGES + EDGE_RIGHT * VECTOR_FLOATS + i, run,
                      w3_sub(at.centre, w3_scale(at.side, at.right)));
        if (!ribbon)
            store_profile(planes + i, run, at);
        unsure |= *masks++ = (uint16_t)at.unsure;
    }
    return unsure != 0;
}

/* At a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
static void redo_unsure(const struct sheet *sheet, const struct run *run, const uint16_t *masks) {
    for (uint32_t i = 0; i < run->count; i++)
        if (masks[i / LANES] >> i % LANES & 1)
            trk_section_write(sheet, run->first + i, run->span, run->t + i * run->dt);
}

/* Where the sections are too few to follow the speed. */
static void redo_distances(const struct sheet *sheet, const struct run *run) {
    double start = run->v - span_distance(run->span, run->t);
    for (uint32_t i = 1; i < run->count; i++)
        sheet->planes[PLANE_V + run->first + i] =
            (float)(start + span_distance(run->span, run->t + i * run->dt));
}

/* Not inlined, and given its runs by pointer: the compiler then reads each constant where it is
 * used, which beats spilling forty vectors for a loop of four turns. */
__attribute__((noinline)) static bool sweep_any(const struct sheet *sheet,
                                                const struct anchored_run *run, uint16_t *masks) {
    if (!sheet->profile->ribbon)
        return sweep_run(sheet, run, masks, false, false);
    return run->road ? sweep_run(sheet, run, masks, true, true)
                     : sweep_run(sheet, run, masks, false, true);
}

enum { RUNS_AT_ONCE = 16 }; /* set up together, so that their latencies overlap */

/* A run writes whole vectors, past its own end, so runs must come in order. */
static void sweep_runs(const struct sheet *sheet, const struct run *runs, size_t count) {
    double scale = 1 / sheet->step;
    while (count) {
        struct anchored_run anchored[RUNS_AT_ONCE];
        size_t batch = count < RUNS_AT_ONCE ? count : RUNS_AT_ONCE;
        for (size_t i = 0; i < batch; i++)
            anchor_run(&anchored[i], sheet, &runs[i], scale);
        for (size_t i = 0; i < batch; i++) {
            uint16_t masks[PLANE_FLOATS / LANES];
            if (sweep_any(sheet, &anchored[i], masks))
                redo_unsure(sheet, &runs[i], masks);
            if (runs[i].span->panels > 1 && runs[i].dt > COARSE_STEP)
                redo_distances(sheet, &runs[i]);
        }
        runs += batch;
        count -= batch;
    }
}

#endif
