/* Drawing a mesh with one call a pass, however many chunks are in view. */
#include "render/drawable.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/vec3.h"

static const double CYCLE_WIDTHS = 1.2; /* from one dash of the centre line to the next */
static const double ORDER_LIFT = 0.4;   /* window units, from the first path's start to the end */
static const double WIREFRAME_LIFT = 1.5;
static const float SPINE_UNITS = 2.2F;
static const float NORMAL_UNITS = 1.2F;

enum { ROW_UNIT, VALUE_UNIT }; /* texture units */

static const float SHADOW_INK[] = {0.05F, 0.12F, 0.16F, 0.2F};
static const float WIREFRAME_INK[] = {1.0F, 0.82F, 0.3F, 1};
static const float NORMAL_INK[] = {0.05F, 0.65F, 0.35F, 1};
static const float profile_inks[][4] = {
    [TRK_PROFILE_RIBBON] = {0.24F, 0.25F, 0.28F, 1}, [TRK_PROFILE_ROAD] = {0.24F, 0.25F, 0.28F, 1},
    [TRK_PROFILE_TUBE] = {0.1F, 0.55F, 0.68F, 1},    [TRK_PROFILE_RAILS] = {0.1F, 0.3F, 0.75F, 1},
    [TRK_PROFILE_CUSTOM] = {0.36F, 0.43F, 0.54F, 1},
};

bool drawable_open(drawable *shape, gpu_driver *driver, const gpu_stream_desc *desc,
                   trk_error *error) {
    shape->map.mesh = desc->mesh;
    glGenVertexArrays(1, &shape->vertex_array);
    glGenBuffers(1, &shape->indices);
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
    glDeleteBuffers(1, &shape->indices);
    glDeleteBuffers(1, &shape->rows);
    glDeleteTextures(1, &shape->row_texture);
}

static bool send_patterns(drawable *shape) {
    uint16_t *indices = pattern_build(shape->map.mesh, &shape->patterns);
    if (!indices)
        return false;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, shape->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER,
                 (GLsizeiptr)(shape->patterns.index_count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    free(indices);
    return true;
}

static bool send_caps(drawable *shape, uint32_t id) {
    const trk_mesh *mesh = shape->map.mesh;
    trk_chunk chunk;
    uint16_t *indices = malloc(shape->map.info.slot_indices * sizeof *indices);
    if (!indices)
        return false;
    trk_mesh_chunk(mesh, id, &chunk);
    size_t first = trk_mesh_emit_indices(mesh, id, 1, indices) - chunk.cap_index_count;
    size_t end = !chunk.start_cap;
    shape->patterns.cap_counts[end] = chunk.cap_index_count;
    size_t place = shape->patterns.caps + end * shape->patterns.cap_room;
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, (GLintptr)(place * sizeof *indices),
                    (GLsizeiptr)(chunk.cap_index_count * sizeof *indices), indices + first);
    free(indices);
    return true;
}

static bool send_indices(drawable *shape) {
    const survey *map = &shape->map;
    bool first_time = !shape->patterns.index_count;
    glBindVertexArray(shape->vertex_array);
    if (first_time && !send_patterns(shape))
        return false;
    if (!shape->patterns.cap_room || !(first_time || map->changed_count))
        return true;
    for (uint32_t id = 0; id < map->info.slot_count; id++) {
        const chunk_summary *chunk = &map->chunks[id];
        if (chunk->revision && (chunk->start_cap || chunk->end_cap) &&
            (first_time || chunk->changed_in == map->round) && !send_caps(shape, id))
            return false;
    }
    return true;
}

bool drawable_upload(drawable *shape, trk_error *error) {
    if (!gpu_stream_sync(shape->stream, error) || !survey_update(&shape->map, error))
        return false;
    return !shape->map.info.chunk_count || send_indices(shape) || fail_memory(error);
}

/* A loop holds a whole number of cycles, so that its markings have no seam. */
static double cycle_length(const drawable *shape) {
    double length = shape->map.info.length;
    double wanted = greater(CYCLE_WIDTHS * shape->map.info.typical_width, length * 1e-9);
    return shape->closed ? length / ceil(length / wanted) : wanted;
}

bool drawable_prepare(drawable *shape, const draw_context *context, trk_error *error) {
    batch *draws = &shape->draws;
    if (!shape->map.info.chunk_count || !shape->patterns.index_count) {
        batch_free(draws);
        return true;
    }
    const scene_look *look = context->look;
    batch_desc desc = {
        .cam = context->cam,
        .ground = context->ground,
        .cycle_length = cycle_length(shape),
        .fine = look->wireframe || look->normals || look->sections || look->colour_by,
        .tint_rebuilt = look->tint_rebuilt,
    };
    if (!batch_fill(draws, &shape->map, &shape->patterns, &desc, error))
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
    bool shadow = kind == PASS_SHADOW || kind == PASS_SPINE_SHADOW;
    bool body = kind == PASS_SPINE || kind == PASS_SURFACE;
    const float *marking = kind == PASS_WIREFRAME ? WIREFRAME_INK : NORMAL_INK;
    const float *ink = shadow ? SHADOW_INK : body ? profile_inks[shape->profile] : marking;
    glUniform4fv(frame_uniform(canvas, "ink"), 1, ink);
    glUniform1i(frame_uniform(canvas, "flattened"), shadow);
    glUniform1i(frame_uniform(canvas, "coloured"), body && context->look->colour_by);
    glUniform1i(frame_uniform(canvas, "show_sections"), context->look->sections);

    double at_zero = range_share(context->colour_range, 0);
    double rise = range_share(context->colour_range, 1) - at_zero;
    glUniform2f(frame_uniform(canvas, "value_scale"), (float)rise, (float)at_zero);
    double per_metre = ORDER_LIFT / context->length;
    double lift = shape->start * per_metre + (kind == PASS_WIREFRAME ? WIREFRAME_LIFT : 0);
    glUniform2f(frame_uniform(canvas, "lift_along"), (float)lift, (float)per_metre);
    glUniform2f(frame_uniform(canvas, "stroke_width"),
                kind == PASS_NORMALS ? NORMAL_UNITS : SPINE_UNITS, 0);
}

void drawable_draw(const drawable *shape, const draw_context *context, pass kind) {
    static const program_kind programs[] = {
        [PASS_SHADOW] = PROGRAM_PLAIN,    [PASS_SPINE_SHADOW] = PROGRAM_SPINE,
        [PASS_SPINE] = PROGRAM_SPINE,     [PASS_SURFACE] = PROGRAM_SURFACE,
        [PASS_WIREFRAME] = PROGRAM_PLAIN, [PASS_NORMALS] = PROGRAM_NORMALS,
    };
    const batch *draws = &shape->draws;
    bool spine = programs[kind] == PROGRAM_SPINE;
    const draw_list *list = spine ? &draws->spine : &draws->surface;
    if (!list->length)
        return;
    frame_use(context->canvas, programs[kind]);
    bind_geometry(shape, context);
    set_style(shape, context, kind);
    if (kind == PASS_NORMALS) {
        glMultiDrawArrays(GL_POINTS, draws->full_firsts, draws->full_counts,
                          (GLsizei)draws->full_length);
        return;
    }
    glPolygonMode(GL_FRONT_AND_BACK, kind == PASS_WIREFRAME ? GL_LINE : GL_FILL);
    glMultiDrawElementsBaseVertex(spine ? GL_LINES_ADJACENCY : GL_TRIANGLES, list->counts,
                                  GL_UNSIGNED_SHORT, (const void *const *)list->offsets,
                                  (GLsizei)list->length, list->base_vertices);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}
