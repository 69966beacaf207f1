/* Setting a frame up, and putting it together. */
#include "render/draw/frame.h"

#include <cglm/cam.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "gpu/shader.h"
#include "render/colouring.h"
#include "render/detail/draw_list.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

enum { WANTED_SAMPLES = 4, FRAME_BINDING = 0, PICTURE_UNIT = 1 };

static const double LEAST_CELL_UNITS = 4;  /* smaller cells of the grid are invisible */
static const double GRID_PERIOD = 100;     /* the largest cell, in smallest ones */
static const double DEPTH_ROOM_UNITS = 64; /* before and behind an orthographic scene, for lifts */

static const double ANCHOR_STEP_NEARS = 64; /* at least; a near is the least depth drawn */

static const double HORIZON_REACH = 1.8; /* times as far as the track's furthest corner */
static const double MAX_DIP = 0.17;

/* The Frame block of frame.glsl, in std140. */
typedef struct frame_uniforms {
    mat4 to_clip;
    vec4 right, up, forward, eye;
    vec4 picture_centre, picture_axes;
    vec4 colour_stops[COLOUR_MAP_STOPS];
    vec2 half_size, centre, grid_origin;
    float grid_cell, ground, dip, spread, near, depth_step, unit_pixels, unused[3];
} frame_uniforms;

static const gpu_program_desc program_table[PROGRAM_COUNT] = {
    [PROGRAM_SURFACE] = {.vertex = "track.vert", .fragment = "track.frag"},
    [PROGRAM_RICH_SURFACE] = {"track.vert", NULL, "track.frag", .defines = "#define RICH"},
    [PROGRAM_PLAIN] = {.vertex = "track.vert", .fragment = "paint.frag"},
    [PROGRAM_WIREFRAME] = {"track.vert", "wireframe.geom", .fragment = "wireframe.frag"},
    [PROGRAM_SPINE] = {"track.vert", "stroke.geom", "paint.frag",
                       .defines = "#define STROKE\n#define SPINE " TEXT_OF(SPINE_BELOW_UNITS)},
    [PROGRAM_NORMALS] = {"track.vert", "stroke.geom", "paint.frag",
                         .defines = "#define STROKE\n#define NORMALS"},
    [PROGRAM_STROKE] = {"stroke.vert", "stroke.geom", "paint.frag", .defines = "#define STROKE"},
    [PROGRAM_FILL] = {.vertex = "stroke.vert", .fragment = "paint.frag"},
    [PROGRAM_BACKDROP] = {.vertex = "backdrop.vert", .fragment = "backdrop.frag"},
    [PROGRAM_PICTURE] = {"backdrop.vert", NULL, "backdrop.frag", .defines = "#define PICTURE"},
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
    glGenVertexArrays(1, &canvas->no_vertices);
    glGenFramebuffers(1, &canvas->layer);
    glGenTextures(1, &canvas->layer_colour);
    glGenRenderbuffers(1, &canvas->layer_depth);
    int samples = allocate_layer(canvas, 1, 1);

    for (int kind = 0; kind < PROGRAM_COUNT; kind++) {
        gpu_program_desc desc = program_table[kind];
        desc.common = "frame.glsl";
        char defines[128];
        snprintf(defines, sizeof defines, "#define SAMPLES %d\n%s", samples,
                 desc.defines ? desc.defines : "");
        desc.defines = defines;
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
    mirror_free(&canvas->uniforms);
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
                           box3 bounds) {
    double scale = view->spread * (view->orthographic ? 1 : view->near);
    float left = (float)(-view->centre.x * scale);
    float right = (float)((port->width - view->centre.x) * scale);
    float bottom = (float)((view->centre.y - port->height) * scale);
    float top = (float)(view->centre.y * scale);
    mat4 projection;
    if (view->orthographic) {
        trk_vec3 half = v3_scale(v3_sub(bounds.max, bounds.min), 0.5);
        trk_vec3 axis = view->forward;
        double middle = v3_dot(v3_sub(v3_add(bounds.min, half), view->eye), axis);
        double reach = fabs(half.x * axis.x) + fabs(half.y * axis.y) + fabs(half.z * axis.z);
        double room = DEPTH_ROOM_UNITS * view->spread + reach * 9 / 8;
        double near = middle - room;
        double far = middle + room;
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
static double horizon_dip(const camera *cam, trk_vec3 eye, box3 bounds, double ground) {
    double furthest = v3_length(v3_max(v3_sub(eye, bounds.min), v3_sub(bounds.max, eye)));
    double reach = HORIZON_REACH * greater(furthest, cam->distance);
    return clamp((eye.z - ground) / reach, 0, MAX_DIP);
}

/* A power of two is on every finer lattice, so chunks' origins stay exact when it is subtracted. */
static trk_vec3 anchor_for(const camera_view *view) {
    double step = exp2(ceil(log2(ANCHOR_STEP_NEARS * view->near)));
    trk_vec3 steps = v3_scale(view->eye, 1 / step);
    return v3_scale((trk_vec3){round(steps.x), round(steps.y), round(steps.z)}, step);
}

/* The axes take metres from the picture's centre to shares of its width and its height. */
static void set_picture(frame_uniforms *block, const ground_picture *picture, trk_vec3 eye) {
    const trk_picture *place = &picture->place;
    double along = cos(place->angle) / place->width;
    double across = sin(place->angle) / place->width;
    double aspect = (double)picture->width / picture->height;
    set_axis(block->picture_centre, v3_sub(place->centre, eye));
    block->picture_centre[3] = (float)place->opacity;
    glm_vec4_copy(
        (vec4){(float)along, (float)across, (float)(across * aspect), (float)(-along * aspect)},
        block->picture_axes);
}

static void write_uniforms(frame *canvas, const camera *cam, box3 bounds, double ground,
                           const ground_picture *picture) {
    const viewport *port = &cam->viewport;
    camera_view view = camera_resolve(cam);
    double height = view.orthographic ? 1 : greater(fabs(view.eye.z - ground), view.near);
    double cell = pow(10, ceil(log10(LEAST_CELL_UNITS * view.spread * height)));
    trk_vec3 on_grid = cam->mode == CAMERA_SIDE
                           ? (trk_vec3){v3_dot(view.eye, view.right), view.eye.z, 0}
                           : view.eye;
    frame_uniforms block = {
        .half_size = {(float)port->width / 2, (float)port->height / 2},
        .centre = {(float)(2 * view.centre.x / port->width - 1),
                   (float)(1 - 2 * view.centre.y / port->height)},
        .grid_origin = {(float)fmod(on_grid.x, GRID_PERIOD * cell),
                        (float)fmod(on_grid.y, GRID_PERIOD * cell)},
        .grid_cell = (float)cell,
        .ground = (float)(ground - view.eye.z),
        .dip = (float)horizon_dip(cam, view.eye, bounds, ground),
        .spread = (float)view.spread,
        .unit_pixels = (float)(port->pixel_height / port->height),
    };
    canvas->anchor = anchor_for(&view);
    set_axis(block.eye, v3_sub(view.eye, canvas->anchor));
    if (picture->file)
        set_picture(&block, picture, view.eye);
    set_axis(block.right, view.right);
    set_axis(block.up, view.up);
    set_axis(block.forward, view.forward);
    for (int i = 0; i < COLOUR_MAP_STOPS; i++) {
        colour stop = colour_map_stops[i];
        glm_vec4_copy((vec4){stop.r, stop.g, stop.b, 1}, block.colour_stops[i]);
    }
    set_projection(&block, port, &view, bounds);
    mirror_write(&canvas->uniforms, 0, &block, sizeof block);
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

bool frame_begin(frame *canvas, const camera *cam, box3 bounds, double ground,
                 const ground_picture *picture, trk_error *error) {
    canvas->bytes_sent = canvas->draw_count = 0;
    write_uniforms(canvas, cam, bounds, ground, picture);
    if (!mirror_send(&canvas->uniforms, &canvas->bytes_sent, error))
        return false;
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, canvas->uniforms.buffer);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &canvas->destination);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->layer);
    if (!resize_layer(canvas, cam->viewport.pixel_width, cam->viewport.pixel_height, error)) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas->destination);
        return false;
    }
    glViewport(0, 0, canvas->width, canvas->height);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

void frame_end(frame *canvas, const ground_picture *picture) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)canvas->destination);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    frame_use(canvas, picture->file ? PROGRAM_PICTURE : PROGRAM_BACKDROP);
    glUniform1i(frame_uniform(canvas, "picture"), PICTURE_UNIT);
    glActiveTexture(GL_TEXTURE0 + PICTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D, picture->texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, canvas->layer_colour);
    glBindVertexArray(canvas->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    canvas->draw_count++;
}
