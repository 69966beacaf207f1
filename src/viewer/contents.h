/* Putting a track or a line in the viewer, which concerns most of its parts at once. */
#ifndef VIEWER_CONTENTS_H
#define VIEWER_CONTENTS_H

#include "viewer/parts.h"

/* Opens what the viewer's description names. */
bool open_contents(viewer *v, trk_error *error);

file_hooks hooks_for_files(viewer *v);

#endif
