/* Keeping a surface of triangles below the roads. A ceiling is a triangle just under a road. */
#ifndef TRACK_GROUND_CEILINGS_H
#define TRACK_GROUND_CEILINGS_H

#include "track/ground/road_map.h"

/* Those of one quad or face. */
typedef struct ceiling_group {
    trk_vec3 corners[4][3];
    size_t count;
    box3 reach; /* round them, and without a top */
} ceiling_group;

/* Visits ceilings that together lie under every road, with their heights from `level`. */
typedef void ceiling_visitor(void *context, const ceiling_group *group);
void tm_visit_ceilings(const road_map *map, double level, ceiling_visitor *visit, void *context);

/* Lowers the corners of an anticlockwise triangle, each in proportion to its `mobility`, by as
 * little as will have it pass under the ceilings. */
void tm_pass_under(trk_vec3 corners[3], const double mobility[3], const ceiling_group *group);

#endif
