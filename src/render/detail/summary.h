/* What drawing needs to know of a mesh, kept chunk by chunk so that an edit renews little of it.
 *
 * Culling needs a sphere round each chunk. Choosing a level of detail needs to know how far each
 * level strays from the true edges, which takes a pass over the sections, and so is measured only
 * when a chunk first comes into view. It makes no GL call. */
#ifndef RENDER_DETAIL_SUMMARY_H
#define RENDER_DETAIL_SUMMARY_H

#include "base/vec3.h"
#include "render/camera.h"

/* Level n uses every 2^n-th section of a chunk, and its last. The two ends are always kept, so
 * neighbours at different levels meet without a crack. */
enum { LEVEL_COUNT = 9 };

enum { EDGE_COUNT = 2 }; /* left and right */

/* Room to read one chunk, which any number of meshes share. Starts as zeros. */
typedef struct chunk_reader {
    float *sections;
    uint16_t *indices;
    size_t section_capacity, index_capacity;
} chunk_reader;

/* Makes room for any chunk of `mesh`. Returns false if memory runs out. */
bool chunk_reader_reserve(chunk_reader *reader, const trk_mesh *mesh);
void chunk_reader_free(chunk_reader *reader);

/* Where the vertices of a chunk's patch are, if it has one, or those of its sketch. */
typedef struct chunk_patch {
    bool is_current; /* they are the patch's */
    uint64_t revision;
    uint32_t first_vertex, room;
} chunk_patch;

typedef struct chunk_summary {
    uint64_t revision;   /* 0 for an unused slot */
    uint64_t changed_in; /* the number of the upload that last found it changed */
    trk_vec3 origin;
    box3 surface;    /* round the driving surface */
    trk_vec3 centre; /* of a sphere round every vertex */
    double radius;
    double s, length;
    uint32_t next;
    uint32_t steps; /* one fewer than its sections */
    bool start_cap, end_cap;
    chunk_patch patch; /* for whoever holds those vertices to keep */

    bool measured; /* the rest is set, by summary_measure */
    float least_width, most_width;
    float starts[EDGE_COUNT][3], ends[EDGE_COUNT][3]; /* of its edges, from the origin */
    float chords[EDGE_COUNT];                         /* the distances between those */
    float start_normal[3];
    unsigned sketch_level;     /* the coarsest that keeps close to the edges, for their width */
    float errors[LEVEL_COUNT]; /* the furthest that each level strays, in metres */
} chunk_summary;

/* Starts as zeros, with `mesh` set. */
typedef struct mesh_summary {
    const trk_mesh *mesh;
    trk_mesh_info info;
    chunk_summary *chunks; /* by id; info.slot_count of them */
    box3 bounds;           /* of the driving surface, if there are chunks */
    double overhang;       /* metres by which the profile may reach past that */
    double depth;          /* of the profile, under the driving surface */
    size_t changed_count;  /* chunks, in the last update */
} mesh_summary;

/* Catches up with the mesh, and marks the chunks that have changed with the number `upload`.
 * Returns false if memory runs out. */
bool summary_update(mesh_summary *summary, chunk_reader *reader, uint64_t upload);

/* Reads a chunk into reader->sections, and returns the floats in each section. */
size_t summary_read_sections(const mesh_summary *summary, chunk_reader *reader, uint32_t id);

/* Sets a chunk's widths, edges and errors. */
void summary_measure(mesh_summary *summary, chunk_reader *reader, uint32_t id);

void summary_free(mesh_summary *summary);

static inline uint32_t sketch_steps(const chunk_summary *chunk) {
    return ((chunk->steps - 1) >> chunk->sketch_level) + 1;
}

static inline trk_vec3 point_at(const float xyz[3]) {
    return (trk_vec3){xyz[0], xyz[1], xyz[2]};
}

/* How far the middle of a quad is from its diagonal, given its normal at one end and the vector
 * across it at the other. */
static inline double twist_error(trk_vec3 normal, trk_vec3 across) {
    return fabs(v3_dot(normal, across)) / 4;
}

#endif
