/* Spaces the sections of a span that bends unevenly, so that each step has about the same error.
 *
 *     t       0   .   .   .   .   1      A probe gives the steps that each interval of t needs, and
 *     steps     4   2  0.5 0.5  1        a closer one is taken where it may have missed a bend. The
 *     placed  |||||-|-|-------|---|      sections then share the sum out evenly.
 *
 * A tangle, such as a logger's noise at rest, would take hundreds of steps a span to follow edges
 * that lie deep inside the track. So there the bound gives way, and a span gets a few. */
#ifndef CORE_KERNEL_SPACING_H
#define CORE_KERNEL_SPACING_H

#include "core/kernel/probe.h"

#define TANGLE_STEPS 16.0f /* at the default error bound or a larger one */
#define LEAST_INTERVAL                                                                             \
    0x1p-17f /* that is looked into, as floats cannot part the sections of less */

enum { MOST_BLIND_INTERVALS = 5 }; /* that one closer probe takes */

/* The most steps that a span may take. */
INLINE float tangle_limit(const struct prober *prober, const struct step_rule *rule) {
    if (!(prober->run.flags & SPAN_TANGLED))
        return TRK_MAX_VERTICES;
    double width = greater(store_width(prober->store, prober->span),
                           store_width(prober->store, prober->span + 1));
    return TANGLE_STEPS *
           (width > rule->tangle_width ? sqrtf((float)(width / rule->tangle_width)) : 1);
}

INLINE float sum_of_steps(const float *steps) {
    wide sum = {0};
    for (int i = 0; i < PROBE_VECTORS; i++)
        sum += wide_keep(wide_lane_numbers() < (float)(PROBE_INTERVALS - i * LANES),
                         wide_load(steps + i * LANES));
    return wide_running_sum(sum)[LANES - 1];
}

/* Appends `count` intervals from t on. */
INLINE void add_intervals(struct spacing *spacing, const float *steps, uint32_t count, float t,
                          float dt) {
    wide before = wide_all(spacing->steps);
    for (uint32_t i = 0; i < PROBE_SECTIONS; i += LANES) {
        wide number = wide_lane_numbers() + (float)i;
        wide own = wide_keep(number < (float)count, wide_load(steps + i));
        wide sum = wide_running_sum(own);
        size_t at = spacing->count + i;
        wide_store(spacing->starts + at, wide_scale_add(number, dt, wide_all(t)));
        wide_store(spacing->steps_before + at, before + wide_previous((wide){0}, sum));
        wide_store(spacing->strides + at, dt / own);
        before += wide_all_last(sum);
    }
    spacing->count += count;
    spacing->steps = before[0];
}

NOT_INLINE void take_probe(struct probe *probe, const struct prober *prober, float t, float dt) {
    WITH_FRAME_KIND(prober->run.flags, probe_part, probe, prober, t, dt);
}

/* Adds a probe's intervals, or closer ones. `room` is how many the spacing may then have. */
static void space_blind_part(const struct prober *prober, const struct probe *probe,
                             struct spacing *spacing, float t, float dt, uint32_t room) {
    uint32_t blind = dt < LEAST_INTERVAL ? 0 : probe->blind;
    for (uint32_t first = 0, count; first < PROBE_INTERVALS; first += count) {
        bool closer = blind >> first & 1;
        count =
            (uint32_t)__builtin_ctz(((closer ? ~blind : blind) | 1U << PROBE_INTERVALS) >> first);
        count = closer && count > MOST_BLIND_INTERVALS ? MOST_BLIND_INTERVALS : count;
        uint32_t own_room = room - (PROBE_INTERVALS - first - count);
        float start = t + (float)first * dt, closer_dt = dt * (float)count / PROBE_INTERVALS;
        if (!closer || spacing->count + PROBE_INTERVALS > own_room) {
            add_intervals(spacing, probe->steps + first, count, start, dt);
            continue;
        }
        struct probe part;
        take_probe(&part, prober, start, closer_dt);
        space_blind_part(prober, &part, spacing, start, closer_dt, own_room);
    }
}

/* `run` is the span's, whose lengths are `scale` times those in metres. Returns its tangle_limit.
 */
INLINE float space_run(struct spacing *spacing, struct run_lanes run, double scale,
                       const struct span_store *store, size_t span, const struct step_rule *rule) {
    const struct prober prober = {run, store, span, (float)(rule->max_error * scale),
                                  (float)(rule->extent * scale)};
    const float dt = 1.0f / PROBE_INTERVALS, most_steps = tangle_limit(&prober, rule);
    struct probe probe;
    take_probe(&probe, &prober, 0, dt);
    bool gives_way = run.flags & SPAN_TANGLED && sum_of_steps(probe.steps) > most_steps;
    spacing->count = 0;
    spacing->steps = 0;
    if (probe.blind && !gives_way)
        space_blind_part(&prober, &probe, spacing, 0, dt, MAX_INTERVALS);
    else
        add_intervals(spacing, gives_way ? probe.bend_steps : probe.steps, PROBE_INTERVALS, 0, dt);
    return most_steps;
}

/* Leaves the curves of the spans from `index` as runs in metres, with a stride of LANES. */
NOT_INLINE void make_probe_runs(float *fields, const struct span_store *store, size_t index,
                                uint32_t flags) {
    const struct shapes shapes = load_shapes(store, index, false);
    const struct curve curve = load_curve(store, index, &shapes, flags, ANY_FRAMES);
    store_run_curve(fields, LANES, &curve, wide_all(1), ANY_FRAMES);
}

static void space_span(const struct span_store *store, size_t span, const struct step_rule *rule,
                       struct spacing *spacing) {
    alignas(CACHE_LINE) float fields[RUN_FIELDS * LANES];
    if (tm_spacing_cache_find(rule->spacings, span, spacing))
        return;
    make_probe_runs(fields, store, span, store->flags[span]);
    space_run(spacing, one_run(fields, LANES, store->flags[span]), 1, store, span, rule);
}

/* How many even steps would do. */
INLINE float even_steps(const struct spacing *spacing) {
    wide least = wide_all(INFINITY);
    for (uint32_t i = 0; i < spacing->count; i += LANES)
        least = wide_select(wide_lane_numbers() < (float)(spacing->count - i),
                            wide_min(wide_load(spacing->strides + i), least), least);
    return 1 / wide_least_lane(least);
}

/* The t of rising numbers of the spacing's own steps. `*interval` holds the first, or is before it.
 */
INLINE wide spaced_parameters(const struct spacing *spacing, wide steps, float last,
                              uint32_t *interval) {
    uint32_t i = *interval;
    wide t = wide_scale_add(steps - spacing->steps_before[i], spacing->strides[i],
                            wide_all(spacing->starts[i]));
    while (i + 1 < spacing->count && spacing->steps_before[i + 1] <= last) {
        wide past = steps - spacing->steps_before[++i];
        t = wide_select(past >= 0,
                        wide_scale_add(past, spacing->strides[i], wide_all(spacing->starts[i])), t);
    }
    *interval = i;
    return t;
}

#endif
