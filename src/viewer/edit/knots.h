/* Edits of single knots, and of each selected knot by itself. */
#ifndef VIEWER_EDIT_KNOTS_H
#define VIEWER_EDIT_KNOTS_H

#include <trackmesh/query.h>

#include "viewer/edit/editor.h"

enum { BOTH_HANDLES = TRK_KNOT_IN | TRK_KNOT_OUT };

/* The parts of a knot that can be dragged. */
typedef enum knot_part { PART_POSITION, PART_IN, PART_OUT } knot_part;

/* The active knot, with the handles in use, and where a part of it is. */
trk_knot editor_knot(const editor *ed);
trk_vec3 editor_part(const editor *ed, knot_part part);

/* A knot with the handles that shape the track written down, so that its neighbours can change. */
trk_knot editor_pinned_knot(const editor *ed, size_t path, size_t index);

/* A knot of a smooth curve also depends on those beyond a pinned one. So a change that is to keep
 * the shape notes the knots on one side of the last that it pins, and afterwards pins any of them
 * that have moved. `index` is that last knot, before and after the change. */
typedef struct knots_beside {
    trk_knot pinned[4];
    size_t count;
    bool after;
} knots_beside;

knots_beside editor_note_beside(const editor *ed, size_t path, size_t index, bool after);
bool editor_keep_beside(editor *ed, size_t path, size_t index, const knots_beside *beside,
                        trk_error *error);

/* The centre line at a knot, and the knot nearest to `s`: NaN and NO_KNOT on a path of no length.
 */
trk_sample editor_sample_knot(const editor *ed, size_t path, size_t knot);
size_t editor_nearest_knot(const editor *ed, size_t path, double s);

/* The knot that editor_add_knot would continue from and copy, or NO_KNOT: the first of an open path
 * if that is active, else its last; on a loop, the one before the place nearest to `position`. */
size_t editor_anchor(const editor *ed, trk_vec3 position);

/* Adds a knot after the anchor, or before it at the start of an open path, and selects it. */
bool editor_add_knot(editor *ed, trk_vec3 position, trk_error *error);

/* Adds a knot at `s` without changing the shape of the track, and selects it. */
bool editor_insert_knot(editor *ed, size_t path, double s, trk_error *error);

/* ---- The active knot ---- */

bool editor_set_knot(editor *ed, const trk_knot *knot, trk_error *error);

/* The handle opposite a moved one keeps its length, and stays in line unless `corner` is set or the
 * knot is a corner already. */
bool editor_move_handle(editor *ed, knot_part part, trk_vec3 place, bool corner, trk_error *error);

/* ---- The selection ---- */

/* A path goes with its last knot. After a lone knot, the next is selected. */
bool editor_delete_selection(editor *ed, trk_error *error);

/* Changes a copy of the knot at `index`. The editor shows the track as it was. */
typedef void knot_change(const editor *ed, size_t path, size_t index, trk_knot *knot,
                         const void *context);
bool editor_change_selected(editor *ed, knot_change *change, const void *context, trk_error *error);

/* Makes the handles automatic. */
bool editor_free_handles(editor *ed, trk_error *error);

/* Pins the up vectors, or makes them automatic for NULL. */
bool editor_set_up(editor *ed, const trk_vec3 *up, trk_error *error);

/* Pins each to the inside of its bend, as in a vertical loop. Knots on a straight are left. */
bool editor_point_up_inwards(editor *ed, trk_error *error);

#endif
