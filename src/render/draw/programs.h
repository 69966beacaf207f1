/* The shader programs. Each comes in variants, so that a software renderer runs no code that a
 * frame has no use for. A variant is built when it is first used. */
#ifndef RENDER_DRAW_PROGRAMS_H
#define RENDER_DRAW_PROGRAMS_H

#include "gpu/layout.h"

typedef enum program_kind {
    PROGRAM_SURFACE,
    PROGRAM_WIREFRAME,
    PROGRAM_HAIRLINE,
    PROGRAM_NORMALS,
    PROGRAM_STROKE,
    PROGRAM_FILL,
    PROGRAM_LAND,
    PROGRAM_MODEL,
    PROGRAM_BACKDROP,
    PROGRAM_COMPOSE,
    PROGRAM_COUNT
} program_kind;

/* Flags. Each defines the last word of its name in the shaders. */
enum {
    VARIANT_FULL = 1 << 0,    /* quality */
    VARIANT_CASTER = 1 << 1,  /* depth alone, as the sun sees it */
    VARIANT_RICH = 1 << 2,    /* a surface with textures, a colouring, sections or the band */
    VARIANT_PICTURE = 1 << 3, /* there is one on the ground */
    VARIANT_LAND = 1 << 4,    /* there is a landscape */
    VARIANT_SIDE = 1 << 5,    /* view */
    VARIANT_SHADOWS = 1 << 6, /* there are shadow maps */
    VARIANT_COUNT = 1 << 7
};

/* Every program finds each texture at the same unit. The first five are a track's tables. */
typedef enum texture_unit {
    UNIT_OWNERS,
    UNIT_PATHS,
    UNIT_CHUNKS,
    UNIT_STYLES,
    UNIT_VALUES,
    UNIT_BAND,
    UNIT_MATERIALS,
    UNIT_PICTURE,
    UNIT_NOISE,
    UNIT_SHADOW_MAPS,
    UNIT_LAND_DEPTH,
    UNIT_BACKDROP,
    UNIT_LAYER,
    UNIT_COUNT
} texture_unit;

enum { FRAME_BINDING = 0 }; /* of the uniform block that all share */

/* Starts as zeros. */
typedef struct program_set {
    GLuint built[PROGRAM_COUNT][VARIANT_COUNT];
} program_set;

/* Flags that mean nothing to this kind are ignored. Returns 0 if it cannot be built. */
GLuint programs_find(program_set *set, program_kind kind, unsigned variant, trk_error *error);

void programs_free(program_set *set);

static inline void bind_texture(texture_unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture);
}

/* Points an attribute of the bound vertex array into the bound buffer. Bytes count as shares of 1.
 */
static inline void set_attribute(GLuint index, GLint size, GLenum type, size_t stride,
                                 size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, size, type, type != GL_FLOAT, (GLsizei)stride, gpu_offset(offset));
}

#endif
