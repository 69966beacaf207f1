/* The inside of a chunk. Its sections are stored as planes: one array of floats for each value. */
#ifndef CORE_CHUNK_H
#define CORE_CHUNK_H

#include <math.h>
#include <stdalign.h>
#include <trackmesh/mesh.h>

#include "platform/memory.h"

enum {
    CHUNK_QUADS = 256,
    MAX_LANES = 16,
    PLANE_FLOATS = CHUNK_QUADS + MAX_LANES, /* a vector stored at the last section still fits */
    FANOUT = 16,                            /* boxes in a chunk, and in a node of the tree */
    LEAF_QUADS = CHUNK_QUADS / FANOUT,
    QUAD_WORDS = CHUNK_QUADS / 64
};

/* In lattice steps. Floats are exact to 2^24, which leaves room for widths, mitres and trims. */
#define CHUNK_EXTENT 0x1p23
#define MAX_WIDTH_STEPS 0x1p19

/* The lines that can fold. A profile's outer edges are as far out as it overhangs the track. */
enum edge { EDGE_LEFT, EDGE_RIGHT, EDGE_OUTER_LEFT, EDGE_OUTER_RIGHT, MAX_EDGES };

/* Where each plane starts. A vector takes three, one after another. */
enum {
    VECTOR_FLOATS = 3 * PLANE_FLOATS,
    PLANE_NORMAL = 0,
    PLANE_V = PLANE_NORMAL + VECTOR_FLOATS,
    PLANE_PARAMETER = PLANE_V + PLANE_FLOATS, /* t, plus the span's number within the chunk */
    PLANE_EDGES = PLANE_PARAMETER + PLANE_FLOATS,
    RIBBON_FLOATS = PLANE_EDGES + 2 * VECTOR_FLOATS,
    PLANE_CENTRE = PLANE_EDGES + MAX_EDGES * VECTOR_FLOATS,
    PLANE_SIDE = PLANE_CENTRE + VECTOR_FLOATS,
    PROFILE_FLOATS = PLANE_SIDE + VECTOR_FLOATS
};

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

#define NO_REPAIR UINT32_MAX

/* What a pick reads comes first. */
struct chunk {
    trk_vec3 origin;
    struct box box;
    uint32_t quad_count;
    uint32_t repair;   /* its record in the mesh's repairs, or NO_REPAIR */
    bool dense;        /* its leaves are so short that their boxes overlap many deep */
    bool continues;    /* its first quad belongs to a span that started before it */
    bool folded;       /* some bit of `backward` is set */
    uint8_t node_slot; /* its place in the tree... */
    uint32_t node;     /* ...with this */
    uint32_t id;
    uint32_t span_count; /* spans that start in it, empty ones included */
    double length;
    struct chunk *previous, *next;
    uint64_t searched, covered;               /* the revisions at which repair last marked it */
    uint64_t backward[MAX_EDGES][QUAD_WORDS]; /* a bit for each quad whose edge runs backwards */
    alignas(CACHE_LINE) struct boxes leaves;  /* round the driving surface */
    struct slabs slabs;                       /* only if it is dense */
    alignas(CACHE_LINE) float planes[];       /* as swept; a repair has its own copy of the edges */
};

static inline bool quad_bit(const uint64_t words[QUAD_WORDS], uint32_t quad) {
    return words[quad / 64] >> (quad % 64) & 1;
}

static inline void flag_quad(struct chunk *chunk, int edge, uint32_t quad) {
    chunk->backward[edge][quad / 64] |= (uint64_t)1 << (quad % 64);
    chunk->folded = true;
}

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

static inline trk_vec3 on_lattice(trk_vec3 point, double step) {
    return (trk_vec3){rint(point.x / step) * step, rint(point.y / step) * step,
                      rint(point.z / step) * step};
}

/* Repeats the last section to the end of its leaf, so that kernels need no case for a part of one.
 */
static inline void pad_edges(float *edges, int edge_count, uint32_t quad_count) {
    for (float *plane = edges; plane < edges + edge_count * VECTOR_FLOATS; plane += PLANE_FLOATS)
        for (uint32_t section = quad_count; section % LEAF_QUADS; section++)
            plane[section + 1] = plane[quad_count];
}

#endif
