#include "track/user_keys.h"

#include <assert.h>
#include <stdlib.h>

#include "base/fail.h"
#include "track/text.h"
#include "track/track.h"

enum { MAX_STARTS = 16 }; /* of the knots that share one position, so many are tried as the first */

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

bool tm_path_keys_start(trk_path_keys **keys, const trk_allocator *allocator, trk_error *error) {
    if (!*keys)
        *keys = tm_allocate_zeroed(allocator, 1, sizeof **keys);
    return *keys || fail_memory(error);
}

bool tm_keys_text_fill(char **text, const char *from, const trk_allocator *allocator,
                       trk_error *error) {
    if (!*text && from)
        *text = tm_text_copy_with(allocator, from);
    return *text || !from || fail_memory(error);
}

bool tm_path_keys_add(trk_path_keys *keys, const knot_keys *item, const trk_allocator *allocator,
                      trk_error *error) {
    knot_keys copy = {item->knot, item->position, item->serial, NULL};
    if (!RESERVE(allocator, keys->items, keys->capacity, keys->count + 1))
        return fail_memory(error);
    if (!tm_keys_text_fill(&copy.text, item->text, allocator, error))
        return false;
    keys->items[keys->count++] = copy;
    return true;
}

void tm_path_keys_free(trk_path_keys *keys, const trk_allocator *allocator) {
    if (!keys)
        return;
    for (size_t i = 0; i < keys->count; i++)
        tm_release(allocator, keys->items[i].text);
    tm_release(allocator, keys->items);
    tm_release(allocator, keys->own);
    tm_release(allocator, keys->profile);
    tm_release(allocator, keys->lost);
    tm_release(allocator, keys);
}

/* ---- Following the knots --------------------------------------------------------------------- */

static int order_positions(trk_vec3 a, trk_vec3 b) {
    return a.x != b.x ? ORDER(a.x, b.x) : a.y != b.y ? ORDER(a.y, b.y) : ORDER(a.z, b.z);
}

static int order_items(const void *first, const void *second) {
    const knot_keys *a = first, *b = second;
    int order =
        a->knot != b->knot ? ORDER(a->knot, b->knot) : order_positions(a->position, b->position);
    return order ? order : ORDER(a->serial, b->serial);
}

static void sort_items(trk_path_keys *keys) {
    if (keys->count > 1)
        qsort(keys->items, keys->count, sizeof *keys->items, order_items);
}

static size_t first_from_knot(const trk_path_keys *keys, size_t knot) {
    size_t low = 0;
    for (size_t high = keys->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (keys->items[middle].knot < knot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first detached item at a position, or NULL. Those from `low` on are in order of position. */
static knot_keys *find_detached(const trk_path_keys *keys, size_t low, trk_vec3 position) {
    for (size_t high = keys->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = order_positions(keys->items[middle].position, position);
        if (order < 0 || (order == 0 && keys->items[middle].knot != DETACHED))
            low = middle + 1;
        else
            high = middle;
    }
    return low < keys->count && order_positions(keys->items[low].position, position) == 0
               ? &keys->items[low]
               : NULL;
}

/* Gives these knots, which have no keys, those that were detached at their positions. */
static void attach_by_position(trk_path_keys *keys, size_t first, size_t count) {
    const trk_knot *knots = trk_path_describe(keys->path).knots;
    sort_items(keys);
    size_t detached = first_from_knot(keys, DETACHED);
    for (size_t i = first; i < first + count; i++) {
        knot_keys *item = find_detached(keys, detached, knots[i].position);
        if (item)
            item->knot = i;
    }
    sort_items(keys);
}

void tm_path_keys_before_splice(trk_path_keys *keys, size_t first, size_t removed) {
    if (!keys)
        return;
    const trk_knot *knots = trk_path_describe(keys->path).knots;
    for (size_t i = first_from_knot(keys, first); i < keys->count; i++) {
        knot_keys *item = &keys->items[i];
        if (item->knot == DETACHED || item->knot - first >= removed)
            break;
        item->position = knots[item->knot].position;
    }
}

void tm_path_keys_after_splice(trk_path_keys *keys, size_t first, size_t removed, size_t added) {
    if (!keys || keys->count == 0 || removed == added)
        return;
    bool any_detached = keys->items[keys->count - 1].knot == DETACHED;
    for (size_t i = first_from_knot(keys, first); i < keys->count; i++) {
        size_t *knot = &keys->items[i].knot;
        *knot = *knot == DETACHED || *knot < first + removed ? DETACHED : *knot - removed + added;
        any_detached |= *knot == DETACHED;
    }
    if (any_detached)
        attach_by_position(keys, first, added);
}

/* An order in which to go round the old knots. */
typedef struct knot_order {
    size_t start;
    bool backwards;
} knot_order;

static bool is_in_order(const trk_path_desc *old, const trk_knot *knots, knot_order order) {
    size_t count = old->knot_count;
    for (size_t i = 0; i < count; i++) {
        size_t index = (order.start + (order.backwards ? count - i : i)) % count;
        if (order_positions(old->knots[index].position, knots[i].position) != 0)
            return false;
    }
    return true;
}

/* Whether as many `knots` are the old ones, perhaps reversed or from another start. */
static bool find_order(const trk_path_desc *old, const trk_knot *knots, knot_order *found) {
    for (size_t start = 0, tries = 0; start < old->knot_count && tries < MAX_STARTS; start++) {
        if (order_positions(old->knots[start].position, knots->position) != 0)
            continue;
        tries++;
        for (int backwards = 0; backwards < 2; backwards++)
            if (is_in_order(old, knots, (knot_order){start, backwards})) {
                *found = (knot_order){start, backwards};
                return true;
            }
    }
    return false;
}

/* A loop that is given a start between two knots has one more, in front. */
static void move_to_path(trk_path_keys *keys, const trk_path *path) {
    trk_path_desc old = trk_path_describe(keys->path), now = trk_path_describe(path);
    size_t count = old.knot_count, added = now.knot_count - count;
    knot_order order = {0};
    bool keeps_knots =
        count > 0 && added <= 1 && (find_order(&old, now.knots + added, &order) || added == 0);
    tm_path_keys_before_splice(keys, 0, count);
    keys->path = path;
    for (size_t i = 0; i < keys->count; i++) {
        size_t *knot = &keys->items[i].knot;
        if (!keeps_knots || *knot == DETACHED)
            *knot = DETACHED;
        else if (order.backwards)
            *knot = added + (order.start + count - *knot) % count;
        else
            *knot = added + (*knot + count - order.start) % count;
    }
    attach_by_position(keys, 0, keeps_knots ? 0 : now.knot_count);
}

bool tm_path_keys_clone(trk_path_keys **copy, const trk_path_keys *from, const trk_path *path,
                        const trk_allocator *allocator, trk_error *error) {
    if (!from)
        return true;
    if (!tm_path_keys_start(copy, allocator, error))
        return false;
    trk_path_keys *keys = *copy;
    keys->path = from->path;
    for (size_t i = 0; i < from->count; i++)
        if (!tm_path_keys_add(keys, &from->items[i], allocator, error))
            return false;
    move_to_path(keys, path);
    return tm_keys_text_fill(&keys->own, from->own, allocator, error) &&
           tm_keys_text_fill(&keys->profile, from->profile, allocator, error) &&
           tm_keys_text_fill(&keys->lost, from->lost, allocator, error);
}

/* ---- Joining two paths ----------------------------------------------------------------------- */

static bool is_same_text(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool has_on_material_or_props(const track_path *path, const char *text) {
    for (size_t i = 0; i < path->profile->material_count; i++)
        if (is_same_text(path->profile->materials[i].user_keys, text))
            return true;
    for (size_t i = 0; i < path->prop_count; i++)
        if (is_same_text(path->props[i].user_keys, text))
            return true;
    return false;
}

/* Some keys of `other` for which `path`, with its merged `keys`, has no room; or NULL. */
static const char *find_left_over(const track_path *path, const trk_path_keys *keys,
                                  const trk_path_details *other) {
    for (size_t i = 0; i < other->profile.material_count + other->prop_count; i++) {
        const char *text = i < other->prop_count
                               ? other->props[i].user_keys
                               : other->profile.materials[i - other->prop_count].user_keys;
        if (text && !has_on_material_or_props(path, text))
            return text;
    }
    const trk_path_keys *theirs = other->user_keys;
    if (!theirs)
        return NULL;
    if (theirs->own && !is_same_text(theirs->own, keys->own))
        return theirs->own;
    return theirs->profile && !is_same_text(theirs->profile, keys->profile) ? theirs->profile
                                                                            : theirs->lost;
}

static bool add_detached(trk_path_keys *keys, const trk_path_keys *from,
                         const trk_allocator *allocator, trk_error *error) {
    const trk_knot *knots = trk_path_describe(from->path).knots;
    for (size_t i = 0; i < from->count; i++) {
        knot_keys item = from->items[i];
        item.position = item.knot == DETACHED ? item.position : knots[item.knot].position;
        item.knot = DETACHED;
        if (!tm_path_keys_add(keys, &item, allocator, error))
            return false;
    }
    sort_items(keys);
    return tm_keys_text_fill(&keys->own, from->own, allocator, error) &&
           tm_keys_text_fill(&keys->profile, from->profile, allocator, error);
}

bool trk_track_merge_user_keys(trk_track *track, size_t index, const trk_path_details *other,
                               trk_error *error) {
    assert(index < track->path_count);
    const trk_allocator *allocator = &track->host.allocator;
    track_path *path = &track->paths[index];
    if (!other->user_keys && !find_left_over(path, NULL, other))
        return true;
    trk_path_keys *keys = NULL;
    bool done = tm_path_keys_clone(&keys, path->user_keys, path->path, allocator, error) &&
                tm_path_keys_start(&keys, allocator, error) &&
                (!other->user_keys || add_detached(keys, other->user_keys, allocator, error)) &&
                tm_keys_text_fill(&keys->lost, find_left_over(path, keys, other), allocator, error);
    tm_path_keys_free(done ? path->user_keys : keys, allocator);
    if (done) {
        keys->path = path->path;
        path->user_keys = keys;
    }
    return done;
}

/* ---- What saving would lose ------------------------------------------------------------------ */

static int order_copies(const knot_keys *a, const knot_keys *b) {
    return a->serial != b->serial ? ORDER(a->serial, b->serial) : strcmp(a->text, b->text);
}

static int order_attached_first(const void *first, const void *second) {
    const knot_keys *a = first, *b = second;
    int order = order_copies(a, b);
    return order ? order : ORDER(a->knot, b->knot);
}

/* Detached keys are not lost if a copy of them is attached, as in the other half of a split. */
static bool find_lost_knot_keys(const trk_track *track, size_t total, const char **text,
                                size_t *count, trk_error *error) {
    knot_keys *all = tm_allocate(&track->host.allocator, total, sizeof *all), *next = all;
    if (!all)
        return fail_memory(error);
    for (size_t i = 0; i < track->path_count; i++) {
        const trk_path_keys *keys = track->paths[i].user_keys;
        for (size_t k = 0; keys && k < keys->count; k++)
            *next++ = keys->items[k];
    }
    qsort(all, total, sizeof *all, order_attached_first);
    for (const knot_keys *item = all; item < next; item++)
        if (item->knot == DETACHED && (item == all || order_copies(item - 1, item) != 0)) {
            *text = *text ? *text : item->text;
            ++*count;
        }
    tm_release(&track->host.allocator, all);
    return true;
}

bool tm_track_find_lost_keys(const trk_track *track, const char **text, size_t *count,
                             trk_error *error) {
    *text = track->placed ? NULL : track->origin_keys;
    *count = *text != NULL;
    size_t total = 0;
    bool any_detached = false;
    for (size_t i = 0; i < track->path_count; i++) {
        const trk_path_keys *keys = track->paths[i].user_keys;
        if (!keys)
            continue;
        *text = *text ? *text : keys->lost;
        *count += keys->lost != NULL;
        total += keys->count;
        any_detached |= keys->count > 0 && keys->items[keys->count - 1].knot == DETACHED;
    }
    return !any_detached || find_lost_knot_keys(track, total, text, count, error);
}
