/* One mesh on the GPU: its vertices, its indices, and the passes that draw them. */
#ifndef RENDER_DRAWABLE_H
#define RENDER_DRAWABLE_H

#include "gpu/stream.h"
#include "render/batch.h"
#include "render/frame.h"
#include "render/scene.h"
#include "render/values.h"

typedef struct drawable {
    trk_profile_kind profile;
    bool closed;
    bool uploaded; /* ever; the first time, every chunk counts as rebuilt */
    gpu_stream *stream;
    survey map;
    batch draws;
    value_table values;
    GLuint vertex_array, indices[LIST_COUNT], rows, row_texture;
    double start; /* the length of the paths before it */
} drawable;

/* In the order that they are drawn. */
typedef enum pass {
    PASS_SHADOW,
    PASS_SPINE_SHADOW,
    PASS_SPINE_CASING, /* a dark edge, without which a light colouring is lost on the ground */
    PASS_SPINE,
    PASS_SURFACE,
    PASS_WIREFRAME,
    PASS_NORMALS
} pass;

/* What all of a frame's drawables are drawn with. */
typedef struct draw_context {
    frame *canvas;
    const camera *cam;
    const scene_look *look;
    double ground;
    double length; /* of all paths */
    value_range colour_range;
} draw_context;

/* `shape` starts as zeros. Call drawable_close afterwards, whatever the result. */
bool drawable_open(drawable *shape, gpu_driver *driver, const gpu_stream_desc *desc,
                   trk_error *error);
void drawable_close(drawable *shape);

bool drawable_upload(drawable *shape, trk_error *error);

/* Chooses what to draw in this frame. */
bool drawable_prepare(drawable *shape, const draw_context *context, trk_error *error);

void drawable_draw(const drawable *shape, const draw_context *context, pass kind);

#endif
