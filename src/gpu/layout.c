/* The attribute formats of each layout. */
#include "gpu/layout.h"

typedef struct attribute_format {
    GLint components;
    GLenum type;
    size_t offset;
} attribute_format;

/* None is normalised by OpenGL, whose rule for signed values changed in version 4.2. */
static const attribute_format formats[][GPU_ATTRIBUTE_COUNT] = {
    [TRK_LAYOUT_STANDARD] = {{3, GL_FLOAT, offsetof(trk_vertex, position)},
                             {3, GL_FLOAT, offsetof(trk_vertex, normal)},
                             {1, GL_FLOAT, offsetof(trk_vertex, u)},
                             {1, GL_FLOAT, offsetof(trk_vertex, v)}},
    [TRK_LAYOUT_PACKED] = {{3, GL_FLOAT, offsetof(trk_packed_vertex, position)},
                           {4, GL_INT_2_10_10_10_REV, offsetof(trk_packed_vertex, normal)},
                           {1, GL_SHORT, offsetof(trk_packed_vertex, u)},
                           {1, GL_UNSIGNED_SHORT, offsetof(trk_packed_vertex, v)}},
};

size_t gpu_vertex_bytes(trk_layout layout) {
    return layout == TRK_LAYOUT_PACKED ? sizeof(trk_packed_vertex) : sizeof(trk_vertex);
}

void gpu_set_attributes(GLuint buffer, size_t offset, trk_layout layout) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (GLuint i = 0; i < GPU_ATTRIBUTE_COUNT; i++) {
        const attribute_format *format = &formats[layout][i];
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, format->components, format->type, GL_FALSE,
                              (GLsizei)gpu_vertex_bytes(layout),
                              gpu_offset(offset + format->offset));
    }
}
