/* The paved area of a junction, as one triangulation in plan.
 *
 * The outline of each deck is noded with the others. What lies under a deck that it gives way to is
 * dropped, and the rest constrains a triangulation. The constraints divide that into regions, and
 * each goes to the first deck that holds it. So the area is covered once, and two roads share every
 * vertex of the cut between them. Where a paved triangle lies beside an unpaved one is the
 * boundary, which the roadsides follow. */
#ifndef TRACK_SURFACE_PAVEMENT_H
#define TRACK_SURFACE_PAVEMENT_H

#include "geom/noding.h"
#include "geom/triangulation.h"
#include "track/surface/deck.h"

#define UNPAVED UINT32_MAX

/* A point of the boundary, with the frame of the roadside there. */
typedef struct station {
    trk_vec3 point;
    trk_vec3 out; /* for each metre that a column lies outside the deck */
    trk_vec3 up;
    double v;
} station;

static inline station station_between(const station *a, const station *b, double share) {
    return (station){v3_lerp(a->point, b->point, share), v3_lerp(a->out, b->out, share),
                     v3_lerp(a->up, b->up, share), a->v + share * (b->v - a->v)};
}

typedef enum edge_kind {
    EDGE_SIDE,   /* of a deck */
    EDGE_CORNER, /* the side of a rounded corner or an elbow, which adds to the decks */
    EDGE_END,    /* of a road */
    EDGE_PORTAL, /* where a road goes on, out of the junction */
    EDGE_CREASE  /* along a deck, within it */
} edge_kind;

/* A straight edge, with the deck on its left. */
typedef struct outline_edge {
    station ends[2];
    uint32_t vertices[2]; /* of the triangulation; only on the boundary */
    uint32_t deck, line;  /* the edges of one side, end or corner have the same line */
    uint32_t absent;
    uint8_t kind, side;
} outline_edge;

static inline bool has_roadside(const outline_edge *edge) {
    return edge->kind <= EDGE_CORNER;
}

/* Triangles that no constraint divides. */
typedef struct region {
    uint32_t first, end; /* in the pavement's `order` */
    uint32_t deck;       /* or UNPAVED */
    uint32_t face;       /* of that deck */
    bool is_added;       /* it lies beside the deck */
} region;

/* A closed loop of the boundary. */
typedef struct ring {
    outline_edge *edges;
    size_t count;
} ring;

static inline outline_edge *ring_edge(ring loop, size_t index) {
    return &loop.edges[index % loop.count];
}

/* Starts as zeros, but for the noding's allocator. Its memory serves one junction after another. */
typedef struct pavement {
    const deck *decks;
    size_t deck_count;
    double step;

    noding lines;
    outline_edge *sources; /* of each segment */
    size_t given_points;   /* before any were added where segments cross */
    uint32_t line_count;
    segment *constraints; /* whose `line` is their segment */
    uint32_t *vertex_of;  /* each point */

    triangulation mesh;
    trk_vec3 *positions; /* of each vertex */
    uint32_t *region_of; /* each triangle */
    uint32_t *order;     /* the triangles, region by region */
    bool *is_traced;     /* each half-edge */
    region *regions;
    outline_edge *boundary;
    size_t *ring_ends;
    size_t constraint_count, region_count, boundary_count, ring_count;
    size_t source_capacity, constraint_capacity, vertex_of_capacity, position_capacity;
    size_t region_of_capacity, order_capacity, traced_capacity, region_capacity, boundary_capacity;
    size_t ring_capacity;
} pavement;

static inline ring ring_of(const pavement *paved, size_t index) {
    size_t first = index ? paved->ring_ends[index - 1] : 0;
    return (ring){paved->boundary + first, paved->ring_ends[index] - first};
}

static inline const region *region_at(const pavement *paved, uint32_t edge) {
    return &paved->regions[paved->region_of[edge / 3]];
}

/* Takes the decks' outlines. Returns false if memory runs out. */
bool tm_pavement_start(pavement *paved, const deck *decks, size_t count, double step);

/* Adds a line through `count` stations, whose edges are otherwise `like` this one. Returns false if
 * memory runs out. */
bool tm_pavement_add_line(pavement *paved, const outline_edge *like, const station *stations,
                          size_t count);

/* Triangulates the lines so far, and traces the boundary. Errors: LIMIT, MEMORY. */
bool tm_pave(pavement *paved, trk_error *error);

void tm_pavement_free(pavement *paved);

/* In corners.c. Adds a line round each elbow of the boundary and, if `radius` is above 0, across
 * each inner corner. Returns false if memory runs out. */
bool tm_round_corners(pavement *paved, double radius);

/* A rounded corner starts at most this many radii from the sharp one. */
#define MAX_CORNER_RADII 2.0

#endif
