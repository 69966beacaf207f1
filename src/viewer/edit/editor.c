/* The selection, and how it follows the history. */
#include "viewer/edit/editor.h"

#include <trackmesh/query.h>

#include "geom/hash.h"

bool editor_open(editor *ed, trk_track *track, const trk_mesh_desc *options, trk_error *error) {
    if (!model_open(&ed->model, track, options, error))
        return false;
    history_clear(&ed->history);
    editor_select(ed, 0, NO_KNOT);
    return true;
}

void editor_close(editor *ed) {
    history_clear(&ed->history);
    model_close(&ed->model);
    selection_free(&ed->selected);
}

/* Keeps the active knot among the selected ones, and on the active path if it can. */
static void choose_active_knot(editor *ed) {
    const selection *set = &ed->selected;
    if (selection_has(set, ed->path, ed->knot))
        return;
    ed->knot = NO_KNOT;
    if (set->count == 0)
        return;
    size_t index = selection_find(set, ed->path, 0);
    knot_range range = set->ranges[index < set->count ? index : 0];
    ed->path = range.path;
    ed->knot = range.first;
}

void editor_select(editor *ed, size_t path, size_t knot) {
    ed->selected.count = 0;
    ed->path = path;
    ed->knot = knot;
    if (knot != NO_KNOT)
        editor_select_range(ed, (knot_range){path, knot, 1});
}

void editor_select_range(editor *ed, knot_range range) {
    size_t to_end = model_path(&ed->model, range.path).knot_count - range.first;
    if (range.count > to_end) {
        selection_add(&ed->selected, (knot_range){range.path, 0, range.count - to_end});
        range.count = to_end;
    }
    selection_add(&ed->selected, range);
    choose_active_knot(ed);
}

void editor_select_path(editor *ed, size_t path) {
    editor_select_range(ed, (knot_range){path, 0, model_path(&ed->model, path).knot_count});
}

void editor_select_all(editor *ed) {
    size_t active = ed->path;
    size_t knot = ed->knot;
    for (size_t path = 0; path < ed->model.path_count; path++)
        editor_select_path(ed, path);
    ed->path = active;
    ed->knot = knot;
    choose_active_knot(ed);
}

void editor_select_up_to(editor *ed, size_t path, size_t knot) {
    size_t from = ed->path == path && ed->knot != NO_KNOT ? ed->knot : knot;
    size_t low = from < knot ? from : knot;
    size_t high = from < knot ? knot : from;
    knot_range range = {path, low, high - low + 1};
    trk_path_desc desc = model_path(&ed->model, path);
    const trk_mesh *mesh = model_mesh(&ed->model, path);
    double between = trk_mesh_sample_span(mesh, high, 0).s - trk_mesh_sample_span(mesh, low, 0).s;
    if (desc.closed && between > model_length(&ed->model, path) / 2)
        range = (knot_range){path, high, desc.knot_count - high + low + 1};
    ed->path = path;
    ed->knot = knot;
    editor_select_range(ed, range);
}

void editor_toggle(editor *ed, size_t path, size_t knot) {
    knot_range range = {path, knot, 1};
    if (selection_has(&ed->selected, path, knot)) {
        editor_deselect_range(ed, range);
        return;
    }
    ed->path = path;
    ed->knot = knot;
    editor_select_range(ed, range);
}

void editor_deselect_range(editor *ed, knot_range range) {
    selection_remove(&ed->selected, range);
    choose_active_knot(ed);
}

bool editor_next_stretch(const editor *ed, size_t *cursor, knot_range *stretch) {
    const selection *set = &ed->selected;
    if (*cursor >= set->count)
        return false;
    *stretch = set->ranges[(*cursor)++];
    size_t path = stretch->path;
    trk_path_desc desc = model_path(&ed->model, path);
    if (!desc.closed || stretch->count == desc.knot_count || !selection_has(set, path, 0) ||
        !selection_has(set, path, desc.knot_count - 1))
        return true;
    if (stretch->first == 0) /* it comes later, as the end of the path's last stretch */
        return editor_next_stretch(ed, cursor, stretch);
    if (stretch->first + stretch->count == desc.knot_count)
        stretch->count += set->ranges[selection_find(set, path, 0)].count;
    return true;
}

uint64_t editor_stamp(const editor *ed) {
    uint64_t hash = hash_word(hash_word(0, ed->model.log.identity), ed->model.log.count);
    for (size_t i = 0; i < ed->selected.count; i++) {
        knot_range range = ed->selected.ranges[i];
        hash = hash_word(hash_word(hash_word(hash, range.path), range.first), range.count);
    }
    return hash;
}

/* Bookmarks the selection if the change at `index`, which has just been made, starts a step. */
static bool note_change(editor *ed, bool was_in_step, size_t index, bool done) {
    if (done && !was_in_step && ed->history.in_step) {
        bookmark *mark = history_bookmark(&ed->history, index);
        mark->path = ed->path;
        mark->knot = ed->knot;
        selection_copy(&mark->knots, &ed->selected);
    }
    return done;
}

bool editor_splice(editor *ed, const knot_splice *splices, size_t count, trk_error *error) {
    history *h = &ed->history;
    bool in_step = h->in_step;
    size_t index = h->done;
    return note_change(ed, in_step, index, history_splice(h, &ed->model, splices, count, error));
}

bool editor_replace_paths(editor *ed, size_t first, size_t count, trk_track *made,
                          trk_error *error) {
    history *h = &ed->history;
    bool in_step = h->in_step;
    size_t index = h->done;
    return note_change(ed, in_step, index,
                       history_replace_paths(h, &ed->model, first, count, made, error));
}

bool editor_replace_settings(editor *ed, trk_track *made, trk_error *error) {
    history *h = &ed->history;
    bool in_step = h->in_step;
    size_t index = h->done;
    return note_change(ed, in_step, index, history_replace_settings(h, &ed->model, made, error));
}

static void swap_bookmark(editor *ed, size_t index) {
    bookmark *mark = history_bookmark(&ed->history, index);
    bookmark other = *mark;
    *mark = (bookmark){ed->selected, ed->path, ed->knot};
    ed->selected = other.knots;
    ed->path = other.path;
    ed->knot = other.knot;
    choose_active_knot(ed);
}

bool editor_undo(editor *ed, trk_error *error) {
    size_t before = ed->history.done;
    bool undone = history_undo(&ed->history, &ed->model, error);
    if (ed->history.done != before)
        swap_bookmark(ed, ed->history.done);
    return undone;
}

bool editor_redo(editor *ed, trk_error *error) {
    size_t before = ed->history.done;
    bool redone = history_redo(&ed->history, &ed->model, error);
    if (ed->history.done != before)
        swap_bookmark(ed, before);
    return redone;
}

bool editor_cancel_step(editor *ed, trk_error *error) {
    if (!ed->history.in_step)
        return true;
    if (!editor_undo(ed, error))
        return false;
    history_forget_undone(&ed->history);
    return true;
}
