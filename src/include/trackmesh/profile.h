/* Profiles: the cross-sections that a mesh sweeps along its path. */
#ifndef TRACKMESH_PROFILE_H
#define TRACKMESH_PROFILE_H

#include <trackmesh/base.h>

#define TRK_MAX_PROFILE_POINTS 64 /* over all outlines */
#define TRK_MAX_PROFILE_PARTS 32
#define TRK_MAX_MATERIALS 64 /* of one profile, the built-in ones included */

typedef enum trk_profile_kind {
    TRK_PROFILE_RIBBON, /* the driving surface alone; u is 0 on the left and 1 on the right */
    TRK_PROFILE_ROAD,   /* with kerbs (u to -0.1 and 1.1) and a thickness (u beyond those) */
    TRK_PROFILE_TUBE,   /* as wide as the track */
    TRK_PROFILE_RAILS,  /* a rail along each edge, and a spine under the centre */
    TRK_PROFILE_CUSTOM, /* further built-in kinds follow it */
    TRK_PROFILE_CIRCUIT /* with low kerbs that a car can ride, and verges (u to -0.22 and 1.22) */
} trk_profile_kind;

/* The line that a profile point follows. */
typedef enum trk_anchor { TRK_ANCHOR_CENTRE, TRK_ANCHOR_LEFT, TRK_ANCHOR_RIGHT } trk_anchor;

typedef struct trk_profile_point {
    trk_anchor anchor;
    bool smooth;   /* one normal here, not one for each side */
    double across; /* from the anchor, positive to the left */
    double up;
} trk_profile_point;

/* The numbers of the materials that every profile has. A circuit's "grass" follows, and then a
 * profile's own, in the order of its list. */
enum {
    TRK_MATERIAL_ASPHALT,
    TRK_MATERIAL_KERB,
    TRK_MATERIAL_CONCRETE,
    TRK_MATERIAL_STEEL,
    TRK_BUILT_IN_MATERIALS
};

/* What is painted in white over a material's colour. */
typedef enum trk_pattern {
    TRK_PATTERN_PLAIN,
    TRK_PATTERN_ROAD,    /* lines near u = 0 and u = 1, and dashes at u = 0.5 */
    TRK_PATTERN_STRIPES, /* of equal length along the track, as on a kerb */
    TRK_PATTERN_JOINTS,  /* a thin, faint band now and then */
    TRK_PATTERN_EDGES    /* the lines of a road without its dashes, as on a race track */
} trk_pattern;

typedef struct trk_material {
    const char *name;
    const char *texture; /* optional: a PNG or JPEG file, which covers the colour and pattern */
    double colour[3];    /* sRGB, from 0 to 1 */
    trk_pattern pattern;
    bool metal;
    /* Reading sets this for a texture that is under neither the folder of the file that was opened
     * nor the working folder. An export refuses it, unless it is under `textures_from`. */
    bool texture_is_outside;
    const char *user_keys; /* optional: see track.h */
} trk_material;

/* What an outline is like from one of its points to the next. */
typedef struct trk_edge {
    /* The name of one of the profile's materials, or of a built-in one. NULL is "asphalt" on the
     * driving surface, and "concrete" elsewhere. */
    const char *material;
    const char *part; /* optional: the name of a part, which a knot can leave out of its span */
    double u[2];      /* at the edge's start and end, from -2 to 2; both 0 is automatic */
} trk_edge;

/* Listed from left to right, an open outline faces up. A closed one faces outwards either way, and
 * is capped at the ends of an open path. Automatic u runs from 0 to 1 along each run of edges that
 * name one material, or none. */
typedef struct trk_outline {
    const trk_profile_point *points;
    size_t point_count; /* at least 2, or 3 if closed */
    bool closed;
    const trk_edge *edges; /* optional: one for each edge */
} trk_outline;

typedef struct trk_profile {
    trk_profile_kind kind;
    const trk_outline *outlines; /* for TRK_PROFILE_CUSTOM */
    size_t outline_count;
    /* Optional, for any kind. One that has a built-in material's name takes its place. */
    const trk_material *materials;
    size_t material_count;
} trk_profile;

/* Every function that takes a profile and can fail makes this check. Errors: INPUT, LIMIT. */
TRK_API bool trk_profile_check(const trk_profile *profile, trk_error *error);

/* The name of a kind, such as "road" or "custom", or NULL past the last. The text is static. */
TRK_API const char *trk_profile_name(trk_profile_kind kind);

/* The material of this number in a valid profile, or NULL past the last. It is static, or one of
 * the profile's own. */
TRK_API const trk_material *trk_profile_material(const trk_profile *profile, size_t number);

/* The name of a valid profile's part, or NULL past the last. Parts are numbered from 0 as they
 * first appear. A road and a circuit have "left_kerb" and "right_kerb", and rails have "left_rail",
 * "right_rail" and "spine". */
TRK_API const char *trk_profile_part(const trk_profile *profile, size_t number);

#endif
