/* The materials of an exported mesh, with their textures, and how those lie along a path.
 *
 * Each path's profile has materials of its own. Those that are the same become one look, and
 * different ones that share a name are numbered apart. */
#ifndef IO_WRITE_LOOKS_H
#define IO_WRITE_LOOKS_H

#include <math.h>
#include <string.h>

#include "io/write/bytes.h"
#include "io/write/writing.h"

enum { MAX_LOOKS = 4096 };

typedef struct look {
    const trk_material *material;
    bool painted_kerbs;   /* as a ribbon has */
    char *name;           /* UTF-8, and no other look's, even as a file's name */
    byte_list picture;    /* empty for a plain colour */
    bool is_jpeg;         /* or else PNG */
    double repeats_per_v; /* of the picture, along the first path that has the look */
} look;

/* Starts as zeros. */
typedef struct look_list {
    look *items;
    size_t count, capacity;
} look_list;

/* The index of the look of one of a path's materials. It is added if it is new. Errors: INPUT or
 * LIMIT for a texture's file, LIMIT, MEMORY. */
bool tm_looks_find(look_list *looks, const writing *to, size_t path, uint8_t material,
                   size_t *index);

/* The same for a material that is no path's, and that outlives the list. */
bool tm_looks_find_plain(look_list *looks, const writing *to, const trk_material *material,
                         size_t *index);

void tm_looks_free(look_list *looks, const trk_allocator *allocator);

/* The metres of a path that one unit of v covers in GLB, and that one picture covers. */
double tm_v_unit(const writing *to, size_t path);
double tm_cycle_length(const writing *to, size_t path);

/* A byte of a look's name, as it is safe in MTL and in a file's name. */
static inline char made_plain(char c) {
    return (char)((unsigned char)c > ' ' && !strchr("#\\/:*?\"<>|\x7f", c) ? c : '_');
}

static inline bool has_edge_lines(const trk_material *material) {
    return material->pattern == TRK_PATTERN_ROAD || material->pattern == TRK_PATTERN_EDGES;
}

/* A material's colour as light, which is how both formats give it. */
static inline trk_vec3 linear_colour(const trk_material *material) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        double c = material->colour[i];
        parts[i] = c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);
    }
    return (trk_vec3){parts[0], parts[1], parts[2]};
}

/* In textures.c. Both fill in the look's picture. */
bool tm_look_paint(look *painted, trk_error *error);
bool tm_look_load(look *loaded, const char *textures_from, trk_error *error);

#endif
