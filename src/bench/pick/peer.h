/* The peers of the pick benchmark, and the copy of the surface that they are built from. */
#ifndef BENCH_PICK_PEER_H
#define BENCH_PICK_PEER_H

#include <trackmesh/trackmesh.h>

/* A ribbon as one strip, relative to the centre of its box so that floats hold it well. */
typedef struct bench_surface {
    trk_vec3 centre;
    double radius;      /* of a ball round the box */
    trk_vec3 *vertices; /* left and right by turns */
    size_t vertex_count;
    uint32_t (*triangles)[3]; /* without those that have no area in plan */
    size_t triangle_count;
} bench_surface;

/* Free it even on failure. */
bool bench_surface_create(bench_surface *surface, const trk_mesh *ribbon, trk_error *error);
/* The same with the welded triangles of a whole track, and no radius. */
bool bench_surface_weld(bench_surface *surface, const trk_meshed *meshed, trk_error *error);
void bench_surface_free(bench_surface *surface);

/* Besides these, an answer is the number of one of the surface's triangles. */
#define PEER_MISS UINT32_MAX
#define PEER_INSIDE (UINT32_MAX - 1)

typedef struct bench_points {
    double (*xy)[2];
    size_t count;
} bench_points;

/* Answers `count` of the index's points, from `first` on. */
typedef void peer_answer(void *index, size_t first, size_t count, uint32_t *answers);

/* One of a peer's ways to answer. The first takes one point at a time. */
typedef struct peer_call {
    const char *method;
    peer_answer *answer;
} peer_call;

enum { PEER_MAX_CALLS = 4 };

typedef struct bench_peer {
    const char *version; /* of a library, with its name */
    /* Indexes the surface, and readies the points, which are relative to its centre and outlive the
     * index. TRK_ERROR_SYSTEM means that the library is not installed. */
    void *(*create)(const bench_surface *surface, const bench_points *points, trk_error *error);
    void (*destroy)(void *index);
    peer_call calls[PEER_MAX_CALLS];
} bench_peer;

extern const bench_peer bench_scan, bench_embree, bench_geos;

typedef struct bench_ray {
    float origin[3], direction[3], length;
} bench_ray;

/* Casts any rays at an index of bench_embree's, singly or in packets of four, of which `count` is a
 * multiple. The distance of a miss is INFINITY. */
void bench_embree_cast(void *opaque, const bench_ray *rays, size_t count, bool in_packets,
                       float *distances);

/* Builds the scene of an index of bench_embree's anew, in the fastest way that Embree has. */
bool bench_embree_build_quickly(void *opaque, const bench_surface *surface, trk_error *error);

#endif
