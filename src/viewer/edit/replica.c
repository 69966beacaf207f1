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

void replica_free(replica *m) {
    trk_track_destroy(m->copy);
    free(m->paths);
    *m = (replica){0};
}

static bool note_paths(replica *m, size_t first, size_t removed, size_t added) {
    if (!ARRAY_RESERVE(m->paths, m->capacity, m->path_count + added + 1))
        return false;
    replicated_path *place = m->paths + first;
    memmove(place + added, place + removed, (m->path_count - first - removed) * sizeof *place);
    for (size_t i = 0; i < added; i++)
        place[i] = (replicated_path){.copy = NO_COPY, .stale = true};
    m->path_count = m->path_count - removed + added;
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
static bool note(replica *m, const journal_entry *entry) {
    if (entry->kind == CHANGE_PATHS)
        return note_paths(m, entry->first, entry->removed, entry->added);
    if (entry->kind == CHANGE_KNOTS)
        note_knots(&m->paths[entry->path], entry);
    else if (entry->kind == CHANGE_SETTINGS)
        m->has_settings = false;
    return entry->kind != CHANGE_ANYTHING;
}

bool replica_listen(replica *m, const journal *log, const trk_track *original, trk_error *error) {
    if (!journal_has_news(log, m->read))
        return true;

    m->slice = m->complete || m->slice == 0 ? SLICE_KNOTS : m->slice;
    m->complete = false;
    bool noted = m->read.identity == log->identity && log->count - m->read.count <= JOURNAL_SIZE;
    for (uint64_t i = m->read.count; noted && i < log->count; i++)
        noted = note(m, &log->entries[i % JOURNAL_SIZE]);
    if (!noted) {
        m->has_settings = false;
        m->read = (journal_mark){0};
        if (!note_paths(m, 0, m->path_count, trk_track_describe(original).path_count))
            return fail_memory(error);
    }
    m->read = journal_end(log);
    return true;
}

/* Removes the copies that no path refers to any more. The others are still in order. */
static void remove_orphans(replica *m) {
    size_t end = trk_track_describe(m->copy).path_count;
    for (size_t i = m->path_count; i-- > 0;) {
        if (m->paths[i].copy == NO_COPY)
            continue;
        while (--end > m->paths[i].copy)
            trk_track_remove_path(m->copy, end);
    }
    while (end-- > 0)
        trk_track_remove_path(m->copy, end);
}

static bool start_copy(replica *m, const trk_track *original, size_t index, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(original, index));
    trk_path_details details = trk_track_details(original, index);
    size_t knot_count = desc.knot_count;
    desc.knot_count = 0;
    if (!trk_track_insert_path(m->copy, index, &desc, &details, error))
        return false;
    m->paths[index] = (replicated_path){.copy = index, .knot_count = knot_count, .stale = true};
    return true;
}

/* The user's keys cannot follow their knots slice by slice. */
static bool copy_whole(replica *m, const trk_track *original, size_t index, trk_error *error) {
    trk_path_desc desc = trk_path_describe(trk_track_path(original, index));
    trk_path_details details = trk_track_details(original, index);
    if (!trk_track_insert_path(m->copy, index, &desc, &details, error))
        return false;
    if (m->paths[index].copy != NO_COPY)
        trk_track_remove_path(m->copy, index + 1);
    m->paths[index] = (replicated_path){.copy = index, .knot_count = desc.knot_count};
    return true;
}

/* Copies what it can for `*budget`, and takes the cost from that. */
static bool copy_slice(replica *m, const trk_track *original, size_t index, size_t *budget,
                       trk_error *error) {
    replicated_path *path = &m->paths[index];
    if (trk_track_details(original, index).user_keys)
        return copy_whole(m, original, index, error);
    if (path->copy == NO_COPY && !start_copy(m, original, index, error))
        return false;
    size_t cost = 1 + trk_track_details(original, index).channel_count / VALUES_PER_KNOT;
    size_t had = trk_path_describe(trk_track_path(m->copy, index)).knot_count;
    size_t wrong = had - path->head - path->tail;
    size_t missing = path->knot_count - path->head - path->tail;
    size_t count = least(missing, *budget / cost + 1);
    knot_list slice = {0};
    bool copied =
        knot_list_read(&slice, original, index, path->head, count, error) &&
        trk_track_splice(m->copy, index, path->head, count == missing ? wrong : least(wrong, count),
                         slice.knots, count, knot_list_values(&slice, 0), error);
    knot_list_free(&slice);
    if (copied) {
        path->head += count;
        path->stale = count < missing;
        *budget -= least(*budget, count * cost + PATH_COST);
    }
    return copied;
}

bool replica_catch_up(replica *m, const journal *log, const trk_track *original, bool all,
                      trk_error *error) {
    if (!replica_listen(m, log, original, error))
        return false;
    if (m->complete)
        return true;
    trk_track_settings settings = trk_track_get_settings(original);
    if ((!m->copy && !(m->copy = trk_track_create(NULL, error))) ||
        (!m->has_settings && !trk_track_set_settings(m->copy, &settings, error)))
        return false;
    m->has_settings = true;
    remove_orphans(m);

    size_t budget = all ? SIZE_MAX / 2 : m->slice;
    bool copied = true;
    m->complete = true;
    for (size_t i = 0, next_copy = 0; i < m->path_count; i++) {
        replicated_path *path = &m->paths[i];
        if (path->stale && copied && budget > 0)
            copied = copy_slice(m, original, i, &budget, error);
        if (path->copy != NO_COPY)
            path->copy = next_copy++;
        m->complete &= !path->stale;
    }
    /* A drag may spoil the copy as fast as it is made, so slices grow until one is enough. */
    m->slice += m->slice / 16;
    return copied;
}
