/* An update of the surface, in three steps:
 *
 * 1. surface.c finds which quads of each path have moved, and condemns the junctions over them;
 * 2. joins.c finds the meetings in those quads and in those junctions, and makes new junctions;
 * 3. patches.c redoes the patches near all of that.
 *
 * Nothing else is looked at, so an edit costs the same however many junctions lie elsewhere. */
#ifndef TRACK_SURFACE_UPDATE_H
#define TRACK_SURFACE_UPDATE_H

#include "base/array.h"
#include "track/surface/overlaps.h"

/* Each list starts as zeros. */
typedef struct range_list {
    road_range *items;
    size_t count, capacity;
} range_list;

typedef struct surface_update {
    trk_meshed *meshed;
    surface *all;
    const trk_allocator *allocator;
    range_list searched; /* where meetings must be found again */
    id_list condemned;   /* junctions */
    id_list touched;     /* roads */
    bool out_of_memory;  /* a list is short */
} surface_update;

/* Notes a stretch of a road whose patches may change and, if `is_searched`, whose meetings may. */
void tm_touch(surface_update *job, road *on, interval along, bool is_searched);

/* Each condemns the junctions that depend on a stretch: those in it, or those that it may change.
 */
void tm_condemn(surface_update *job, const road *on, interval along);
void tm_condemn_edited(surface_update *job, const road *on, interval along);

/* Replaces the condemned junctions with those that the searched ranges call for. Errors: LIMIT,
 * MEMORY. */
bool tm_join_roads(surface_update *job, trk_error *error);

#endif
