/* Putting a track or a line in the viewer, which concerns most of its parts at once. Small files
 * are read on the spot, and large ones in the background, while the old contents stay. */
#ifndef VIEWER_CONTENTS_H
#define VIEWER_CONTENTS_H

#include "viewer/parts.h"

/* Opens, or starts to open, what the viewer's description names. */
bool open_contents(viewer *v, trk_error *error);

file_hooks hooks_for_files(viewer *v);

/* Reads all of the lines again. */
void reload_lines(viewer *v, line_news news);

/* Shows what the background has read, if it is done. Returns whether there is something to draw. */
bool update_loading(viewer *v);

/* Tells the background to stop, without waiting for it. What it has read will be dropped. */
void abandon_loading(viewer *v);

#endif
