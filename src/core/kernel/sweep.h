/* The update stage's main kernel: runs of sections, snapped to the lattice.
 *
 * It makes three short passes over a few runs at a time, all in the first-level cache. As one loop
 * it would be a single chain of operations, too long for a processor to overlap with the next. And
 * this way the dearest pass, the frames, fills its lanes across spans however short they are. */
#ifndef CORE_KERNEL_SWEEP_H
#define CORE_KERNEL_SWEEP_H

#include "core/kernel/curve.h"

enum { RUNS_AT_ONCE = 32 };

/* A run is evaluated in lattice steps from the lattice point nearest to its start, and moved to the
 * chunk's origin only once rounded. That move is exact, so chunking never changes a position. */
struct anchored_run {
    struct curve curve;
    float anchor[3]; /* from the chunk's origin */
    float dt, parameter;
    float v[5]; /* a polynomial in the offset */
    uint32_t first, end;
    bool road, unsure;
};

/* What one pass leaves for the next. The velocities are the sheet's tangents. */
struct between_passes {
    alignas(CACHE_LINE) float rolls[PLANE_FLOATS];
    float sides[VECTOR_FLOATS], acrosses[VECTOR_FLOATS];
};

INLINE void anchor_curve(struct anchored_run *to, const struct sheet *sheet,
                         const struct span *span, double scale) {
    trk_vec3 start = v3_scale(span->c[0], scale);
    trk_vec3 anchor = {rint(start.x), rint(start.y), rint(start.z)};
    set_curve(&to->curve, span, scale);
    set_floats(to->curve.c[0], v3_sub(start, anchor));
    set_floats(to->anchor, v3_sub(v3_scale(anchor, sheet->step), sheet->origin));
}

INLINE void anchor_run(struct anchored_run *to, const struct sheet *sheet, const struct run *run,
                       double scale) {
    const struct span *span = run->span;
    const float *lead = span->lead;
    float *v = to->v;
    v[0] = run->v;
    v[1] = (float)span->length + lead[0];
    v[2] = lead[1] - lead[0];
    v[3] = lead[2] - lead[1];
    v[4] = -lead[2];
    if (run->t == 0) {
        anchor_curve(to, sheet, span, scale);
    } else {
        struct span from_t = shifted(span, run->t);
        anchor_curve(to, sheet, &from_t, scale);
        float t = (float)run->t;
        v[1] += t * (2 * v[2] + t * (3 * v[3] + t * 4 * v[4]));
        v[2] += t * (3 * v[3] + t * 6 * v[4]);
        v[3] += t * 4 * v[4];
    }
    to->dt = (float)run->dt;
    to->parameter = run->parameter;
    to->first = run->first;
    to->end = run->first + run->count;
    to->road = is_road(span);
}

INLINE void send_backlog(struct backlog *backlog) {
    enum { SHARE = 4 * LANES }; /* over three passes, this clears a ribbon's planes */
    if (backlog->count < SHARE)
        return;
    float *to = backlog->to;
    const float *from = backlog->from;
    *backlog = (struct backlog){to + SHARE, from + SHARE, backlog->count - SHARE};
    for (int i = 0; i < SHARE; i += LANES)
        wide_stream(to + i, wide_load(from + i));
}

/* Steps `i` through a run's sections, and `offset` with it. */
#define EACH_VECTOR(run, i, offset)                                                                \
    wide number = wide_lane_numbers(), dt = wide_all((run)->dt), (offset) = number * dt;           \
    for (size_t(i) = (run)->first, end = (run)->end; (i) < end;                                    \
         (i) += LANES, number += LANES, (offset) = number * dt)

INLINE void sweep_velocities(struct sheet sheet, struct between_passes *between,
                             struct anchored_run *run, bool road) {
    const struct curve curve = run->curve;
    float parameter = run->parameter, v[5];
    memcpy(v, run->v, sizeof v);
    uint32_t unsure = 0;
    EACH_VECTOR(run, i, offset) {
        wide3 velocity = curve_velocity(&curve, offset),
              across = curve_across(&curve, velocity, road);
        w3_store(sheet.tangents + i, velocity);
        if (!road)
            w3_store(between->acrosses + i, across);
        wide_store(between->rolls + i, ramp_lanes(curve.roll, offset));
        wide_store(sheet.planes + PLANE_PARAMETER + i, parameter + offset);
        wide_store(sheet.planes + PLANE_V + i,
                   v[0] + offset * (v[1] + offset * (v[2] + offset * (v[3] + offset * v[4]))));
        unsure |= unsure_lanes(&curve, across, road);
        send_backlog(sheet.backlog);
    }
    run->unsure = unsure != 0;
}

INLINE void sweep_frames(struct sheet sheet, struct between_passes *between, size_t first,
                         size_t end, bool road) {
    for (size_t i = first; i < end; i += LANES) {
        wide3 velocity = w3_load(sheet.tangents + i);
        struct frames at =
            frames_of(velocity, road ? road_across(velocity) : w3_load(between->acrosses + i),
                      wide_load(between->rolls + i), road);
        w3_store(between->sides + i, at.side);
        w3_store(sheet.planes + PLANE_NORMAL + i, at.normal);
        send_backlog(sheet.backlog);
    }
}

INLINE void store_snapped(float *planes, const float anchor[3], wide3 point, wide step) {
    w3_store(planes, w3_add_scaled(w3_all(anchor), w3_round(point), step));
}

INLINE void sweep_edges(struct sheet sheet, const struct between_passes *between,
                        const struct anchored_run *run, bool ribbon) {
    wide step = wide_all((float)sheet.step);
    float overhang = ribbon ? 0 : (float)(sheet.profile->overhang / sheet.step);
    EACH_VECTOR(run, i, offset) {
        wide3 centre = curve_centre(&run->curve, offset), side = w3_load(between->sides + i);
        wide left = ramp_lanes(run->curve.left, offset),
             right = ramp_lanes(run->curve.right, offset);
        const wide offsets[MAX_EDGES] = {left, -right, left + overhang, -right - overhang};
        const float anchor[3] = {run->anchor[0], run->anchor[1], run->anchor[2]};
        for (int edge = 0; edge < (ribbon ? 2 : MAX_EDGES); edge++)
            store_snapped(sheet.planes + PLANE_EDGES + edge * VECTOR_FLOATS + i, anchor,
                          w3_add_scaled(centre, side, offsets[edge]), step);
        send_backlog(sheet.backlog);
        if (!ribbon) {
            store_snapped(sheet.planes + PLANE_CENTRE + i, anchor, centre, step);
            w3_store(sheet.planes + PLANE_SIDE + i, side);
        }
    }
}

/* At a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
__attribute__((cold)) static void redo_unsure(const struct sheet *sheet, const struct run *run,
                                              const struct anchored_run *anchored) {
    for (uint32_t i = 0; i < run->count; i++) {
        trk_vec3 across =
            v3_cross(span_axis(run->span), planes_get(sheet->tangents, run->first + i));
        /* This is within the margin of sweep_velocities, so that no lane depends on another. */
        if (v3_dot(across, across) < anchored->curve.unsure / 2)
            tm_section_write(sheet, run->first + i, run->span, run->t + i * run->dt);
    }
}

/* Where no polynomial follows the speed, v sums the steps by two-point Gauss-Legendre quadrature.
 */
static void redo_distances(const struct sheet *sheet, const struct anchored_run *run) {
    float weight = run->dt * (float)sheet->step / 2, distances[LANES];
    wide before = wide_all(run->v[0]);
    EACH_VECTOR(run, i, offset) {
        wide3 a = curve_velocity(&run->curve, offset + 0.211324865f * dt);
        wide3 b = curve_velocity(&run->curve, offset + 0.788675135f * dt);
        wide length = weight * (w3_length(a) + w3_length(b)), sum = wide_running_sum(length);
        wide_store(distances, before + (sum - length));
        before += wide_all_last(sum);
        if (i + LANES <= end)
            memcpy(sheet->planes + PLANE_V + i, distances, sizeof distances);
        else
            memcpy(sheet->planes + PLANE_V + i, distances, (end - i) * sizeof *distances);
    }
}

/* A pass writes whole vectors, past a run's own end, so it takes the runs in order. */
static void sweep_batch(struct sheet sheet, struct anchored_run *runs, struct anchored_run *end) {
    struct between_passes between;
    struct backlog *shared = sheet.backlog, backlog = *shared; /* which can stay in registers */
    sheet.backlog = &backlog;
    for (struct anchored_run *run = runs; run < end; run++) {
        if (run->road)
            sweep_velocities(sheet, &between, run, true);
        else
            sweep_velocities(sheet, &between, run, false);
    }
    for (const struct anchored_run *run = runs, *last = runs; run < end; run = ++last) {
        while (last + 1 < end && last[1].road == run->road)
            last++;
        if (run->road)
            sweep_frames(sheet, &between, run->first, last->end, true);
        else
            sweep_frames(sheet, &between, run->first, last->end, false);
    }
    for (const struct anchored_run *run = runs; run < end; run++) {
        if (sheet.profile->ribbon)
            sweep_edges(sheet, &between, run, true);
        else
            sweep_edges(sheet, &between, run, false);
    }
    *shared = backlog;
}

static void sweep_runs(const struct sheet *sheet, const struct run *runs, size_t count) {
    double scale = 1 / sheet->step;
    while (count) {
        struct anchored_run anchored[RUNS_AT_ONCE];
        size_t batch = count < RUNS_AT_ONCE ? count : RUNS_AT_ONCE;
        for (size_t i = 0; i < batch; i++)
            anchor_run(&anchored[i], sheet, &runs[i], scale);
        sweep_batch(*sheet, anchored, anchored + batch);
        for (size_t i = 0; i < batch; i++) {
            if (anchored[i].unsure)
                redo_unsure(sheet, &runs[i], &anchored[i]);
            if (runs[i].span->panels > 1)
                redo_distances(sheet, &anchored[i]);
        }
        runs += batch;
        count -= batch;
    }
}

#endif
