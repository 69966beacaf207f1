/* The probe's draw list, and its transform feedback. */
#include "gpu/verify/probe.h"

#include "base/array.h"
#include "base/fail.h"
#include "gpu/shader.h"
#include "gpu/upload/upload.h"

/* What a chunk's indices depend on. */
typedef struct chunk_shape {
    uint32_t index_count;
    bool start_cap, end_cap;
} chunk_shape;

struct gpu_probe {
    gpu_driver *driver;
    GLuint program, vertex_array, index_buffer, capture_buffer, query;
    GLuint framebuffer, renderbuffer;                /* of one pixel */
    size_t captured, capture_room, capture_capacity; /* in fetches */
    size_t limit;                                    /* of a draw, in fetches */

    /* The arguments of the draw, and the shapes that the index buffer was made for. */
    GLsizei *counts;
    const void **offsets;
    GLint *base_vertices;
    chunk_shape *shapes;
    size_t chunk_count, index_count;
    size_t counts_room, offsets_room, base_vertices_room, shapes_room;
};

gpu_probe *gpu_probe_create(gpu_driver *driver, trk_error *error) {
    static const char *const outputs[] = {"first_values", "last_values", "vertex"};
    gpu_probe *probe = calloc(1, sizeof *probe);
    if (!probe) {
        fail_memory(error);
        return NULL;
    }
    probe->driver = driver;
    probe->limit = SIZE_MAX;
    gpu_program_desc program = {.vertex = "probe.vert",
                                .fragment = "probe.frag",
                                .feedback = outputs,
                                .feedback_count = COUNT_OF(outputs)};
    probe->program = gpu_program_build(&program, error);
    glGenVertexArrays(1, &probe->vertex_array);
    glGenBuffers(1, &probe->index_buffer);
    glGenBuffers(1, &probe->capture_buffer);
    glGenQueries(1, &probe->query);

    glGenRenderbuffers(1, &probe->renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, probe->renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &probe->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, probe->framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              probe->renderbuffer);
    if (probe->program && gpu_driver_check(driver, "setting up to draw", error))
        return probe;
    gpu_probe_destroy(probe);
    return NULL;
}

void gpu_probe_destroy(gpu_probe *probe) {
    if (!probe)
        return;
    glDisable(GL_RASTERIZER_DISCARD);
    glUseProgram(0);
    glDeleteProgram(probe->program);
    glDeleteVertexArrays(1, &probe->vertex_array);
    glDeleteBuffers(2, (GLuint[]){probe->index_buffer, probe->capture_buffer});
    glDeleteQueries(1, &probe->query);
    glDeleteFramebuffers(1, &probe->framebuffer);
    glDeleteRenderbuffers(1, &probe->renderbuffer);
    free(probe->counts);
    free(probe->offsets);
    free(probe->base_vertices);
    free(probe->shapes);
    free(probe);
}

void gpu_probe_limit(gpu_probe *probe, size_t limit) {
    probe->limit = limit;
}

void gpu_probe_forget(gpu_probe *probe) {
    probe->chunk_count = 0;
}

static bool send_indices(gpu_probe *probe, const trk_mesh *mesh, trk_error *error) {
    size_t size = probe->index_count * sizeof(uint16_t);
    uint16_t *indices = malloc(size);
    if (!indices)
        return fail_memory(error);
    uint32_t slot_vertices = trk_mesh_describe(mesh).slot_vertices;
    for (size_t i = 0, at = 0; i < probe->chunk_count; i++)
        at += trk_mesh_emit_indices(mesh, (uint32_t)probe->base_vertices[i] / slot_vertices, 1,
                                    indices + at);
    glBindVertexArray(probe->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, probe->index_buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size, indices, GL_STREAM_DRAW);
    free(indices);
    return true;
}

static bool same_shape(chunk_shape a, chunk_shape b) {
    return a.index_count == b.index_count && a.start_cap == b.start_cap && a.end_cap == b.end_cap;
}

bool gpu_probe_list(gpu_probe *probe, const trk_mesh *mesh, trk_error *error) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    if (!ARRAY_RESERVE(probe->counts, probe->counts_room, info.chunk_count) ||
        !ARRAY_RESERVE(probe->offsets, probe->offsets_room, info.chunk_count) ||
        !ARRAY_RESERVE(probe->base_vertices, probe->base_vertices_room, info.chunk_count) ||
        !ARRAY_RESERVE(probe->shapes, probe->shapes_room, info.chunk_count))
        return fail_memory(error);

    bool changed = false;
    size_t count = 0, index_count = 0;
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk;
         count < info.chunk_count && trk_mesh_chunk(mesh, id, &chunk); id = chunk.next, count++) {
        if (index_count + chunk.index_count > probe->limit)
            break;
        chunk_shape shape = {chunk.index_count, chunk.start_cap, chunk.end_cap};
        changed =
            changed || count >= probe->chunk_count || !same_shape(shape, probe->shapes[count]);
        probe->shapes[count] = shape;
        probe->counts[count] = (GLsizei)chunk.index_count;
        probe->offsets[count] = gpu_offset(index_count * sizeof(uint16_t));
        probe->base_vertices[count] = (GLint)(id * info.slot_vertices);
        index_count += chunk.index_count;
    }
    probe->chunk_count = count;
    probe->index_count = index_count;
    return !changed || send_indices(probe, mesh, error);
}

void gpu_probe_submit(gpu_probe *probe, const gpu_stream *stream) {
    if (probe->chunk_count == 0)
        return;
    glBindVertexArray(probe->vertex_array);
    gpu_stream_set_attributes(stream);
    glUseProgram(probe->program);
    glBindFramebuffer(GL_FRAMEBUFFER, probe->framebuffer);
    glViewport(0, 0, 1, 1);
    size_t room = probe->capture_room - probe->captured;
    size_t fetches = probe->index_count < room ? probe->index_count : room;
    (fetches ? glEnable : glDisable)(GL_RASTERIZER_DISCARD);
    if (fetches) {
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, probe->capture_buffer,
                          (GLintptr)(probe->captured * sizeof(gpu_fetch)),
                          (GLsizeiptr)(fetches * sizeof(gpu_fetch)));
        glBeginTransformFeedback(GL_TRIANGLES);
    }
    glMultiDrawElementsBaseVertex(GL_TRIANGLES, probe->counts, GL_UNSIGNED_SHORT, probe->offsets,
                                  (GLsizei)probe->chunk_count, probe->base_vertices);
    if (fetches)
        glEndTransformFeedback();
    probe->captured += fetches;
}

bool gpu_probe_draw(gpu_probe *probe, const gpu_stream *stream, trk_error *error) {
    if (!gpu_probe_list(probe, gpu_stream_describe(stream).mesh, error))
        return false;
    gpu_probe_submit(probe, stream);
    return true;
}

bool gpu_probe_begin(gpu_probe *probe, const gpu_reference *reference, trk_error *error) {
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, probe->capture_buffer);
    if (reference->count > probe->capture_capacity) {
        probe->capture_capacity = 0;
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER,
                     (GLsizeiptr)(reference->count * sizeof(gpu_fetch)), NULL, GL_STREAM_READ);
        if (!gpu_driver_check(probe->driver, "allocating a buffer to capture into", error))
            return false;
        probe->capture_capacity = reference->count;
    }
    probe->captured = 0;
    probe->capture_room = reference->count;
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, probe->query);
    return true;
}

/* The count matters: a draw that was dropped would leave whatever the memory held before, which may
 * be the same frames from another strategy. */
static bool check_count(gpu_probe *probe, size_t fetch_count, trk_error *error) {
    GLuint triangles = 0;
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glGetQueryObjectuiv(probe->query, GL_QUERY_RESULT, &triangles);
    return gpu_driver_check(probe->driver, "streaming and drawing", error) &&
           (triangles == fetch_count / 3 ||
            FAIL(error, TRK_ERROR_SYSTEM, "%u triangles were drawn, not %zu", triangles,
                 fetch_count / 3));
}

size_t gpu_probe_end(gpu_probe *probe, const gpu_reference *reference, const gpu_strategy *strategy,
                     trk_error *first) {
    probe->captured = probe->capture_room = 0;
    if (!check_count(probe, reference->count, first))
        return reference->count ? reference->count : 1;
    if (reference->count == 0)
        return 0;
    const gpu_fetch *fetches = glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_ONLY);
    if (!fetches) {
        if (gpu_driver_check(probe->driver, "reading back the capture", first))
            set_error(first, TRK_ERROR_SYSTEM, "OpenGL failed while reading back the capture");
        return reference->count;
    }
    size_t wrong = gpu_reference_compare(reference, fetches, strategy->approximate, first);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    return wrong;
}
