/* One frame: the uniforms that its programs share, and the framebuffers that it is drawn into.
 *
 *     shadow maps   the depth of whatever casts a shadow, as the sun sees it
 *     backdrop      the sky and the plain: many pixels, which need only one sample each
 *     layer         all else, with four samples a pixel; it is laid over the backdrop at the end
 *
 * A software renderer cannot afford four samples of a landscape that fills the window. So at plain
 * quality that goes into the backdrop too, which has half the window's pixels each way, and what is
 * drawn into the layer tests itself against the backdrop's depth.
 *
 * Floats cannot hold a place on the Earth to a millimetre, so whatever is sent is measured from an
 * anchor near the eye. The anchor moves in large steps, so that small moves of the eye change
 * nothing that has been sent. */
#ifndef RENDER_DRAW_FRAME_H
#define RENDER_DRAW_FRAME_H

#include "gpu/driver.h"
#include "render/colouring.h"
#include "render/detail/sunlight.h"
#include "render/draw/mirror.h"
#include "render/draw/programs.h"
#include "render/draw/textures.h"

typedef struct frame_desc {
    const camera *cam;
    box3 bounds;  /* of the track and all that stands by it, down to where their shadows fall */
    box3 land;    /* of the landscape; empty if none is drawn */
    double level; /* of the plain */
    colour land_colour;
    bool is_full; /* quality */
    bool is_map, has_shadows;
    const ground_picture *picture;
} frame_desc;

typedef struct render_target {
    GLuint framebuffer, colour, depth; /* the last two are textures */
    int width, height;                 /* 0 until it has room */
} render_target;

/* Starts as zeros. */
typedef struct scene_frame {
    program_set programs;
    mirror uniforms;
    GLuint no_vertices; /* a vertex array for what fills the window */
    GLuint noise;
    render_target shadow_maps, backdrop, layer;
    GLint sample_count; /* of a pixel of the layer */

    /* Of the frame in hand. */
    frame_desc desc;
    trk_vec3 anchor, eye;
    cascade cascades[MAX_CASCADES];
    size_t cascade_count;
    int cascade;      /* whose map is being drawn, or -1 */
    unsigned variant; /* of every program */
    GLuint current;   /* the program in use */
    GLint destination;
    size_t bytes_sent, draw_count;
    trk_error failure; /* of the first program that could not be built */
} scene_frame;

/* Call frame_close afterwards, whatever the result. */
bool frame_open(scene_frame *frame, const gpu_driver *driver, trk_error *error);
void frame_close(scene_frame *frame);

/* Sends the uniforms, and makes room. `desc` is copied, and what it points to is borrowed. After it
 * succeeds, call the rest in this order. Errors: SYSTEM, MEMORY. */
bool frame_begin(scene_frame *frame, const frame_desc *desc, trk_error *error);

/* Redirects drawing to the next shadow map, or returns false if there are no more. */
bool frame_next_shadow_map(scene_frame *frame);

/* Each redirects drawing. What is drawn into the backdrop hides the sky and the plain. */
void frame_begin_backdrop(scene_frame *frame);
void frame_begin_layer(scene_frame *frame);

/* Fills the framebuffer that was bound at frame_begin. Errors: SYSTEM, if a program failed. */
bool frame_end(scene_frame *frame, trk_error *error);

/* `variant` is added to the frame's own. If it returns false, skip the draw. */
bool frame_use(scene_frame *frame, program_kind kind, unsigned variant);

/* Of the program in use. OpenGL ignores a value for a uniform that the program lacks. */
static inline GLint frame_uniform(const scene_frame *frame, const char *name) {
    return glGetUniformLocation(frame->current, name);
}

#endif
