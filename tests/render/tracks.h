/* Small tracks for the tests of drawing, with their meshes. */
#ifndef RENDER_TRACKS_H
#define RENDER_TRACKS_H

#include <trackmesh/io.h>

#include "base/array.h"
#include "render/camera.h"
#include "support/test.h"

enum { WINDOW_WIDTH = 320, WINDOW_HEIGHT = 240 };

#define WINDOW                                                                                     \
    ((viewport){.width = WINDOW_WIDTH,                                                             \
                .height = WINDOW_HEIGHT,                                                           \
                .pixel_width = WINDOW_WIDTH,                                                       \
                .pixel_height = WINDOW_HEIGHT})
#define UTM ((trk_vec3){500000, 5400000, 0})

/* Starts as zeros, with any of the options set. */
typedef struct sample_track {
    trk_curve curve;
    trk_profile_kind profile;
    const trk_path_details *details; /* in place of `profile` */
    uint32_t subdivisions;
    bool closed;
    trk_vec3 shift; /* added to every knot */

    trk_track *track;
    trk_meshed *meshed;
    size_t count;
} sample_track;

static inline trk_knot knot_at(trk_vec3 position, double width) {
    return (trk_knot){.position = position, .width_left = width / 2, .width_right = width / 2};
}

static inline void add_path(sample_track *sample, const trk_vec3 *points, size_t count,
                            double width) {
    trk_knot *knots = calloc(count + 1, sizeof *knots);
    require(knots);
    for (size_t i = 0; i < count; i++)
        knots[i] = knot_at(v3_add(points[i], sample->shift), width);
    if (!sample->track)
        sample->track = trk_track_create(NULL, NULL);
    trk_path_desc path = {knots, count, .closed = sample->closed, .curve = sample->curve};
    trk_path_details details = {.profile.kind = sample->profile};
    require(trk_track_insert_path(sample->track, sample->count, &path,
                                  sample->details ? sample->details : &details, NULL));
    trk_meshed_desc desc = {.mesh.subdivisions = sample->subdivisions};
    if (!sample->meshed)
        sample->meshed = trk_meshed_create(sample->track, &desc, NULL);
    require(sample->meshed && trk_meshed_update(sample->meshed, NULL));
    sample->count++;
    free(knots);
}

static inline void add_straight(sample_track *sample, trk_vec3 from, trk_vec3 to, double width) {
    add_path(sample, (trk_vec3[]){from, to}, 2, width);
}

/* Anticlockwise round the origin from (radius, 0). */
static inline void add_circle(sample_track *sample, double radius, double width) {
    trk_vec3 points[64];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        double angle = 2 * PI * (double)i / 64;
        points[i] = (trk_vec3){radius * cos(angle), radius * sin(angle), 0};
    }
    sample->closed = true;
    add_path(sample, points, COUNT_OF(points), width);
}

/* A loop of radius 300, which climbs to 80 at x = 0, y = 300 and back. */
static inline void add_hill(sample_track *sample) {
    trk_vec3 points[24];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        double angle = 2 * PI * (double)i / 24;
        points[i] = (trk_vec3){300 * cos(angle), 300 * sin(angle), 40 + 40 * sin(angle)};
    }
    sample->closed = true;
    add_path(sample, points, COUNT_OF(points), 12);
}

static inline void free_sample(sample_track *sample) {
    trk_meshed_destroy(sample->meshed);
    trk_track_destroy(sample->track);
}

static inline camera camera_at(camera_mode mode, trk_vec3 target, double distance) {
    camera cam = camera_make(mode, WINDOW);
    cam.target = target;
    cam.distance = distance;
    return cam;
}

static inline screen_point on_screen(const camera *cam, trk_vec3 point) {
    screen_point place;
    require(camera_project(cam, point, &place));
    return place;
}

#endif
