/* Finds each run of marked quads, asks for its mend, and settles those that overlap. */
#include "core/repair/list.h"

enum { FEWEST_MENDS = 8, MOST_RESERVED_MENDS = 4096 };

static uint64_t marks_of(const struct chunk *chunk, bool stalls, int edge, uint32_t word) {
    return stalls ? chunk->marks[word].stalled[edge] : chunk->marks[word].backward[edge];
}

static bool is_marked(const struct chunk *chunk, bool stalls, int edge, uint32_t quad) {
    return chunk->folded && marks_of(chunk, stalls, edge, quad / 64) >> (quad % 64) & 1;
}

void tm_place_fold(struct fold *fold) {
    const struct swept_mesh *mesh = fold->mesh;
    fold->span = span_at_cursor(mesh->spans, &fold->ends[0], &fold->t);
    fold->width = greater(store_width(mesh->spans, fold->span),
                          store_width(mesh->spans, store_next_knot(mesh->spans, fold->span))) +
                  (fold->edge >= EDGE_OUTER_LEFT ? 2 * mesh->settings->profile.overhang : 0);
    fold->distance = distance_at(mesh->spans, &fold->ends[0]);
    fold->reach = MEND_WIDTHS * fold->width;
    /* From the far side of a small loop, every other fold looks like a crossing of this one's. */
    if (mesh->tree->closed)
        fold->reach = lesser(fold->reach, mesh->tree->totals.length / 4.001);
}

/* Completes a fold whose start is set. Returns false if it is too long to mend. */
static bool measure_fold(struct fold *fold, bool stalls) {
    struct cursor end = fold->ends[0];
    for (uint32_t run = 1; run && prepare_step(fold->mesh->tree, &end, true); end.section += run) {
        if (number_at(&end) - number_at(&fold->ends[0]) > MAX_BRANCH_STEPS)
            return false;
        uint64_t bits =
            end.chunk->folded ? marks_of(end.chunk, stalls, fold->edge, end.section / 64) : 0;
        bits = ~(bits >> (end.section % 64));
        run = bits ? (uint32_t)__builtin_ctzll(bits) : 64;
    }
    fold->ends[1] = end;
    tm_place_fold(fold);
    return is_within_reach(fold, &end);
}

struct lister {
    const struct repair_job *job;
    struct cursor from;
    int32_t end;
    int32_t lap;      /* the sections of a loop whose mends are found for one lap only, or 0 */
    size_t next_trim; /* the first that has not been asked for a ramp */
    struct mend_list *list;
    int32_t grouped; /* the folds of this edge that start before here are done */
    bool failed;     /* for want of memory */
};

static void add_mend(struct lister *lister, const struct mend *mend) {
    struct repair_state *state = lister->job->state;
    struct mend_list *list = lister->list;
    lister->failed |= !RESERVE(lister->job->storage->allocator, state->mends, state->mend_capacity,
                               list->count + 1);
    list->items = state->mends;
    if (!lister->failed)
        state->mends[list->count++] = *mend;
}

static void add_ramp(struct lister *lister, const struct fold *fold) {
    const struct trimmed_edge edge = trimmed_edge_of(fold->mesh, lister->list, fold->edge);
    struct mend ramp;
    if (tm_start_ramp(&edge, fold, &ramp))
        add_mend(lister, &ramp);
}

/* For the next trims, that start before the section `end`. */
static void add_ramps_over_trims(struct lister *lister, int edge, int32_t end) {
    const struct swept_mesh *mesh = &lister->job->mesh;
    for (;; lister->next_trim++) {
        struct mends trims = mends_of(lister->list, TRIMS, edge); /* a new ramp can move them */
        if (lister->next_trim >= trims.count)
            return;
        const struct mend *trim = &trims.items[lister->next_trim];
        if (number_at(&trim->start) >= end)
            return;
        if (!trim->changes_height)
            continue;
        uint32_t steps = (uint32_t)(trim->end - number_at(&trim->start));
        struct fold fold = {.mesh = mesh,
                            .edge = edge,
                            .ends = {trim->start, moved(mesh->tree, trim->start, steps, true)}};
        tm_place_fold(&fold);
        add_ramp(lister, &fold);
    }
}

static int32_t fold_steps(const struct fold *fold) {
    return number_at(&fold->ends[1]) - number_at(&fold->ends[0]);
}

/* Finds the fold that follows the last of a group, if it is close enough to belong. */
static bool find_next_in_group(const struct fold *first, const struct fold *last,
                               struct fold *next) {
    *next = (struct fold){.mesh = first->mesh, .edge = first->edge};
    struct cursor *start = &next->ends[0];
    *start = last->ends[1];
    for (int gap = 0; gap < GROUP_GAP && prepare_step(first->mesh->tree, start, true);
         gap++, start->section++)
        if (next_step_is_backward(start, first->edge, true))
            return measure_fold(next, false) && is_within_reach(first, &next->ends[1]);
    return false;
}

/* Only a fold with none close before it starts a group, so groups do not depend on each other. */
static void add_trims_from(struct lister *lister, const struct fold *first) {
    struct fold group[MOST_IN_GROUP];
    size_t count = 1, longest = 0;
    group[0] = *first;
    if (is_unfolded(first->mesh->tree, first->ends[0], first->edge, false, GROUP_GAP))
        for (; count < MOST_IN_GROUP && find_next_in_group(first, &group[count - 1], &group[count]);
             count++)
            longest = fold_steps(&group[count]) > fold_steps(&group[longest]) ? count : longest;
    lister->grouped = number_at(&group[count - 1].ends[1]);

    struct mend widest_trim, trim;
    bool is_trimmed = tm_find_trim(&group[longest], &widest_trim);
    if (is_trimmed)
        add_mend(lister, &widest_trim);
    for (size_t i = 0; i < count; i++) {
        bool is_taken = is_trimmed &&
                        number_at(&widest_trim.start) < number_at(&group[i].ends[0]) &&
                        number_at(&group[i].ends[1]) < widest_trim.end;
        if (i != longest && !is_taken && tm_find_trim(&group[i], &trim))
            add_mend(lister, &trim);
    }
}

/* Adds the trims of one edge's folds, or the ramps of its stalls, that start in a chunk. */
static void add_chunk_mends(struct lister *lister, const struct cursor *from, int edge,
                            bool stalls) {
    const struct swept_mesh *mesh = &lister->job->mesh;
    const struct chunk *chunk = from->chunk, *before = tree_beside(mesh->tree, chunk, false);
    uint64_t carried = before && is_marked(before, stalls, edge, before->content.quad_count - 1);
    for (uint32_t word = 0; word < chunk_mark_words(chunk); word++) {
        uint64_t bits = marks_of(chunk, stalls, edge, word), starts = bits & ~(bits << 1 | carried);
        carried = bits >> 63;
        for (; starts; starts &= starts - 1) {
            struct fold fold;
            fold.mesh = mesh;
            fold.edge = edge;
            fold.ends[0] = *from;
            fold.ends[0].section = 64 * word + (uint32_t)__builtin_ctzll(starts);
            int32_t number = number_at(&fold.ends[0]);
            if (number < lister->grouped || number >= lister->end || !measure_fold(&fold, stalls))
                continue;
            if (!stalls) {
                add_trims_from(lister, &fold);
                continue;
            }
            add_ramps_over_trims(lister, edge, number); /* which keeps the list nearly in order */
            add_ramp(lister, &fold);
        }
    }
}

static void add_edge_mends(struct lister *lister, int edge, bool stalls) {
    struct cursor cursor = lister->from;
    lister->grouped = number_at(&cursor);
    do {
        if (cursor.chunk->folded)
            add_chunk_mends(lister, &cursor, edge, stalls);
    } while (enter_chunk_beside(lister->job->mesh.tree, &cursor, true) &&
             cursor.offset < lister->end);
}

static void remove_dropped(struct mend_list *list, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < list->count; i++)
        if (!list->items[i].dropped && kept++ < i)
            list->items[kept - 1] = list->items[i];
    list->count = kept;
}

static void shift_mend(const struct lister *lister, struct mend *mend, int laps) {
    int32_t sections = laps * lister->lap;
    mend->start.offset += sections;
    mend->start.s += laps * lister->job->mesh.tree->totals.length;
    mend->end += sections;
    mend->from += sections;
    mend->to += sections;
    mend->fold += sections;
}

static bool is_in_other_lap(const struct lister *lister, int32_t number) {
    return lister->lap && (number < 0 || number >= lister->lap);
}

/* Makes the mends from `first` on those of a loop's own lap, and of one on either side. */
static void repeat_mends(struct lister *lister, size_t first) {
    struct mend_list *list = lister->list;
    for (size_t i = first; i < list->count; i++)
        list->items[i].dropped |= is_in_other_lap(lister, list->items[i].fold);
    remove_dropped(list, first);
    size_t count = lister->lap ? list->count - first : 0;
    for (size_t i = first; i < first + count; i++)
        shift_mend(lister, &list->items[i], -1);
    for (size_t i = first; i < first + 2 * count && !lister->failed; i++) {
        struct mend mend = list->items[i];
        shift_mend(lister, &mend, 1);
        add_mend(lister, &mend);
    }
}

/* By their starts, and the longer first. They come in nearly that order. */
static void sort_mends(struct mend *mends, size_t first, size_t end) {
    for (size_t i = first + 1; i < end; i++) {
        if (mends[i - 1].from < mends[i].from)
            continue;
        struct mend mend = mends[i];
        size_t k = i;
        for (; k > first && (mends[k - 1].from > mend.from ||
                             (mends[k - 1].from == mend.from && mends[k - 1].to < mend.to));
             k--)
            mends[k] = mends[k - 1];
        mends[k] = mend;
    }
}

/* A trim within another has no effect. Two that overlap in part were each judged without the other,
 * so neither is made. */
static void settle_trims(struct mend *mends, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        for (size_t k = i + 1; k < end && mends[k].from < mends[i].to; k++) {
            mends[k].dropped = true;
            mends[i].dropped |= mends[k].to > mends[i].to;
        }
    }
}

/* Ramps that overlap become one. */
static void merge_ramps(struct mend *mends, size_t first, size_t end) {
    for (size_t i = first, next; i < end; i = next) {
        for (next = i + 1; next < end && mends[next].from < mends[i].end; next++) {
            mends[i].slope = mends[next].end > mends[i].end ? NAN : mends[i].slope;
            mends[i].end = mends[next].end > mends[i].end ? mends[next].end : mends[i].end;
            mends[next].dropped = true;
        }
    }
}

/* Where heights change, a mend is sound only beside an edge that is as it was swept. So it gives
 * way to any that is listed before it on the opposite edge. */
static bool gives_way(const struct mend_list *list, const struct mend *own) {
    for (int kind = TRIMS; kind <= RAMPS; kind++) {
        struct mends others = mends_of(list, (enum mend_kind)kind, own->edge ^ 1);
        for (size_t i = first_mend_after(others, number_at(&own->start));
             i < others.count && number_at(&others.items[i].start) < own->end; i++)
            if (own->changes_height || others.items[i].changes_height)
                return true;
    }
    return false;
}

/* Ends the mends of one kind and edge, which start at `first`. */
static void close_mends(struct mend_list *list, enum mend_kind kind, int edge, size_t first) {
    remove_dropped(list, first);
    list->firsts[kind][edge] = first;
    list->counts[kind][edge] = list->count - first;
}

static void add_trims(struct lister *lister, int edge) {
    struct mend_list *list = lister->list;
    size_t first = list->count;
    add_edge_mends(lister, edge, false);
    repeat_mends(lister, first);
    sort_mends(list->items, first, list->count);
    settle_trims(list->items, first, list->count);
    for (size_t i = first; i < list->count; i++)
        list->items[i].dropped |= gives_way(list, &list->items[i]);
    close_mends(list, TRIMS, edge, first);
}

static void add_ramps(struct lister *lister, int edge) {
    struct mend_list *list = lister->list;
    size_t first = list->count;
    lister->next_trim = lister->lap ? first_mend_after(mends_of(list, TRIMS, edge), 0) : 0;
    add_edge_mends(lister, edge, true);
    add_ramps_over_trims(lister, edge, lister->end);
    repeat_mends(lister, first);
    sort_mends(list->items, first, list->count);
    merge_ramps(list->items, first, list->count);
    const struct trimmed_edge trimmed = trimmed_edge_of(&lister->job->mesh, list, edge);
    for (size_t i = first; i < list->count; i++) {
        struct mend *ramp = &list->items[i];
        ramp->fold = number_at(&ramp->start);
        ramp->dropped = ramp->dropped || is_in_other_lap(lister, ramp->fold) ||
                        gives_way(list, ramp) || !tm_finish_ramp(&trimmed, ramp);
    }
    repeat_mends(lister, first);
    close_mends(list, RAMPS, edge, first);
}

static bool list_mends(struct lister *lister) {
    int edge_count = lister->job->mesh.settings->profile.edge_count;
    *lister->list = (struct mend_list){.items = lister->job->state->mends};
    for (int edge = 0; edge < edge_count; edge++)
        add_trims(lister, edge);
    for (int edge = 0; edge < edge_count; edge++)
        add_ramps(lister, edge);
    return !lister->failed;
}

bool tm_list_mends(const struct repair_job *job, struct cursor from, int32_t end,
                   struct mend_list *list) {
    return list_mends(&(struct lister){.job = job, .from = from, .end = end, .list = list});
}

bool tm_list_loop_mends(const struct repair_job *job, struct cursor from, struct mend_list *list) {
    int32_t lap = (int32_t)job->mesh.tree->totals.quads;
    return list_mends(
        &(struct lister){.job = job, .from = from, .end = lap, .lap = lap, .list = list});
}

bool tm_repair_reserve(struct repair_state *state, const trk_allocator *allocator, size_t spans) {
    size_t count = FEWEST_MENDS + (spans < MOST_RESERVED_MENDS ? spans : MOST_RESERVED_MENDS);
    return !spans || RESERVE(allocator, state->mends, state->mend_capacity, count);
}

void tm_repair_release(struct repair_state *state, const trk_allocator *allocator) {
    tm_release(allocator, state->mends);
    state->mends = NULL;
    state->mend_capacity = 0;
}

size_t tm_repair_bytes(const struct repair_state *state) {
    return state->mend_capacity * sizeof *state->mends;
}
