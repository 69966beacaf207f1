/* Works out which spans and chunks a mesh's edits touch, from the spans as they were. */
#include <string.h>

#include "core/update.h"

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
    ptrdiff_t count = (ptrdiff_t)mesh->span_count;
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

/* Returns NULL past an open end. */
static const struct span *old_span(const trk_mesh *mesh, ptrdiff_t index) {
    ptrdiff_t count = (ptrdiff_t)mesh->span_count;
    if (index >= 0 && index < count)
        return &mesh->spans[index];
    return mesh->closed ? &mesh->spans[index < 0 ? index + count : index - count] : NULL;
}

/* The span just outside one end of a range, or NULL if the range cannot grow that way. */
static const struct span *outside(const trk_mesh *mesh, struct range range, bool forwards) {
    if (range.end - range.first >= (ptrdiff_t)mesh->span_count)
        return NULL;
    return old_span(mesh, forwards ? range.end : range.first - 1);
}

static void grow(struct range *range, bool forwards) {
    range->end += forwards;
    range->first -= !forwards;
}

/* Takes in any repeats, and one span more. */
static void take_next(const trk_mesh *mesh, struct range *range, bool forwards) {
    for (const struct span *span; (span = outside(mesh, *range, forwards));) {
        grow(range, forwards);
        if (!(span->flags & SPAN_REPEAT))
            return;
    }
}

/* The span that starts at one end of a range. */
static const struct span *at_end(const trk_mesh *mesh, struct range range, bool forwards) {
    return old_span(mesh, forwards ? range.end : range.first);
}

static bool ends_smoothly(const trk_mesh *mesh, struct range range, bool forwards) {
    const struct span *span = at_end(mesh, range, forwards);
    return !span || span->flags & SPAN_SMOOTH;
}

/* A transported frame carries a change as far as a knot whose side is known without it. */
static void take_transported(const struct update *update, struct range *range, bool forwards) {
    const trk_mesh *mesh = update->mesh;
    const trk_path *path = update->path;
    bool to_pins = path->frame == TRK_FRAME_TRANSPORT || path->pin_count || mesh->had_pins;
    if (path->frame == TRK_FRAME_FIXED)
        return;
    for (const struct span *span; (span = outside(mesh, *range, forwards)); grow(range, forwards)) {
        const struct span *boundary = at_end(mesh, *range, forwards);
        if (to_pins ? boundary->steps && boundary->flags & SPAN_PINNED
                    : span->steps && !(span->flags & SPAN_STEEP))
            return;
    }
}

/* A knot shapes the two spans that it joins and, by their automatic handles, the next on each side.
 * Where those end in a corner, their direction there may change too. */
static struct range reshaped_by(const struct update *update, struct edit edit) {
    const trk_mesh *mesh = update->mesh;
    struct range range = {(ptrdiff_t)edit.first, (ptrdiff_t)(edit.first + edit.old_count),
                          (ptrdiff_t)edit.new_count - (ptrdiff_t)edit.old_count};
    if (outside(mesh, range, false))
        grow(&range, false);
    for (int forwards = 0; forwards < 2; forwards++) {
        take_next(mesh, &range, forwards);
        if (!ends_smoothly(mesh, range, forwards))
            take_next(mesh, &range, forwards);
        take_transported(update, &range, forwards);
    }
    return range;
}

static void set_stages(struct update *update, const struct range_list *list) {
    ptrdiff_t shift = 0;
    update->stage_count = list->count;
    update->staged_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct range range = list->items[i];
        update->stages[i] =
            (struct stage){.first = (size_t)(range.first + shift),
                           .count = (size_t)(range.end - range.first + range.growth),
                           .old_first = (size_t)range.first,
                           .old_count = (size_t)(range.end - range.first),
                           .offset = update->staged_count};
        update->staged_count += update->stages[i].count;
        shift += range.growth;
    }
}

/* Widens a range to the chunks that hold any part of its spans. */
static struct range whole_chunks(const struct tree *tree, struct range range) {
    const struct chunk *first = tm_tree_find_span(tree, (size_t)range.first);
    const struct chunk *last = tm_tree_find_span(tree, (size_t)range.end - 1);
    while (first->continues)
        first = first->previous;
    while (last->next && last->next->continues)
        last = last->next;
    return (struct range){tree_before(tree, first).spans,
                          tree_before(tree, last).spans + last->span_count, range.growth};
}

static void set_regions(struct update *update, const struct range_list *touched) {
    const struct tree *tree = &update->mesh->tree;
    struct range_list list;
    list.count = 0;
    for (size_t i = 0; i < touched->count; i++)
        add_plain(&list, whole_chunks(tree, touched->items[i]));

    ptrdiff_t shift = 0;
    update->region_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        struct range range = list.items[i];
        struct region *region = &update->regions[i];
        *region = (struct region){.first = (size_t)(range.first + shift),
                                  .end = (size_t)(range.end + shift + range.growth),
                                  .old_first = tm_tree_find_span(tree, (size_t)range.first)};
        ptrdiff_t spans = range.end - range.first;
        for (const struct chunk *chunk = region->old_first; chunk && (spans || chunk->continues);
             chunk = chunk->next) {
            spans -= chunk->span_count;
            region->old_count++;
        }
        shift += range.growth;
    }
}

void tm_update_take_all(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    size_t count = update->path->knot_count;
    update->whole = true;
    update->stage_count = update->region_count = 1;
    update->staged_count = count;
    update->stages[0] = (struct stage){.count = count, .old_count = mesh->span_count};
    update->regions[0] = (struct region){
        .end = count, .old_first = mesh->tree.first, .old_count = mesh->tree.chunk_count};
}

/* Returns false if the edits touch the whole path. */
static bool find_ranges(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    ptrdiff_t count = (ptrdiff_t)mesh->span_count;
    struct range_list reshaped, touched;
    reshaped.count = touched.count = 0;
    for (size_t i = 0; i < mesh->edits.count; i++) {
        struct range range = reshaped_by(update, mesh->edits.items[i]);
        add_range(&reshaped, mesh, range);
        /* A chunk ends with the next span's first section, and a corner needs both its spans. */
        take_next(mesh, &range, false);
        if (!ends_smoothly(mesh, range, true))
            take_next(mesh, &range, true);
        if (range.end - range.first >= count)
            return false;
        add_range(&touched, mesh, range);
    }
    if (!touched.count || touched.items[0].end - touched.items[0].first == count)
        return false;
    if (mesh->repairs.seam_span != NO_SPAN)
        add_plain(&touched, (struct range){(ptrdiff_t)mesh->repairs.seam_span, count, 0});
    set_stages(update, &reshaped);
    set_regions(update, &touched);
    return true;
}

void tm_update_find_ranges(struct update *update) {
    const trk_mesh *mesh = update->mesh;
    update->whole = false;
    if (!mesh->tree.chunk_count || mesh->span_count < FEW_KNOTS || mesh->forced ||
        update->path->knot_count < FEW_KNOTS || mesh->repairs.unfinished || !find_ranges(update))
        tm_update_take_all(update);
}
