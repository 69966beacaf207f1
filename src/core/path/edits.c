/* Merges splices into a bounded list of ranges. */
#include "core/path/edits.h"

#include <string.h>

#include "platform/memory.h"

void tm_edits_init(struct edits *edits, const trk_allocator *allocator) {
    *edits = (struct edits){.allocator = allocator, .items = edits->few};
}

void tm_edits_release(struct edits *edits) {
    if (edits->items != edits->few)
        tm_release(edits->allocator, edits->items);
}

size_t tm_edits_bytes(const struct edits *edits) {
    return edits->items == edits->few ? 0 : (MAX_EDITS + 1) * sizeof *edits->items;
}

/* Whether there is room for one more range, after growing if that takes it. */
static bool has_room(struct edits *edits) {
    if (edits->items != edits->few || edits->count <= FEW_EDITS)
        return edits->count <= MAX_EDITS;
    struct edit *items = tm_allocate(edits->allocator, MAX_EDITS + 1, sizeof *items);
    if (items)
        edits->items = memcpy(items, edits->few, sizeof edits->few);
    return items != NULL;
}

static size_t gap_after(const struct edit *edit) {
    return edit[1].first - (edit->first + edit->old_count);
}

/* Puts one edit in the place of those in [from, to). */
static void replace(struct edits *edits, size_t from, size_t to, struct edit edit) {
    memmove(&edits->items[from + 1], &edits->items[to], (edits->count - to) * sizeof edit);
    edits->items[from] = edit;
    edits->count = edits->count + 1 - (to - from);
}

static void merge_nearest(struct edits *edits) {
    size_t nearest = 0;
    for (size_t i = 1; i + 1 < edits->count; i++)
        if (gap_after(&edits->items[i]) < gap_after(&edits->items[nearest]))
            nearest = i;
    const struct edit *pair = &edits->items[nearest];
    size_t gap = gap_after(pair);
    replace(edits, nearest, nearest + 2,
            (struct edit){pair->first, pair[0].old_count + gap + pair[1].old_count,
                          pair[0].new_count + gap + pair[1].new_count});
}

void tm_edits_add(struct edits *edits, size_t first, size_t removed, size_t inserted) {
    /* A shift turns an old index into a current one. It wraps when knots were removed. */
    size_t shift = 0, from = 0;
    for (; from < edits->count; from++) {
        const struct edit *edit = &edits->items[from];
        if (edit->first + shift + edit->new_count >= first)
            break;
        shift += edit->new_count - edit->old_count;
    }

    size_t start = first, end = first + removed, end_shift = shift, to = from;
    for (; to < edits->count && edits->items[to].first + end_shift <= end; to++) {
        const struct edit *edit = &edits->items[to];
        size_t edit_start = edit->first + end_shift;
        if (edit_start < start)
            start = edit_start;
        if (edit_start + edit->new_count > end)
            end = edit_start + edit->new_count;
        end_shift += edit->new_count - edit->old_count;
    }

    replace(edits, from, to,
            (struct edit){.first = start - shift,
                          .old_count = (end - end_shift) - (start - shift),
                          .new_count = end - start - removed + inserted});
    if (!has_room(edits))
        merge_nearest(edits);
}
