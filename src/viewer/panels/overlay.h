/* What is painted over the scene: the read-out, legends and a few marks. */
#ifndef VIEWER_PANELS_OVERLAY_H
#define VIEWER_PANELS_OVERLAY_H

#include "study/comparison.h"
#include "viewer/scene/view.h"

/* Rings the centre line at `s`, unless that is NaN. */
void paint_chart_place(const scene_view *view, const model *m, size_t path, double s);

void paint_read_out(const scene_view *view, bool names_path);

/* `laps` may be NULL. */
void paint_legends(const scene_view *view, const comparison *laps);

/* What to do about an empty scene. */
void paint_invitation(const scene_view *view, const char *text);

#endif
