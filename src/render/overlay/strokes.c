/* Sending and drawing a list of strokes. */
#include "render/overlay/strokes.h"

#include "gpu/layout.h"

enum { PLACE_ATTRIBUTE, PAINT_ATTRIBUTE };

void strokes_begin(stroke_list *list, trk_vec3 anchor) {
    list->anchor = anchor;
    list->open = (stroke_group){0};
}

void strokes_add(stroke_list *list, trk_vec3 point, colour ink, double opacity) {
    trk_vec3 place = v3_sub(point, list->anchor);
    stroke_vertex vertex = {{(float)place.x, (float)place.y, (float)place.z},
                            {to_byte(ink.r), to_byte(ink.g), to_byte(ink.b), to_byte(opacity)}};
    size_t index = list->open.first + list->open.count++;
    mirror_write(&list->vertices, index * sizeof vertex, &vertex, sizeof vertex);
}

stroke_group strokes_end_group(stroke_list *list) {
    stroke_group group = list->open;
    list->open = (stroke_group){group.first + group.count, 0};
    return group;
}

bool strokes_send(stroke_list *list, frame *canvas, trk_error *error) {
    if (!mirror_send(&list->vertices, &canvas->bytes_sent, error))
        return false;
    if (list->vertex_array)
        return true;
    glGenVertexArrays(1, &list->vertex_array);
    glBindVertexArray(list->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, list->vertices.buffer);
    glEnableVertexAttribArray(PLACE_ATTRIBUTE);
    glVertexAttribPointer(PLACE_ATTRIBUTE, 3, GL_FLOAT, GL_FALSE, sizeof(stroke_vertex),
                          gpu_offset(offsetof(stroke_vertex, place)));
    glEnableVertexAttribArray(PAINT_ATTRIBUTE);
    glVertexAttribPointer(PAINT_ATTRIBUTE, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(stroke_vertex),
                          gpu_offset(offsetof(stroke_vertex, paint)));
    return true;
}

static void draw_group(const stroke_list *list, frame *canvas, stroke_group group,
                       GLenum primitive) {
    glBindVertexArray(list->vertex_array);
    glDrawArrays(primitive, (GLint)group.first, (GLsizei)group.count);
    canvas->draw_count++;
}

void strokes_draw(const stroke_list *list, frame *canvas, stroke_group group, stroke_style style) {
    if (!group.count)
        return;
    frame_use(canvas, PROGRAM_STROKE);
    colour ink = style.ink ? *style.ink : (colour){0};
    glUniform4f(frame_uniform(canvas, "ink"), ink.r, ink.g, ink.b, style.ink ? 1 : 0);
    glUniform2f(frame_uniform(canvas, "stroke_width"), (float)style.units, (float)style.metres);
    glUniform2f(frame_uniform(canvas, "stroke_lift"), (float)style.lift_units,
                (float)style.lift_metres);
    glUniform1i(frame_uniform(canvas, "round_ends"), style.ends == ENDS_ROUND);
    draw_group(list, canvas, group, GL_LINES);
}

void strokes_fill(const stroke_list *list, frame *canvas, stroke_group group) {
    if (!group.count)
        return;
    frame_use(canvas, PROGRAM_FILL);
    draw_group(list, canvas, group, GL_TRIANGLES);
}

void strokes_free(stroke_list *list) {
    mirror_free(&list->vertices);
    glDeleteVertexArrays(1, &list->vertex_array);
}
