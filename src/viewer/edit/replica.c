/* Each path's copy is known to be right for some knots at its head and at its tail. An edit
 * shortens those two, and copying lengthens the head until they meet. */
#include "viewer/edit/replica.h"

#include "base/array.h"
#include "base/fail.h"
#include "viewer/edit/knot_list.h"

#define NO_COPY SIZE_MAX

enum {
    SLICE_KNOTS = 16384,
    PATH_COST = 16,       /* making a path costs about as much as copying this many knots */
    VALUES_PER_KNOT = 16, /* and so do this many values */
};

typedef struct replicated_path {
    size_t copy; /* its index in the copy, or NO_COPY */
    size_t knot_count;
    size_t head, tail;
    bool stale;
} replicated_path;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

void replica_free(replica *r) {
    trk_track_destroy(r->copy);
    free(r->paths);
    *r = (replica){0};
}

static bool note_paths(replica *r, size_t first, size_t removed, size_t added) {
    if (!ARRAY_RESERVE(r->paths, r->capacity, r->path_count + added + 1))
        return false;
    replicated_path *place = r->paths + first;
    memmove(place + added, place + removed, (r->path_count - first - removed) * sizeof *place);
    for (size_t i = 0; i < added; i++)
        place[i] = (replicated_path){.copy = NO_COPY, .stale = true};
    r->path_count = r->path_count - removed + added;
    return true;
}

static void note_knots(replicated_path *path, const journal_entry *entry) {
    if (path->copy == NO_COPY)
        return;
    if (!path->stale)
        path->head = path->tail = path->knot_count;
    path->head = least(path->head, entry->first);
    path->tail = least(path->tail, path->knot_count - entry->first - entry->removed);
    path->knot_count = path->knot_count - entry->removed + entry->added;
    path->stale = true;
}

/* Returns false if all must be copied again. */
static bool note(replica *r, const journal_entry *entry) {
    if (entry->kind == CHANGE_PATHS)
        return note_paths(r, entry->first, entry->removed, entry->added);
    if (entry->kind == CHANGE_KNOTS)
        note_knots(&r->paths[entry->path], entry);
    else if (entry->kind == CHANGE_SETTINGS)
        r->has_settings = false;
    return entry->kind != CHANGE_ANYTHING;
}

bool replica_listen(replica *r, const journal *log, const trk_track *original, trk_error *error) {
    if (!journal_has_news(log, r->read))
        return true;

    r->slice = r->complete || r->slice == 0 ? SLICE_KNOTS : r->slice;
    r->complete = false;
    bool noted = r->read.identity == log->identity && log->count - r->read.count <= JOURNAL_SIZE;
    for (uint64_t i = r->read.count; noted && i < log->count; i++)
        noted = note(r, &log->entries[i % JOURNAL_SIZE]);
    if (!noted) {
        r->has_settings = false;
        r->read = (journal_mark){0};
        if (!note_paths(r, 0, r->path_count, trk_track_describe(original).path_count))
            return fail_memory(error);
    }
    r->read = journal_end(log);
    return true;
}

/* Removes the copies that no path refers to any more. The others are still in order. */
static void remove_orphans(replica *r) {
    size_t end = trk_track_describe(r->copy).path_count;
    for (size_t i = r->path_count; i-- > 0;) {
        if (r->paths[i].copy == NO_COPY)
            continue;
        while (--end > r->paths[i].copy)
            trk_track_remove_path(r->copy, end);
    }
    while (end-- > 0)
        trk_track_remove_path(r->copy, end);
}

static bool start_copy(replica *r, const trk_track *original, size_t index, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(original, index));
    trk_path_details details = trk_track_details(original, index);
    size_t knot_count = desc.knot_count;
    desc.knot_count = 0;
    if (!trk_track_insert_path(r->copy, index, &desc, &details, error))
        return false;
    r->paths[index] = (replicated_path){.copy = index, .knot_count = knot_count, .stale = true};
    return true;
}

/* The user's keys cannot follow their knots slice by slice. */
static bool copy_whole(replica *r, const trk_track *original, size_t index, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(original, index));
    trk_path_details details = trk_track_details(original, index);
    if (!trk_track_insert_path(r->copy, index, &desc, &details, error))
        return false;
    if (r->paths[index].copy != NO_COPY)
        trk_track_remove_path(r->copy, index + 1);
    r->paths[index] = (replicated_path){.copy = index, .knot_count = desc.knot_count};
    return true;
}

/* Copies what it can for `*budget`, and takes the cost from that. */
static bool copy_slice(replica *r, const trk_track *original, size_t index, size_t *budget,
                       trk_error *error) {
    replicated_path *path = &r->paths[index];
    if (trk_track_details(original, index).user_keys)
        return copy_whole(r, original, index, error);
    if (path->copy == NO_COPY && !start_copy(r, original, index, error))
        return false;
    size_t cost = 1 + trk_track_details(original, index).channel_count / VALUES_PER_KNOT;
    size_t had = trk_path_describe(trk_track_path(r->copy, index)).knot_count;
    size_t wrong = had - path->head - path->tail;
    size_t missing = path->knot_count - path->head - path->tail;
    size_t count = least(missing, *budget / cost + 1);
    knot_list slice = {0};
    bool copied =
        knot_list_read(&slice, original, index, path->head, count, error) &&
        trk_track_splice(r->copy, index, path->head, count == missing ? wrong : least(wrong, count),
                         slice.knots, count, knot_list_values(&slice, 0), error);
    knot_list_free(&slice);
    if (copied) {
        path->head += count;
        path->stale = count < missing;
        *budget -= least(*budget, count * cost + PATH_COST);
    }
    return copied;
}

bool replica_catch_up(replica *r, const journal *log, const trk_track *original, bool all,
                      trk_error *error) {
    if (!replica_listen(r, log, original, error))
        return false;
    if (r->complete)
        return true;
    trk_track_settings settings = trk_track_get_settings(original);
    if ((!r->copy && !(r->copy = trk_track_create(NULL, error))) ||
        (!r->has_settings && !trk_track_set_settings(r->copy, &settings, error)))
        return false;
    r->has_settings = true;
    remove_orphans(r);

    size_t budget = all ? SIZE_MAX / 2 : r->slice;
    bool copied = true;
    r->complete = true;
    for (size_t i = 0, next_copy = 0; i < r->path_count; i++) {
        replicated_path *path = &r->paths[i];
        if (path->stale && copied && budget > 0)
            copied = copy_slice(r, original, i, &budget, error);
        if (path->copy != NO_COPY)
            path->copy = next_copy++;
        r->complete &= !path->stale;
    }
    /* A drag may spoil the copy as fast as it is made, so slices grow until one is enough. */
    r->slice += r->slice / 16;
    return copied;
}
