/* Tracks of straight roads, and an allocator that counts and can fail. */
#ifndef TRACK_ROADS_H
#define TRACK_ROADS_H

#include <stdatomic.h>
#include <string.h>
#include <trackmesh/io.h>

#include "base/array.h"
#include "base/random.h"
#include "base/vec3.h"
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

/* A road that winds, twists and narrows. Some seeds give it folds, or a place with no width. */
static inline trk_track *random_road(uint64_t seed) {
    enum { KNOTS = 60 };
    static const trk_profile_kind kinds[] = {TRK_PROFILE_RIBBON,  TRK_PROFILE_ROAD,
                                             TRK_PROFILE_CIRCUIT, TRK_PROFILE_TUBE,
                                             TRK_PROFILE_ROAD,    TRK_PROFILE_RAILS};
    uint64_t random = seed;
    trk_knot knots[KNOTS];
    trk_vec3 at = {seed % 7 ? 0 : 3e5, 0, 0};
    double heading = 0, turn = seed % 4 ? 0.3 : 2.5, twist = seed % 5 ? 0.3 : 0;
    for (size_t i = 0; i < KNOTS; i++) {
        heading += random_between(&random, -turn, turn);
        at = v3_add_scaled(at, (trk_vec3){cos(heading), sin(heading), twist * sin(heading)},
                           random_between(&random, 5, 40));
        knots[i] = knot_at(at, seed % 11 == 0 && i % 20 < 2 ? 0 : random_between(&random, 6, 10));
        knots[i].bank = i % 10 < 6 ? random_between(&random, -twist, twist) : 0;
    }
    trk_track *track = trk_track_create(NULL, NULL);
    trk_path_desc desc = {.knots = knots, .knot_count = KNOTS, .closed = seed % 2};
    trk_path_details details = {.name = "a", .profile.kind = kinds[seed % COUNT_OF(kinds)]};
    require(track && trk_track_insert_path(track, 0, &desc, &details, NULL));
    return track;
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
