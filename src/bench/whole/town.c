/* The roads of the town. */
#include "bench/whole/town.h"

#include "base/random.h"
#include "base/vec3.h"

/* In metres. */
#define SQUARE 100.0
#define KNOT_STEP 18.0
#define WOBBLE 4.0
#define HALF_WIDTH 3.0

void bench_make_road(size_t index, size_t count, uint64_t *random,
                     trk_knot knots[BENCH_ROAD_KNOTS]) {
    size_t columns = (size_t)ceil(sqrt((double)count)), row = index / columns;
    trk_vec3 centre = {SQUARE * (double)(index % columns), SQUARE * (double)row, 0};
    double heading = 2.4 * (double)index;
    trk_vec3 along = {cos(heading), sin(heading), 0}, across = {-along.y, along.x, 0};
    for (size_t i = 0; i < BENCH_ROAD_KNOTS; i++) {
        trk_vec3 at =
            v3_add_scaled(centre, along, KNOT_STEP * ((double)i - (BENCH_ROAD_KNOTS - 1) / 2.0));
        knots[i] = (trk_knot){
            .position = v3_add_scaled(at, across, random_between(random, -WOBBLE, WOBBLE)),
            .width_left = HALF_WIDTH,
            .width_right = HALF_WIDTH};
    }
}

bool bench_add_roads(trk_track *track, size_t count, const trk_path_details *details,
                     trk_error *error) {
    uint64_t random = 2;
    for (size_t i = 0; i < count; i++) {
        trk_knot knots[BENCH_ROAD_KNOTS];
        bench_make_road(i, count, &random, knots);
        trk_path_desc road = {.knots = knots, .knot_count = BENCH_ROAD_KNOTS};
        if (!trk_track_insert_path(track, trk_track_describe(track).path_count, &road, details,
                                   error))
            return false;
    }
    return true;
}
