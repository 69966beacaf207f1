/* Props as markers: a pin where each stands, with a foot that points the way it faces. Props of
 * one name have one colour. */
#ifndef RENDER_OVERLAY_PROPS_H
#define RENDER_OVERLAY_PROPS_H

#include "render/overlay/strokes.h"

typedef struct prop_marker {
    trk_vec3 position, head, toe;
    colour ink;
} prop_marker;

/* Starts as zeros. */
typedef struct path_props {
    prop_marker *markers;
    size_t count, capacity;
} path_props;

/* Places a path's rows afresh. Returns false if memory runs out. */
bool props_place(path_props *props, const trk_meshed *meshed, size_t index,
                 const trk_path_details *details);

/* Each adds strokes for the markers that are large enough to see. */
void props_add_pins(stroke_list *list, const path_props *props, const camera *cam);
void props_add_heads(stroke_list *list, const path_props *props, const camera *cam);

/* `width` is the track's. */
void props_draw(const stroke_list *list, frame *canvas, stroke_group pins, stroke_group heads,
                double width);

#endif
