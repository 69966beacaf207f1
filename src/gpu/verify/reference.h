/* What the vertex stage should fetch, and comparing that with what it did. Makes no GL call. */
#ifndef GPU_VERIFY_REFERENCE_H
#define GPU_VERIFY_REFERENCE_H

#include <trackmesh/emit.h>

enum { GPU_FETCH_VALUES = 8 };

/* One corner of one triangle, as shaders/probe.vert passes it on. */
typedef struct gpu_fetch {
    float values[GPU_FETCH_VALUES]; /* position, normal, u and v; packed ones are whole numbers */
    uint32_t vertex;                /* gl_VertexID */
} gpu_fetch;

/* The fetches of a series of frames of one mesh. Starts as zeros but for the layout. */
typedef struct gpu_reference {
    trk_layout layout;
    gpu_fetch *fetches;
    size_t count, capacity;
    size_t *frame_ends; /* counts of fetches */
    size_t frame_count, frame_capacity;
    uint32_t slot_vertices;
    double lattice_step;
} gpu_reference;

/* Adds a frame that draws the mesh as it is, but only the chunks that fit within `limit` fetches.
 */
bool gpu_reference_add(gpu_reference *reference, const trk_mesh *mesh, size_t limit,
                       trk_error *error);

/* Returns the number of wrong fetches, and describes the first in `first`. Values must be equal or,
 * if `approximate`, within the bounds of a strategy that does its own arithmetic. */
size_t gpu_reference_compare(const gpu_reference *reference, const gpu_fetch *fetches,
                             bool approximate, trk_error *first);

void gpu_reference_free(gpu_reference *reference);

#endif
