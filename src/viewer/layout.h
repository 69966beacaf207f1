/* One pass over the interface: where the panels go, and who gets an event. */
#ifndef VIEWER_LAYOUT_H
#define VIEWER_LAYOUT_H

#include "viewer/parts.h"

/* A narrower window has two rows of buttons, and starts without the side panel. */
enum { ROOMY_WIDTH = 900 };

/* Shows the event to the panels and then, unless they want it, to the scene. A frame takes
 * several passes, and only the last is drawn: the others leave out what they need not paint. */
void run_interface(viewer *v, const event *input, bool paints);

#endif
