/* What is drawn to help the eye: posts under a raised track, the pick, and markers. */
#ifndef RENDER_OVERLAY_MARKS_H
#define RENDER_OVERLAY_MARKS_H

#include "render/detail/summary.h"
#include "render/overlay/strokes.h"
#include "study/lap.h"

/* Adds posts from a raised path down to the ground, at least `spacing` metres apart. None
 * stands on a road. */
void posts_add(stroke_list *list, const trk_meshed *meshed, uint32_t id, const mesh_summary *path,
               const camera *cam, double spacing, double ground);

/* For the posts of a track of this width. */
stroke_style posts_style(double width);

/* What shows through everything else. Any of it may be absent. */
typedef struct marks {
    const trk_hit *highlight; /* drawn red, and ringed when it is tiny */
    const trk_vec3 *miss;     /* a point to ring in black */
    const scene_marker *markers;
    size_t marker_count;
} marks;

/* Lists them in `list`, sends that and draws it. */
bool marks_draw(const marks *shown, stroke_list *list, frame *canvas, const camera *cam,
                trk_error *error);

#endif
