/* Drawing a mesh with one call a pass, however many chunks are in view. */
#include "render/drawable.h"

#include "base/vec3.h"

static const double CYCLE_WIDTHS = 1.2; /* from one dash of the centre line to the next */
static const double ORDER_LIFT = 0.4;   /* window units, from the first path's start to the end */
static const double WIREFRAME_LIFT = 1.5;

enum { ROW_UNIT, VALUE_UNIT }; /* texture units */

typedef struct pass_style {
    program_kind program;
    list_kind list;
    const float *ink; /* NULL for the profile's own, or the colouring */
    float stroke_units;
} pass_style;

static const float SHADOW_INK[] = {0.05F, 0.12F, 0.16F, 0.2F};
static const float ASPHALT_INK[] = {0.24F, 0.25F, 0.28F, 1};

static const pass_style pass_styles[] = {
    [PASS_SHADOW] = {PROGRAM_PLAIN, LIST_SURFACE, SHADOW_INK, 0},
    [PASS_SPINE_SHADOW] = {PROGRAM_SPINE, LIST_SPINE, SHADOW_INK, 2.2F},
    [PASS_SPINE_CASING] = {PROGRAM_SPINE, LIST_SPINE, ASPHALT_INK, 4.2F},
    [PASS_SPINE] = {PROGRAM_SPINE, LIST_SPINE, NULL, 2.2F},
    [PASS_SURFACE] = {PROGRAM_SURFACE, LIST_SURFACE, NULL, 0},
    [PASS_WIREFRAME] = {PROGRAM_PLAIN, LIST_SURFACE, (const float[]){1, 0.82F, 0.3F, 1}, 0},
    [PASS_NORMALS] = {PROGRAM_NORMALS, LIST_POINTS, (const float[]){0.05F, 0.65F, 0.35F, 1}, 1.2F},
};

static const float *const profile_inks[] = {
    [TRK_PROFILE_RIBBON] = ASPHALT_INK,
    [TRK_PROFILE_ROAD] = ASPHALT_INK,
    [TRK_PROFILE_TUBE] = (const float[]){0.1F, 0.55F, 0.68F, 1},
    [TRK_PROFILE_RAILS] = (const float[]){0.1F, 0.3F, 0.75F, 1},
    [TRK_PROFILE_CUSTOM] = (const float[]){0.36F, 0.43F, 0.54F, 1},
};

bool drawable_open(drawable *shape, gpu_driver *driver, const gpu_stream_desc *desc,
                   trk_error *error) {
    shape->map.mesh = desc->mesh;
    glGenVertexArrays(1, &shape->vertex_array);
    glGenBuffers(LIST_COUNT, shape->indices);
    glGenBuffers(1, &shape->rows);
    glGenTextures(1, &shape->row_texture);
    shape->stream = gpu_stream_create(driver, desc, error);
    return shape->stream && survey_update(&shape->map, error);
}

void drawable_close(drawable *shape) {
    gpu_stream_destroy(shape->stream);
    survey_free(&shape->map);
    batch_free(&shape->draws);
    values_free(&shape->values);
    glDeleteVertexArrays(1, &shape->vertex_array);
    glDeleteBuffers(LIST_COUNT, shape->indices);
    glDeleteBuffers(1, &shape->rows);
    glDeleteTextures(1, &shape->row_texture);
}

bool drawable_upload(drawable *shape, trk_error *error) {
    if (shape->uploaded)
        survey_next_round(&shape->map);
    shape->uploaded = true;
    return gpu_stream_sync(shape->stream, error) && survey_update(&shape->map, error);
}

/* A loop holds a whole number of cycles, so that its markings have no seam. */
static double cycle_length(const drawable *shape) {
    double length = shape->map.info.length;
    double wanted = greater(CYCLE_WIDTHS * shape->map.info.typical_width, length * 1e-9);
    return shape->closed ? length / ceil(length / wanted) : wanted;
}

bool drawable_prepare(drawable *shape, const draw_context *context, trk_error *error) {
    batch *draws = &shape->draws;
    const scene_look *look = context->look;
    batch_desc desc = {
        .cam = context->cam,
        .ground = context->ground,
        .cycle_length = cycle_length(shape),
        .fine = look->wireframe || look->normals || look->sections || look->colour_by,
        .points = look->normals,
        .tint_rebuilt = look->tint_rebuilt,
    };
    if (!batch_fill(draws, &shape->map, &desc, error))
        return false;
    if (!draws->chunk_count)
        return true;
    glBindBuffer(GL_TEXTURE_BUFFER, shape->rows);
    glBufferData(GL_TEXTURE_BUFFER,
                 (GLsizeiptr)((draws->end_slot - draws->first_slot) * sizeof(chunk_row)),
                 draws->rows + draws->first_slot, GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, shape->row_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, shape->rows);
    glBindVertexArray(shape->vertex_array);
    gpu_stream_set_attributes(shape->stream);
    for (int kind = 0; kind < LIST_COUNT; kind++) {
        const index_list *list = &draws->lists[kind];
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shape->indices[kind]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(list->count * sizeof *list->indices),
                     list->indices, GL_STREAM_DRAW);
    }
    return true;
}

static void bind_geometry(const drawable *shape, const draw_context *context) {
    const frame *canvas = context->canvas;
    const trk_mesh_info *info = &shape->map.info;
    glBindVertexArray(shape->vertex_array);
    glActiveTexture(GL_TEXTURE0 + VALUE_UNIT);
    glBindTexture(GL_TEXTURE_BUFFER, shape->values.texture);
    glActiveTexture(GL_TEXTURE0 + ROW_UNIT);
    glBindTexture(GL_TEXTURE_BUFFER, shape->row_texture);
    glUniform1i(frame_uniform(canvas, "chunks"), ROW_UNIT);
    glUniform1i(frame_uniform(canvas, "values"), VALUE_UNIT);
    glUniform1i(frame_uniform(canvas, "first_slot"), (GLint)shape->draws.first_slot);
    glUniform1i(frame_uniform(canvas, "slot_vertices"), (GLint)info->slot_vertices);
    glUniform1i(frame_uniform(canvas, "column_count"), (GLint)info->column_count);
    glUniform1i(frame_uniform(canvas, "profile"), (GLint)shape->profile);
    glUniform1f(frame_uniform(canvas, "typical_width"), (float)info->typical_width);
    glUniform1f(frame_uniform(canvas, "cycle_length"), (float)cycle_length(shape));
    trk_vec3 rest = v3_sub(camera_resolve(context->cam).eye, shape->draws.anchor);
    glUniform3f(frame_uniform(canvas, "eye_rest"), (float)rest.x, (float)rest.y, (float)rest.z);
}

static void set_style(const drawable *shape, const draw_context *context, pass kind) {
    const frame *canvas = context->canvas;
    const float *ink = pass_styles[kind].ink;
    glUniform4fv(frame_uniform(canvas, "ink"), 1, ink ? ink : profile_inks[shape->profile]);
    glUniform1i(frame_uniform(canvas, "flattened"), ink == SHADOW_INK);
    glUniform1i(frame_uniform(canvas, "coloured"), !ink && context->look->colour_by);
    glUniform1i(frame_uniform(canvas, "show_sections"), context->look->sections);

    double at_zero = range_share(context->colour_range, 0);
    double rise = range_share(context->colour_range, 1) - at_zero;
    glUniform2f(frame_uniform(canvas, "value_scale"), (float)rise, (float)at_zero);
    double per_metre = ORDER_LIFT / context->length;
    double lift = shape->start * per_metre + (kind == PASS_WIREFRAME ? WIREFRAME_LIFT : 0);
    glUniform2f(frame_uniform(canvas, "lift_along"), (float)lift, (float)per_metre);
    glUniform2f(frame_uniform(canvas, "stroke_width"), pass_styles[kind].stroke_units, 0);
}

void drawable_draw(const drawable *shape, const draw_context *context, pass kind) {
    static const GLenum primitives[] = {[LIST_SURFACE] = GL_TRIANGLES,
                                        [LIST_SPINE] = GL_LINES_ADJACENCY,
                                        [LIST_POINTS] = GL_POINTS};
    list_kind list = pass_styles[kind].list;
    size_t count = shape->draws.lists[list].count;
    if (!count)
        return;
    frame_use(context->canvas, pass_styles[kind].program);
    bind_geometry(shape, context);
    set_style(shape, context, kind);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shape->indices[list]);
    glPolygonMode(GL_FRONT_AND_BACK, kind == PASS_WIREFRAME ? GL_LINE : GL_FILL);
    /* A solid hides its own back faces, which would cost as much to draw as the rest. */
    if (list == LIST_SURFACE && shape->profile != TRK_PROFILE_RIBBON &&
        shape->profile != TRK_PROFILE_CUSTOM)
        glEnable(GL_CULL_FACE);
    glDrawElements(primitives[list], (GLsizei)count, GL_UNSIGNED_INT, NULL);
    glDisable(GL_CULL_FACE);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}
