/* Keeping a surface of triangles below the roads. A ceiling is a triangle just under a road. */
#ifndef TRACK_GROUND_CEILINGS_H
#define TRACK_GROUND_CEILINGS_H

#include "track/ground/road_map.h"

/* Visits ceilings that together lie under every road, with their heights from `level`. */
typedef void ceiling_visitor(void *context, const trk_vec3 ceiling[3]);
void tm_visit_ceilings(const road_map *map, double level, ceiling_visitor *visit, void *context);

/* Lowers the corners of an anticlockwise triangle, each in proportion to its `mobility`, by as
 * little as will have it pass under a ceiling. */
void tm_pass_under(trk_vec3 corners[3], const double mobility[3], const trk_vec3 ceiling[3]);

#endif
