/* Emitting: expanding a mesh's sections into vertices and indices, in memory that the caller owns.
 * Nothing is read back from it, so it may be mapped GPU memory. */
#ifndef TRACKMESH_EMIT_H
#define TRACKMESH_EMIT_H

#include <trackmesh/mesh.h>

typedef enum trk_layout {
    TRK_LAYOUT_STANDARD, /* trk_vertex */
    TRK_LAYOUT_PACKED    /* trk_packed_vertex */
} trk_layout;

typedef struct trk_vertex {
    float position[3]; /* from the chunk's origin */
    float normal[3];
    float u; /* across the profile */
    float v; /* metres from the chunk's start */
} trk_vertex;

#define TRK_PACKED_NORMAL_SCALE 511
#define TRK_PACKED_U_SCALE 16384
#define TRK_PACKED_V_SCALE 65535

/* The same positions in 20 bytes. The other values are scaled, and rounded to the nearest. */
typedef struct trk_packed_vertex {
    float position[3];
    uint32_t normal; /* signed x, y, z of 10 bits each from bit 0: GL_INT_2_10_10_10_REV */
    int16_t u;
    uint16_t v; /* as a share of the chunk's length */
} trk_packed_vertex;

/* A buffer of slots, each of slot_vertices vertices. Chunks outside its slots are left out. */
typedef struct trk_target {
    void *vertices;    /* where slot `first_slot` starts */
    size_t first_slot; /* for a part of a larger buffer */
    size_t slot_count;
    /* Optional: the revision that each slot holds, from `first_slot` on, and 0 at first. Only the
     * chunks that differ are written, and their entries are brought up to date. */
    uint64_t *revisions;
    /* Optional: a revision of the mesh that the buffer holds in full. Only later chunks are looked
     * at, so a small edit costs the same on any track. */
    uint64_t since;
    trk_layout layout;
    bool mapped; /* GPU memory: write past the cache however small the job is */
} trk_target;

/* Writes chunks into their slots, on the mesh's threads. Returns the number of vertices written. */
TRK_API size_t trk_mesh_emit(trk_mesh *mesh, const trk_target *target);

/* trk_mesh_update and trk_mesh_emit in one pass, which is faster: each chunk is emitted while it is
 * in cache. If slot_count then exceeds the target's, grow the buffer and emit the rest. */
TRK_API bool trk_mesh_update_and_emit(trk_mesh *mesh, const trk_target *target, trk_error *error);

/* Writes one chunk's vertices. Returns their number, or 0 if no chunk has this id. */
TRK_API size_t trk_mesh_emit_chunk(const trk_mesh *mesh, uint32_t id, trk_layout layout,
                                   void *vertices);

/* Writes one chunk's triangles, counter-clockwise from outside, and returns the number of indices.
 * A `stride` above 1 is a coarser level of detail: it uses every stride-th section and the last. */
TRK_API size_t trk_mesh_emit_indices(const trk_mesh *mesh, uint32_t id, uint32_t stride,
                                     uint16_t *indices);

#endif
