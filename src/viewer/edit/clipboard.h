/* Copying, pasting and mirroring the selection. A copy is a track of its own, so it can be pasted
 * into another document. */
#ifndef VIEWER_EDIT_CLIPBOARD_H
#define VIEWER_EDIT_CLIPBOARD_H

#include "viewer/edit/editor.h"

/* A path for each selected stretch, with its profile and props; a whole loop stays a loop. Lone
 * knots are left out. Errors: INPUT if that leaves nothing. */
trk_track *editor_copy(const editor *ed, trk_error *error);

/* Adds the paths of a copy, and selects them. They keep their heights, and their middle goes to
 * `place` in plan or, if that is NULL, just north of where they were. */
bool editor_paste(editor *ed, const trk_track *copy, const trk_vec3 *place, trk_error *error);

/* Left becomes right. A stretch is mirrored in the line through its ends, which stay. Whole paths
 * are mirrored together, with their props, in the line along `direction` through the middle of the
 * selection. */
bool editor_mirror(editor *ed, trk_vec3 direction, trk_error *error);

#endif
