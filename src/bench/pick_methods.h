/* The ways of answering point queries that the pick benchmark compares, and their checks. */
#ifndef BENCH_PICK_METHODS_H
#define BENCH_PICK_METHODS_H

#include "bench/harness.h"
#include "bench/picker.h"
#include "bench/scene.h"

/* A ribbon, and random points in random order. */
typedef struct pick_arena {
    bool is_circuit; /* not a user's track */
    trk_path *path;
    trk_mesh *mesh;
    bench_surface surface;
    bench_points mixed;    /* about half of them are on the track */
    bench_points on_track; /* all of them are */
    bench_points centred;  /* the mixed ones, relative to the surface's centre */
} pick_arena;

/* A sample answers the next `batch` points, so that no method meets the same ones again soon. */
typedef struct pick_state {
    const pick_arena *arena;
    const bench_points *points;
    size_t first, batch;
    size_t hits; /* in the last batch */
    const bench_picker *picker;
    void *index;
} pick_state;

/* Free it even on failure. */
bool pick_arena_create(pick_arena *arena, const bench_scene *scene, trk_error *error);
void pick_arena_free(pick_arena *arena);

/* Each of these takes a pick_state. */
bench_step pick_next_batch;
bench_step pick_run_trackmesh, pick_check_trackmesh;
bench_step pick_run_locate, pick_check_locate;
bench_step pick_run_peer, pick_check_peer;

#endif
