/* The first half of an update of the patches: finding out what has changed in the paths. */
#ifndef TRACK_SURFACE_FOLLOW_H
#define TRACK_SURFACE_FOLLOW_H

#include "track/surface/draft.h"
#include "track/surface/meshed.h"
#include "track/surface/seams.h"

typedef struct chunk_name {
    uint32_t road, chunk;
} chunk_name;

typedef struct patch_update {
    trk_meshed *meshed;
    patches *all;
    const trk_allocator *allocator;
    uint64_t revision; /* under which changes are logged */
    box3 *boxes;       /* where something has changed */
    chunk_name *stale; /* each once */
    size_t box_count, box_capacity, stale_count, stale_capacity;
    box3 searched;
    bool out_of_memory;
    site at;
    seam_list seams;
    patch_draft draft;
} patch_update;

static inline const trk_path *path_of(const trk_meshed *meshed, uint32_t id) {
    return trk_track_path(meshed->track, meshed->paths[id].index);
}

/* Brings each road that has changed up to date with its mesh. Its new chunks are stale, and it
 * notes where they are and where the old ones were. Returns false if memory runs out. */
bool tm_follow_paths(patch_update *job);

/* These three set `out_of_memory` if they must. Nothing is noted of a road that joins nothing. A
 * chunk is noted with as much round it as its seams can lift. */
void tm_note_box(patch_update *job, const road *on, box3 bounds);
void tm_note_chunk(patch_update *job, const road *on, const road_chunk *chunk);
void tm_make_stale(patch_update *job, road *on, uint32_t id);

void tm_road_empty(patches *all, road *on, const trk_allocator *allocator);

#endif
