/* A chunk as it really is. Its triangles start from the vertices that the core emits:
 *
 * - an absent part is a choice of indices, with a cap at each end;
 * - a twisted quad gets more vertices across its deck;
 * - a ramp gets rows of its own, which are raised;
 * - a piece of a junction is copied in, in place of the quads that it covers.
 *
 * A meshed track keeps the patch of each chunk that has parts absent, a ramp or a piece. Any other
 * chunk is drawn as the core emits it, and goes through the same code when it is welded. */
#ifndef TRACK_SURFACE_PATCH_H
#define TRACK_SURFACE_PATCH_H

#include "track/surface/height.h"

enum { MAX_CHUNK_QUADS = 256 };

/* What a chunk's triangles are made from, beside its vertices. Each array has a value for the quad
 * before the chunk, then those of its own, and then one for the quad after it. */
typedef struct chunk_plan {
    const trk_mesh *mesh;
    const cross_section *section;
    chunk_edges edges;
    uint32_t absent[MAX_CHUNK_QUADS + 2];
    float creases[MAX_CHUNK_QUADS + 2];
    const road *on;             /* NULL if there are no approaches */
    const approach *approaches; /* in order; only the first and the last have their ramps */
    size_t approach_count;
    double tolerance; /* sections are left out where that moves the surface by less than this */
    bool needs_bounds;
} chunk_plan;

/* A plan of the plain chunk, but for its own quads' creases. Those of the two beside it decide how
 * many strips its first and last rows have, so that they are the same as its neighbours'. */
void tm_plan_chunk(chunk_plan *plan, const trk_mesh *mesh, const cross_section *section,
                   uint32_t id);

/* A hash of the chunk's revision and of the plan's values for the quads beside it. */
uint64_t tm_plan_signature(const chunk_plan *plan);

/* Finds the creases, and returns whether the deck needs any strips. */
bool tm_plan_creases(chunk_plan *plan);

/* How many strips the deck has at a section, away from any junction, once the creases are found. */
uint32_t tm_plan_strips(const chunk_plan *plan, uint32_t section);

/* Gives a patch the chunk's own vertices and no others, unless it has them. Returns false if memory
 * runs out. */
bool tm_patch_start(patch *made, const trk_mesh *mesh, uint32_t id);

/* Makes the triangles of a patch that has been started. Returns false if memory runs out. */
bool tm_patch_build(patch *made, const chunk_plan *plan);

/* The same for one that was built from a plan of the same signature. Only the submeshes whose
 * junctions differ are made again. Their old vertices stay, unused. */
bool tm_patch_amend(patch *made, const chunk_plan *plan);

void tm_patch_free(patch *own);

/* ---- Those that are kept; in patches.c ---- */

/* The chunk's own vertices, which its patch holds; or NULL if memory runs out. */
const trk_vertex *tm_chunk_vertices(trk_meshed *meshed, road *on, uint32_t id);

/* The parts that `count` quads of a chunk lack. The meshed track must be up to date. */
void tm_absent_in_quads(const trk_meshed *meshed, const road *on, uint32_t id, uint32_t first,
                        uint32_t count, uint32_t *absent);

/* Whether any quad of a chunk lacks a part. */
bool tm_lacks_parts(const trk_meshed *meshed, const road *on, const chunk_edges *edges);

/* Makes the patch of a road's chunk again, with a tolerance. Returns false if memory runs out. */
bool tm_patch_coarsely(patch *made, const trk_meshed *meshed, const road *on, chunk_plan *plan);

/* Redoes those of a touched road's patches that no longer fit it, and says whether there were any.
 * Returns false if memory runs out. */
bool tm_patches_update(trk_meshed *meshed, road *on, bool *changed);

void tm_patches_free(surface *all, road *on, const trk_allocator *allocator);

#endif
