/* Finding where roads meet, by walking the boxes that each mesh keeps for picking.
 *
 * Two quads are a pair if their roadsides overlap in plan, they face the same way up, and they are
 * not far apart in height. Pairs that adjoin along both roads make an overlap. It is a meeting if,
 * somewhere in it, the decks themselves touch at one level. All of this depends on those quads
 * alone, so it comes out the same whichever stretch the search starts from. */
#ifndef TRACK_SURFACE_OVERLAPS_H
#define TRACK_SURFACE_OVERLAPS_H

#include "track/surface/surface.h"

typedef struct road_range {
    uint32_t road;
    interval along;
    uint32_t group; /* for the caller's use */
} road_range;

typedef struct meeting {
    uint32_t roads[2];
    interval along[2];
    bool is_level;
} meeting;

/* Starts as zeros. */
typedef struct meeting_list {
    meeting *items;
    size_t count, capacity;
} meeting_list;

/* Sorts by road, and then along it. */
void tm_sort_ranges(road_range *ranges, size_t count);

/* Lists the meetings that reach into the ranges, but for those that a junction holds already. The
 * ranges lie within their roads, and are sorted and merged here. Errors: LIMIT, MEMORY. */
bool tm_find_meetings(const trk_meshed *meshed, road_range *ranges, size_t *range_count,
                      meeting_list *found, trk_error *error);

#endif
