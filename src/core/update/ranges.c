/* Works out which spans and chunks a mesh's edits touch, from the spans as they were. */
#include <string.h>

#include "core/update/update.h"

enum { FEW_KNOTS = 8 }; /* a path this short is rebuilt whole */

/* Old spans. On a closed path a range may run past either end until it is added to a list. */
struct range {
    ptrdiff_t first, end, growth;
};

struct range_list {
    size_t count;
    struct range items[MAX_RANGES]; /* in order, and apart */
};

static void add_plain(struct range_list *list, struct range range) {
    size_t from = 0;
    while (from < list->count && list->items[from].end < range.first)
        from++;
    size_t to = from;
    for (; to < list->count && list->items[to].first <= range.end; to++) {
        const struct range *other = &list->items[to];
        range.first = other->first < range.first ? other->first : range.first;
        range.end = other->end > range.end ? other->end : range.end;
        range.growth += other->growth;
    }
    memmove(&list->items[from + 1], &list->items[to], (list->count - to) * sizeof range);
    list->items[from] = range;
    list->count = list->count + 1 - (to - from);
}

static void add_range(struct range_list *list, const trk_mesh *mesh, struct range range) {
    ptrdiff_t count = (ptrdiff_t)mesh->spans.count;
    if (range.first < 0) {
        add_plain(list, (struct range){range.first + count, count, 0});
        range.first = 0;
    }
    if (range.end > count) {
        add_plain(list, (struct range){0, range.end - count, 0});
        range.end = count;
    }
    add_plain(list, range);
}

/* Returns NO_SPAN past an open end. */
static size_t wrapped_span(const struct span_store *spans, ptrdiff_t index) {
    ptrdiff_t count = (ptrdiff_t)spans->count;
    if (index >= 0 && index < count)
        return (size_t)index;
    return spans->closed ? (size_t)(index < 0 ? index + count : index - count) : NO_SPAN;
}

/* The span just outside one end of a range, or NO_SPAN if the range cannot grow that way. */
static size_t outside(const struct span_store *spans, struct range range, bool forwards) {
    if (range.end - range.first >= (ptrdiff_t)spans->count)
        return NO_SPAN;
    return wrapped_span(spans, forwards ? range.end : range.first - 1);
}

static void grow(struct range *range, bool forwards) {
    range->end += forwards;
    range->first -= !forwards;
}

/* Takes in any repeats, and one span more. */
static void take_next(const struct span_store *spans, struct range *range, bool forwards) {
    for (size_t span; (span = outside(spans, *range, forwards)) != NO_SPAN;) {
        grow(range, forwards);
        if (!(spans->flags[span] & SPAN_REPEAT))
            return;
    }
}

/* The span that starts at one end of a range. */
static size_t at_end(const struct span_store *spans, struct range range, bool forwards) {
    return wrapped_span(spans, forwards ? range.end : range.first);
}

static bool ends_in_corner(const struct span_store *spans, struct range range, bool forwards) {
    size_t span = at_end(spans, range, forwards);
    return span != NO_SPAN && spans->flags[span] & SPAN_CORNER;
}

/* A transported frame carries a change as far as a knot whose side is known without it. */
static void take_transported(const trk_mesh *mesh, const trk_path *path, struct range *range,
                             bool forwards) {
    const struct span_store *spans = &mesh->spans;
    bool to_pins = path->frame == TRK_FRAME_TRANSPORT || path->pin_count || mesh->frames.has_pins;
    if (path->frame == TRK_FRAME_FIXED)
        return;
    for (size_t span; (span = outside(spans, *range, forwards)) != NO_SPAN; grow(range, forwards)) {
        size_t boundary = at_end(spans, *range, forwards);
        if (to_pins ? spans->steps[boundary] && spans->flags[boundary] & SPAN_PINNED
                    : spans->steps[span] && !(spans->flags[span] & SPAN_STEEP))
            return;
    }
}

/* A knot shapes the two spans that it joins and, by their automatic handles, some on each side.
 * Where those end in a corner, their direction there may change too. And with adaptive steps, the
 * span after all these and their frames may gain or lose a twin section. */
static struct range reshaped_by(const trk_mesh *mesh, const trk_path *path, struct edit edit) {
    const struct span_store *spans = &mesh->spans;
    struct range range = {(ptrdiff_t)edit.first, (ptrdiff_t)(edit.first + edit.old_count),
                          (ptrdiff_t)edit.new_count - (ptrdiff_t)edit.old_count};
    if (outside(spans, range, false) != NO_SPAN)
        grow(&range, false);
    for (int forwards = 0; forwards < 2; forwards++) {
        for (int i = path->curve == TRK_CURVE_SMOOTH ? SMOOTH_REACH : 1; i > 0; i--)
            take_next(spans, &range, forwards);
        if (ends_in_corner(spans, range, forwards))
            take_next(spans, &range, forwards);
        take_transported(mesh, path, &range, forwards);
    }
    if (!mesh->settings.subdivisions) {
        take_next(spans, &range, true);
        take_transported(mesh, path, &range, true);
    }
    return range;
}

static void set_span_ranges(struct update *update, const struct range_list *list) {
    ptrdiff_t shift = 0;
    update->span_range_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        struct range range = list->items[i];
        update->span_ranges[i] =
            (struct span_range){.first = (size_t)(range.first + shift),
                                .end = (size_t)(range.end + shift + range.growth),
                                .old_count = (size_t)(range.end - range.first)};
        shift += range.growth;
    }
}

/* Widens a range to the chunks that hold any part of its spans. */
static struct range whole_chunks(const struct tree *tree, struct range range) {
    const struct chunk *first = tm_tree_find_span(tree, (size_t)range.first);
    const struct chunk *last = tm_tree_find_span(tree, (size_t)range.end - 1);
    while (chunk_continues(first))
        first = first->previous;
    while (last->next && chunk_continues(last->next))
        last = last->next;
    return (struct range){tree_before(tree, first).spans,
                          tree_before(tree, last).spans + last->content.span_count, range.growth};
}

static void set_chunk_ranges(struct update *update, const struct range_list *touched) {
    const struct tree *tree = &update->mesh->tree;
    struct range_list list;
    list.count = 0;
    for (size_t i = 0; i < touched->count; i++)
        add_plain(&list, whole_chunks(tree, touched->items[i]));

    ptrdiff_t shift = 0;
    update->chunk_range_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        struct range range = list.items[i];
        struct chunk_range *chunks = &update->chunk_ranges[i];
        *chunks = (struct chunk_range){.first = (size_t)(range.first + shift),
                                       .end = (size_t)(range.end + shift + range.growth),
                                       .old_first = tm_tree_find_span(tree, (size_t)range.first)};
        ptrdiff_t spans = range.end - range.first;
        for (const struct chunk *chunk = chunks->old_first;
             chunk && (spans || chunk_continues(chunk)); chunk = chunk->next) {
            spans -= chunk->content.span_count;
            chunks->old_count++;
        }
        shift += range.growth;
    }
}

void tm_update_take_all(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    size_t count = update->path->knot_count;
    update->whole = true;
    update->span_range_count = update->chunk_range_count = 1;
    update->span_ranges[0] = (struct span_range){.end = count, .old_count = mesh->spans.count};
    update->chunk_ranges[0] = (struct chunk_range){
        .end = count, .old_first = mesh->tree.first, .old_count = mesh->tree.chunk_count};
}

/* Returns false if the edits touch the whole path. */
static bool find_ranges(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    ptrdiff_t count = (ptrdiff_t)mesh->spans.count;
    struct range_list reshaped, touched;
    reshaped.count = touched.count = 0;
    for (size_t i = 0; i < mesh->edits.count; i++) {
        struct range range = reshaped_by(mesh, update->path, mesh->edits.items[i]);
        add_range(&reshaped, mesh, range);
        /* A chunk ends with the next span's first section, and a corner needs both its spans. */
        take_next(&mesh->spans, &range, false);
        if (ends_in_corner(&mesh->spans, range, true))
            take_next(&mesh->spans, &range, true);
        if (range.end - range.first >= count)
            return false;
        add_range(&touched, mesh, range);
    }
    if (!touched.count || touched.items[0].end - touched.items[0].first == count)
        return false;
    set_span_ranges(update, &reshaped);
    set_chunk_ranges(update, &touched);
    return true;
}

void tm_update_find_ranges(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    update->whole = false;
    if (!mesh->tree.chunk_count || mesh->spans.count < FEW_KNOTS || mesh->frames.has_half_twist ||
        update->path->knot_count < FEW_KNOTS || mesh->repairs.unfinished || !find_ranges(update))
        tm_update_take_all(update);
}

/* Whether a chunk that the update has not touched could be one with the planned one beside it. */
static bool fits_with(const struct update *update, const struct chunk *chunk,
                      const struct packed_chunk *plan) {
    return !chunk_continues(chunk) && !(chunk->next && chunk_continues(chunk->next)) &&
           chunk->content.quad_count + plan->content.quad_count <= CHUNK_QUADS &&
           chunk->length + plan->length <= settings_step_rule(&update->settings).extent;
}

bool tm_update_take_small_neighbours(struct update *update) {
    bool any = false;
    for (size_t i = 0; i < update->chunk_range_count && !update->whole; i++) {
        struct chunk_range *range = &update->chunk_ranges[i];
        const struct packed_chunk *plans = update->mesh->scratch.plans + range->first_plan;
        struct chunk *before = range->old_first->previous, *after = range->old_first;
        for (size_t k = 0; k < range->old_count; k++)
            after = after->next;
        if (before && (!i || range[-1].end < range->first) && fits_with(update, before, plans)) {
            range->first -= before->content.span_count;
            range->old_first = before;
            range->old_count++;
            any = true;
        }
        if (after && (i + 1 == update->chunk_range_count || range[1].first > range->end) &&
            fits_with(update, after, plans + range->plan_count - 1)) {
            range->end += after->content.span_count;
            range->old_count++;
            any = true;
        }
    }
    return any;
}
