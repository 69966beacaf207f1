/* Setting a frame up, and putting it together. */
#include "render/frame.h"

#include <cglm/cam.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "gpu/shader.h"
#include "render/batch.h"
#include "render/colouring.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

enum { WANTED_SAMPLES = 4, FRAME_BINDING = 0 };

static const double LEAST_CELL_UNITS = 4;  /* smaller cells of the grid are invisible */
static const double GRID_PERIOD = 100;     /* the largest cell, in smallest ones */
static const double DEPTH_ROOM_UNITS = 64; /* above and below an orthographic scene, for lifts */

static const double HORIZON_REACH = 1.8; /* times as far as the track's furthest corner */
static const double MAX_DIP = 0.17;

/* The Frame block of frame.glsl, in std140. */
typedef struct frame_uniforms {
    mat4 to_clip;
    vec4 right, up, forward;
    vec4 colour_stops[COLOUR_MAP_STOPS];
    vec2 half_size, centre, grid_origin;
    float grid_cell, ground, dip, spread, near, depth_step;
} frame_uniforms;

static const gpu_program_desc program_table[PROGRAM_COUNT] = {
    [PROGRAM_SURFACE] = {.vertex = "track.vert", .fragment = "track.frag"},
    [PROGRAM_PLAIN] = {.vertex = "track.vert", .fragment = "paint.frag"},
    [PROGRAM_SPINE] = {"track.vert", "stroke.geom", "paint.frag",
                       .defines = "#define STROKE\n#define SPINE " TEXT_OF(SPINE_BELOW_UNITS)},
    [PROGRAM_NORMALS] = {"track.vert", "stroke.geom", "paint.frag",
                         .defines = "#define STROKE\n#define NORMALS"},
    [PROGRAM_STROKE] = {"stroke.vert", "stroke.geom", "paint.frag", .defines = "#define STROKE"},
    [PROGRAM_FILL] = {.vertex = "stroke.vert", .fragment = "paint.frag"},
    [PROGRAM_BACKDROP] = {.vertex = "backdrop.vert", .fragment = "backdrop.frag"},
};

/* The number of samples that the driver gives a layer, which may differ from that asked for. */
static int allocate_layer(frame *canvas, int width, int height) {
    GLint samples = 0;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &samples);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, canvas->layer_colour);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE,
                            samples < WANTED_SAMPLES ? samples : WANTED_SAMPLES, GL_RGBA8, width,
                            height, GL_TRUE);
    glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES, &samples);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->layer_depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, width, height);
    return samples;
}

bool frame_open(frame *canvas, trk_error *error) {
    glGenBuffers(1, &canvas->uniforms);
    glGenVertexArrays(1, &canvas->no_vertices);
    glGenFramebuffers(1, &canvas->layer);
    glGenTextures(1, &canvas->layer_colour);
    glGenRenderbuffers(1, &canvas->layer_depth);
    char samples[32];
    snprintf(samples, sizeof samples, "#define SAMPLES %d", allocate_layer(canvas, 1, 1));

    for (int kind = 0; kind < PROGRAM_COUNT; kind++) {
        gpu_program_desc desc = program_table[kind];
        desc.common = "frame.glsl";
        if (kind == PROGRAM_BACKDROP)
            desc.defines = samples;
        GLuint program = canvas->programs[kind] = gpu_program_build(&desc, error);
        if (!program)
            return false;
        glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), FRAME_BINDING);
    }
    return true;
}

void frame_close(frame *canvas) {
    glUseProgram(0);
    for (int kind = 0; kind < PROGRAM_COUNT; kind++)
        glDeleteProgram(canvas->programs[kind]);
    glDeleteBuffers(1, &canvas->uniforms);
    glDeleteVertexArrays(1, &canvas->no_vertices);
    glDeleteFramebuffers(1, &canvas->layer);
    glDeleteTextures(1, &canvas->layer_colour);
    glDeleteRenderbuffers(1, &canvas->layer_depth);
}

void frame_use(frame *canvas, program_kind kind) {
    canvas->current = canvas->programs[kind];
    glUseProgram(canvas->current);
}

static void set_axis(vec4 axis, trk_vec3 value) {
    glm_vec4_copy((vec4){(float)value.x, (float)value.y, (float)value.z, 0}, axis);
}

/* The matrix holds no translation: the eye is subtracted in doubles, before anything is a float. */
static void set_projection(frame_uniforms *block, const viewport *port, const camera_view *view,
                           box bounds) {
    double scale = view->spread * (view->orthographic ? 1 : view->near);
    float left = (float)(-view->centre.x * scale);
    float right = (float)((port->width - view->centre.x) * scale);
    float bottom = (float)((view->centre.y - port->height) * scale);
    float top = (float)(view->centre.y * scale);
    mat4 projection;
    if (view->orthographic) {
        double room = DEPTH_ROOM_UNITS * view->spread + (bounds.max.z - bounds.min.z) / 16;
        double near = view->eye.z - bounds.max.z - room;
        double far = view->eye.z - bounds.min.z + room;
        glm_ortho(left, right, bottom, top, (float)near, (float)far, projection);
        block->depth_step = (float)(2 * view->spread / (far - near));
    } else {
        block->near = (float)view->near;
        glm_frustum(left, right, bottom, top, block->near, 2 * block->near, projection);
        projection[2][2] = -1; /* this and the next move the far plane to infinity */
        projection[3][2] = -2 * block->near;
        block->depth_step = (float)(2 * view->near * view->spread);
    }
    mat4 rotation;
    glm_look(GLM_VEC3_ZERO, block->forward, block->up, rotation);
    glm_mat4_mul(projection, rotation, block->to_clip);
}

/* The ground ends well beyond the track, as on a small planet, which brings the sky into view. */
static double horizon_dip(const camera *cam, trk_vec3 eye, box bounds, double ground) {
    double furthest = v3_length(v3_max(v3_sub(eye, bounds.min), v3_sub(bounds.max, eye)));
    double reach = HORIZON_REACH * greater(furthest, cam->distance);
    return clamp((eye.z - ground) / reach, 0, MAX_DIP);
}

static void send_uniforms(frame *canvas, const camera *cam, box bounds, double ground) {
    const viewport *port = &cam->viewport;
    camera_view view = camera_resolve(cam);
    double height = view.orthographic ? 1 : greater(fabs(view.eye.z - ground), view.near);
    double cell = pow(10, ceil(log10(LEAST_CELL_UNITS * view.spread * height)));
    frame_uniforms block = {
        .half_size = {(float)port->width / 2, (float)port->height / 2},
        .centre = {(float)(2 * view.centre.x / port->width - 1),
                   (float)(1 - 2 * view.centre.y / port->height)},
        .grid_origin = {(float)fmod(view.eye.x, GRID_PERIOD * cell),
                        (float)fmod(view.eye.y, GRID_PERIOD * cell)},
        .grid_cell = (float)cell,
        .ground = (float)(ground - view.eye.z),
        .dip = (float)horizon_dip(cam, view.eye, bounds, ground),
        .spread = (float)view.spread,
    };
    set_axis(block.right, view.right);
    set_axis(block.up, view.up);
    set_axis(block.forward, view.forward);
    for (int i = 0; i < COLOUR_MAP_STOPS; i++) {
        colour stop = colour_map_stops[i];
        glm_vec4_copy((vec4){stop.r, stop.g, stop.b, 1}, block.colour_stops[i]);
    }
    set_projection(&block, port, &view, bounds);
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, canvas->uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
}

static bool resize_layer(frame *canvas, int width, int height, trk_error *error) {
    if (width == canvas->width && height == canvas->height)
        return true;
    canvas->width = canvas->height = 0;
    allocate_layer(canvas, width, height);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, canvas->layer_colour, 0);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              canvas->layer_depth);
    if (glGetError() != GL_NO_ERROR ||
        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, TRK_ERROR_SYSTEM, "OpenGL has no room for a picture of %dx%d", width,
                    height);
    canvas->width = width;
    canvas->height = height;
    return true;
}

bool frame_begin(frame *canvas, const camera *cam, box bounds, double ground, trk_error *error) {
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas->destination);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->layer);
    if (!resize_layer(canvas, cam->viewport.pixel_width, cam->viewport.pixel_height, error)) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas->destination);
        return false;
    }
    send_uniforms(canvas, cam, bounds, ground);
    glViewport(0, 0, canvas->width, canvas->height);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

void frame_end(frame *canvas) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas->destination);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    frame_use(canvas, PROGRAM_BACKDROP);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, canvas->layer_colour);
    glBindVertexArray(canvas->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
