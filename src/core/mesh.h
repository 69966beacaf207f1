/* The inside of a mesh. */
#ifndef CORE_MESH_H
#define CORE_MESH_H

#include "core/edits.h"
#include "core/kernel/kernel.h"
#include "core/repair.h"
#include "platform/pool.h"

/* What a mesh resolves from its options and the first knots that it sees. */
struct scale {
    double typical_width, max_error;
    double step;   /* of the lattice; 0 until resolved. It grows only if a knot would not fit. */
    double widest; /* of any span since the last full rebuild */
};

/* The memory of an update, kept so that the next one need not allocate. */
struct workspace {
    struct span *spans;
    struct batch *batches;
    struct chunk_plan *plans;
    uint32_t *ids; /* room for every slot */
    size_t span_capacity, batch_capacity, plan_capacity, id_capacity;
};

struct trk_mesh {
    const struct kernel *kernel;
    struct tree tree;
    struct scale scale;
    struct span *spans; /* one for each knot */
    size_t span_count, span_capacity;
    struct repairs repairs;
    uint64_t revision;
    bool closed;
    bool framed;   /* some span may not be level and upright */
    bool forced;   /* a loop needed a half twist to close the right way up */
    bool had_pins; /* at the last update */

    /* By id. A chunk keeps its memory while its slot is unused. */
    struct chunk **chunks;
    uint64_t *revisions;
    size_t slot_count, allocated_count, chunk_capacity, revision_capacity;
    struct chunk *unused; /* linked by `next` */
    void **blocks;        /* that hold the chunks */
    size_t block_count, block_capacity;

    uint32_t subdivisions;
    struct profile profile;
    struct edits edits;
    struct workspace workspace;
    struct pool pool;
};

static inline size_t mesh_plane_floats(const trk_mesh *mesh) {
    return mesh->profile.ribbon ? RIBBON_FLOATS : PROFILE_FLOATS;
}

static inline size_t mesh_chunk_bytes(const trk_mesh *mesh) {
    return sizeof(struct chunk) + mesh_plane_floats(mesh) * sizeof(float);
}

/* A section for each quad and one more, and two caps. */
static inline uint32_t mesh_slot_vertices(const trk_mesh *mesh) {
    return mesh->profile.column_count * (CHUNK_QUADS + (mesh->profile.cap_index_count ? 3U : 1U));
}

static inline bool mesh_has_caps(const trk_mesh *mesh) {
    return mesh->profile.cap_index_count && !mesh->closed;
}

static inline bool chunk_has_cap(const trk_mesh *mesh, const struct chunk *chunk, bool at_end) {
    return mesh_has_caps(mesh) && !(at_end ? chunk->next : chunk->previous);
}

static inline uint32_t chunk_vertex_count(const trk_mesh *mesh, const struct chunk *chunk) {
    uint32_t rows = chunk->quad_count + 1 + chunk_has_cap(mesh, chunk, false) +
                    chunk_has_cap(mesh, chunk, true);
    return rows * mesh->profile.column_count;
}

/* Returns NULL if no chunk has this id. */
static inline const struct chunk *mesh_chunk(const trk_mesh *mesh, uint32_t id) {
    return id < mesh->slot_count && mesh->revisions[id] ? mesh->chunks[id] : NULL;
}

/* The neighbour along the path, across a loop's seam too. */
static inline struct chunk *chunk_beside(const trk_mesh *mesh, const struct chunk *chunk,
                                         bool forwards) {
    struct chunk *beside = forwards ? chunk->next : chunk->previous;
    return beside || !mesh->closed ? beside : forwards ? mesh->tree.first : mesh->tree.last;
}

/* The edges as they are drawn, with their folds repaired. */
static inline const float *chunk_edges(const trk_mesh *mesh, const struct chunk *chunk) {
    return chunk->repair == NO_REPAIR ? chunk->planes + PLANE_EDGES
                                      : repair_at(&mesh->repairs, chunk->repair)->edges;
}

/* A triangle of the driving surface, by its number within the chunk. */
static inline void chunk_triangle(const trk_mesh *mesh, const struct chunk *chunk,
                                  uint32_t triangle, trk_vec3 corners[3]) {
    const float *left = chunk_edges(mesh, chunk), *right = left + VECTOR_FLOATS;
    uint32_t quad = triangle / 2, odd = triangle % 2;
    corners[0] = v3_add(chunk->origin, planes_get(odd ? right : left, quad));
    corners[1] = v3_add(chunk->origin, planes_get(right, quad + odd));
    corners[2] = v3_add(chunk->origin, planes_get(left, quad + 1));
}

#define NO_SPAN SIZE_MAX

/* The nearest live span beside `index`, or NO_SPAN past an open end. There must be a live one. */
static inline size_t mesh_live_span(const trk_mesh *mesh, size_t index, bool forwards) {
    do {
        size_t last = mesh->span_count - 1;
        if (index == (forwards ? last : 0) && !mesh->closed)
            return NO_SPAN;
        index = forwards ? (index == last ? 0 : index + 1) : (index ? index - 1 : last);
    } while (!mesh->spans[index].steps);
    return index;
}

#endif
