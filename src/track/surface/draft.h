/* A patch while it is being made: triangles come in one by one, and equal vertices are shared. */
#ifndef TRACK_SURFACE_DRAFT_H
#define TRACK_SURFACE_DRAFT_H

#include <trackmesh/patch.h>

enum { MAX_PATCH_TRIANGLES = 4000000 };

typedef struct draft_vertex {
    trk_vertex vertex;
    uint32_t material;
} draft_vertex;

/* Starts as zeros, but for the allocator. */
typedef struct patch_draft {
    const trk_allocator *allocator;
    draft_vertex *vertices;
    uint32_t *indices;
    uint32_t *slots; /* a hash table of 1 + a vertex's index */
    size_t vertex_count, index_count, slot_count;
    size_t vertex_capacity, index_capacity;
    trk_status status; /* once it is not OK, nothing more is added */
} patch_draft;

void tm_patch_draft_clear(patch_draft *draft);
void tm_patch_draft_free(patch_draft *draft);

/* Leaves out a triangle that has two corners at one place. */
void tm_patch_draft_add(patch_draft *draft, const trk_vertex corners[3], uint8_t material);

/* The patch in one block, without a revision, or NULL if memory runs out. */
trk_patch *tm_patch_draft_finish(const patch_draft *draft, trk_vec3 origin);

size_t tm_patch_bytes(const trk_patch *patch);

/* Whether two patches, which may be NULL, have the same triangles. */
bool tm_patches_equal(const trk_patch *a, const trk_patch *b);

#endif
