/* The inside of a ground, and the steps that fill it. */
#ifndef TRACK_GROUND_GROUND_H
#define TRACK_GROUND_GROUND_H

#include "geom/run_tree.h"
#include "track/ground/relief.h"
#include "track/ground/rims.h"
#include "track/surface/triangles.h"

enum { TRIANGLES_PER_ITEM = 2 }; /* of the land's tree */

typedef enum support_style { STYLE_PIERS, STYLE_STEELWORK, SUPPORT_STYLES } support_style;

/* From the south-west corner of the land. */
typedef struct clearance_grid {
    float *distances; /* in cells, by rows */
    size_t columns, rows;
    double cell;
} clearance_grid;

struct trk_ground {
    trk_allocator allocator;
    trk_vec3 origin; /* at the level of the border */
    box3 bounds;     /* of the land, from the origin */
    triangle_mesh land;
    run_boxes boxes; /* over the land's triangles, which follow a Hilbert curve */
    clearance_grid clearance;
    triangle_mesh structures[SUPPORT_STYLES];
    trk_support *supports;
    size_t support_count, support_capacity;
};

static inline void land_triangle(const trk_ground *ground, size_t triangle, trk_vec3 corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = position_of(&ground->land.vertices[ground->land.indices[3 * triangle + i]]);
}

/* runs_next, in triangles. */
static inline bool next_land_run(const trk_ground *ground, const box3 *bounds, size_t *node,
                                 size_t *first, size_t *end) {
    if (!runs_next(&ground->boxes, bounds, node, first, end))
        return false;
    size_t count = ground->land.index_count / 3;
    *first *= TRIANGLES_PER_ITEM;
    *end = *end * TRIANGLES_PER_ITEM < count ? *end * TRIANGLES_PER_ITEM : count;
    return true;
}

/* Each returns false if memory runs out. */
bool tm_land_triangulate(trk_ground *ground, const relief *field, const rim_list *rims,
                         bool coarse);
bool tm_land_finish(trk_ground *ground, const road_map *map);
bool tm_measure_clearance(trk_ground *ground, const road_map *map);
bool tm_add_supports(trk_ground *ground, const road_map *map);

#endif
