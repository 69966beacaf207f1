/* Sending and drawing a list of strokes. */
#include "render/overlay/strokes.h"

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

bool strokes_send(stroke_list *list, scene_frame *frame, trk_error *error) {
    if (!mirror_send(&list->vertices, &frame->bytes_sent, error))
        return false;
    if (list->vertex_array)
        return true;
    glGenVertexArrays(1, &list->vertex_array);
    glBindVertexArray(list->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, list->vertices.buffer);
    size_t size = sizeof(stroke_vertex);
    set_attribute(PLACE_ATTRIBUTE, 3, GL_FLOAT, size, offsetof(stroke_vertex, place));
    set_attribute(PAINT_ATTRIBUTE, 4, GL_UNSIGNED_BYTE, size, offsetof(stroke_vertex, paint));
    return true;
}

static void draw_group(const stroke_list *list, scene_frame *frame, stroke_group group,
                       GLenum primitive) {
    glUniform1i(frame_uniform(frame, "is_on_top"), !glIsEnabled(GL_DEPTH_TEST));
    glBindVertexArray(list->vertex_array);
    glDrawArrays(primitive, (GLint)group.first, (GLsizei)group.count);
    frame->draw_count++;
}

void strokes_draw(const stroke_list *list, scene_frame *frame, stroke_group group,
                  stroke_style style) {
    if (!group.count || !frame_use(frame, PROGRAM_STROKE, 0))
        return;
    colour ink = style.ink ? *style.ink : (colour){0};
    glUniform4f(frame_uniform(frame, "ink"), ink.r, ink.g, ink.b, style.ink ? 1 : 0);
    glUniform2f(frame_uniform(frame, "stroke_width"), (float)style.units, (float)style.metres);
    glUniform2f(frame_uniform(frame, "stroke_lift"), (float)style.lift_units,
                (float)style.lift_metres);
    glUniform1i(frame_uniform(frame, "round_ends"), style.ends == ENDS_ROUND);
    draw_group(list, frame, group, GL_LINES);
}

void strokes_fill(const stroke_list *list, scene_frame *frame, stroke_group group) {
    if (group.count && frame_use(frame, PROGRAM_FILL, 0))
        draw_group(list, frame, group, GL_TRIANGLES);
}

void strokes_free(stroke_list *list) {
    mirror_free(&list->vertices);
    glDeleteVertexArrays(1, &list->vertex_array);
}
