/* Sending and drawing a landscape. */
#include "render/ground/drawn_land.h"

#include "base/array.h"
#include "base/fail.h"
#include "render/objects/models.h"

/* In pixels: how far the simplified land may stray, and how much lower land.vert draws it. The
 * plain backdrop's own pixels are twice as large. */
typedef struct land_tolerance {
    double stray, sink;
} land_tolerance;

static land_tolerance tolerance_of(const scene_frame *frame) {
    return frame->desc.is_full ? (land_tolerance){0.6, 0.8} : (land_tolerance){1.6, 2};
}

static GLuint send_buffer(GLenum target, const void *bytes, size_t size, size_t *bytes_sent) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    *bytes_sent += size;
    return buffer;
}

static void send_supports(drawn_supports *drawn, trk_ground_mesh mesh, size_t *bytes_sent) {
    if (!mesh.index_count)
        return;
    drawn->mesh = mesh;
    glGenVertexArrays(1, &drawn->vertex_array);
    glBindVertexArray(drawn->vertex_array);
    drawn->vertices = send_buffer(GL_ARRAY_BUFFER, mesh.vertices,
                                  mesh.vertex_count * sizeof *mesh.vertices, bytes_sent);
    drawn->indices = send_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices,
                                 mesh.index_count * sizeof *mesh.indices, bytes_sent);
    set_attribute(0, 3, GL_FLOAT, sizeof(trk_vertex), offsetof(trk_vertex, position));
    set_attribute(1, 3, GL_FLOAT, sizeof(trk_vertex), offsetof(trk_vertex, normal));
}

static void release(drawn_land *drawn) {
    for (size_t i = 0; i < COUNT_OF(drawn->supports); i++) {
        glDeleteVertexArrays(1, &drawn->supports[i].vertex_array);
        glDeleteBuffers(1, &drawn->supports[i].vertices);
        glDeleteBuffers(1, &drawn->supports[i].indices);
    }
    glDeleteVertexArrays(1, &drawn->vertex_array);
    glDeleteBuffers(1, &drawn->vertices);
    mirror_free(&drawn->indices);
    free(drawn->listed.indices);
    landscape_destroy(drawn->land);
    *drawn = (drawn_land){0};
}

void drawn_land_set(drawn_land *drawn, landscape *land, size_t *bytes_sent) {
    release(drawn);
    if (!land || !landscape_describe(land).vertex_count) {
        landscape_destroy(land);
        return;
    }
    drawn->land = land;
    drawn->parts = landscape_describe(land);
    drawn->info = trk_ground_describe(drawn->parts.ground);
    glGenVertexArrays(1, &drawn->vertex_array);
    glBindVertexArray(drawn->vertex_array);
    drawn->vertices = send_buffer(GL_ARRAY_BUFFER, drawn->parts.vertices,
                                  drawn->parts.vertex_count * sizeof(land_vertex), bytes_sent);
    set_attribute(0, 3, GL_FLOAT, sizeof(land_vertex), offsetof(land_vertex, position));
    set_attribute(1, 4, GL_BYTE, sizeof(land_vertex), offsetof(land_vertex, normal));
    send_supports(&drawn->supports[0], drawn->info.piers, bytes_sent);
    send_supports(&drawn->supports[1], drawn->info.steelwork, bytes_sent);
}

bool drawn_land_list(drawn_land *drawn, scene_frame *frame, const frustum *sides,
                     trk_error *error) {
    index_list *list = &drawn->listed;
    if (!landscape_list(drawn->land, sides, tolerance_of(frame).stray, list))
        return fail_memory(error);
    mirror_write(&drawn->indices, 0, list->indices, list->count * sizeof *list->indices);
    return mirror_send(&drawn->indices, &frame->bytes_sent, error);
}

/* From underneath it cannot be seen, so a camera that is inside a hill still shows the track. */
void drawn_land_draw(const drawn_land *drawn, scene_frame *frame) {
    if (!frame_use(frame, PROGRAM_LAND, 0))
        return;
    trk_vec3 origin = v3_sub(drawn->info.origin, frame->eye);
    glUniform3f(frame_uniform(frame, "origin"), (float)origin.x, (float)origin.y, (float)origin.z);
    glUniform1f(frame_uniform(frame, "sink"), (float)tolerance_of(frame).sink);
    glBindVertexArray(drawn->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, drawn->indices.buffer);
    glEnable(GL_CULL_FACE);
    glDrawElements(GL_TRIANGLES, (GLsizei)drawn->listed.count, GL_UNSIGNED_INT, NULL);
    glDisable(GL_CULL_FACE);
    frame->draw_count++;
}

void drawn_land_draw_supports(const drawn_land *drawn, scene_frame *frame) {
    for (size_t i = 0; i < COUNT_OF(drawn->supports); i++) {
        const drawn_supports *part = &drawn->supports[i];
        if (!part->vertex_array)
            continue;
        glBindVertexArray(part->vertex_array);
        models_draw_bound_mesh(frame, part->mesh.index_count, drawn->info.origin,
                               part->mesh.material);
    }
}
