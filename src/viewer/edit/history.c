/* Undo and redo. A change holds what the model does not: swapping the two turns the change into
 * its own inverse, so one operation does, undoes and redoes. */
#include "viewer/edit/history.h"

#include "base/array.h"
#include "base/fail.h"

typedef struct change {
    bool starts_step;
    size_t path;
    size_t first, count; /* the knots that the model has in place of ours; with a shelf, paths */
    trk_track *shelf;    /* for a change of a whole path: holds ours, if there is one */
    trk_knot *knots;
    double *values; /* of their channels; NULL lets the track choose */
    size_t knot_count;
} change;

static void free_change(change *c) {
    trk_track_destroy(c->shelf);
    free(c->knots);
    free(c->values);
}

static bool hold_knots(change *c, const trk_knot *knots, size_t count, trk_error *error) {
    c->knot_count = count;
    if (count == 0)
        return true;
    if (!(c->knots = malloc(count * sizeof *knots)))
        return fail_memory(error);
    memcpy(c->knots, knots, count * sizeof *knots);
    return true;
}

static bool hold_values(change *c, const trk_path_details *details, trk_error *error) {
    size_t channels = details->channel_count;
    if (channels == 0 || c->knot_count == 0)
        return true;
    if (!(c->values = malloc(c->knot_count * channels * sizeof *c->values)))
        return fail_memory(error);
    for (size_t knot = 0; knot < c->knot_count; knot++)
        for (size_t i = 0; i < channels; i++)
            c->values[knot * channels + i] = details->channels[i].values[c->first + knot];
    return true;
}

static bool splice(model *m, const change *c, trk_error *error) {
    return trk_track_splice(m->track, c->path, c->first, c->count, c->knots, c->knot_count,
                            c->values, error);
}

static bool apply_to_knots(model *m, const change *c, change *inverse, trk_error *error) {
    trk_path_details details = trk_track_details(m->track, c->path);
    inverse->count = c->knot_count;
    if (!hold_knots(inverse, model_path(m, c->path).knots + c->first, c->count, error) ||
        !hold_values(inverse, &details, error) || !splice(m, c, error))
        return false;
    if (model_update(m, c->path, error))
        return true;
    splice(m, inverse, NULL); /* the path has had room for these knots, so this cannot fail */
    return false;
}

static bool apply_to_path(model *m, const change *c, change *inverse, trk_error *error) {
    inverse->count = trk_track_describe(c->shelf).path_count;
    if (!(inverse->shelf = trk_track_create(NULL, error)) ||
        (c->count > 0 && !copy_path(inverse->shelf, m->track, c->path, error)))
        return false;
    if (inverse->count > 0) {
        trk_path_desc desc = trk_path_describe(trk_track_path(c->shelf, 0));
        trk_path_details details = trk_track_details(c->shelf, 0);
        if (!model_insert_path(m, c->path, &desc, &details, error))
            return false;
    }
    if (c->count > 0)
        model_remove_path(m, c->path + inverse->count);
    return true;
}

static bool swap(model *m, change *c, trk_error *error) {
    change inverse = {.starts_step = c->starts_step, .path = c->path, .first = c->first};
    if (!(c->shelf ? apply_to_path : apply_to_knots)(m, c, &inverse, error)) {
        free_change(&inverse);
        return false;
    }
    free_change(c);
    *c = inverse;
    return true;
}

static void forget_undone(history *h) {
    while (h->count > h->done)
        free_change(&h->changes[--h->count]);
    if (h->saved > h->done)
        h->saved = SIZE_MAX;
}

/* Whether undoing `earlier` also undoes `later`. */
static bool covers(const change *earlier, const change *later) {
    size_t replaced =
        later->shelf ? trk_track_describe(later->shelf).path_count : later->knot_count;
    return !earlier->shelf == !later->shelf && earlier->path == later->path &&
           earlier->first == later->first && earlier->count == later->count &&
           replaced == later->count;
}

/* Takes `c`, also on failure. */
static bool record(history *h, model *m, change *c, trk_error *error) {
    bool has_room = ARRAY_RESERVE(h->changes, h->capacity, h->done + 1) || fail_memory(error);
    if (!has_room || !swap(m, c, error)) {
        free_change(c);
        return false;
    }
    forget_undone(h);
    c->starts_step = !h->in_step;
    if (h->in_step && covers(&h->changes[h->done - 1], c))
        free_change(c);
    else
        h->changes[h->done++] = *c;
    h->count = h->done;
    h->in_step = true;
    return true;
}

void history_clear(history *h) {
    h->done = 0;
    forget_undone(h);
    free(h->changes);
    *h = (history){0};
}

bool history_splice(history *h, model *m, size_t path, size_t first, size_t remove_count,
                    const trk_knot *knots, size_t knot_count, trk_error *error) {
    change c = {.path = path, .first = first, .count = remove_count};
    return hold_knots(&c, knots, knot_count, error) && record(h, m, &c, error);
}

bool history_set_path(history *h, model *m, size_t path, const trk_path_desc *desc,
                      const trk_path_details *details, trk_error *error) {
    change c = {.path = path, .count = path < m->path_count};
    c.shelf = trk_track_create(NULL, error);
    if (c.shelf && (!desc || trk_track_insert_path(c.shelf, 0, desc, details, error)))
        return record(h, m, &c, error);
    free_change(&c);
    return false;
}

void history_end_step(history *h) {
    h->in_step = false;
}

bool history_cancel_step(history *h, model *m, trk_error *error) {
    if (!h->in_step)
        return true;
    if (!history_undo(h, m, error))
        return false;
    forget_undone(h);
    return true;
}

bool history_undo(history *h, model *m, trk_error *error) {
    h->in_step = false;
    while (h->done > 0) {
        if (!swap(m, &h->changes[h->done - 1], error))
            return false;
        if (h->changes[--h->done].starts_step)
            break;
    }
    return true;
}

bool history_redo(history *h, model *m, trk_error *error) {
    h->in_step = false;
    while (h->done < h->count) {
        if (!swap(m, &h->changes[h->done], error))
            return false;
        if (++h->done < h->count && h->changes[h->done].starts_step)
            break;
    }
    return true;
}

void history_mark_saved(history *h) {
    h->in_step = false;
    h->saved = h->done;
}
