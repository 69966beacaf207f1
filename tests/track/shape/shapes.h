/* Tracks from points, and measuring them, for the tests of reshaping. */
#ifndef TESTS_TRACK_SHAPE_SHAPES_H
#define TESTS_TRACK_SHAPE_SHAPES_H

#include "track/laps/logs.h"

static inline trk_knot knot_at(double x, double y, double z) {
    return (trk_knot){.position = {x, y, z}, .width_left = 4, .width_right = 4};
}

static inline trk_track *track_of(const trk_knot *knots, size_t count, bool closed) {
    trk_track *track = trk_track_create(NULL, NULL);
    require(track &&
            trk_track_insert_path(
                track, 0, &(trk_path_desc){.knots = knots, .knot_count = count, .closed = closed},
                NULL, NULL));
    return track;
}

/* It stays as it is when the track is reshaped. */
static inline trk_mesh *mesh_of(const trk_track *track) {
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    require(mesh);
    return mesh;
}

static inline void reshape(trk_track *track, trk_shape_desc desc) {
    trk_error error;
    if (!trk_track_shape(track, &desc, &error))
        fail_msg("%s", error.message);
}

#endif
