/* Leaving parts of a profile, such as a kerb, out of some spans. */
#ifndef VIEWER_EDIT_DRESSING_H
#define VIEWER_EDIT_DRESSING_H

#include "viewer/edit/editor.h"

/* The selected spans are those between two selected knots, and the one after a lone knot. */

/* Whether any of the active path's selected spans has the part of this number. */
bool editor_has_part(const editor *ed, size_t part);

/* Puts a part on the selected spans of every path that has one of this name, or takes it off. */
bool editor_set_part(editor *ed, const char *name, bool present, trk_error *error);

/* Puts the active path's kerbs on its bends only. A ribbon becomes a road first. */
bool editor_kerbs_on_bends(editor *ed, trk_error *error);

#endif
