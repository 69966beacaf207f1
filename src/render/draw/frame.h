/* One frame: the shader programs, the uniforms that they share, and the framebuffer.
 *
 * Floats cannot hold a place on the Earth to a millimetre, so whatever is sent is measured from an
 * anchor near the eye. The anchor moves in large steps, so that small moves of the eye change
 * nothing that has been sent. */
#ifndef RENDER_DRAW_FRAME_H
#define RENDER_DRAW_FRAME_H

#include "render/draw/mirror.h"
#include "render/draw/textures.h"

typedef enum program_kind {
    PROGRAM_SURFACE,
    PROGRAM_RICH_SURFACE, /* with textures and the band, which slow a software renderer if unused */
    PROGRAM_PLAIN,        /* a mesh in one colour */
    PROGRAM_WIREFRAME,
    PROGRAM_SPINE,
    PROGRAM_NORMALS,
    PROGRAM_STROKE,
    PROGRAM_FILL,
    PROGRAM_BACKDROP,
    PROGRAM_PICTURE, /* the backdrop, with a picture on the ground */
    PROGRAM_COUNT
} program_kind;

/* Starts as zeros. */
typedef struct frame {
    GLuint programs[PROGRAM_COUNT];
    GLuint current; /* the one in use */
    mirror uniforms;
    GLuint no_vertices; /* a vertex array for the backdrop */
    /* The layer holds everything but the backdrop, whose many pixels need only one sample each. */
    GLuint layer, layer_colour, layer_depth;
    int width, height;
    GLint destination;
    trk_vec3 anchor;
    size_t bytes_sent, draw_count; /* since frame_begin */
} frame;

/* Call frame_close afterwards, whatever the result. */
bool frame_open(frame *canvas, trk_error *error);
void frame_close(frame *canvas);

/* Redirects drawing to the cleared layer. `bounds` holds everything that will be drawn. */
bool frame_begin(frame *canvas, const camera *cam, box3 bounds, double ground,
                 const ground_picture *picture, trk_error *error);

/* Draws the backdrop and the layer into the framebuffer that was bound at frame_begin. */
void frame_end(frame *canvas, const ground_picture *picture);

void frame_use(frame *canvas, program_kind kind);

/* Of the program in use. OpenGL ignores a value for a uniform that the program lacks. */
static inline GLint frame_uniform(const frame *canvas, const char *name) {
    return glGetUniformLocation(canvas->current, name);
}

#endif
