/* The files and the variants of each program. */
#include "render/draw/programs.h"

#include <stdio.h>

#include "base/array.h"
#include "gpu/shader.h"
#include "render/detail/draw_list.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

typedef struct program_source {
    const char *vertex, *geometry, *fragment;
    unsigned variants; /* besides FULL */
    const char *defines;
} program_source;

enum { SOLID = VARIANT_CASTER | VARIANT_SHADOWS };

static const program_source sources[PROGRAM_COUNT] = {
    [PROGRAM_SURFACE] = {"track.vert", NULL, "track.frag", SOLID | VARIANT_RICH, ""},
    [PROGRAM_WIREFRAME] = {"track.vert", "wireframe.geom", "wireframe.frag", 0, ""},
    [PROGRAM_HAIRLINE] = {"track.vert", "stroke.geom", "paint.frag", 0,
                          "#define STROKE\n#define HAIRLINE " TEXT_OF(HAIRLINE_BELOW_UNITS)},
    [PROGRAM_NORMALS] = {"track.vert", "stroke.geom", "paint.frag", 0,
                         "#define STROKE\n#define NORMALS"},
    [PROGRAM_STROKE] = {"stroke.vert", "stroke.geom", "paint.frag", 0, "#define STROKE"},
    [PROGRAM_FILL] = {"stroke.vert", NULL, "paint.frag", 0, ""},
    [PROGRAM_LAND] = {"land.vert", NULL, "land.frag", SOLID | VARIANT_PICTURE, ""},
    [PROGRAM_MODEL] = {"model.vert", NULL, "model.frag", SOLID, ""},
    [PROGRAM_BACKDROP] = {"backdrop.vert", NULL, "backdrop.frag",
                          VARIANT_SHADOWS | VARIANT_PICTURE | VARIANT_LAND | VARIANT_SIDE, ""},
    [PROGRAM_COMPOSE] = {"backdrop.vert", NULL, "compose.frag", 0, ""},
};

static const char *const variant_names[] = {"FULL", "CASTER", "RICH",   "PICTURE",
                                            "LAND", "SIDE",   "SHADOWS"};

static const char *const sampler_names[UNIT_COUNT] = {
    [UNIT_OWNERS] = "owners",         [UNIT_PATHS] = "paths",
    [UNIT_CHUNKS] = "chunks",         [UNIT_STYLES] = "styles",
    [UNIT_VALUES] = "values",         [UNIT_BAND] = "band_colours",
    [UNIT_MATERIALS] = "textures",    [UNIT_PICTURE] = "picture",
    [UNIT_NOISE] = "noise",           [UNIT_SHADOW_MAPS] = "shadow_maps",
    [UNIT_LAND_DEPTH] = "land_depth", [UNIT_BACKDROP] = "backdrop",
    [UNIT_LAYER] = "layer",
};

static GLuint build(const program_source *source, unsigned variant, trk_error *error) {
    char defines[256];
    snprintf(defines, sizeof defines, "%s\n", source->defines);
    for (size_t i = 0; i < COUNT_OF(variant_names); i++) {
        size_t used = strlen(defines);
        if (variant & 1U << i)
            snprintf(defines + used, sizeof defines - used, "#define %s\n", variant_names[i]);
    }
    gpu_program_desc desc = {source->vertex,
                             source->geometry,
                             variant & VARIANT_CASTER ? NULL : source->fragment,
                             .defines = defines,
                             .common = "frame.glsl",
                             .fragment_common = "light.glsl"};
    GLuint program = gpu_program_build(&desc, error);
    if (!program)
        return 0;
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), FRAME_BINDING);
    glUseProgram(program);
    for (GLint unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(program, sampler_names[unit]), unit);
    return program;
}

GLuint programs_find(program_set *set, program_kind kind, unsigned variant, trk_error *error) {
    variant &= variant & VARIANT_CASTER ? VARIANT_CASTER : sources[kind].variants | VARIANT_FULL;
    /* With a landscape, the plain lies beyond every shadow map. */
    if (kind == PROGRAM_BACKDROP && variant & VARIANT_LAND)
        variant &= ~(unsigned)VARIANT_SHADOWS;
    if (!set->built[kind][variant])
        set->built[kind][variant] = build(&sources[kind], variant, error);
    return set->built[kind][variant];
}

void programs_free(program_set *set) {
    glUseProgram(0);
    for (int kind = 0; kind < PROGRAM_COUNT; kind++)
        for (int variant = 0; variant < VARIANT_COUNT; variant++)
            glDeleteProgram(set->built[kind][variant]);
}
