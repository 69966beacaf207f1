/* Sweeps plain spans, a block at a time. First a lane is a span, and each becomes a run. Then a
 * lane is a section, and takes its coefficients from its own run:
 *
 *     span      0     1  2     3        One loop so serves one step a span and a thousand, and
 *     section   0  1  2  3  4  5  6  7  its lanes are always full. */
#ifndef CORE_KERNEL_RUNS_H
#define CORE_KERNEL_RUNS_H

#include "core/kernel/emit.h"
#include "core/kernel/shape.h"
#include "core/kernel/sweep.h"

enum { RUN_STRIDE = BLOCK_SPANS + MAX_LANES, SPLAT_BYTES = 16 };

struct runs {
    alignas(CACHE_LINE) float fields[ROAD_RUN_FIELDS][RUN_STRIDE];
    uint8_t of_section[PLANE_FLOATS + 2 * SPLAT_BYTES];
};

INLINE void store_run_vector(struct runs *runs, int field, size_t offset, wide3 value) {
    wide_store(runs->fields[field] + offset, value.x);
    wide_store(runs->fields[field + 1] + offset, value.y);
    if (!value.flat)
        wide_store(runs->fields[field + 2] + offset, value.z);
}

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

INLINE void store_v_terms(struct runs *runs, size_t offset, const struct curve *curve) {
    wide terms[4];
    UNROLLED
    for (int k = 0; k < GAUSS_POINTS; k++) {
        wide3 v = curve_velocity(curve, wide_all((float)gauss_nodes[k]));
        wide speed =
            k % 2 ? w3_length(v) : wide_sqrt_of_positive(w3_dot(v, v)); /* both units work */
        UNROLLED
        for (int i = 0; i < 4; i++)
            terms[i] =
                k ? wide_scale_add(speed, v_weights[k][i], terms[i]) : speed * v_weights[k][i];
    }
    UNROLLED
    for (int i = 0; i < 4; i++)
        wide_store(runs->fields[RUN_V + 1 + i] + offset, terms[i]);
}

INLINE void make_runs(struct runs *runs, const struct sections *sections,
                      const struct span_store *store, struct plain_spans spans,
                      enum frame_kind kind) {
    bool tilted = kind != FLAT_FRAMES;
    const double origin[3] = {sections->origin.x, sections->origin.y, sections->origin.z};
    double step = sections->step;
    wide scale = wide_all((float)(1 / step)), before = wide_all((float)spans.first_section);
    wide numbers = wide_lane_numbers() + (float)spans.first_number;
    struct chords chords;
    /* With monotone heights, a flat span can lie beside one that climbs. */
    if (tilted || store->heights == TRK_HEIGHTS_MONOTONE)
        find_chords(&chords, store, spans.first, spans.end - spans.first, false);
    else
        find_chords(&chords, store, spans.first, spans.end - spans.first, true);
    for (size_t index = spans.first, i = 0; index < spans.end; index += LANES, i += LANES) {
        struct shapes shapes = shape_spans(store, &chords, index, i, !tilted);
        struct curve curve = curve_of(store, index, &shapes);
        if (tilted)
            set_roll(&curve, store, index);
        UNROLLED
        for (int k = 0; k < 3; k++) {
            store_run_vector(runs, RUN_C1 + 3 * k, i, w3_scale(curve.c[k + 1], scale));
            store_anchors(runs, k, i,
                          store_values(store, VALUE_X) + (size_t)k * store->capacity + index,
                          origin[k], step);
        }
        UNROLLED
        for (int k = 0; k < 2; k++) {
            wide_store(runs->fields[RUN_LEFT + k] + i, curve.left[k] * scale);
            wide_store(runs->fields[RUN_RIGHT + k] + i, curve.right[k] * scale);
            if (tilted)
                wide_store(runs->fields[RUN_ROLL + k] + i, curve.roll[k]);
        }
        wide_store(runs->fields[RUN_V] + i, wide_from_doubles(spans.starts + i));
        store_v_terms(runs, i, &curve);

        wide steps = __builtin_convertvector(wide_int_load(store->steps + index), wide);
        wide sum = wide_running_sum(steps);
        wide_store(runs->fields[RUN_FIRST] + i, before + (sum - steps));
        wide_store(runs->fields[RUN_DT] + i, 1 / steps);
        wide_store(runs->fields[RUN_PARAMETER] + i, numbers);
        before += wide_all_last(sum);
        numbers += LANES;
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

INLINE void sweep_runs(struct sections *sections, const struct runs *runs, size_t first, size_t end,
                       enum frame_kind kind, bool with_centres, bool are_final) {
    const struct sweep sweep = start_sweep(sections);
    wide numbers = wide_lane_numbers() + (float)(int32_t)first;
    for (size_t i = first; i < end; i += LANES, numbers += LANES) {
        const uint8_t *run = runs->of_section + i;
        struct run_lanes lanes = one_run(runs->fields[0] + run[0], RUN_STRIDE);
        if (run[0] == run[LANES - 1]) {
            sweep_vector(sweep, lanes, i, numbers, kind, with_centres);
        } else {
            lanes.several = true;
            lanes.runs = wide_widen(run) - run[0];
            sweep_vector(sweep, lanes, i, numbers, kind, with_centres);
        }
        if (are_final)
            feed_outlet_until(sections, (uint32_t)i);
    }
}

INLINE void sweep_blocks(struct sections *sections, const struct span_store *store,
                         const struct plain_spans *spans, enum frame_kind kind) {
    struct runs runs;
    for (struct plain_spans block = *spans; block.first < spans->end; block.first = block.end) {
        block.end = spans->end - block.first < BLOCK_SPANS ? spans->end : block.first + BLOCK_SPANS;
        make_runs(&runs, sections, store, block, kind);
        uint32_t end = number_sections(&runs, store->steps + block.first, block.end - block.first,
                                       block.first_section, block.end_section);
        if (sections->with_centres)
            sweep_runs(sections, &runs, block.first_section, end, kind, true, false);
        else
            sweep_runs(sections, &runs, block.first_section, end, kind, false, spans->are_final);
        block.first_section = end;
        block.first_number += BLOCK_SPANS;
        block.starts += block.end - block.first;
    }
}

static void sweep_plain_spans(struct sections *sections, const struct span_store *store,
                              const struct plain_spans *spans) {
    assert(spans->first > 0 && spans->end + 2 <= store->count);
    if (store->flags[spans->first] & SPAN_TILTED)
        sweep_blocks(sections, store, spans, ROAD_FRAMES);
    else
        sweep_blocks(sections, store, spans, FLAT_FRAMES);
}

#endif
