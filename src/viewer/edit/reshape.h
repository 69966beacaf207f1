/* Moving, turning and scaling the selection, and setting its heights, widths and banks, with a soft
 * falloff along the track.
 *
 *   weight 1          ______
 *                   /        \
 *          0  ____/            \____
 *                 |--|      |--|        `falloff` metres of track each way
 *                    selected
 *
 * A grab remembers the knots in reach as they were. Each reshaping starts from those, so a drag
 * gathers no error, and costs what the grab holds however long the track is. */
#ifndef VIEWER_EDIT_RESHAPE_H
#define VIEWER_EDIT_RESHAPE_H

#include "viewer/edit/followers.h"

/* Adds gain * value + offset to a value: a gain of -1 sets it. */
typedef struct adjustment {
    double gain, offset;
} adjustment;

/* What happens to a knot of weight 1, in this order. Zero does nothing. */
typedef struct reshaping {
    trk_vec3 pivot;
    trk_vec3 scale_gain; /* the scale along each axis, less 1 */
    trk_vec3 axis;       /* a unit vector, if there is an angle */
    double angle;
    trk_vec3 shift;
    adjustment width_left, width_right, bank;
} reshaping;

typedef struct grabbed_knot {
    trk_knot original;
    double weight;
    double slope; /* of the weight, for each metre along the track */
} grabbed_knot;

/* Zero holds nothing. */
typedef struct grab {
    selection reach;
    grabbed_knot *knots; /* those of `reach`, in its order */
    size_t count;
    follower_list followers;
} grab;

/* Takes hold of the selection, of what lies within `falloff` metres of it, and of the roads that
 * end there. */
bool grab_take(grab *held, const editor *ed, double falloff, trk_error *error);
void grab_release(grab *held);

/* No other edit may have come since the grab was taken. */
bool grab_reshape(const grab *held, editor *ed, const reshaping *how, trk_error *error);

/* All three at once. */
bool editor_reshape(editor *ed, double falloff, const reshaping *how, trk_error *error);

/* The knots that a grab would hold. */
bool editor_reach(const editor *ed, double falloff, selection *reach, trk_error *error);

/* The least and the greatest of each number of the selected knots. */
typedef struct selection_summary {
    size_t count;
    trk_knot least, most; /* position, widths and bank */
    uint32_t any_flags;
} selection_summary;

selection_summary editor_summarise(const editor *ed);

/* The middle of the box round the selected knots. */
trk_vec3 summary_centre(const selection_summary *summary);

#endif
