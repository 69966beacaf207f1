/* Editors to test with, and what tests ask of them. */
#ifndef VIEWER_EDIT_FIXTURE_H
#define VIEWER_EDIT_FIXTURE_H

#include "viewer/edit/knots.h"
#include "viewer/scratch.h"

/* Uneven, in three dimensions, with a channel, and with a repeated point. */
static const char UNEVEN_ROWS[] =
    "x,y,z,width_left,width_right,bank_deg,speed\n"
    "0,0,0,2,3,0,10\n40,5,1,2,2,5,20\n70,40,4,3,2,10,30\n70,40,4,3,2,10,35\n"
    "50,90,2,2,2,-5,40\n-10,60,0,4,1,0,50\n";

editor open_rows(const char *text, const trk_read_desc *desc);
editor open_empty(void);

/* `count` knots, 10 wide: a metre apart along X, or anticlockwise round the origin from (radius,
 * 0). The channel "number" has each one's index. */
editor open_line(size_t count);
editor open_ring(size_t count, double radius);

/* Adds a knot as one step. */
void add_knot(editor *ed, double x, double y, double z);

/* Selects this range of the first path, and no more. */
void select_knots(editor *ed, size_t first, size_t count);

/* Of the first path. */
trk_knot knot_at(const editor *ed, size_t index);

/* Checks that the centre line of each path of `a` lies on `b`'s surface, at its middle. */
void assert_lies_on(const editor *a, const editor *b, double tolerance);

/* Writes both as files in the working folder, and compares those. */
bool tracks_match(trk_track *a, trk_track *b);

/* Any edit that the editor offers, or an undo. It may be refused. */
void edit_at_random(editor *ed, uint64_t *seed);

#endif
