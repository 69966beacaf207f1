/* Walks along a chunk's spans. Plain ones go to the kernel in long stretches, and careful ones one
 * at a time. The last section is the next chunk's first, so it comes from the next span where there
 * is one, and by the same way. */
#include "core/sweep/sweep.h"

#include "core/sweep/divide.h"
#include "core/sweep/joint.h"
#include "core/sweep/run.h"

struct sweeper {
    const struct mesh_settings *settings;
    const struct span_store *store;
    struct sections *sections;
    size_t first_span, end_span; /* those that it has quads of, and empty ones after them */
    uint32_t quad_count;

    uint32_t section; /* the next to sweep */
    double distance;  /* to the start of the next span */
    double lead;
    double *starts; /* where to keep the spans' starts, or NULL */
    struct fold_marks *marks;
    uint64_t suspects[QUAD_WORDS];
    struct span span; /* the careful one that was swept last... */
    size_t loaded;    /* ...which has this index, or NO_SPAN */
};

static void suspect(struct sweeper *sweeper, uint32_t first, uint32_t end) {
    for (end = end < sweeper->quad_count ? end : sweeper->quad_count; first < end; first++)
        set_quad_bit(sweeper->suspects, first);
}

static void copy_floats(float *planes, int count, uint32_t to, uint32_t from) {
    for (int i = 0; i < count; i++, planes += PLANE_FLOATS)
        planes[to] = planes[from];
}

static void copy_section(struct sections *sections, uint32_t to, uint32_t from) {
    copy_floats(sections->planes, 1 + 3 * sections->edge_count, to, from);
    copy_floats(sections->normals, 3, to, from);
    copy_floats(sections->v, 1, to, from);
    copy_floats(sections->tangents, 3, to, from);
    if (sections->with_centres) {
        copy_floats(sections->centres, 3, to, from);
        copy_floats(sections->sides, 3, to, from);
    }
}

/* The quads that a span's joint adds to this chunk: none if the chunk ends there. */
static uint32_t added_quads(const struct sweeper *sweeper, size_t index) {
    return sweeper->section < sweeper->quad_count ? joint_quads(sweeper->store->flags[index]) : 0;
}

static void fill_joint(struct sweeper *sweeper, uint32_t first, uint32_t added) {
    for (uint32_t i = 0; i < added; i++)
        copy_section(sweeper->sections, first + i, first + added);
}

/* Sweeps the plain spans from `index`, up to `end` at most. Returns the span after them. */
static size_t sweep_plain_spans(struct sweeper *sweeper, size_t index, size_t end,
                                uint32_t number) {
    const struct span_store *store = sweeper->store;
    const double *lengths = store_values(store, VALUE_LENGTH) + index;
    const uint32_t *steps = store->steps + index;
    end = store_find_unusual(store, index + 1, end, SPAN_CAREFUL | SPAN_TILTED | SPAN_JOINT,
                             store->flags[index] & SPAN_TILTED);
    size_t count = end - index;
    size_t own = sweeper->section < sweeper->quad_count ? count - (end > sweeper->end_span) : 0;
    assert(count <= CHUNK_QUADS + 1);

    double starts[CHUNK_QUADS + 1 + MAX_LANES], distance = sweeper->distance;
    uint32_t joint = sweeper->section, first = joint + added_quads(sweeper, index), quads = 0;
    double *kept = sweeper->starts ? sweeper->starts + index : starts;
    for (size_t i = 0; i + 1 < own;
         i += 2) { /* in pairs, so that the sums wait for each other less */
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
    for (size_t i = 0; i < own; i++)
        quads += steps[i];
    for (size_t i = own; i <= own + MAX_LANES; i++)
        starts[i] = distance;
    sweeper->distance = distance;
    sweeper->section = first + quads + (own < count);
    sweeper->settings->kernel->sweep_spans(
        sweeper->sections, store,
        &(struct plain_spans){index, end, first, sweeper->section, number, starts, first == joint});
    fill_joint(sweeper, joint, first - joint);

    for (size_t i = index, next; sweeper->starts && i < index + own; i = next + 1) {
        next = store_find(store, i, index + own, SPAN_MAY_FOLD);
        if (next == index + own)
            break;
        while (i < next)
            first += store->steps[i++];
        suspect(sweeper, first, first + store->steps[next]);
        first += store->steps[next];
    }
    return end;
}

/* At a cusp, a handle of no length, or a vertical tangent under a fixed frame. */
static void redo_unsure(struct sweeper *sweeper, const float run[RUN_FIELDS], struct piece piece) {
    for (uint32_t i = 0; i < piece.steps; i++) {
        uint32_t section = sweeper->section + i;
        trk_vec3 across =
            v3_cross(sweeper->span.axis, planes_get(sweeper->sections->tangents, section));
        /* This is within the kernel's margin, so that no lane depends on another. */
        if (v3_dot(across, across) < run[RUN_UNSURE] / 2)
            tm_section_write(sweeper->sections, section, &sweeper->span, piece.t + i * piece.dt);
    }
}

/* A run's first section does not depend on its dt, so two chunks agree on the one that they share.
 */
static void sweep_piece(struct sweeper *sweeper, struct piece piece, uint32_t number) {
    const struct span *span = &sweeper->span;
    double along = piece.t > 0 ? span_distance(span, piece.t) : 0;
    if (!sweeper->section && piece.t > 0) {
        sweeper->sections->origin =
            on_lattice(span_position(span, piece.t), sweeper->sections->step);
        sweeper->lead = along;
        sweeper->distance = -along;
    }
    float run[RUN_FIELDS];
    tm_run_on_lattice(run, span, piece.t, piece.dt, sweeper->sections);
    run[RUN_V] = (float)(sweeper->distance + along);
    run[RUN_FIRST] = (float)sweeper->section;
    run[RUN_PARAMETER] = (float)(number + piece.t);
    if (sweeper->settings->kernel->sweep_run(sweeper->sections, run, piece.steps, span))
        redo_unsure(sweeper, run, piece);
    sweeper->section += piece.steps;
}

/* Sweeps the loaded span from one of its steps on, until it ends or the chunk is full. */
static void sweep_pieces(struct sweeper *sweeper, uint32_t skip, uint32_t number) {
    const struct span *span = &sweeper->span;
    struct piece pieces[MAX_PIECES];
    if (sweeper->section == sweeper->quad_count) {
        sweep_piece(sweeper, (struct piece){0, 0, 1}, number);
        return;
    }
    size_t count = tm_span_pieces(sweeper->settings, span, pieces);
    for (const struct piece *piece = pieces; piece < pieces + count; piece++) {
        if (skip >= piece->steps) {
            skip -= piece->steps;
            continue;
        }
        uint32_t room = sweeper->quad_count - sweeper->section;
        uint32_t steps = piece->steps - skip < room ? piece->steps - skip : room;
        if (steps)
            sweep_piece(sweeper, (struct piece){piece->t + skip * piece->dt, piece->dt, steps},
                        number);
        if (skip + steps < piece->steps) {
            double t = piece->t + (skip + steps) * piece->dt;
            sweep_piece(sweeper, (struct piece){t, 0, 1}, number);
            sweeper->distance += span_distance(span, t);
            return;
        }
        skip = 0;
    }
    sweeper->distance += span->length;
}

static void sweep_careful_span(struct sweeper *sweeper, size_t index, uint32_t skip,
                               uint32_t number) {
    const struct span_store *store = sweeper->store;
    bool has_corner = !skip && store->flags[index] & (SPAN_MITRE | SPAN_BEVEL);
    struct span before;
    if (has_corner) {
        size_t previous = store_live_span(store, index, false);
        if (previous == sweeper->loaded)
            before = sweeper->span;
        else
            tm_store_load_span(store, previous, &before);
    }
    tm_store_load_span(store, index, &sweeper->span);
    sweeper->loaded = index;

    uint32_t joint = sweeper->section, added = skip ? 0 : added_quads(sweeper, index);
    sweeper->section += added;
    sweep_pieces(sweeper, skip, number);
    fill_joint(sweeper, joint, added);
    if (has_corner) {
        tm_joint_write(sweeper->sections, sweeper->marks, joint, joint == sweeper->quad_count,
                       &before, &sweeper->span);
        suspect(sweeper, joint ? joint - 1 : 0, joint + added + 1);
    }
    if (sweeper->span.flags & SPAN_MAY_FOLD)
        suspect(sweeper, joint, sweeper->section);
    sweeper->settings->kernel->feed(sweeper->sections, sweeper->section);
}

/* `last` is the chunk's last live span. */
static void sweep_last_section(struct sweeper *sweeper, size_t last) {
    const struct span_store *store = sweeper->store;
    size_t next = store_live_span(store, last, true);
    uint32_t number = (uint32_t)(last - sweeper->first_span);
    if (next == NO_SPAN) {
        tm_store_load_span(store, last, &sweeper->span);
        sweep_piece(sweeper, (struct piece){1, 0, 1}, number);
        sweeper->sections->v[sweeper->quad_count] = (float)sweeper->distance;
    } else if (store->flags[next] & SPAN_CAREFUL) {
        sweep_careful_span(sweeper, next, 0, number + 1);
    } else {
        sweep_plain_spans(sweeper, next, next + 1, number + 1);
    }
}

static void sweep_chunk(struct sweeper *sweeper, uint32_t first_step) {
    const struct span_store *store = sweeper->store;
    const double *x = store_values(store, VALUE_X) + sweeper->first_span;
    struct sections *sections = sweeper->sections;
    sections->step = sweeper->settings->scale.step;
    sections->overhang = (float)sweeper->settings->profile.overhang;
    sections->edge_count = sweeper->settings->profile.edge_count;
    sections->origin =
        on_lattice((trk_vec3){x[0], x[store->capacity], x[2 * store->capacity]}, sections->step);

    size_t last = sweeper->first_span, end = sweeper->end_span;
    for (size_t index = sweeper->first_span; index < end;) {
        uint32_t number = (uint32_t)(index - sweeper->first_span), skip = number ? 0 : first_step;
        if (!(store->flags[index] & SPAN_CAREFUL)) {
            index = sweep_plain_spans(sweeper, index, end + (end < store->count), number);
            last = index - 1;
            continue;
        }
        if (sweeper->starts && !skip)
            sweeper->starts[index] = sweeper->distance;
        if (store->steps[index]) {
            sweep_careful_span(sweeper, index, skip, number);
            last = index;
        }
        index++;
    }
    if (sweeper->section == sweeper->quad_count)
        sweep_last_section(sweeper, last);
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
                            .quad_count = chunk->content.quad_count,
                            .loaded = NO_SPAN};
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
    chunk->folded = false;
    if (!any_bit(sweeper.suspects, QUAD_WORDS))
        return;
    chunk->folded = settings->kernel->mark_folds(marks, sections, sweeper.suspects);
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
