/* Sending and drawing the pen's list. */
#include "render/pen.h"

#include "base/array.h"
#include "base/vec3.h"
#include "gpu/layout.h"

enum { PLACE_ATTRIBUTE, PAINT_ATTRIBUTE };

static void describe_attribute(GLuint attribute, GLint size, size_t offset) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribPointer(attribute, size, GL_FLOAT, GL_FALSE, sizeof(pen_vertex),
                          gpu_offset(offset));
}

void pen_open(pen *tool, frame *canvas) {
    tool->canvas = canvas;
    glGenVertexArrays(1, &tool->vertex_array);
    glGenBuffers(1, &tool->buffer);
    glBindVertexArray(tool->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, tool->buffer);
    describe_attribute(PLACE_ATTRIBUTE, 3, offsetof(pen_vertex, place));
    describe_attribute(PAINT_ATTRIBUTE, 4, offsetof(pen_vertex, paint));
}

void pen_close(pen *tool) {
    glDeleteVertexArrays(1, &tool->vertex_array);
    glDeleteBuffers(1, &tool->buffer);
    free(tool->vertices);
}

void pen_begin(pen *tool, const camera *cam) {
    tool->cam = cam;
    tool->eye = camera_resolve(cam).eye;
    tool->out_of_memory = false;
}

void pen_add(pen *tool, trk_vec3 point, colour ink, float opacity) {
    if (!ARRAY_RESERVE(tool->vertices, tool->capacity, tool->count + 1)) {
        tool->out_of_memory = true;
        return;
    }
    trk_vec3 place = v3_sub(point, tool->eye);
    tool->vertices[tool->count++] = (pen_vertex){{(float)place.x, (float)place.y, (float)place.z},
                                                 {ink.r, ink.g, ink.b, opacity}};
}

static void flush(pen *tool, GLenum primitive) {
    glBindVertexArray(tool->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, tool->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(tool->count * sizeof(pen_vertex)), tool->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(primitive, 0, (GLsizei)tool->count);
    tool->count = 0;
}

void pen_stroke(pen *tool, pen_style style) {
    if (!tool->count)
        return;
    frame_use(tool->canvas, PROGRAM_STROKE);
    glUniform2f(frame_uniform(tool->canvas, "stroke_width"), (float)style.units,
                (float)style.metres);
    glUniform2f(frame_uniform(tool->canvas, "stroke_lift"), (float)style.lift_units,
                (float)style.lift_metres);
    glUniform1i(frame_uniform(tool->canvas, "square_ends"), style.square);
    flush(tool, GL_LINES);
}

void pen_fill(pen *tool) {
    frame_use(tool->canvas, PROGRAM_FILL);
    flush(tool, GL_TRIANGLES);
}
