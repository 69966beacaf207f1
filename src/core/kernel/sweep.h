/* Sweeps sections, and rounds them to the lattice. A lane is a section. */
#ifndef CORE_KERNEL_SWEEP_H
#define CORE_KERNEL_SWEEP_H

#include "core/kernel/emit.h"
#include "core/kernel/spacing.h"

/* Spans with these flags have their sections placed, a span at a time, before they are swept. */
enum { PLACED_SPANS = SPAN_UNEVEN | SPAN_PANELS };

/* Spans with these may have sections written over afterwards, so the outlet has to wait. */
enum { UNFINISHED_SPANS = SPAN_MITRE | SPAN_BEVEL | SPAN_SHARP };

/* What the polynomials of runs cannot give. */
struct places {
    alignas(CACHE_LINE) float x[PLANE_FLOATS + MAX_LANES]; /* a section's t if its span is uneven,
                                                              and else its number */
    float v[PLANE_FLOATS + MAX_LANES]; /* its distance along its run if that is not gentle, or 0 */
};

INLINE void clear_places(struct places *places, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i += LANES) {
        wide_store(places->x + i, wide_lane_numbers() + (float)i);
        wide_store(places->v + i, (wide){0});
    }
}

/* The sections of one run. */
struct placing {
    struct run_lanes run;
    const struct spacing *spacing; /* NULL for even steps */
    uint32_t first, end;
    int32_t first_step;
    uint32_t steps; /* of the whole span */
    float t;        /* where the run starts, if it is uneven */
    float step;     /* of the lattice */
};

/* Where no polynomial follows the speed, v sums the steps by two-point Gauss quadrature. */
INLINE wide distances_between(struct run_lanes run, wide from, wide to, bool flat) {
    const wide3 c[4] = {[1] = run_vector(run, RUN_C1, !flat),
                        run_vector(run, RUN_C2, !flat),
                        run_vector(run, RUN_C3, !flat)};
    wide dt = to - from;
    wide3 a = velocity_at(c, wide_scale_add(dt, 0.211324865f, from));
    wide3 b = velocity_at(c, wide_scale_add(dt, 0.788675135f, from));
    return dt * (w3_length(a) + wide_sqrt_of_positive(w3_dot(b, b) + TINY)); /* both units work */
}

INLINE void place_sections(struct places *places, struct placing job, bool flat) {
    const struct spacing *spacing = job.spacing;
    float stride = (spacing ? spacing->steps : 1) / (float)job.steps;
    float first_step = (float)(spacing || job.first_step < 0 ? job.first_step : 0);
    wide last_t = {0}, before = {0};
    uint32_t interval = 0;
    for (uint32_t i = job.first; i < job.end; i += LANES, first_step += LANES) {
        wide t = wide_max(wide_lane_numbers() + first_step, (wide){0}) * stride;
        if (spacing) {
            t = spaced_parameters(spacing, t, (first_step + (LANES - 1)) * stride, &interval);
            t = wide_max(t - job.t, (wide){0});
            t = wide_keep(wide_lane_numbers() + (float)(i - job.first) > 0, t);
            wide_store(places->x + i, t);
        }
        if (job.run.flags & SPAN_PANELS) {
            wide sum =
                wide_running_sum(distances_between(job.run, wide_previous(last_t, t), t, flat));
            wide_store(places->v + i, (before + sum) * (job.step / 2));
            before += wide_all_last(sum);
            last_t = t;
        }
    }
    clear_places(places, job.end, job.end + 1);
}

/* A copy of what the loops need of `struct sections`, which can stay in registers. */
struct sweep { /* NOLINT(*.Padding): it is never stored */
    struct sections *sections;
    const struct places *places; /* NULL if no span needs them */
    float *planes;
    wide step;
    float overhang; /* in lattice steps */
    bool with_tangents;
};

INLINE struct sweep start_sweep(struct sections *sections, const struct places *places) {
    return (struct sweep){sections,
                          places,
                          sections->planes,
                          wide_all((float)sections->step),
                          (float)(sections->overhang / sections->step),
                          true};
}

INLINE void store_rounded(float *planes, wide3 anchor, wide3 point, wide step) {
    w3_store(planes, w3_add_scaled(anchor, w3_round(point), step));
}

/* The sections from `section` on. Those of a joint come before their run's first, and repeat it. */
INLINE void sweep_vector(struct sweep sweep, struct run_lanes run, size_t section,
                         bool with_centres, enum frame_kind kind) {
    struct sections *sections = sweep.sections;
    wide x = sweep.places ? wide_load(sweep.places->x + section)
                          : wide_lane_numbers() + (float)(int32_t)section;
    wide t = wide_max(x - run_field(run, RUN_FIRST), (wide){0}) * run_field(run, RUN_DT);
    struct curve_point at = run_at(run, t, true, kind);
    if (run.flags & SPAN_LEVEL_MITRE) {
        wide mitre = wide_keep(t == 0, run_field(run, RUN_MITRE));
        at.side = w3_add_scaled(at.side, w3_flat(at.side.y, -at.side.x), mitre);
        at.velocity = w3_add_scaled(at.velocity, w3_flat(at.velocity.y, -at.velocity.x), mitre);
    }
    if (sweep.with_tangents)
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
    wide_store(sections->v + section, sweep.places ? v + wide_load(sweep.places->v + section) : v);
    if (run.flags & SPAN_SHARP)
        wide_store(sections->t + section, t);
    wide_store(sweep.planes + section, run_field(run, RUN_PARAMETER) + t);
}

INLINE void sweep_part_as(struct sections *sections, const struct span_part *part,
                          enum frame_kind kind) {
    const struct run_lanes run = one_run(part->run, 1, part->flags);
    bool placed = part->spacing || part->flags & SPAN_PANELS;
    struct places places;
    if (placed) {
        clear_places(&places, part->first_section, part->end_section);
        place_sections(&places,
                       (struct placing){run, part->spacing, part->first_section, part->end_section,
                                        part->first_step, part->steps, part->t,
                                        (float)sections->step},
                       kind == FLAT_FRAMES);
    }
    const struct sweep sweep = start_sweep(sections, placed ? &places : NULL);
    for (uint32_t i = part->first_section; i < part->end_section; i += LANES) {
        sweep_vector(sweep, run, i, sections->with_centres, kind);
        if (!(part->flags & UNFINISHED_SPANS))
            feed_outlet_until(sections, i);
    }
}

static void sweep_part(struct sections *sections, const struct span_part *part) {
    WITH_FRAME_KIND(part->flags, sweep_part_as, sections, part);
}

#endif
