/* Strokes and triangles that are listed afresh in every frame, in world coordinates. */
#ifndef RENDER_PEN_H
#define RENDER_PEN_H

#include "render/colouring.h"
#include "render/frame.h"

typedef struct pen_vertex {
    float place[3]; /* from the eye */
    float paint[4];
} pen_vertex;

typedef struct pen_style {
    double units, metres;           /* the width is the greater of these */
    double lift_units, lift_metres; /* it shows through a level surface this much above it */
    bool square;                    /* its ends reach out by half its width, so a point shows */
} pen_style;

/* Starts as zeros. */
typedef struct pen {
    frame *canvas;
    const camera *cam;
    trk_vec3 eye;
    pen_vertex *vertices;
    size_t count, capacity;
    bool out_of_memory; /* since pen_begin */
    GLuint vertex_array, buffer;
} pen;

void pen_open(pen *tool, frame *canvas);
void pen_close(pen *tool);

/* `cam` is borrowed for the frame. */
void pen_begin(pen *tool, const camera *cam);

void pen_add(pen *tool, trk_vec3 point, colour ink, float opacity);

/* Each draws what has been added, as pairs or as threes, and empties the list. */
void pen_stroke(pen *tool, pen_style style);
void pen_fill(pen *tool);

#endif
