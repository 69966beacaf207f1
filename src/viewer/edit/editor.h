/* A model that is being edited: its history, and what is selected. Like all in this folder, it
 * needs no window.
 *
 * The edits themselves are in knots.h, reshape.h, proposal.h, paths.h and parts.h. Each joins the
 * history's current step, and the caller ends the step. */
#ifndef VIEWER_EDIT_EDITOR_H
#define VIEWER_EDIT_EDITOR_H

#include "viewer/edit/history.h"

typedef struct editor {
    model model;
    history history;
    selection selected;
    size_t path; /* the active one; path_count if the next knot starts a new one */
    size_t knot; /* the active one of that path, which is selected; or NO_KNOT */
} editor;

/* As model_open, with a new history and nothing selected. */
bool editor_open(editor *ed, trk_track *track, const trk_mesh_desc *options, trk_error *error);
void editor_close(editor *ed);

/* Of the active path, which must exist. They last until the next edit. */
static inline trk_path_details editor_details(const editor *ed) {
    return trk_track_details(ed->model.track, ed->path);
}

/* ---- Selecting. If memory runs out, less is selected. ---- */

/* Makes a path active, with only this knot selected, or none for NO_KNOT. */
void editor_select(editor *ed, size_t path, size_t knot);

/* These add to the selection. A range may run on through the start of a loop. */
void editor_select_range(editor *ed, knot_range range);
void editor_select_path(editor *ed, size_t path);
void editor_select_all(editor *ed);

/* Adds the knots from the active one to this one: on a loop, by the shorter way. */
void editor_select_up_to(editor *ed, size_t path, size_t knot);

void editor_toggle(editor *ed, size_t path, size_t knot);
void editor_deselect_range(editor *ed, knot_range range);

/* Steps through the selection's stretches, with `*cursor` 0 at first. They are its ranges, except
 * that two which meet at the start of a loop are one, which runs on past the last knot. */
bool editor_next_stretch(const editor *ed, size_t *cursor, knot_range *stretch);

/* Changes whenever the track or the selection does, so that what is worked out from them can be
 * kept until then. It is a hash, and takes time by the number of ranges. */
uint64_t editor_stamp(const editor *ed);

/* ---- Changing. These are history.h's, and make undo bring the selection back. ---- */

bool editor_splice(editor *ed, const knot_splice *splices, size_t count, trk_error *error);
bool editor_replace_paths(editor *ed, size_t first, size_t count, trk_track *made,
                          trk_error *error);
bool editor_replace_settings(editor *ed, trk_track *made, trk_error *error);

bool editor_undo(editor *ed, trk_error *error);
bool editor_redo(editor *ed, trk_error *error);
bool editor_cancel_step(editor *ed, trk_error *error);

#endif
