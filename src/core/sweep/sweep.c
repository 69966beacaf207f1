/* Walks along a chunk's spans, and gives them to the kernel in blocks, or a large one by itself.
 * Then it writes over the few sections that need doubles. The last section is the next chunk's
 * first, so it comes from the next span where there is one, and by the same way. */
#include "core/sweep/sweep.h"

#include "core/sweep/joint.h"
#include "core/sweep/part.h"

enum { FINISHED_BY_HAND = SPAN_MITRE | SPAN_BEVEL | SPAN_SHARP | SPAN_MAY_FOLD };

struct sweeper {
    const struct mesh_settings *settings;
    const struct span_store *store;
    struct sections *sections;
    size_t first_span, end_span; /* those that it has quads of, and empty ones after them */
    uint32_t quad_count;

    uint32_t section; /* the next to sweep */
    double distance;  /* to the start of the next span */
    double lead;
    uint32_t span_flags; /* that any so far has */
    double *starts;      /* where to keep the spans' starts, or NULL */
    struct fold_marks *marks;
};

/* `flags` are those of the spans that the quads in [first, end) belong to. */
static void suspect(const struct sweeper *sweeper, uint32_t first, uint32_t end, uint32_t flags) {
    struct suspects *suspects = &sweeper->sections->suspects;
    bool climbs = (flags & (SPAN_TILTED | SPAN_ANY_FRAME)) == SPAN_TILTED;
    end = end < sweeper->quad_count ? end : sweeper->quad_count;
    for (uint32_t word = first / 64; 64 * word < end; word++) {
        uint64_t bits = bits_between((int32_t)word, (int32_t)first, (int32_t)end);
        suspects->all[word] |= bits;
        suspects->climbing[word] |= climbs ? bits : 0;
    }
}

/* The sections of one span in a chunk. The first is at `t`. */
struct swept_span {
    size_t index;
    uint32_t first, end;
    double t;
};

/* At a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
static void redo_unsure(const struct sweeper *sweeper, struct swept_span swept) {
    struct sections *sections = sweeper->sections;
    const struct span_store *store = sweeper->store;
    /* No span's reach is over twelve times its length. In plan, a glance then spares nearly all. */
    float most =
        (float)(UNSURE * 12 * store_values(store, VALUE_LENGTH)[swept.index] / sections->step);
    const float *x = sections->tangents, *y = x + PLANE_FLOATS;
    uint32_t slow = store->flags[swept.index] & SPAN_OWN_FRAME;
    for (uint32_t i = swept.first; i < swept.end; i++)
        slow |= x[i] * x[i] + y[i] * y[i] < most * most;
    if (!slow)
        return;
    struct span span;
    tm_store_load_span(store, swept.index, &span);
    double least = UNSURE * span.reach / sections->step;
    for (uint32_t i = swept.first; i < swept.end; i++) {
        trk_vec3 across = v3_cross(span.axis, planes_get(sections->tangents, i));
        if (v3_dot(across, across) < least * least)
            tm_section_write(sections, i, &span, swept.t + sections->t[i]);
    }
}

static void finish_span(const struct sweeper *sweeper, struct swept_span swept) {
    const struct span_store *store = sweeper->store;
    uint32_t flags = store->flags[swept.index], joint = swept.first;
    if (flags & SPAN_SHARP)
        redo_unsure(sweeper, swept);
    if (flags & SPAN_MAY_FOLD)
        suspect(sweeper, swept.first, swept.end, flags);
    if (swept.t > 0 || !(flags & (SPAN_MITRE | SPAN_BEVEL)))
        return;
    size_t before = store_live_span(store, swept.index, false);
    if (!(flags & SPAN_LEVEL_MITRE))
        tm_joint_write(sweeper->sections, sweeper->marks, joint, joint == sweeper->quad_count,
                       store, before, swept.index);
    suspect(sweeper, joint ? joint - 1 : 0, joint + joint_quads(flags) + 1,
            flags | store->flags[before]);
}

/* Sets the starts of a block, whose first `own` spans are the chunk's. */
static void add_lengths(struct sweeper *sweeper, struct span_block *block, size_t own) {
    const double *lengths = store_values(sweeper->store, VALUE_LENGTH) + block->first;
    double *starts = block->starts, distance = sweeper->distance;
    double *kept = sweeper->starts ? sweeper->starts + block->first : starts;
    for (size_t i = 0; i + 1 < own; i += 2) { /* in pairs, so that the sums wait less */
        double first_length = lengths[i], both_lengths = first_length + lengths[i + 1];
        const double pair[2] = {distance, distance + first_length};
        memcpy(starts + i, pair, sizeof pair);
        memcpy(kept + i, pair, sizeof pair);
        distance += both_lengths;
    }
    if (own % 2) {
        kept[own - 1] = starts[own - 1] = distance;
        distance += lengths[own - 1];
    }
    for (size_t i = own; i < own + MAX_LANES; i++)
        starts[i] = distance;
    sweeper->distance = distance;
}

/* Sweeps `own` spans from `first`, and `with_next` the first section of one more. */
static void sweep_block(struct sweeper *sweeper, size_t first, size_t own, bool with_next,
                        uint32_t number) {
    const struct span_store *store = sweeper->store;
    const struct step_rule rule = settings_step_rule(sweeper->settings);
    struct span_block block;
    block.first = first;
    block.count = own + with_next;
    block.first_section = sweeper->section;
    block.end_section = sweeper->quad_count + 1;
    block.first_number = number;
    add_lengths(sweeper, &block, own);
    sweeper->settings->kernel->sweep_block(sweeper->sections, store, &rule, &block);
    sweeper->span_flags |= block.flags;
    sweeper->section = block.sections[block.count] = block.end_section;
    size_t end = block.flags & FINISHED_BY_HAND ? first + block.count : first;
    for (size_t i = first; (i = store_find(store, i, end, FINISHED_BY_HAND)) < end; i++)
        finish_span(sweeper, (struct swept_span){i, block.sections[i - first],
                                                 block.sections[i - first + 1], 0});
}

/* Sweeps `count` sections of a span from one of its steps, and any joint before that. */
static void sweep_part(struct sweeper *sweeper, const struct spaced_span *loaded, size_t index,
                       int32_t step, uint32_t count, uint32_t number) {
    struct sections *sections = sweeper->sections;
    double t = step > 0 ? tm_step_parameter(loaded, (uint32_t)step) : 0;
    /* Just before the span's end, the estimate may pass its length. */
    double along =
        t > 0 && t < 1 ? lesser(span_distance(&loaded->span, t), loaded->span.length) : 0;
    if (!sweeper->section && t > 0) {
        sections->origin = on_lattice(span_position(&loaded->span, t), sections->step);
        sweeper->lead = along;
        sweeper->distance = -along;
    }
    struct span_part part;
    part.first_section = sweeper->section;
    part.end_section = sweeper->section + count;
    part.first_step = step;
    tm_make_part(&part, loaded, t, sections);
    part.run[RUN_V] = (float)(sweeper->distance + along);
    part.run[RUN_PARAMETER] = (float)(number + t);
    sweeper->settings->kernel->sweep_part(sections, &part);
    sweeper->span_flags |= part.flags;
    sweeper->section = part.end_section;
    if (sweeper->section > sweeper->quad_count)
        sweeper->distance += along;
    finish_span(sweeper, (struct swept_span){index, part.first_section, part.end_section, t});
}

/* From one of its steps on, until it ends or the chunk is full. */
static void sweep_large_span(struct sweeper *sweeper, size_t index, uint32_t skip,
                             uint32_t number) {
    uint32_t room = sweeper->quad_count - sweeper->section;
    struct spaced_span loaded;
    tm_load_spaced_span(&loaded, sweeper->settings, sweeper->store, index, room > 0);
    int32_t step = skip ? (int32_t)skip : -(int32_t)joint_quads(loaded.span.flags);
    uint32_t left = (uint32_t)((int32_t)loaded.span.steps - step),
             count = left < room ? left : room;
    if (count)
        sweep_part(sweeper, &loaded, index, step, count, number);
    if (count < left)
        sweep_part(sweeper, &loaded, index, step + (int32_t)count, 1, number);
    else
        sweeper->distance += loaded.span.length;
}

static void sweep_last_section(struct sweeper *sweeper) {
    const struct span_store *store = sweeper->store;
    size_t last = sweeper->end_span - 1;
    last = store->steps[last] ? last : store_live_span(store, last, false);
    size_t next = store_live_span(store, last, true);
    uint32_t number = (uint32_t)(last - sweeper->first_span);
    if (next == NO_SPAN) {
        struct spaced_span loaded;
        tm_load_spaced_span(&loaded, sweeper->settings, store, last, false);
        sweep_part(sweeper, &loaded, last, (int32_t)loaded.span.steps, 1, number);
    } else if (store->flags[next] & SPAN_LARGE) {
        sweep_large_span(sweeper, next, 0, number + 1);
    } else {
        sweep_block(sweeper, next, 0, true, number + 1);
    }
}

static void sweep_chunk(struct sweeper *sweeper, uint32_t first_step) {
    const struct span_store *store = sweeper->store;
    struct sections *sections = sweeper->sections;
    sections->step = sweeper->settings->scale.step;
    sections->overhang = (float)sweeper->settings->profile.overhang;
    sections->edge_count = sweeper->settings->profile.edge_count;
    sections->origin = on_lattice(store_knot(store, sweeper->first_span), sections->step);
    sections->suspects = (struct suspects){0};

    size_t end = sweeper->end_span;
    bool next_is_small =
        end < store->count && store->steps[end] && !(store->flags[end] & SPAN_LARGE);
    /* The last section may be of a span further on, past repeats or a loop's seam. */
    sections->with_tangents =
        !next_is_small || store_find(store, sweeper->first_span, end + 1, FINISHED_BY_HAND) <= end;
    for (size_t index = sweeper->first_span; index < end;) {
        uint32_t number = (uint32_t)(index - sweeper->first_span), skip = number ? 0 : first_step;
        size_t most = end - index < BLOCK_SPANS ? end - index : BLOCK_SPANS;
        size_t count = store_find(store, index, index + most, SPAN_LARGE) - index;
        if (count) {
            bool with_next = index + count == end && count < BLOCK_SPANS && next_is_small;
            sweep_block(sweeper, index, count, with_next, number);
            index += count;
            continue;
        }
        if (sweeper->starts && !skip)
            sweeper->starts[index] = sweeper->distance;
        sweep_large_span(sweeper, index++, skip, number);
    }
    if (sweeper->section == sweeper->quad_count)
        sweep_last_section(sweeper);
    assert(sweeper->section == sweeper->quad_count + 1);
}

static struct sweeper start_sweeper(const struct mesh_settings *settings,
                                    const struct span_store *store, size_t first_span,
                                    const struct chunk *chunk, struct sections *sections) {
    return (struct sweeper){.settings = settings,
                            .store = store,
                            .sections = sections,
                            .first_span = first_span,
                            .end_span =
                                first_span + chunk_continues(chunk) + chunk->content.span_count,
                            .quad_count = chunk->content.quad_count};
}

static bool any_bit(const uint64_t *words, size_t count) {
    uint64_t any = 0;
    while (count--)
        any |= *words++;
    return any != 0;
}

void tm_sweep_new_chunk(const struct mesh_settings *settings, struct span_store *store,
                        size_t first_span, struct chunk *chunk, struct sections *sections) {
    struct fold_marks marks[QUAD_WORDS] = {0};
    struct sweeper sweeper = start_sweeper(settings, store, first_span, chunk, sections);
    sweeper.starts = store_values(store, VALUE_START);
    sweeper.marks = marks;
    sections->with_centres = !settings->profile.ribbon;
    sweep_chunk(&sweeper, chunk->content.first_step);

    chunk->origin = sections->origin;
    chunk->length = sweeper.distance;
    chunk->lead = sweeper.lead;
    chunk->span_flags = (uint16_t)sweeper.span_flags;
    chunk->folded = false;
    if (!any_bit(sections->suspects.all, QUAD_WORDS))
        return;
    chunk->folded = settings->kernel->mark_folds(marks, sections);
    for (uint32_t word = 0; word < chunk_mark_words(chunk); word++) {
        chunk->folded |= any_bit(marks[word].backward, MAX_EDGES); /* a bevel's too */
        chunk->marks[word] = marks[word];
    }
}

void tm_sweep_again(const struct mesh_settings *settings, const struct span_store *store,
                    const struct tree *tree, const struct chunk *chunk, bool with_centres,
                    struct sections *sections) {
    struct fold_marks unused[QUAD_WORDS] = {0};
    struct sweeper sweeper = start_sweeper(
        settings, store, chunk_first_span(chunk, tree_before(tree, chunk)), chunk, sections);
    sweeper.marks = unused;
    sections->planes = sections->own_planes;
    sections->with_centres = with_centres || !settings->profile.ribbon;
    sweep_chunk(&sweeper, chunk->content.first_step);
}
