/* A chunk: up to 256 consecutive quads of the driving surface, as a mesh keeps them.
 *
 *     left   0---1---2---3      Section i joins the two edges' points i. Quad i lies between
 *            | / | / | / |      sections i and i + 1. Its first triangle has a step of the left
 *     right  0---1---2---3      edge, and its second a step of the right.
 *
 * Only what picks need is kept: the edges, and boxes round each leaf of 16 quads. Normals and v are
 * swept again when the chunk is emitted. Values lie in planes: an array of floats for each. */
#ifndef CORE_CHUNK_CHUNK_H
#define CORE_CHUNK_CHUNK_H

#include <assert.h>
#include <stdalign.h>
#include <trackmesh/mesh.h>

#include "geom/lattice.h"
#include "platform/memory.h"

enum {
    CHUNK_QUADS = 256,
    MAX_LANES = 16,
    PLANE_FLOATS = CHUNK_QUADS + MAX_LANES, /* a vector stored at the last section still fits */
    VECTOR_FLOATS = 3 * PLANE_FLOATS,       /* x, y and z are planes one after another */
    FANOUT = 16,                            /* leaves in a chunk, and children of a tree's node */
    LEAF_QUADS = CHUNK_QUADS / FANOUT,
    QUAD_WORDS = CHUNK_QUADS / 64
};

/* In lattice steps. Floats are exact to 2^24, which leaves room for widths, mitres and trims. */
#define CHUNK_EXTENT 0x1p23
#define MAX_WIDTH_STEPS 0x1p19
#define ROUNDING_BACK 1.75f /* rounding alone can move one point this far behind another */

/* The lines that can fold. A profile's outer edges are as far out as it overhangs the track. */
enum edge_name { EDGE_LEFT, EDGE_RIGHT, EDGE_OUTER_LEFT, EDGE_OUTER_RIGHT, MAX_EDGES };

/* Boxes in plan. An unused one is inside out. */
struct boxes {
    float min_x[FANOUT], min_y[FANOUT], max_x[FANOUT], max_y[FANOUT];
};

/* For each leaf, a direction along the track and the range of its points that way. */
struct slabs {
    float x[FANOUT], y[FANOUT], min[FANOUT], max[FANOUT];
};

struct box {
    float min[3], max[3];
};

/* For each edge, a bit for each of 64 quads. A chunk has as many of these as its size calls for. */
struct fold_marks {
    uint64_t backward[MAX_EDGES]; /* the edge runs backwards */
    uint64_t stalled[MAX_EDGES];  /* it climbs or drops while it hardly advances */
};

/* A bit for each section of the left and the right edge. */
struct moved_points {
    uint64_t bits[2][QUAD_WORDS + 1];
};

/* Which quads of which spans a chunk holds. A span that is too large for one chunk starts one. */
struct chunk_content {
    uint32_t first_step; /* steps of its first span that earlier chunks hold */
    uint32_t quad_count;
    uint32_t span_count; /* spans that start in it, empty ones included */
};

/* What a pick reads comes first. */
struct chunk {
    trk_vec3 origin;
    const float *edges;  /* as they are drawn: the repaired ones, or else the swept ones */
    struct slabs *slabs; /* NULL unless the leaves are so short that their boxes overlap deeply */
    uint32_t stride;     /* floats from one of its planes to the next */
    uint32_t id;
    struct chunk_content content;
    uint32_t node;       /* its place in the tree... */
    uint8_t node_slot;   /* ...with this */
    uint8_t size_class;  /* of its storage */
    bool folded;         /* some bit of `marks` is set */
    uint16_t span_flags; /* the low ones, that any span has of which it has a section */
    struct box box;
    double length;
    double lead; /* the length of its first span that earlier chunks hold */
    /* A plane of parameters, and then the edges as they were swept. A section's parameter is its t,
     * plus its span's number within the chunk. */
    float *planes;
    float *repaired;            /* NULL, or the edges with their folds repaired */
    struct fold_marks *marks;   /* valid only if it is folded */
    struct moved_points *moved; /* by repair; valid only if it is repaired */
    struct chunk *previous, *next;
    alignas(CACHE_LINE) struct boxes leaves;
};

/* Whether its first quad belongs to a span that started before it. */
static inline bool chunk_continues(const struct chunk *chunk) {
    return chunk->content.first_step > 0;
}

static inline uint32_t chunk_leaf_count(const struct chunk *chunk) {
    return (chunk->content.quad_count + LEAF_QUADS - 1) / LEAF_QUADS;
}

static inline uint32_t chunk_mark_words(const struct chunk *chunk) {
    return (chunk->content.quad_count + 63) / 64;
}

static inline const float *chunk_swept_edges(const struct chunk *chunk) {
    return chunk->planes + chunk->stride;
}

/* From the chunk's origin. `edges` are the chunk's own, swept or as drawn. */
static inline trk_vec3 chunk_point(const struct chunk *chunk, const float *edges, int edge,
                                   uint32_t section) {
    size_t stride = chunk->stride;
    const float *x = edges + 3 * stride * (size_t)edge + section;
    return (trk_vec3){x[0], x[stride], x[2 * stride]};
}

/* A triangle of the driving surface, by its number within the chunk. */
static inline void chunk_triangle(const struct chunk *chunk, uint32_t triangle,
                                  trk_vec3 corners[3]) {
    uint32_t quad = triangle / 2, second = triangle % 2;
    assert(quad < chunk->content.quad_count);
    corners[0] = v3_add(chunk->origin, chunk_point(chunk, chunk->edges, (int)second, quad));
    corners[1] = v3_add(chunk->origin, chunk_point(chunk, chunk->edges, EDGE_RIGHT, quad + second));
    corners[2] = v3_add(chunk->origin, chunk_point(chunk, chunk->edges, EDGE_LEFT, quad + 1));
}

static inline bool quad_bit(const uint64_t words[QUAD_WORDS], uint32_t quad) {
    return words[quad / 64] >> (quad % 64) & 1;
}

static inline void set_quad_bit(uint64_t words[QUAD_WORDS], uint32_t quad) {
    words[quad / 64] |= (uint64_t)1 << (quad % 64);
}

/* The bits of a word of marks that are for the quads in [first, end). */
static inline uint64_t bits_between(int32_t word, int32_t first, int32_t end) {
    first -= 64 * word;
    end -= 64 * word;
    if (first >= 64 || end <= 0)
        return 0;
    return (first > 0 ? UINT64_MAX << first : UINT64_MAX) &
           (end < 64 ? ~(UINT64_MAX << end) : UINT64_MAX);
}

static inline bool chunk_runs_backwards(const struct chunk *chunk, int edge, uint32_t quad) {
    return chunk->folded && chunk->marks[quad / 64].backward[edge] >> (quad % 64) & 1;
}

/* These two are for planes of the full length, PLANE_FLOATS, in which chunks are made. */

static inline trk_vec3 planes_get(const float *planes, uint32_t section) {
    planes += section;
    return (trk_vec3){planes[0], planes[PLANE_FLOATS], planes[2 * PLANE_FLOATS]};
}

static inline void planes_set(float *planes, uint32_t section, trk_vec3 value) {
    planes += section;
    planes[0] = (float)value.x;
    planes[PLANE_FLOATS] = (float)value.y;
    planes[2 * PLANE_FLOATS] = (float)value.z;
}

#endif
