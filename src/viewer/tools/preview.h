/* Fitting and smoothing, shown over the track before they change it. */
#ifndef VIEWER_TOOLS_PREVIEW_H
#define VIEWER_TOOLS_PREVIEW_H

#include "viewer/tools/tools.h"

/* With fewer than two knots selected, it selects the whole active path until it closes. */
void preview_open(tools *t, proposal_kind kind);
void preview_close(preview_state *preview, editor *ed);
void preview_accept(tools *t);

/* The card that adjusts the proposal, and its curve. */
void show_preview(tools *t);
void paint_preview(const tools *t);

#endif
