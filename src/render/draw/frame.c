/* Setting a frame up, and putting it together. */
#include "render/draw/frame.h"

#include <cglm/cam.h>
#include <float.h>

#include "base/fail.h"
#include "render/draw/noise.h"

enum { WANTED_SAMPLES = 4, FULL_SHADOW_TEXELS = 2048, PLAIN_SHADOW_TEXELS = 1024 };

static const double LEAST_CELL_UNITS = 4;  /* smaller cells of the grid are invisible */
static const double GRID_PERIOD = 100;     /* the largest cell, in smallest ones */
static const double DEPTH_ROOM_UNITS = 64; /* before and behind an orthographic scene, for lifts */

static const double ANCHOR_STEP_NEARS = 64; /* at least; a near is the least depth drawn */

static const double WIDE_NOISE_METRES = 64;

static const double HORIZON_REACH = 2.2;           /* times as far as the track's furthest corner */
static const interval RIDE_HORIZON = {2000, 8000}; /* in heights of the eye above the track */
static const double MAX_DIP = 0.17;

/* The Frame block of frame.glsl, in std140. */
typedef struct frame_uniforms {
    mat4 to_clip;
    vec4 right, up, forward;
    vec4 sun_across, sun_upwards, to_sun;
    vec4 cascades[MAX_CASCADES], cascade_ends;
    vec4 eye, noise_eye, wide_noise_eye;
    vec4 picture_centre, picture_axes;
    vec4 land_colour;
    vec4 colour_stops[COLOUR_MAP_STOPS];
    vec2 half_size, centre, grid_origin, backdrop_scale;
    float grid_cell, level, dip, haze_scale, spread, near, depth_step, unit_pixels, shadow_texel;
    float unused[3];
} frame_uniforms;

/* ---- The uniforms ---------------------------------------------------------------------------- */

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

/* The plain ends well beyond the track, as on a small planet, which brings the sky into view. */
static void set_horizon(frame_uniforms *block, const frame_desc *desc, const camera_view *view) {
    const camera *cam = desc->cam;
    double height = view->eye.z - desc->level;
    double furthest =
        v3_length(v3_max(v3_sub(view->eye, desc->bounds.min), v3_sub(desc->bounds.max, view->eye)));
    double reach = cam->mode == CAMERA_RIDE
                       ? clamp(HORIZON_REACH * furthest, RIDE_HORIZON.from * cam->ride.height,
                               RIDE_HORIZON.to * cam->ride.height)
                       : HORIZON_REACH * greater(furthest, cam->distance);
    reach = greater(reach, height / MAX_DIP);
    block->level = (float)-height;
    block->dip = (float)(greater(height, 0) / reach);
    block->haze_scale = view->orthographic ? 0 : (float)(1 / reach);
}

static void set_grid(frame_uniforms *block, const frame_desc *desc, const camera_view *view) {
    double height = view->orthographic ? 1 : greater(fabs(view->eye.z - desc->level), view->near);
    double cell = pow(10, ceil(log10(LEAST_CELL_UNITS * view->spread * height)));
    trk_vec3 on_grid = desc->cam->mode == CAMERA_SIDE
                           ? (trk_vec3){v3_dot(view->eye, view->right), view->eye.z, 0}
                           : view->eye;
    block->grid_cell = (float)cell;
    block->grid_origin[0] = (float)fmod(on_grid.x, GRID_PERIOD * cell);
    block->grid_origin[1] = (float)fmod(on_grid.y, GRID_PERIOD * cell);
}

/* Slices that are not needed repeat the last. */
static void set_sun(frame_uniforms *block, scene_frame *frame) {
    const frame_desc *desc = &frame->desc;
    int texels = frame->shadow_maps.width;
    sun_axes sun = sun_axes_make();
    set_axis(block->sun_across, sun.across);
    set_axis(block->sun_upwards, sun.upwards);
    set_axis(block->to_sun, sun.back);
    block->shadow_texel = 1.0F / (float)texels;
    box3 shaded = desc->is_full ? box_union(desc->bounds, desc->land) : desc->bounds;
    cascade *fitted = frame->cascades;
    size_t count = desc->has_shadows ? cascades_fit(desc->cam, shaded, texels,
                                                    desc->is_full ? MAX_CASCADES : 1, fitted)
                                     : 0;
    frame->cascade_count = count;
    if (!count)
        return;
    frame->variant |= VARIANT_SHADOWS;
    for (size_t i = 0; i < MAX_CASCADES; i++) {
        fitted[i] = i >= count ? fitted[i - 1] : fitted[i];
        set_axis(block->cascades[i], fitted[i].centre);
        block->cascades[i][3] = (float)(1 / fitted[i].side);
        block->cascade_ends[i] = i + 1 < count ? (float)fitted[i].end : FLT_MAX;
    }
    block->cascade_ends[MAX_CASCADES - 1] = (float)fitted[MAX_CASCADES - 1].end;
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

static trk_vec3 in_noise_tile(trk_vec3 point) {
    return (trk_vec3){remainder(point.x, NOISE_PERIOD), remainder(point.y, NOISE_PERIOD),
                      remainder(point.z, NOISE_PERIOD)};
}

static void set_colour(vec4 to, colour ink) {
    glm_vec4_copy((vec4){ink.r, ink.g, ink.b, 1}, to);
}

static void write_uniforms(scene_frame *frame) {
    const frame_desc *desc = &frame->desc;
    const viewport *port = &desc->cam->viewport;
    camera_view view = camera_resolve(desc->cam);
    frame_uniforms block = {
        .half_size = {(float)port->width / 2, (float)port->height / 2},
        .centre = {(float)(2 * view.centre.x / port->width - 1),
                   (float)(1 - 2 * view.centre.y / port->height)},
        .backdrop_scale = {(float)frame->backdrop.width / (float)port->pixel_width,
                           (float)frame->backdrop.height / (float)port->pixel_height},
        .spread = (float)view.spread,
        .unit_pixels = (float)(port->pixel_height / port->height),
    };
    frame->eye = view.eye;
    frame->anchor = anchor_for(&view);
    set_sun(&block, frame);
    set_axis(block.eye, v3_sub(view.eye, frame->anchor));
    set_axis(block.noise_eye, in_noise_tile(view.eye));
    set_axis(block.wide_noise_eye, in_noise_tile(v3_scale(view.eye, 1 / WIDE_NOISE_METRES)));
    set_axis(block.right, view.right);
    set_axis(block.up, view.up);
    set_axis(block.forward, view.forward);
    set_colour(block.land_colour, colour_as_light(desc->land_colour));
    for (int i = 0; i < COLOUR_MAP_STOPS; i++)
        set_colour(block.colour_stops[i], colour_map_stops[i]);
    if (desc->picture->file)
        set_picture(&block, desc->picture, view.eye);
    set_horizon(&block, desc, &view);
    set_grid(&block, desc, &view);
    set_projection(&block, port, &view, box_union(desc->bounds, desc->land));
    mirror_write(&frame->uniforms, 0, &block, sizeof block);
}

/* ---- The framebuffers ------------------------------------------------------------------------ */

static void set_sampling(GLenum target, GLint filter) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

/* Each of these gives a target's textures a size, and attaches them to the bound framebuffer. */
typedef void target_allocator(scene_frame *frame, int width, int height);

static void allocate_shadow_maps(scene_frame *frame, int width, int height) {
    bind_texture(UNIT_SHADOW_MAPS, GL_TEXTURE_2D_ARRAY, frame->shadow_maps.depth);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, width, height,
                 frame->desc.is_full ? MAX_CASCADES : 1, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    set_sampling(GL_TEXTURE_2D_ARRAY, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, frame->shadow_maps.depth, 0,
                              0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static void attach(const render_target *target) {
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target->colour, 0);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, target->depth, 0);
}

static void allocate_backdrop(scene_frame *frame, int width, int height) {
    bind_texture(UNIT_BACKDROP, GL_TEXTURE_2D, frame->backdrop.colour);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    set_sampling(GL_TEXTURE_2D, GL_NEAREST);
    bind_texture(UNIT_LAND_DEPTH, GL_TEXTURE_2D, frame->backdrop.depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, width, height, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    set_sampling(GL_TEXTURE_2D, GL_NEAREST);
    attach(&frame->backdrop);
}

/* The driver may give more samples than are asked for. */
static void allocate_layer(scene_frame *frame, int width, int height) {
    GLint colours = 0;
    GLint depths = 0;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &colours);
    glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &depths);
    GLint samples = (GLint)lesser(lesser(colours, depths), WANTED_SAMPLES);
    bind_texture(UNIT_LAYER, GL_TEXTURE_2D_MULTISAMPLE, frame->layer.depth);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_DEPTH_COMPONENT24, width, height,
                            GL_TRUE);
    bind_texture(UNIT_LAYER, GL_TEXTURE_2D_MULTISAMPLE, frame->layer.colour);
    glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, width, height, GL_TRUE);
    glGetTexLevelParameteriv(GL_TEXTURE_2D_MULTISAMPLE, 0, GL_TEXTURE_SAMPLES,
                             &frame->sample_count);
    attach(&frame->layer);
}

static bool resize(scene_frame *frame, render_target *target, target_allocator *allocate, int width,
                   int height) {
    if (width == target->width && height == target->height)
        return true;
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
        glGenTextures(1, &target->colour);
        glGenTextures(1, &target->depth);
    }
    GLint reading = 0;
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &reading);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    allocate(frame, width, height);
    bool has_room = glGetError() == GL_NO_ERROR &&
                    glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)reading);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)frame->destination);
    target->width = has_room ? width : 0;
    target->height = has_room ? height : 0;
    return has_room;
}

/* A picture is there to be traced, so its backdrop keeps every pixel. */
static bool make_room(scene_frame *frame, trk_error *error) {
    const frame_desc *desc = &frame->desc;
    int width = desc->cam->viewport.pixel_width;
    int height = desc->cam->viewport.pixel_height;
    int texels = desc->is_full ? FULL_SHADOW_TEXELS : PLAIN_SHADOW_TEXELS;
    int step = desc->is_full || desc->picture->file ? 1 : 2;
    return (resize(frame, &frame->shadow_maps, allocate_shadow_maps, texels, texels) &&
            resize(frame, &frame->backdrop, allocate_backdrop, (width + step - 1) / step,
                   (height + step - 1) / step) &&
            resize(frame, &frame->layer, allocate_layer, width, height)) ||
           FAIL(error, TRK_ERROR_SYSTEM, "OpenGL has no room for a picture of %dx%d", width,
                height);
}

static void begin_target(const render_target *target, GLbitfield cleared) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, target->width, target->height);
    glClear(cleared);
}

static void free_target(render_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->colour);
    glDeleteTextures(1, &target->depth);
}

/* ---- A frame --------------------------------------------------------------------------------- */

bool frame_open(scene_frame *frame, const gpu_driver *driver, trk_error *error) {
    glGenVertexArrays(1, &frame->no_vertices);
    frame->noise = noise_texture_create(driver);
    return frame->noise || fail_memory(error);
}

void frame_close(scene_frame *frame) {
    programs_free(&frame->programs);
    mirror_free(&frame->uniforms);
    glDeleteVertexArrays(1, &frame->no_vertices);
    glDeleteTextures(1, &frame->noise);
    free_target(&frame->shadow_maps);
    free_target(&frame->backdrop);
    free_target(&frame->layer);
}

bool frame_begin(scene_frame *frame, const frame_desc *desc, trk_error *error) {
    frame->desc = *desc;
    frame->bytes_sent = frame->draw_count = 0;
    frame->cascade = -1;
    frame->failure.status = TRK_OK;
    frame->variant = (desc->is_full ? VARIANT_FULL : 0) |
                     (desc->picture->file ? VARIANT_PICTURE : 0) |
                     (box_is_empty(desc->land) ? 0 : VARIANT_LAND) |
                     (desc->cam->mode == CAMERA_SIDE ? VARIANT_SIDE : 0);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &frame->destination);
    if (!make_room(frame, error))
        return false;
    write_uniforms(frame);
    if (!mirror_send(&frame->uniforms, &frame->bytes_sent, error))
        return false;
    glBindBufferBase(GL_UNIFORM_BUFFER, FRAME_BINDING, frame->uniforms.buffer);
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, desc->picture->texture);
    bind_texture(UNIT_NOISE, GL_TEXTURE_2D, frame->noise);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    desc->is_full ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    glDisable(GL_BLEND);
    glClearColor(0, 0, 0, 0);
    return true;
}

/* What is nearer the sun than a map reaches is flattened onto its near side, and still casts. */
bool frame_next_shadow_map(scene_frame *frame) {
    if ((size_t)++frame->cascade == frame->cascade_count) {
        frame->cascade = -1;
        glDisable(GL_DEPTH_CLAMP);
        glDisable(GL_POLYGON_OFFSET_FILL);
        bind_texture(UNIT_SHADOW_MAPS, GL_TEXTURE_2D_ARRAY, frame->shadow_maps.depth);
        return false;
    }
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame->shadow_maps.framebuffer);
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, frame->shadow_maps.depth, 0,
                              frame->cascade);
    begin_target(&frame->shadow_maps, GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    return true;
}

static void fill_target(scene_frame *frame, program_kind kind) {
    if (!frame_use(frame, kind, 0))
        return;
    glUniform1i(frame_uniform(frame, "is_map"), frame->desc.is_map);
    glUniform1i(frame_uniform(frame, "sample_count"), frame->sample_count);
    glBindVertexArray(frame->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    frame->draw_count++;
}

void frame_begin_backdrop(scene_frame *frame) {
    begin_target(&frame->backdrop, GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
}

void frame_begin_layer(scene_frame *frame) {
    glDepthFunc(GL_LEQUAL);
    fill_target(frame, PROGRAM_BACKDROP);
    glDepthFunc(GL_LESS);
    begin_target(&frame->layer, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    bind_texture(UNIT_LAND_DEPTH, GL_TEXTURE_2D, frame->backdrop.depth);
}

bool frame_end(scene_frame *frame, trk_error *error) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)frame->destination);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    bind_texture(UNIT_BACKDROP, GL_TEXTURE_2D, frame->backdrop.colour);
    bind_texture(UNIT_LAYER, GL_TEXTURE_2D_MULTISAMPLE, frame->layer.colour);
    fill_target(frame, PROGRAM_COMPOSE);
    glActiveTexture(GL_TEXTURE0);
    return frame->failure.status == TRK_OK ||
           FAIL(error, frame->failure.status, "%s", frame->failure.message);
}

bool frame_use(scene_frame *frame, program_kind kind, unsigned variant) {
    if (frame->failure.status != TRK_OK)
        return false;
    variant |= frame->variant | (frame->cascade >= 0 ? VARIANT_CASTER : 0);
    frame->current = programs_find(&frame->programs, kind, variant, &frame->failure);
    if (!frame->current)
        return false;
    glUseProgram(frame->current);
    glUniform1i(frame_uniform(frame, "cascade_number"), frame->cascade);
    return true;
}
