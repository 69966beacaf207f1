/* The profiles of a scene as they are drawn: how two sections are joined, and with what material.
 *
 * Thousands of roads have a few profiles between them, so each is kept once. It makes no GL call.
 */
#ifndef RENDER_DETAIL_PROFILES_H
#define RENDER_DETAIL_PROFILES_H

#include <trackmesh/mesh.h>

enum {
    HAIRLINE_INDICES = 4,
    MAX_COLUMNS = 2 * TRK_MAX_PROFILE_POINTS,
    MAX_STEP_INDICES = 6 * TRK_MAX_PROFILE_POINTS
};

/* As in frame.glsl. The lowest bits of a style's `flags` are its trk_pattern. */
enum {
    STYLE_METAL = 1 << 4,
    STYLE_IS_MAIN = 1 << 5, /* of the driving surface: it takes a colouring, and the start line */
    STYLE_PAINTED_KERBS = 1 << 6,
    STYLE_GRASS = 1 << 8,   /* it is shaded as the land is */
    STYLE_TEXTURE_SHIFT = 9 /* from here on: 1 + the number of its texture, or 0 */
};

/* A material as the shader reads it, in one texel. */
typedef struct material_style {
    float colour[3];
    uint32_t flags;
} material_style;

typedef struct drawn_profile {
    uint32_t column_count;
    uint32_t step_index_count;
    /* In these two, indices below column_count are of one section, and the rest of another. */
    uint16_t step[MAX_STEP_INDICES]; /* triangles */
    uint16_t
        hairline[HAIRLINE_INDICES]; /* a line with adjacency: each section's outermost columns */
    uint32_t is_solid;              /* it hides its own back faces */
    float road_u[2];                /* the u where road markings have 0 and 1 */
    uint32_t style_count;
    material_style styles[TRK_MAX_MATERIALS]; /* by material number */
    uint8_t main_material;                    /* what stands for the whole track from afar */
    uint8_t materials[MAX_COLUMNS];           /* of each column */
    uint8_t cap_materials[MAX_COLUMNS];
} drawn_profile;

/* Starts as zeros. */
typedef struct profile_set {
    drawn_profile *profiles;
    size_t count, capacity;
    char **textures; /* the files that their materials name */
    size_t texture_count, texture_capacity;
} profile_set;

/* Finds the number of the profile that `mesh` was made with, adding it if it is new. The mesh must
 * not be empty, and `indices` has room for one of its chunks. Returns false if memory runs out. */
bool profile_set_find(profile_set *set, const trk_mesh *mesh, const trk_profile *profile,
                      uint16_t *indices, uint32_t *number);

void profile_set_free(profile_set *set);

#endif
