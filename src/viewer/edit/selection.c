/* Sorted ranges of knots. */
#include "viewer/edit/selection.h"

#include "base/array.h"

static size_t end_of(knot_range range) {
    return range.first + range.count;
}

void selection_free(selection *set) {
    free(set->ranges);
    *set = (selection){0};
}

size_t selection_find(const selection *set, size_t path, size_t knot) {
    size_t low = 0;
    size_t high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        knot_range range = set->ranges[middle];
        if (range.path < path || (range.path == path && end_of(range) <= knot))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool starts_before(const selection *set, size_t index, size_t path, size_t knot) {
    return index < set->count && set->ranges[index].path == path && set->ranges[index].first < knot;
}

/* Puts `count` ranges in place of those from `from` up to `to`. */
static bool replace(selection *set, size_t from, size_t to, const knot_range *ranges,
                    size_t count) {
    if (!ARRAY_RESERVE(set->ranges, set->capacity, set->count + count))
        return false;
    memmove(set->ranges + from + count, set->ranges + to, (set->count - to) * sizeof *ranges);
    memcpy(set->ranges + from, ranges, count * sizeof *ranges);
    set->count = set->count - (to - from) + count;
    return true;
}

bool selection_add(selection *set, knot_range range) {
    if (range.count == 0)
        return true;
    size_t end = end_of(range);
    size_t from = selection_find(set, range.path, range.first > 0 ? range.first - 1 : 0);
    size_t to = from;
    for (; starts_before(set, to, range.path, end + 1); to++) {
        knot_range touched = set->ranges[to];
        range.first = touched.first < range.first ? touched.first : range.first;
        end = end_of(touched) > end ? end_of(touched) : end;
    }
    range.count = end - range.first;
    return replace(set, from, to, &range, 1);
}

bool selection_remove(selection *set, knot_range range) {
    size_t end = end_of(range);
    size_t from = selection_find(set, range.path, range.first);
    size_t to = from;
    while (starts_before(set, to, range.path, end))
        to++;
    if (from == to || range.count == 0)
        return true;
    knot_range first = set->ranges[from];
    knot_range last = set->ranges[to - 1];
    knot_range kept[2];
    size_t count = 0;
    if (first.first < range.first)
        kept[count++] = (knot_range){range.path, first.first, range.first - first.first};
    if (end_of(last) > end)
        kept[count++] = (knot_range){range.path, end, end_of(last) - end};
    return replace(set, from, to, kept, count);
}

bool selection_copy(selection *to, const selection *from) {
    if (!ARRAY_RESERVE(to->ranges, to->capacity, from->count))
        return false;
    for (to->count = 0; to->count < from->count; to->count++)
        to->ranges[to->count] = from->ranges[to->count];
    return true;
}

bool selection_has(const selection *set, size_t path, size_t knot) {
    return knot != NO_KNOT && starts_before(set, selection_find(set, path, knot), path, knot + 1);
}

size_t selection_size(const selection *set) {
    size_t size = 0;
    for (size_t i = 0; i < set->count; i++)
        size += set->ranges[i].count;
    return size;
}
