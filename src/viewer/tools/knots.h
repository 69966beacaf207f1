/* Knots and handles on the screen. */
#ifndef VIEWER_TOOLS_KNOTS_H
#define VIEWER_TOOLS_KNOTS_H

#include "viewer/tools/tools.h"

/* What is shown under the cursor. A knot that is hidden cannot be taken hold of. */
grip find_grip(const tools *t, ui_point cursor);

/* Adds the knots within a box to the selection, or takes them out. Hidden ones count too. A lone
 * knot that was selected gives way to them. */
void select_box(editor *ed, const camera *cam, ui_point a, ui_point b, bool adds);

/* Worked out again only when the track, the selection or the falloff has changed. */
const selection_cache *study_selection(tools *t);

void paint_knots(tools *t);

#endif
