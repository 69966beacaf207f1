/* The ways of answering point queries that the pick benchmark compares, and their checks. */
#ifndef BENCH_PICK_METHODS_H
#define BENCH_PICK_METHODS_H

#include "bench/harness.h"
#include "bench/pick/peer.h"
#include "bench/scene.h"

enum { PICK_BATCH = 1024 }; /* the most points in a sample */

/* A ribbon, and random points in random order. */
typedef struct pick_scene {
    bool is_drawn_circuit; /* smooth, and with no fold */
    trk_path *path;
    trk_mesh *mesh;
    bench_surface surface;
    bench_points mixed;    /* about half of them are on the track */
    bench_points on_track; /* all of them are */
    bench_points centred;  /* the mixed ones, relative to the surface's centre */
} pick_scene;

/* A sample answers the next `batch` points, so that no method meets the same ones again soon. */
typedef struct pick_state {
    const pick_scene *scene;
    const bench_points *points;
    size_t first, batch;
    size_t hits;         /* in the last batch */
    peer_answer *answer; /* a peer's, with its index */
    void *index;
} pick_state;

/* Free it even on failure. */
bool pick_scene_create(pick_scene *scene, const bench_scene *track, trk_error *error);
void pick_scene_free(pick_scene *scene);

/* Each of these takes a pick_state. */
bench_step pick_next_batch;
bench_step pick_run_trackmesh, pick_check_trackmesh;
bench_step pick_run_many, pick_check_many;
bench_step pick_run_locate, pick_check_locate;
bench_step pick_run_peer, pick_check_peer;

#endif
