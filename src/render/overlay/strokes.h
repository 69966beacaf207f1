/* Lines and triangles in the world that are no part of a mesh, such as a lap or the pick.
 *
 * A list can be written afresh in every frame: if it comes out the same, nothing is sent. */
#ifndef RENDER_OVERLAY_STROKES_H
#define RENDER_OVERLAY_STROKES_H

#include "render/colouring.h"
#include "render/draw/frame.h"

typedef struct stroke_vertex {
    float place[3]; /* from the anchor */
    uint8_t paint[4];
} stroke_vertex;

typedef enum stroke_ends {
    ENDS_FLAT,
    ENDS_ROUND /* wide strokes then join smoothly, and a point is a disc; it needs blending */
} stroke_ends;

typedef struct stroke_style {
    double units, metres;           /* the width is the greater of these */
    double lift_units, lift_metres; /* it shows through a level surface this much above it */
    stroke_ends ends;
    const colour *ink; /* NULL is each vertex's own */
} stroke_style;

/* Consecutive vertices, which are drawn in one style. */
typedef struct stroke_group {
    size_t first, count;
} stroke_group;

/* Starts as zeros. */
typedef struct stroke_list {
    trk_vec3 anchor;
    mirror vertices;
    stroke_group open; /* what has been added since the last group */
    GLuint vertex_array;
} stroke_list;

/* Empties the list. `anchor` is the frame's. */
void strokes_begin(stroke_list *list, trk_vec3 anchor);

void strokes_add(stroke_list *list, trk_vec3 point, colour ink, double opacity);

stroke_group strokes_end_group(stroke_list *list);

bool strokes_send(stroke_list *list, scene_frame *frame, trk_error *error);

/* Each draws a group that has been sent, as pairs or as threes. */
void strokes_draw(const stroke_list *list, scene_frame *frame, stroke_group group,
                  stroke_style style);
void strokes_fill(const stroke_list *list, scene_frame *frame, stroke_group group);

void strokes_free(stroke_list *list);

#endif
