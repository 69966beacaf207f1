/* The triangles of other roads, and of other passes of its own, that may overlap a chunk. */
#ifndef TRACK_SURFACE_COVERS_H
#define TRACK_SURFACE_COVERS_H

#include "geom/plan.h"
#include "track/surface/faces.h"
#include "track/surface/roads.h"

typedef struct cover {
    road_point corners[3]; /* from the origin of the chunk that it may cover */
    trk_vec3 normals[3];
    box3 bounds;
    const road *road;
    uint32_t chunk;
    double from, to; /* the s of its quad */
    bool is_verge;
    bool is_rim[3]; /* the edge from each corner to the next */
} cover;

/* A chunk that is being worked on, and what is round it. Its memory serves one chunk after
 * another. Start it as zeros, but for the first three fields. */
typedef struct site {
    const trk_meshed *meshed;
    const road *roads; /* by id */
    const trk_allocator *allocator;

    const road *road;
    uint32_t chunk;
    swept_chunk own, other;
    cross_section section;
    box3 *quad_bounds; /* of its own quads; empty for one that is too steep to join */
    cover *covers;
    const cover **near; /* a choice of the covers */
    size_t cover_count, near_count;
    size_t quad_capacity, cover_capacity, near_capacity;
} site;

/* Returns false if memory runs out. */
bool tm_site_open(site *at, const road *own, uint32_t chunk);
void tm_site_free(site *at);

/* Chooses as `near` the covers that touch `bounds`, a box within one of the chunk's quads. */
void tm_site_choose(site *at, uint32_t quad, const box3 *bounds);

/* The two triangles of one of the chunk's own quads, between two columns. */
void tm_site_triangles(const site *at, uint32_t quad, const face *strip, cover triangles[2]);

/* The point of a cover's plane that is above or below `position`, with its normal if that is not
 * NULL. Returns whether it is within the cover. */
bool tm_cover_point(const cover *triangle, trk_vec3 position, road_point *point, trk_vec3 *normal);

#endif
