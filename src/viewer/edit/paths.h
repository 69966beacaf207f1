/* Edits of whole paths. Unless it says otherwise, each acts on the active path, which must exist.
 */
#ifndef VIEWER_EDIT_PATHS_H
#define VIEWER_EDIT_PATHS_H

#include "viewer/edit/editor.h"

/* Of `style`, the knots are ignored. */
bool editor_set_style(editor *ed, const trk_path_desc *style, trk_error *error);

/* Closes or opens it. Ends at one place and bank, as a split leaves them, become one knot. */
bool editor_toggle_loop(editor *ed, trk_error *error);

bool editor_set_profile(editor *ed, trk_profile_kind kind, trk_error *error);
bool editor_set_details(editor *ed, const trk_path_details *details, trk_error *error);
bool editor_rename(editor *ed, const char *name, trk_error *error);
bool editor_scale_widths(editor *ed, double factor, trk_error *error);
bool editor_delete_path(editor *ed, trk_error *error);

/* The same surface, driven the other way. */
bool editor_reverse(editor *ed, trk_error *error);

/* Makes every height and bank 0. */
bool editor_flatten(editor *ed, trk_error *error);

/* Makes a loop start at the active knot. */
bool editor_start_here(editor *ed, trk_error *error);

/* Puts one lap of a log, numbered from 1, in place of all paths, as a loop. */
bool editor_keep_lap(editor *ed, size_t lap, trk_error *error);

/* Adds a stretch of any path to the end of `to`, as an open path of the same shape, with its props.
 */
bool editor_copy_stretch(const editor *ed, knot_range stretch, const char *name, trk_track *to,
                         trk_error *error);

/* Cuts at the active knot, with no change of shape: a loop opens, and an open path becomes two. */
bool editor_can_split(const editor *ed);
bool editor_split(editor *ed, trk_error *error);

/* Joins another open path to the active one, which keeps its direction and options. The two ends
 * are the selected ones, or else the nearest. Ends at one place become one knot. */
bool editor_join(editor *ed, trk_error *error);

#endif
