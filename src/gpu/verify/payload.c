/* Making a payload, drawing it, and comparing its checksums. */
#include "gpu/verify/payload.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/random.h"
#include "gpu/shader.h"

enum {
    ROWS = 8, /* equal parts of the buffer, from each of which a point takes one vertex */
    VERTEX_WORDS = sizeof(trk_vertex) / sizeof(uint32_t),
    POINT_BYTES = ROWS * sizeof(trk_vertex),
    HASH_FACTOR = 31 /* as in checksum.vert */
};

static bool make_set(gpu_payload *payload, size_t set) {
    uint32_t *words = payload->words[set] = malloc(payload->bytes);
    uint32_t *sums = payload->checksums[set] = calloc(payload->points, sizeof *sums);
    uint64_t random = set;
    for (size_t row = 0; words && sums && row < ROWS; row++) {
        for (size_t i = 0; i < payload->points * VERTEX_WORDS; i++, words++) {
            *words = (uint32_t)random_bits(&random);
            sums[i / VERTEX_WORDS] = sums[i / VERTEX_WORDS] * HASH_FACTOR + *words;
        }
    }
    return words && sums;
}

bool gpu_payload_create(gpu_payload *payload, size_t bytes, trk_error *error) {
    static const char *const outputs[] = {"checksum"};
    static const gpu_program_desc program = {.vertex = "checksum.vert",
                                             .fragment = "probe.frag",
                                             .feedback = outputs,
                                             .feedback_count = 1};
    size_t points = (bytes + POINT_BYTES - 1) / POINT_BYTES;
    *payload = (gpu_payload){.bytes = points * POINT_BYTES, .points = points};
    if (!make_set(payload, 0) || !make_set(payload, 1))
        return fail_memory(error);
    glGenBuffers(1, &payload->capture);
    glGenVertexArrays(1, &payload->vertex_array);
    glBindVertexArray(payload->vertex_array);
    for (GLuint i = 0; i < 2 * ROWS; i++)
        glEnableVertexAttribArray(i);
    payload->program = gpu_program_build(&program, error);
    return payload->program != 0;
}

void gpu_payload_free(gpu_payload *payload) {
    glDeleteProgram(payload->program);
    glDeleteVertexArrays(1, &payload->vertex_array);
    glDeleteBuffers(1, &payload->capture);
    for (size_t set = 0; set < 2; set++) {
        free(payload->words[set]);
        free(payload->checksums[set]);
    }
}

static size_t capture_bytes(const gpu_payload *payload, size_t draws) {
    return draws * payload->points * sizeof(uint32_t);
}

void gpu_payload_draw(gpu_payload *payload, const gpu_stream *stream) {
    glBindVertexArray(payload->vertex_array);
    size_t start = gpu_stream_bind(stream);
    for (GLuint i = 0; i < 2 * ROWS; i++) {
        size_t offset = start + i / 2 * payload->bytes / ROWS + i % 2 * sizeof(trk_vertex) / 2;
        glVertexAttribIPointer(i, 4, GL_UNSIGNED_INT, sizeof(trk_vertex), gpu_offset(offset));
    }
    glUseProgram(payload->program);
    glDisable(GL_RASTERIZER_DISCARD);
    bool captures = payload->captured < payload->capture_room;
    if (captures) {
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, payload->capture,
                          (GLintptr)capture_bytes(payload, payload->captured++),
                          (GLsizeiptr)capture_bytes(payload, 1));
        glBeginTransformFeedback(GL_POINTS);
    }
    glDrawArrays(GL_POINTS, 0, (GLsizei)payload->points);
    if (captures)
        glEndTransformFeedback();
}

void gpu_payload_capture(gpu_payload *payload, size_t draws) {
    payload->captured = 0;
    payload->capture_room = draws;
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, payload->capture);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)capture_bytes(payload, draws), NULL,
                 GL_STREAM_READ);
}

bool gpu_payload_was_read(gpu_payload *payload, size_t first_set) {
    size_t size = capture_bytes(payload, 1), draws = payload->capture_room, right = 0;
    payload->capture_room = 0;
    char *sums = glMapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, GL_READ_WRITE);
    if (!sums)
        return false;
    for (size_t i = 0; i < draws; i++)
        right += memcmp(sums + i * size, payload->checksums[(first_set + i) % 2], size) == 0;
    memset(sums, 0, draws * size); /* or a capture that draws nothing might find them again */
    return glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER) && right == draws;
}
