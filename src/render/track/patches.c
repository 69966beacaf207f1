/* Copying patches into their buffer. */
#include "render/track/patches.h"

#include <trackmesh/patch.h>
#include <trackmesh/sweep.h>

#include "base/array.h"
#include "gpu/layout.h"

enum { TOLERATED_VERTICES = 1 << 15 };

/* The attributes of track.vert, in order. */
typedef struct patch_vertex {
    trk_vertex plain;
    float section; /* where it lies among the chunk's own, for their values */
    uint32_t path, chunk;
    material_style material;
} patch_vertex;

static float section_at(const float *sections, size_t floats, uint32_t steps, float v) {
    size_t low = 0;
    for (size_t high = steps; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(sections[middle * floats + TRK_SECTION_V] <= v ? &low : &high) = middle;
    }
    float from = sections[low * floats + TRK_SECTION_V];
    float to = sections[(low + 1) * floats + TRK_SECTION_V];
    return (float)((double)low + (to > from ? clamp((v - from) / (to - from), 0, 1) : 0));
}

static void write_patch(patch_buffer *buffer, const listed_mesh *mesh, uint32_t id,
                        const trk_patch *patch, chunk_reader *reader) {
    const chunk_summary *chunk = &mesh->summary->chunks[id];
    size_t floats = summary_read_sections(mesh->summary, reader, id);
    for (size_t i = 0; i < patch->vertex_count; i++) {
        patch_vertex vertex = {
            patch->vertices[i],
            section_at(reader->sections, floats, chunk->steps, patch->vertices[i].v),
            mesh->id,
            id,
            mesh->profile->styles[patch->materials[i]],
        };
        mirror_write(&buffer->vertices, (chunk->patch.first_vertex + i) * sizeof vertex, &vertex,
                     sizeof vertex);
    }
}

static void release(patch_buffer *buffer, chunk_patch *place) {
    buffer->held -= place->room;
    *place = (chunk_patch){0};
}

static void take_room(patch_buffer *buffer, chunk_patch *place, size_t vertex_count) {
    if (vertex_count <= place->room)
        return;
    size_t room = vertex_count + (place->room ? vertex_count / 2 : 0);
    release(buffer, place);
    *place = (chunk_patch){.first_vertex = (uint32_t)buffer->end, .room = (uint32_t)room};
    buffer->end += room;
    buffer->held += room;
}

void patches_update(patch_buffer *buffer, const listed_mesh *mesh, chunk_reader *reader) {
    for (uint32_t id = 0; id < mesh->summary->info.slot_count; id++) {
        chunk_summary *chunk = &mesh->summary->chunks[id];
        trk_patch patch;
        if (!chunk->revision || !trk_meshed_patch(mesh->meshed, mesh->id, id, &patch)) {
            release(buffer, &chunk->patch);
            continue;
        }
        if (chunk->patch.is_current && chunk->patch.revision == patch.revision)
            continue;
        take_room(buffer, &chunk->patch, patch.vertex_count);
        chunk->patch.is_current = true;
        chunk->patch.revision = patch.revision;
        chunk->changed_in = mesh->upload;
        if (patch.vertex_count)
            chunk->radius =
                greater(chunk->radius, v3_length(v3_max(v3_sub(patch.max, chunk->centre),
                                                        v3_sub(chunk->centre, patch.min))));
        write_patch(buffer, mesh, id, &patch, reader);
    }
}

void patches_sketch(patch_buffer *buffer, const listed_mesh *mesh, chunk_reader *reader) {
    chunk_summary *chunk = mesh->summary->chunks;
    if (!chunk->measured)
        summary_measure(mesh->summary, reader, 0);
    size_t floats = summary_read_sections(mesh->summary, reader, 0);
    size_t count = EDGE_COUNT * ((size_t)sketch_steps(chunk) + 1);
    take_room(buffer, &chunk->patch, count);
    chunk->patch.is_current = false;
    for (size_t i = 0; i < count; i++) {
        size_t index = i / EDGE_COUNT << chunk->sketch_level;
        index = index < chunk->steps ? index : chunk->steps;
        const float *section = reader->sections + index * floats;
        patch_vertex vertex = {
            .plain.v = section[TRK_SECTION_V], .section = (float)index, .path = mesh->id};
        memcpy(vertex.plain.position,
               section + (i % EDGE_COUNT ? TRK_SECTION_RIGHT : TRK_SECTION_LEFT),
               sizeof vertex.plain.position);
        mirror_write(&buffer->vertices, (chunk->patch.first_vertex + i) * sizeof vertex, &vertex,
                     sizeof vertex);
    }
}

void patches_release(patch_buffer *buffer, mesh_summary *summary) {
    for (size_t id = 0; id < summary->info.slot_count; id++)
        release(buffer, &summary->chunks[id].patch);
    if (buffer->held == 0)
        buffer->end = 0;
}

bool patches_are_sparse(const patch_buffer *buffer) {
    return buffer->end > 2 * buffer->held + TOLERATED_VERTICES;
}

void patches_bind(patch_buffer *buffer) {
    static const struct {
        GLint size;
        GLenum type;
        size_t offset;
    } attributes[] = {
        {3, GL_FLOAT, offsetof(patch_vertex, plain.position)},
        {3, GL_FLOAT, offsetof(patch_vertex, plain.normal)},
        {1, GL_FLOAT, offsetof(patch_vertex, plain.u)},
        {1, GL_FLOAT, offsetof(patch_vertex, plain.v)},
        {1, GL_FLOAT, offsetof(patch_vertex, section)},
        {2, GL_UNSIGNED_INT, offsetof(patch_vertex, path)},
        {4, GL_UNSIGNED_INT, offsetof(patch_vertex, material)},
    };
    if (buffer->vertex_array) {
        glBindVertexArray(buffer->vertex_array);
        return;
    }
    glGenVertexArrays(1, &buffer->vertex_array);
    glBindVertexArray(buffer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer->vertices.buffer);
    for (GLuint i = 0; i < COUNT_OF(attributes); i++) {
        const void *offset = gpu_offset(attributes[i].offset);
        glEnableVertexAttribArray(i);
        if (attributes[i].type == GL_FLOAT)
            glVertexAttribPointer(i, attributes[i].size, GL_FLOAT, GL_FALSE, sizeof(patch_vertex),
                                  offset);
        else
            glVertexAttribIPointer(i, attributes[i].size, attributes[i].type, sizeof(patch_vertex),
                                   offset);
    }
}

void patches_free(patch_buffer *buffer) {
    mirror_free(&buffer->vertices);
    glDeleteVertexArrays(1, &buffer->vertex_array);
}
