/* Meshes: a path cut into sections, and kept in chunks that are rebuilt one by one. */
#ifndef TRACKMESH_MESH_H
#define TRACKMESH_MESH_H

#include <trackmesh/path.h>
#include <trackmesh/profile.h>

#define TRK_MAX_VERTICES 250000000
#define TRK_MAX_THREADS 256

/* The instruction set of the kernels. Results differ between them by a lattice step or two. */
typedef enum trk_isa { TRK_ISA_BEST, TRK_ISA_BASELINE, TRK_ISA_AVX2, TRK_ISA_AVX512 } trk_isa;

typedef struct trk_mesh_desc {
    uint32_t subdivisions; /* steps in every span; 0 subdivides by `max_error` */
    double max_error;      /* 0 is a thousandth of `typical_width` */
    double typical_width;  /* sets the lattice and the size of built-in profiles; 0 is the median
                              width of the first knots that the mesh sees */
    trk_profile profile;
    uint32_t threads; /* 0 is one for each core; they start with the first large job */
    trk_isa isa;
    const trk_host *host; /* NULL is the path's */
} trk_mesh_desc;

typedef struct trk_mesh_info {
    uint64_t revision; /* rises with every update that changes something */
    double length;     /* of the centre line, in 3D */
    size_t section_count;
    /* With the section that two chunks share counted once. Emitting writes it twice, and so writes
     * more than this: size a buffer by slot_count * slot_vertices, or by the chunks' own counts. */
    size_t vertex_count;
    size_t triangle_count; /* of the whole profile, with caps and collapsed ones */
    size_t chunk_count;
    size_t slot_count;      /* every chunk's id is below this; it never falls */
    uint32_t first_chunk;   /* TRK_NO_CHUNK if the mesh is empty */
    uint32_t column_count;  /* vertices in a section; this and the next two never change */
    uint32_t slot_vertices; /* the most vertices that a chunk can have */
    uint32_t slot_indices;  /* the most indices */
    double max_error;       /* 0 with fixed subdivisions */
    double typical_width;
    double lattice_step; /* every position is a multiple of this power of two */
    size_t memory;       /* bytes that the mesh holds, without its path */
    uint32_t threads;
    trk_isa isa;
    trk_vec3 min, max; /* a box round every vertex, not the tightest; zero if the mesh is empty */
} trk_mesh_info;

/* Figures of the driving surface. */
typedef struct trk_measures {
    double plan_length; /* of the centre line, seen from above */
    double area;
    trk_vec3 min, max; /* zero if the mesh is empty */
} trk_measures;

#define TRK_NO_CHUNK UINT32_MAX

/* A run of sections. Its last section is the next chunk's first, at exactly the same place.
 *
 * Section i has the vertices from i * column_count. A ribbon's are the left, then the right. The
 * vertices and indices of caps come last. Without those, the indices of every chunk of a mesh are
 * the beginning of one pattern. */
typedef struct trk_chunk {
    uint64_t revision; /* changes with the vertices; `s` and `first_triangle` may change alone */
    uint32_t next;     /* the next id along the path, or TRK_NO_CHUNK */
    uint32_t section_count;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t cap_index_count; /* how many of the indices belong to caps */
    bool start_cap, end_cap;  /* each adds column_count vertices, in this order */
    trk_vec3 origin;          /* add this to a vertex's position */
    double s;                 /* add this to a vertex's v */
    double length;
    trk_vec3 min, max;     /* a box round every vertex, origin included */
    size_t first_triangle; /* of the driving surface, which has two between each two sections */
} trk_chunk;

typedef struct trk_mesh trk_mesh;

/* Whether this build and this processor can run `isa`. */
TRK_API bool trk_isa_supported(trk_isa isa);

/* Meshes `path`, and follows its splices from now on. `desc` may be NULL. A path of fewer than two
 * distinct points gives an empty mesh. Errors: INPUT for a bad option, LIMIT, MEMORY. */
TRK_API trk_mesh *trk_mesh_create(trk_path *path, const trk_mesh_desc *desc, trk_error *error);

/* The vertex_count that trk_mesh_create would give, without the time and memory that the vertices
 * take. Errors: those of trk_mesh_create. */
TRK_API bool trk_mesh_count_vertices(const trk_path *path, const trk_mesh_desc *desc, size_t *count,
                                     trk_error *error);

/* Accepts NULL. Needs the mesh's path to itself too. */
TRK_API void trk_mesh_destroy(trk_mesh *mesh);

/* Rebuilds the chunks that splices have touched. Until then, the mesh and its queries show the path
 * as it was. Errors: LIMIT, MEMORY; the splices then wait for the next update. If memory runs out
 * in fold repair, the mesh shows the new path, and only that repair waits. */
TRK_API bool trk_mesh_update(trk_mesh *mesh, trk_error *error);

/* Takes constant time. */
TRK_API trk_mesh_info trk_mesh_describe(const trk_mesh *mesh);

/* Visits every section. */
TRK_API trk_measures trk_mesh_measure(const trk_mesh *mesh);

/* Returns false if no chunk has this id, as for TRK_NO_CHUNK. An id is stable, and is the number
 * of the chunk's slot in a vertex buffer. */
TRK_API bool trk_mesh_chunk(const trk_mesh *mesh, uint32_t id, trk_chunk *chunk);

/* The revision of each of the slot_count slots, or 0 for an unused one. Revisions of different
 * meshes are unrelated. The array is valid until the next update. */
TRK_API const uint64_t *trk_mesh_revisions(const trk_mesh *mesh);

/* Lists the chunks whose revision is above `since`, a revision of the mesh, in order along the path
 * and in time that depends on their number alone. Writes at most `capacity` ids, and returns how
 * many chunks there are. */
TRK_API size_t trk_mesh_changes(const trk_mesh *mesh, uint64_t since, uint32_t *ids,
                                size_t capacity);

#endif
