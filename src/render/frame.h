/* The shader programs, and the uniforms that they all share for a frame. */
#ifndef RENDER_FRAME_H
#define RENDER_FRAME_H

#include <glad/gl.h>

#include "render/camera.h"

typedef enum program_kind {
    PROGRAM_SURFACE,
    PROGRAM_PLAIN, /* a mesh in one colour */
    PROGRAM_SPINE,
    PROGRAM_NORMALS,
    PROGRAM_STROKE,
    PROGRAM_FILL,
    PROGRAM_BACKDROP,
    PROGRAM_COUNT
} program_kind;

/* Starts as zeros. */
typedef struct frame {
    GLuint programs[PROGRAM_COUNT];
    GLuint current; /* the one in use */
    GLuint uniforms;
    GLuint no_vertices; /* a vertex array for the backdrop */
    /* The layer holds everything but the backdrop, whose many pixels need only one sample each. */
    GLuint layer, layer_colour, layer_depth;
    int width, height;
    GLint destination;
} frame;

/* Call frame_close afterwards, whatever the result. */
bool frame_open(frame *canvas, trk_error *error);
void frame_close(frame *canvas);

/* Redirects drawing to the cleared layer. `bounds` holds everything that will be drawn. */
bool frame_begin(frame *canvas, const camera *cam, box bounds, double ground, trk_error *error);

/* Draws the backdrop and the layer into the framebuffer that was bound at frame_begin. */
void frame_end(frame *canvas);

void frame_use(frame *canvas, program_kind kind);

/* Of the program in use. OpenGL ignores a value for a uniform that the program lacks. */
static inline GLint frame_uniform(const frame *canvas, const char *name) {
    return glGetUniformLocation(canvas->current, name);
}

#endif
