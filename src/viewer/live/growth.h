/* A track that grows as rows arrive: each row is a knot at the end of the path that it names. */
#ifndef VIEWER_LIVE_GROWTH_H
#define VIEWER_LIVE_GROWTH_H

#include "viewer/edit/editor.h"
#include "viewer/live/feed.h"

/* feed_poll into the editor's track, which the first row replaces. */
bool grow_track(feed *from, editor *ed, double seconds, trk_error *error);

#endif
