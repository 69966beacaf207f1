/* Dressing a path: the parts of its profile, its raised spans, its banking, its materials and its
 * rows of props. Unless it says otherwise, each acts on the active path, which must exist. */
#ifndef VIEWER_EDIT_DRESSING_H
#define VIEWER_EDIT_DRESSING_H

#include "viewer/edit/editor.h"

/* ---- The selected spans: those between two selected knots, and the one after a lone knot ---- */

/* Whether any of the active path's has the part of this number, or is raised. */
bool editor_has_part(const editor *ed, size_t part);
bool editor_is_raised(const editor *ed);

/* These change those of every path. A path that has no part of this name is left alone. */
bool editor_set_part(editor *ed, const char *name, bool present, trk_error *error);
bool editor_set_raised(editor *ed, bool raised, trk_error *error);

/* ---- Bends ---- */

/* Puts the kerbs on the bends only. A ribbon becomes a circuit first. */
bool editor_kerbs_on_bends(editor *ed, trk_error *error);

/* Banks each bend for a speed in m/s, by at most `max_bank`: the path's selected knots if it has
 * two or more, or else all. */
bool editor_bank_bends(editor *ed, double speed, double max_bank, trk_error *error);

/* ---- Materials ---- */

/* Puts it in place of the profile's material of the same name. */
bool editor_set_material(editor *ed, const trk_material *material, trk_error *error);

/* Whether the profile has its own version of a built-in material, and going back to that one. */
bool editor_can_reset_material(const editor *ed, size_t number);
bool editor_reset_material(editor *ed, size_t number, trk_error *error);

/* ---- Props ---- */

/* Replaces the row at `index`, or removes it for NULL. An index of prop_count adds one. */
bool editor_set_props(editor *ed, size_t index, const trk_prop_row *row, trk_error *error);

/* Adds a row that suits the model: along the selected stretch and outside its bend, or else from
 * the active knot or the start. Grid slots come as two staggered rows. */
bool editor_add_props(editor *ed, trk_model_kind kind, trk_error *error);

/* Makes a row run along the selected stretch that has the active knot. Returns false, and leaves
 * it, if no two neighbouring knots are selected there. */
bool editor_fit_props(const editor *ed, trk_prop_row *row);

/* The same row on the other side of the road. */
trk_prop_row props_mirrored(trk_prop_row row);

#endif
