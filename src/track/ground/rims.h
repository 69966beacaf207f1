/* The lines that the land must pass through: the rims of the quads that lie on the ground, and the
 * rows between them. Where roads overlap, the lower keeps its rims, and the other's stop a ledge
 * short of it. So the lines follow the lowest road at each place, and do not cross. */
#ifndef TRACK_GROUND_RIMS_H
#define TRACK_GROUND_RIMS_H

#include "track/ground/road_map.h"

/* Starts as zeros. */
typedef struct rim_list {
    trk_vec3 *points;
    uint32_t (*lines)[2]; /* the numbers of two points */
    size_t point_count, line_count, point_capacity, line_capacity;
} rim_list;

/* Free both arrays in any case. Returns false if memory runs out. */
bool tm_list_rims(rim_list *rims, const road_map *map);

#endif
