/* What is painted over the scene: markers, the read-out and legends. */
#ifndef VIEWER_PANELS_OVERLAY_H
#define VIEWER_PANELS_OVERLAY_H

#include "viewer/edit/editor.h"
#include "viewer/scene/view.h"
#include "viewer/study/study.h"

/* Rings the centre line at `s`, unless that is NaN. */
void paint_chart_place(const scene_view *view, const model *m, size_t path, double s);
void paint_marker(const scene_view *view, const replay *marker, const editor *ed);
void paint_read_out(const scene_view *view, bool names_path);
void paint_legends(const scene_view *view, const lap_study *study);

/* What to do about an empty scene. */
void paint_invitation(const scene_view *view, const char *text);

#endif
