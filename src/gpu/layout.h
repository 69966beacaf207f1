/* The vertex layouts, as attributes of a vertex shader. */
#ifndef GPU_LAYOUT_H
#define GPU_LAYOUT_H

#include <glad/gl.h>
#include <trackmesh/emit.h>

/* Attribute locations. Packed values arrive as the whole numbers that are stored, so the shader
 * normalises the normal, and scales u and v as trk_packed_vertex describes. */
enum {
    GPU_ATTRIBUTE_POSITION, /* vec3 */
    GPU_ATTRIBUTE_NORMAL,   /* vec3 */
    GPU_ATTRIBUTE_U,        /* float */
    GPU_ATTRIBUTE_V,        /* float */
    GPU_ATTRIBUTE_COUNT
};

size_t gpu_vertex_bytes(trk_layout layout);

/* Points the attributes of the bound vertex array at the vertices from `offset` in `buffer`. */
void gpu_set_attributes(GLuint buffer, size_t offset, trk_layout layout);

/* An offset into a bound buffer, as the pointer that OpenGL takes it for. */
static inline const void *gpu_offset(size_t bytes) {
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

#endif
