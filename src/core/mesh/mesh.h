/* The inside of a mesh: one part for each job.
 *
 *   knots ──update──▶ spans ──sweep──▶ chunks ──emit──▶ vertices
 *                                        └── tree ──▶ picks and track coordinates */
#ifndef CORE_MESH_MESH_H
#define CORE_MESH_MESH_H

#include "core/path/edits.h"
#include "core/repair/repair.h"
#include "platform/pool.h"

/* What the frames of the last update were like. They decide how far the next one's edits reach. */
struct frame_history {
    bool has_own_frames; /* some span may not be level and upright */
    bool has_half_twist; /* a loop needed one to close the right way up */
    bool has_pins;
};

/* The memory of an update, kept so that the next small one need not allocate. */
struct scratch {
    struct span_store old_spans; /* those that it replaces, until it can no longer fail */
    struct packed_chunk *plans;
    uint32_t *ids; /* room for every slot */
    size_t plan_capacity, id_capacity;
};

/* A chunk that an update is going to build. */
struct packed_chunk {
    struct chunk *chunk;
    uint32_t first_span;
    struct chunk_content content;
    uint32_t span_flags; /* that any of its spans has */
    float length;        /* at most */
};

struct trk_mesh {
    struct mesh_settings settings;
    struct tree tree;
    struct span_store spans;
    struct chunk_storage chunks;
    uint64_t revision;

    struct edits edits;
    struct frame_history frames;
    struct repair_state repairs;
    struct scratch scratch;
    struct pool pool; /* which has the host */
};

static inline const trk_allocator *mesh_allocator(const trk_mesh *mesh) {
    return &mesh->pool.host.allocator;
}

/* A section for each quad and one more, and two caps. */
static inline uint32_t mesh_slot_vertices(const trk_mesh *mesh) {
    const struct profile *profile = &mesh->settings.profile;
    return profile->column_count * (CHUNK_QUADS + (profile->cap_index_count ? 3U : 1U));
}

static inline bool mesh_has_caps(const trk_mesh *mesh) {
    return mesh->settings.profile.cap_index_count && !mesh->tree.closed;
}

static inline size_t mesh_vertices_for(const trk_mesh *mesh, size_t quads) {
    return quads ? (quads + 1 + (mesh_has_caps(mesh) ? 2 : 0)) * mesh->settings.profile.column_count
                 : 0;
}

static inline bool chunk_has_cap(const trk_mesh *mesh, const struct chunk *chunk, bool at_end) {
    return mesh_has_caps(mesh) && !(at_end ? chunk->next : chunk->previous);
}

static inline uint32_t chunk_vertex_count(const trk_mesh *mesh, const struct chunk *chunk) {
    uint32_t rows = chunk->content.quad_count + 1 + chunk_has_cap(mesh, chunk, false) +
                    chunk_has_cap(mesh, chunk, true);
    return rows * mesh->settings.profile.column_count;
}

/* An empty mesh that follows no path yet. Errors: those of trk_mesh_create. */
trk_mesh *tm_mesh_create_empty(const struct trk_path *path, const trk_mesh_desc *desc,
                               trk_error *error);

/* Checks every invariant of a mesh, in time that grows with it. Returns the first that is broken,
 * in words, or NULL. It is for tests and fuzzers. */
const char *tm_mesh_find_fault(const trk_mesh *mesh);

#endif
