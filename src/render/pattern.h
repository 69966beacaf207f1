/* The indices that all of a mesh's chunks share, at every level of detail. It makes no GL call. */
#ifndef RENDER_PATTERN_H
#define RENDER_PATTERN_H

#include "render/survey.h"

/* Where one kind of primitive lies among the indices. A chunk is drawn as the beginning of its
 * level's run, then one short step to its last section. */
typedef struct pattern {
    size_t step_indices; /* between two sections */
    size_t levels[LEVEL_COUNT];
    size_t short_steps; /* single steps, over 1, 2, 3... sections */
} pattern;

typedef struct pattern_set {
    pattern surface; /* triangles */
    pattern spine;   /* lines with adjacency: the outermost two columns of each section */
    size_t caps;     /* where the start chunk's caps go; the end chunk's are cap_room later */
    size_t cap_room;
    size_t cap_counts[2]; /* for whoever writes the caps to set */
    size_t index_count;   /* of all this */
    double overhang;      /* metres by which the profile may be wider or higher than the track */
} pattern_set;

/* Returns the indices, for the caller to free, or NULL if memory runs out. The mesh must not be
 * empty. */
uint16_t *pattern_build(const trk_mesh *mesh, pattern_set *set);

#endif
