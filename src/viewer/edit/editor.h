/* The edits that a user makes to a track, and what is selected. It makes no GL call.
 *
 * Each edit joins the history's current step; the caller ends the step. */
#ifndef VIEWER_EDITOR_H
#define VIEWER_EDITOR_H

#include "viewer/edit/history.h"

#define NO_KNOT SIZE_MAX

typedef struct editor {
    model model;
    history history;
    size_t path; /* path_count if the next knot starts a new one */
    size_t knot; /* of that path, or NO_KNOT */
} editor;

/* The parts of a knot that can be dragged. */
typedef enum knot_part { PART_POSITION, PART_IN, PART_OUT } knot_part;

/* As model_open, with a new history and no knot selected. */
bool editor_open(editor *ed, trk_track *track, const trk_mesh_desc *options, trk_error *error);
void editor_close(editor *ed);

/* The selected knot, with the handles in use. */
trk_knot editor_knot(const editor *ed);

/* Where a part of the selected knot is. */
trk_vec3 editor_part(const editor *ed, knot_part part);

/* The knot that editor_add_knot would continue from and copy, or NO_KNOT: the first of an open path
 * if that is selected, else its last; on a loop, the one before the place nearest to `position`. */
size_t editor_anchor(const editor *ed, trk_vec3 position);

/* Adds a knot after the anchor, or before it at the start of an open path, and selects it. */
bool editor_add_knot(editor *ed, trk_vec3 position, trk_error *error);

/* Adds a knot at `s` without changing the shape of the track, and selects it. */
bool editor_insert_knot(editor *ed, size_t path, double s, trk_error *error);

/* These act on the selected knot. A path goes with its last knot. */
bool editor_set_knot(editor *ed, const trk_knot *knot, trk_error *error);
bool editor_delete_knot(editor *ed, trk_error *error);

/* The handle opposite a moved one keeps its length, and stays in line unless `corner` is set or the
 * knot is a corner already. */
bool editor_move_part(editor *ed, knot_part part, trk_vec3 place, bool corner, trk_error *error);

/* These act on the selected path. Of `style`, the knots are ignored. */
bool editor_set_style(editor *ed, const trk_path_desc *style, trk_error *error);
bool editor_set_profile(editor *ed, trk_profile_kind kind, trk_error *error);
bool editor_scale_widths(editor *ed, double factor, trk_error *error);

bool editor_undo(editor *ed, trk_error *error);
bool editor_redo(editor *ed, trk_error *error);

#endif
