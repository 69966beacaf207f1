/* The indices that join two sections of a mesh, whichever they are. It makes no GL call. */
#ifndef RENDER_PATTERN_H
#define RENDER_PATTERN_H

#include <trackmesh/mesh.h>

enum { SPINE_INDICES = 4 };

/* Indices below column_count are of the first section, and the rest of the second. */
typedef struct pattern {
    uint16_t *surface; /* triangles; for the owner to free */
    size_t surface_count;
    uint16_t spine[SPINE_INDICES]; /* a line with adjacency: each section's outermost columns */
} pattern;

/* The mesh must not be empty. Returns false if memory runs out. */
bool pattern_create(pattern *step, const trk_mesh *mesh);

#endif
