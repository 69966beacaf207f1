/* Finds each run of marked quads, asks for its mend, and settles those that overlap. */
#include "core/repair/list.h"

enum { FEWEST_MENDS = 8, MOST_RESERVED_MENDS = 4096 };

/* A spline's curvature jumps at its knots, so one bend often has a long fold with short ones close
 * beside it. They are a group, and the long one's trim usually takes them all. */
enum { GROUP_GAP = 8, MOST_IN_GROUP = 5 };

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
    struct cursor *end = &fold->ends[1];
    *end = fold->ends[0];
    for (int steps = 0; prepare_step(fold->mesh->tree, end, true); steps++, end->section++) {
        if (!is_marked(end->chunk, stalls, fold->edge, end->section))
            break;
        if (steps == MAX_BRANCH_STEPS)
            return false;
    }
    tm_place_fold(fold);
    return is_within_reach(fold, end);
}

struct lister {
    const struct repair_job *job;
    struct cursor from;
    int32_t end;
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
            if (stalls)
                add_ramp(lister, &fold);
            else
                add_trims_from(lister, &fold);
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

/* A list that goes more than once round a loop repeats the trims of its first lap. */
static void add_edge_trims(struct lister *lister, int edge) {
    const struct tree *tree = lister->job->mesh.tree;
    const struct mend_list *list = lister->list;
    int32_t lap = (int32_t)tree->totals.quads, end = lister->end;
    bool repeats = end - number_at(&lister->from) > lap &&
                   is_unfolded(tree, lister->from, edge, false, GROUP_GAP);
    size_t first = list->count;
    lister->end = repeats ? number_at(&lister->from) + lap : end;
    add_edge_mends(lister, edge, false);
    lister->end = end;
    for (size_t i = first; repeats && i < list->count; i++) {
        struct mend trim = list->items[i];
        trim.start.offset += lap;
        trim.start.s += tree->totals.length;
        trim.end += lap;
        trim.from += lap;
        trim.to += lap;
        trim.fold += lap;
        if (trim.fold < end)
            add_mend(lister, &trim);
    }
}

/* By their starts, and the longer first. They come in the order of their folds, which is nearly
 * that. */
static void sort_mends(struct mend *mends, size_t first, size_t end) {
    for (size_t i = first + 1; i < end; i++) {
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

/* Where heights change, a mend is sound only beside an edge that is as it was swept. So one of
 * those from `first` on gives way to any earlier one on the opposite edge. */
static void settle_height_changes(struct mend *mends, size_t first, size_t end) {
    bool any = false;
    for (size_t i = 0; i < end; i++)
        any |= mends[i].changes_height;
    for (size_t i = first; i < end && any; i++) {
        struct mend *own = &mends[i];
        for (const struct mend *other = mends; other < own && !own->dropped; other++)
            own->dropped =
                other->edge == (own->edge ^ 1) && (own->changes_height || other->changes_height) &&
                number_at(&own->start) < other->end && number_at(&other->start) < own->end;
    }
}

static void remove_dropped(struct mend *mends, size_t first, size_t *count) {
    size_t kept = first;
    for (size_t i = first; i < *count; i++)
        if (!mends[i].dropped)
            mends[kept++] = mends[i];
    *count = kept;
}

static void add_trims(struct lister *lister) {
    struct mend_list *list = lister->list;
    const struct repair_state *state = lister->job->state;
    for (int edge = 0; edge < lister->job->mesh.settings->profile.edge_count; edge++) {
        size_t first = list->count;
        add_edge_trims(lister, edge);
        sort_mends(state->mends, first, list->count);
        settle_trims(state->mends, first, list->count);
    }
    settle_height_changes(state->mends, 0, list->count);
    remove_dropped(state->mends, 0, &list->count);
    for (size_t i = 0; i < list->count; i++)
        for (int edge = state->mends[i].edge + 1; edge <= MAX_EDGES; edge++)
            list->first_trims[edge]++;
}

/* Ramps that overlap become one. */
static void add_ramps(struct lister *lister, int edge) {
    const struct swept_mesh *mesh = &lister->job->mesh;
    struct mend_list *list = lister->list;
    size_t first = list->count;
    add_edge_mends(lister, edge, true);
    for (size_t i = list->first_trims[edge]; i < list->first_trims[edge + 1]; i++) {
        const struct mend *trim = &list->items[i];
        if (!trim->changes_height)
            continue;
        uint32_t steps = (uint32_t)(trim->end - number_at(&trim->start));
        struct fold fold = {.mesh = mesh,
                            .edge = edge,
                            .ends = {trim->start, moved(mesh->tree, trim->start, steps, true)}};
        tm_place_fold(&fold);
        add_ramp(lister, &fold);
    }
    struct mend *mends = lister->job->state->mends;
    const struct trimmed_edge trimmed = trimmed_edge_of(mesh, list, edge);
    sort_mends(mends, first, list->count);
    for (size_t i = first, next; i < list->count; i = next) {
        for (next = i + 1; next < list->count && mends[next].from < mends[i].end; next++) {
            mends[i].end = mends[next].end > mends[i].end ? mends[next].end : mends[i].end;
            mends[next].dropped = true;
        }
        mends[i].dropped = !tm_finish_ramp(&trimmed, &mends[i]);
    }
    remove_dropped(mends, first, &list->count);
}

bool tm_list_mends(const struct repair_job *job, struct cursor from, int32_t end,
                   struct mend_list *list) {
    struct lister lister = {.job = job, .from = from, .end = end, .list = list};
    *list = (struct mend_list){.items = job->state->mends};
    add_trims(&lister);
    size_t first_ramp = list->count;
    for (int edge = 0; edge < job->mesh.settings->profile.edge_count; edge++)
        add_ramps(&lister, edge);
    settle_height_changes(job->state->mends, first_ramp, list->count);
    remove_dropped(job->state->mends, first_ramp, &list->count);
    return !lister.failed;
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
