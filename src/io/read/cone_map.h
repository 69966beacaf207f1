/* Gathering the points of two boundaries from a table's rows: tagged cones, or columns of left and
 * right points of which one list is longer. */
#ifndef IO_READ_CONE_MAP_H
#define IO_READ_CONE_MAP_H

#include "io/read/reading.h"
#include "track/boundaries.h"

/* Starts as zeros. */
typedef struct cone_map {
    boundary_points sides;
    size_t capacities[2];
    trk_vec3 start_sum; /* of the cones that mark the start */
    size_t start_count;
    size_t unknown_tags;
    bool from_pairs;
    size_t half_pairs;
} cone_map;

bool tm_cone_map_add(const reading *from, cone_map *map, const char *tag, trk_vec3 point);

/* A point that is missing is NaN. */
bool tm_cone_map_add_pair(const reading *from, cone_map *map, trk_vec3 left, trk_vec3 right);

/* Whether the rows were two boundaries, and not a path with a column of some other use. */
bool tm_cone_map_holds_track(const cone_map *map);

/* Puts the centre line in the place of the drafts that the rows gave. */
bool tm_cone_map_replace_drafts(reading *from, cone_map *map, bool in_degrees);

/* For a map that holds no track: a notice if many of its rows were tagged as cones all the same. */
bool tm_cone_map_tell_if_missed(const reading *from, const cone_map *map);

void tm_cone_map_free(const reading *from, cone_map *map);

#endif
