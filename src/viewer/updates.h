/* What changes without the user: the demo, the replay, arriving rows, rewritten files, and the line
 * when the track under it has moved. */
#ifndef VIEWER_UPDATES_H
#define VIEWER_UPDATES_H

#include "viewer/parts.h"

/* Returns whether there is something new to draw. */
bool run_updates(viewer *v);

/* How long the viewer may sleep if the user does nothing. */
double seconds_until_update(const viewer *v, bool hidden);

#endif
