/* Edits of what belongs to the whole track, such as its junctions and its reference picture. */
#ifndef VIEWER_EDIT_SETTINGS_H
#define VIEWER_EDIT_SETTINGS_H

#include "viewer/edit/editor.h"

bool editor_set_settings(editor *ed, const trk_track_settings *settings, trk_error *error);

/* NULL removes the reference picture. */
bool editor_set_picture(editor *ed, const trk_picture *picture, trk_error *error);

/* Scales the picture about `a`, so that what it shows at `a` and `b` is `distance` apart. With
 * `with_track`, the paths that were traced over it go along, and keep their widths and heights. */
bool editor_scale_picture(editor *ed, trk_vec3 a, trk_vec3 b, double distance, bool with_track,
                          trk_error *error);

#endif
