/* The edges that a mesh keeps, as track/surface reads them: in place, with nothing swept again.
 *
 * A position along a mesh is counted in quads from its start, so section i is at position i. Unlike
 * s, it stays exact when an edit adds or removes quads before it. */
#ifndef CORE_MESH_EDGES_H
#define CORE_MESH_EDGES_H

#include <trackmesh/mesh.h>

#include "geom/box.h"

/* Those of one chunk. They are valid until the mesh's next update. */
typedef struct chunk_edges {
    uint32_t id;
    uint32_t previous, next; /* across a loop's start too; TRK_NO_CHUNK at an open end */
    uint32_t quad_count;
    size_t first_quad;
    trk_vec3 origin;
    /* For each edge, an array of x, then y and z, `stride` floats apart. The edges are the left and
     * the right and, for all but a ribbon, the outer left and the outer right. */
    const float *planes;
    size_t stride, edge_count;
} chunk_edges;

static inline trk_vec3 edge_point(const chunk_edges *edges, size_t edge, size_t section) {
    const float *x = edges->planes + 3 * edges->stride * edge + section;
    return v3_add(edges->origin, (trk_vec3){x[0], x[edges->stride], x[2 * edges->stride]});
}

/* The chunk and the quad must exist. */
chunk_edges tm_edges_of_chunk(const trk_mesh *mesh, uint32_t id);
chunk_edges tm_edges_at_quad(const trk_mesh *mesh, size_t quad);

/* The quads of the chunks that have changed since a revision, and of all between those: from
 * `*first` to before `*end`. Both are 0 if none has. */
void tm_changed_quads(const trk_mesh *mesh, uint64_t since, size_t *first, size_t *end);

/* Writes the span of each of `count` quads of a chunk, from its quad `first`. */
void tm_spans_of_quads(const trk_mesh *mesh, uint32_t id, uint32_t first, uint32_t count,
                       uint32_t *spans);

/* Writes the point of the centre line at which each of a chunk's quads starts, but for those that
 * have no length, as at a corner. Returns how many there are. */
size_t tm_centres_of_quads(const trk_mesh *mesh, const chunk_edges *edges, trk_vec3 *centres);

/* Visits runs of a chunk's quads, from `first` to before `end`, among which are all that touch the
 * box. They come in their order along the path. */
typedef void quad_visitor(void *context, const chunk_edges *edges, uint32_t first, uint32_t end);
void tm_search_quads(const trk_mesh *mesh, const box3 *bounds, quad_visitor *visit, void *context);

/* Each is the other's inverse, on a mesh that is not empty. */
double tm_s_at_position(const trk_mesh *mesh, double position);
double tm_position_at_s(const trk_mesh *mesh, double s);

/* Whether a span surely has the level frame, the right way up, or else has no length. */
bool tm_span_is_level(const trk_mesh *mesh, size_t span);

bool tm_mesh_is_loop(const trk_mesh *mesh);

/* How far the profile reaches past the edges: from an edge to its outer edge. */
double tm_mesh_overhang(const trk_mesh *mesh);

#endif
