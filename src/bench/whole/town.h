/* A town for benchmarks: short winding roads on a grid, each in a square of its own. */
#ifndef BENCH_WHOLE_TOWN_H
#define BENCH_WHOLE_TOWN_H

#include <trackmesh/track.h>

enum { BENCH_ROAD_KNOTS = 5 };

/* Road `index` of `count`. Its place is fixed, and `random` gives it its bends. */
void bench_make_road(size_t index, size_t count, uint64_t *random,
                     trk_knot knots[BENCH_ROAD_KNOTS]);

/* Adds `count` roads to the end of a track. `details` may be NULL. */
bool bench_add_roads(trk_track *track, size_t count, const trk_path_details *details,
                     trk_error *error);

#endif
