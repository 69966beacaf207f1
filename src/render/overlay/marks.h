/* What is drawn to help the eye: the pick, and the discs of markers and far cars. */
#ifndef RENDER_OVERLAY_MARKS_H
#define RENDER_OVERLAY_MARKS_H

#include "render/overlay/strokes.h"

/* The driving surface of a tube is inside it, so these two show through everything. */
typedef struct marks {
    const trk_hit *highlight; /* optional: drawn red, and ringed when it is tiny */
    const trk_vec3 *miss;     /* optional: a point to ring in black */
    double profile_reach;     /* a disc shows through this many metres of profile above it */
} marks;

/* To a list that has just been begun. The last is on top. */
void marks_add_disc(stroke_list *list, trk_vec3 position, colour ink);

/* Adds `shown` to the list's discs, sends it and draws it. */
bool marks_draw(const marks *shown, stroke_list *list, scene_frame *frame, trk_error *error);

#endif
