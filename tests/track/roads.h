/* Tracks of straight roads, and an allocator that counts and can fail. */
#ifndef TRACK_ROADS_H
#define TRACK_ROADS_H

#include <stdatomic.h>
#include <string.h>
#include <trackmesh/io.h>

#include "base/array.h"
#include "support/test.h"

static inline trk_knot knot_at(trk_vec3 position, double width) {
    return (trk_knot){.position = position, .width_left = width / 2, .width_right = width / 2};
}

static inline void insert_road(trk_track *track, size_t index, trk_vec3 from, trk_vec3 to,
                               double width) {
    trk_knot knots[] = {knot_at(from, width), knot_at(to, width)};
    trk_path_desc desc = {.knots = knots, .knot_count = COUNT_OF(knots)};
    require(trk_track_insert_path(track, index, &desc, NULL, NULL));
}

static inline void add_road(trk_track *track, trk_vec3 from, trk_vec3 to, double width) {
    insert_road(track, trk_track_describe(track).path_count, from, to, width);
}

static inline trk_meshed *mesh_track(trk_track *track) {
    trk_meshed *meshed = trk_meshed_create(track, NULL, NULL);
    require(meshed);
    return meshed;
}

static inline void destroy_with_track(trk_meshed *meshed) {
    trk_track *track = trk_meshed_describe(meshed).track;
    trk_meshed_destroy(meshed);
    trk_track_destroy(track);
}

typedef struct counted_heap {
    atomic_long calls, live;
    long failing_call; /* counted from 1; 0 is none */
} counted_heap;

static inline void *counted_allocate(void *context, size_t size, size_t alignment) {
    counted_heap *heap = context;
    if (++heap->calls == heap->failing_call)
        return NULL;
    heap->live++;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static inline void counted_release(void *context, void *memory) {
    ((counted_heap *)context)->live--;
    free(memory);
}

static inline trk_host counted_host(counted_heap *heap) {
    return (trk_host){.allocator = {counted_allocate, counted_release, heap}};
}

#endif
