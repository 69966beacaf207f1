/* Sweeps a block of spans. First a lane is a span, and each becomes a run. Then a
 * lane is a section, and takes its coefficients from its own run:
 *
 *     span      0     1  2     3        One loop so serves one step a span and a thousand, and
 *     section   0  1  2  3  4  5  6  7  its lanes are always full. */
#ifndef CORE_KERNEL_RUNS_H
#define CORE_KERNEL_RUNS_H

#include "core/kernel/sweep.h"

enum { RUN_STRIDE = BLOCK_SPANS + MAX_LANES, SPLAT_BYTES = 16 };

struct runs {
    alignas(CACHE_LINE) float fields[RUN_FIELDS][RUN_STRIDE];
    uint32_t section_counts[RUN_STRIDE];
    uint8_t of_section[PLANE_FLOATS + 2 * SPLAT_BYTES];
};

/* One coordinate of the anchors, and of the curves' starts from them. */
INLINE void store_anchors(struct runs *runs, int axis, size_t offset, const double *from,
                          double origin, double step) {
    wide_double anchors[2], starts[2];
    UNROLLED
    for (int half = 0; half < 2; half++) {
        wide_double steps = wide_double_load(from + half * LANES / 2) * (1 / step);
        wide_double whole = steps + 0x1.8p52 - 0x1.8p52; /* as nearest_whole */
        starts[half] = steps - whole;
        anchors[half] = whole - origin * (1 / step);
    }
    wide_store(runs->fields[RUN_ANCHOR + axis] + offset,
               wide_narrow(anchors[0], anchors[1]) * (float)step);
    wide_store(runs->fields[RUN_C0 + axis] + offset, wide_narrow(starts[0], starts[1]));
}

INLINE void store_v_terms(struct runs *runs, size_t offset, const struct curve *curve,
                          wide_int gentle) {
    wide terms[4];
    UNROLLED
    for (int k = 0; k < GAUSS_POINTS; k++) {
        wide3 v = velocity_at(curve->c, wide_all((float)gauss_nodes[k]));
        wide speed =
            k % 2 ? w3_length(v) : wide_sqrt_of_positive(w3_dot(v, v)); /* both units work */
        UNROLLED
        for (int i = 0; i < 4; i++)
            terms[i] =
                k ? wide_scale_add(speed, v_weights[k][i], terms[i]) : speed * v_weights[k][i];
    }
    UNROLLED
    for (int i = 0; i < 4; i++)
        wide_store(runs->fields[RUN_V + 1 + i] + offset, wide_keep(gentle, terms[i]));
}

/* The first span of a path has no such mitre. */
INLINE wide level_mitres(const struct span_store *store, size_t index, wide3 velocity,
                         wide_int flags) {
    const struct shapes before = load_shapes(store, index - (index > 0), true);
    wide3 in = w3_add(before.chord, before.trail), out = w3_flat(velocity.x, velocity.y);
    if (!index)
        in = w3_flat(wide_previous(in.x, in.x), wide_previous(in.y, in.y));
    in = w3_unit(in);
    out = w3_unit(out);
    return wide_keep((flags & SPAN_LEVEL_MITRE) != 0, w3_cross(in, out).z / (1 + w3_dot(in, out)));
}

INLINE void make_runs(struct runs *runs, const struct sections *sections,
                      const struct span_store *store, struct span_block *block,
                      enum frame_kind kind) {
    const double origin[3] = {sections->origin.x, sections->origin.y, sections->origin.z};
    double step = sections->step;
    wide scale = wide_all((float)(1 / step)), before = wide_all((float)block->first_section);
    wide numbers = wide_lane_numbers() + (float)block->first_number;
    for (size_t i = 0; i < block->count; i += LANES, numbers += LANES) {
        size_t index = block->first + i;
        const struct shapes shapes = load_shapes(store, index, kind == FLAT_FRAMES);
        const struct curve curve = load_curve(store, index, &shapes, block->flags, kind);
        wide_int flags = wide_int_load(store->flags + index);
        store_run_curve(runs->fields[0] + i, RUN_STRIDE, &curve, scale, kind);
        UNROLLED
        for (int k = 0; k < 3; k++)
            store_anchors(runs, k, i,
                          store_values(store, VALUE_X) + (size_t)k * store->capacity + index,
                          origin[k], step);
        if (block->flags & SPAN_LEVEL_MITRE)
            wide_store(runs->fields[RUN_MITRE] + i, level_mitres(store, index, curve.c[1], flags));
        wide_store(runs->fields[RUN_V] + i, wide_from_doubles(block->starts + i));
        store_v_terms(runs, i, &curve, (flags & SPAN_PANELS) == 0);

        wide_int steps = wide_int_load(store->steps + index), uneven = (flags & SPAN_UNEVEN) != 0;
        wide_int counts = steps + (((flags & SPAN_BEVEL) != 0) & BEVEL_QUADS) +
                          (((flags & SPAN_TWIN_SECTION) != 0) & 1); /* as joint_quads */
        wide own = __builtin_convertvector(steps, wide);
        wide end = before + wide_running_sum(__builtin_convertvector(counts, wide));
        wide_store(runs->section_counts + i, (wide)counts);
        wide_store(block->sections + i, (wide)(__builtin_convertvector(end, wide_int) - counts));
        wide_store(runs->fields[RUN_FIRST] + i, wide_keep(~uneven, end - own));
        wide_store(runs->fields[RUN_DT] + i, wide_select(uneven, wide_all(1), 1 / own));
        wide_store(runs->fields[RUN_PARAMETER] + i, numbers);
        before = wide_all_last(end);
    }
}

/* Notes each section's run, and the last run for a vector beyond. Returns the section after them.
 */
INLINE uint32_t number_sections(struct runs *restrict runs, const uint32_t *restrict steps,
                                size_t count, uint32_t section, uint32_t end) {
    typedef uint8_t splat __attribute__((vector_size(SPLAT_BYTES)));
    splat number = {0};
    size_t i = 0;
    for (;
         i + 4 < count && (steps[i] | steps[i + 1] | steps[i + 2] | steps[i + 3]) < SPLAT_BYTES;) {
        UNROLLED
        for (int k = 0; k < 4; k++, number += 1) {
            memcpy(runs->of_section + section, &number, sizeof number);
            section += steps[i++];
        }
    }
    for (; i + 1 < count; i++, number += 1) {
        memcpy(runs->of_section + section, &number, sizeof number);
        for (uint32_t k = SPLAT_BYTES; k < steps[i]; k += SPLAT_BYTES)
            memcpy(runs->of_section + section + k, &number, sizeof number);
        section += steps[i];
    }
    assert(section < end);
    end = steps[count - 1] < end - section ? section + steps[count - 1] : end;
    for (; section < end + LANES; section += SPLAT_BYTES)
        memcpy(runs->of_section + section, &number, sizeof number);
    return end;
}

NOT_INLINE void place_block(struct places *places, const struct runs *runs, double step,
                            const struct span_store *store, const struct step_rule *rule,
                            const struct span_block *block) {
    size_t end = block->first + block->count;
    clear_places(places, block->first_section, block->end_section);
    for (size_t span = block->first; (span = store_find(store, span, end, PLACED_SPANS)) < end;
         span++) {
        size_t i = span - block->first;
        uint32_t flags = store->flags[span], first = block->sections[i];
        struct placing job = {.run = one_run(runs->fields[0] + i, RUN_STRIDE, flags),
                              .first = first,
                              .end = first + runs->section_counts[i],
                              .first_step = -(int32_t)joint_quads(flags),
                              .steps = store->steps[span],
                              .step = (float)step};
        if (job.end > block->end_section) { /* only the chunk's last section is wanted of it */
            places->x[first] = 0;
            break;
        }
        struct spacing spacing;
        if (flags & SPAN_UNEVEN) {
            if (!tm_spacing_cache_find(rule->spacings, span, &spacing))
                space_run(&spacing, job.run, 1 / step, store, span, rule);
            job.spacing = &spacing;
        }
        if (flags & SPAN_TILTED)
            place_sections(places, job, false);
        else
            place_sections(places, job, true);
    }
}

INLINE void sweep_runs(struct sweep sweep, const struct runs *runs, const struct span_block *block,
                       uint32_t flags, bool with_centres, enum frame_kind kind) {
    uint32_t end = block->end_section;
    for (uint32_t i = block->first_section; i < end;) {
        const uint8_t *run = runs->of_section + i;
        struct run_lanes lanes = one_run(runs->fields[0] + run[0], RUN_STRIDE, flags);
        uint32_t first = i;
        i += LANES;
        if (run[0] == run[LANES - 1]) {
            sweep_vector(sweep, lanes, first, with_centres, kind);
        } else {
            lanes.several = true;
            lanes.runs = wide_widen(run) - run[0];
            sweep_vector(sweep, lanes, first, with_centres, kind);
            if (run[LANES - 1] - run[0] >= LANES) /* repeats have put the later runs out of reach */
                i = first + (uint32_t)__builtin_ctz(wide_bits(lanes.runs >= LANES));
        }
        if (!with_centres && !(flags & UNFINISHED_SPANS))
            feed_outlet_until(sweep.sections, first);
    }
}

INLINE void sweep_block_as(struct runs *runs, struct places *places, struct sections *sections,
                           const struct span_store *store, const struct step_rule *rule,
                           struct span_block *block, enum frame_kind kind) {
    make_runs(runs, sections, store, block, kind);
    block->end_section = number_sections(runs, runs->section_counts, block->count,
                                         block->first_section, block->end_section);
    bool placed = block->flags & PLACED_SPANS;
    if (placed)
        place_block(places, runs, sections->step, store, rule, block);
    const struct sweep sweep = start_sweep(sections, placed ? places : NULL);
    /* What is known to be absent gives the usual case a loop of its own. */
    const uint32_t unusual = PLACED_SPANS | UNFINISHED_SPANS | SPAN_LEVEL_MITRE;
    if (sections->with_centres) {
        sweep_runs(sweep, runs, block, block->flags, true, kind);
    } else if (block->flags & unusual || sections->with_tangents || kind == ANY_FRAMES) {
        sweep_runs(sweep, runs, block, block->flags, false, kind);
    } else {
        struct sweep plain = start_sweep(sections, NULL);
        plain.with_tangents = false;
        sweep_runs(plain, runs, block, block->flags & ~unusual, false, kind);
    }
}

static void sweep_block(struct sections *sections, const struct span_store *store,
                        const struct step_rule *rule, struct span_block *block) {
    wide_int flags = {0};
    for (size_t i = 0; i < block->count; i += LANES)
        flags |= wide_int_load(store->flags + block->first + i) &
                 (wide_lane_numbers() < (float)(block->count - i));
    block->flags = wide_any_bits(flags);
    struct runs runs;
    struct places places;
    WITH_FRAME_KIND(block->flags, sweep_block_as, &runs, &places, sections, store, rule, block);
}

#endif
