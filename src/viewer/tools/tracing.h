/* The reference picture: choosing it, and scaling it by two points and a distance. */
#ifndef VIEWER_TOOLS_TRACING_H
#define VIEWER_TOOLS_TRACING_H

#include "viewer/tools/tools.h"

/* Takes a picture that has been chosen, and keeps the scene's in step with the track's. Returns
 * whether there is something new to draw. */
bool tracing_update(tools *t);

/* Notes the point under the cursor as one of the two. */
void measure_at_cursor(tools *t);

/* The card that asks for the two points and their distance, and the points. */
void show_measuring(tools *t);
void paint_measuring(const tools *t);

void show_picture_section(tools *t);

#endif
