/* Undo and redo. A change holds what the model does not: swapping the two turns the change into
 * its own inverse, so one operation does, undoes and redoes. */
#include "viewer/edit/history.h"

#include <assert.h>

#include "base/array.h"
#include "base/fail.h"
#include "viewer/edit/knot_list.h"

typedef struct undo_change {
    change_kind kind;
    size_t path;
    size_t first, count; /* the knots or paths that the model has in place of ours */
    knot_list knots;     /* with no channels, the track chooses the values */
    trk_track *holder;   /* holds our paths or settings */
    bool starts_step;
    bookmark mark; /* if it does */
} undo_change;

static void free_content(undo_change *c) {
    trk_track_destroy(c->holder);
    knot_list_free(&c->knots);
}

static size_t held_count(const undo_change *c) {
    return c->holder ? trk_track_describe(c->holder).path_count : c->knots.count;
}

static bool swap_knots(model *m, const undo_change *c, undo_change *inverse, trk_error *error) {
    return knot_list_read(&inverse->knots, m->track, c->path, c->first, c->count, error) &&
           trk_track_splice(m->track, c->path, c->first, c->count, c->knots.knots, c->knots.count,
                            knot_list_values(&c->knots, 0), error);
}

static void remove_paths(model *m, size_t first, size_t count) {
    while (count > 0)
        trk_track_remove_path(m->track, first + --count);
}

static bool swap_paths(model *m, const undo_change *c, undo_change *inverse, trk_error *error) {
    if (!(inverse->holder = trk_track_create(NULL, error)))
        return false;
    for (size_t i = 0; i < c->count; i++)
        if (!copy_path(inverse->holder, m->track, c->first + i, error))
            return false;
    size_t added = held_count(c);
    for (size_t i = 0; i < added; i++) {
        trk_path_desc desc = trk_path_describe(trk_track_path(c->holder, i));
        trk_path_details details = trk_track_details(c->holder, i);
        if (!trk_track_insert_path(m->track, c->first + i, &desc, &details, error)) {
            remove_paths(m, c->first, i);
            return false;
        }
    }
    remove_paths(m, c->first + added, c->count);
    return true;
}

static bool swap_settings(model *m, const undo_change *c, undo_change *inverse, trk_error *error) {
    trk_track_settings old = trk_track_get_settings(m->track);
    trk_track_settings held = trk_track_get_settings(c->holder);
    inverse->holder = trk_track_create_with(&old, NULL, error);
    return inverse->holder && trk_track_set_settings(m->track, &held, error);
}

static bool swap(model *m, undo_change *c, trk_error *error) {
    static bool (*const swaps[])(model *, const undo_change *, undo_change *,
                                 trk_error *) = {[CHANGE_KNOTS] = swap_knots,
                                                 [CHANGE_PATHS] = swap_paths,
                                                 [CHANGE_SETTINGS] = swap_settings};
    undo_change inverse = *c;
    inverse.count = held_count(c);
    inverse.knots = (knot_list){0};
    inverse.holder = NULL;
    if (!swaps[c->kind](m, c, &inverse, error)) {
        free_content(&inverse);
        return false;
    }
    journal_add(&m->log, (journal_entry){c->kind, c->path, c->first, c->count, inverse.count});
    free_content(c);
    *c = inverse;
    return true;
}

/* Swaps the changes in turn and updates the meshes once, or else swaps them back. */
static bool swap_all(model *m, undo_change *changes, size_t count, bool backwards,
                     trk_error *error) {
    size_t swapped = 0;
    while (swapped < count && swap(m, &changes[backwards ? count - 1 - swapped : swapped], error))
        swapped++;
    if (swapped == count && model_refresh(m, error))
        return true;
    while (swapped-- > 0)
        swap(m, &changes[backwards ? count - 1 - swapped : swapped], NULL);
    model_refresh(m, NULL);
    return false;
}

void history_forget_undone(history *h) {
    while (h->count > h->done) {
        undo_change *c = &h->changes[--h->count];
        free_content(c);
        selection_free(&c->mark.knots);
    }
    if (h->saved > h->done)
        h->saved = SIZE_MAX;
}

/* Whether undoing `earlier` also undoes `later`, if nothing between them has shifted any index. */
static bool covers(const undo_change *earlier, const undo_change *later) {
    return earlier->kind == later->kind && earlier->path == later->path &&
           earlier->first == later->first && earlier->count == later->count &&
           held_count(later) == later->count;
}

/* The index of a change of the open step that covers `later`, or `done`. A drag repeats its
 * changes in their order, so the one after the `previous` answer is tried first. */
static size_t find_cover(const history *h, const undo_change *later, size_t previous) {
    if (previous + 1 < h->done && covers(&h->changes[previous + 1], later))
        return previous + 1;
    for (size_t i = h->done; h->in_step && i-- > 0;) {
        const undo_change *earlier = &h->changes[i];
        if (covers(earlier, later))
            return i;
        if (earlier->starts_step || earlier->kind != later->kind ||
            held_count(earlier) != earlier->count)
            break;
    }
    return h->done;
}

/* Takes the content of `changes`, also on failure. */
static bool record(history *h, model *m, undo_change *changes, size_t count, trk_error *error) {
    bool has_room = ARRAY_RESERVE(h->changes, h->capacity, h->done + count) || fail_memory(error);
    if (!has_room || !swap_all(m, changes, count, false, error)) {
        for (size_t i = 0; i < count; i++)
            free_content(&changes[i]);
        return false;
    }
    history_forget_undone(h);
    size_t covered = 0;
    for (size_t cover = h->done; covered < count; covered++) {
        if ((cover = find_cover(h, &changes[covered], cover)) == h->done)
            break;
        free_content(&changes[covered]);
    }
    for (size_t i = covered; i < count; i++) {
        changes[i].starts_step = !h->in_step;
        h->changes[h->done++] = changes[i];
        h->in_step = true;
    }
    h->count = h->done;
    return true;
}

void history_clear(history *h) {
    h->done = 0;
    history_forget_undone(h);
    free(h->changes);
    *h = (history){0};
}

static bool hold_splice(undo_change *c, const model *m, const knot_splice *splice,
                        trk_error *error) {
    knot_range replaced = splice->replaced;
    *c = (undo_change){.path = replaced.path, .first = replaced.first, .count = replaced.count};
    if (splice->values)
        c->knots.channel_count = trk_track_details(m->track, c->path).channel_count;
    if (!knot_list_resize(&c->knots, splice->knot_count, error))
        return false;
    for (size_t i = 0; i < splice->knot_count; i++)
        c->knots.knots[i] = splice->knots[i];
    for (size_t i = 0; splice->values && i < splice->knot_count * c->knots.channel_count; i++)
        c->knots.values[i] = splice->values[i];
    return true;
}

bool history_splice(history *h, model *m, const knot_splice *splices, size_t count,
                    trk_error *error) {
    if (count == 0)
        return true;
    undo_change *changes = calloc(count, sizeof *changes);
    if (!changes)
        return fail_memory(error);
    bool held = true;
    for (size_t i = 0; held && i < count; i++)
        held = hold_splice(&changes[i], m, &splices[i], error);
    for (size_t i = 0; !held && i < count; i++)
        free_content(&changes[i]);
    bool recorded = held && record(h, m, changes, count, error);
    free(changes);
    return recorded;
}

bool history_replace_paths(history *h, model *m, size_t first, size_t count, trk_track *made,
                           trk_error *error) {
    undo_change c = {.kind = CHANGE_PATHS, .first = first, .count = count, .holder = made};
    return record(h, m, &c, 1, error);
}

bool history_replace_settings(history *h, model *m, trk_track *made, trk_error *error) {
    assert(trk_track_describe(made).path_count == 0);
    return record(h, m, &(undo_change){.kind = CHANGE_SETTINGS, .holder = made}, 1, error);
}

void history_end_step(history *h) {
    h->in_step = false;
}

bool history_undo(history *h, model *m, trk_error *error) {
    h->in_step = false;
    if (h->done == 0)
        return true;
    size_t start = h->done - 1;
    while (!h->changes[start].starts_step)
        start--;
    if (!swap_all(m, h->changes + start, h->done - start, true, error))
        return false;
    h->done = start;
    return true;
}

bool history_redo(history *h, model *m, trk_error *error) {
    h->in_step = false;
    if (h->done == h->count)
        return true;
    size_t end = h->done + 1;
    while (end < h->count && !h->changes[end].starts_step)
        end++;
    if (!swap_all(m, h->changes + h->done, end - h->done, false, error))
        return false;
    h->done = end;
    return true;
}

bookmark *history_bookmark(history *h, size_t index) {
    assert(index < h->count && h->changes[index].starts_step);
    return &h->changes[index].mark;
}

void history_mark_saved(history *h) {
    h->in_step = false;
    h->saved = h->done;
}

void history_mark_unsaved(history *h) {
    h->saved = SIZE_MAX;
}
