/* A footprint cut into short quads that can be searched, each of which either lies on the ground or
 * is raised. Quad i runs from row i to the next of its swath. Positions are from `origin`. */
#ifndef TRACK_GROUND_ROAD_MAP_H
#define TRACK_GROUND_ROAD_MAP_H

#include "geom/box_tree.h"
#include "track/ground/footprint.h"

typedef struct road_map {
    const trk_footprint *footprint;
    const trk_allocator *allocator;
    swath_row *rows; /* whose feet are moved out by the ledge */
    size_t row_count, row_capacity;
    box_tree quads;

    trk_vec3 origin; /* at height 0 */
    box3 bounds;     /* of the roads */
    double length;   /* of all swaths */
    double width;    /* of the roads, on average */
    double margin;   /* from those bounds to where the land is level */
    double top_cell; /* of the coarsest lattice, a power of two */
    double reach[2]; /* of the land along x and y, in whole such cells either way */
    double step;     /* of the land's vertices, which floats hold exactly */
} road_map;

/* Makes the rows, of a footprint that has some. Free the map in any case. Errors: LIMIT, MEMORY. */
bool tm_road_map_start(road_map *map, const trk_footprint *footprint, bool coarse,
                       trk_error *error);

/* Has the quads searchable, and chooses those that are raised. Returns false if memory runs out. */
bool tm_road_map_finish(road_map *map);

void tm_road_map_free(road_map *map);

static inline const swath *swath_of(const road_map *map, size_t row) {
    return &map->footprint->swaths[map->rows[row].swath];
}

static inline bool starts_quad(const road_map *map, size_t row) {
    return row + 1 < map->row_count && map->rows[row + 1].swath == map->rows[row].swath;
}

static inline bool is_grounded(const road_map *map, size_t row) {
    return starts_quad(map, row) && !map->rows[row].is_raised;
}

static inline double ledge_of(const road_map *map, const swath *own) {
    return 2 * greater(own->drop, map->step);
}

/* One of the two triangles of the quad between two pairs of feet, anticlockwise. */
static inline void half_of_quad(const trk_vec3 start[2], const trk_vec3 end[2], int half,
                                trk_vec3 corners[3]) {
    corners[0] = start[LEFT];
    corners[1] = half ? end[RIGHT] : start[RIGHT];
    corners[2] = half ? end[LEFT] : end[RIGHT];
}

/* Whether two quads are of one swath, and within a width of each other along it. */
bool tm_are_neighbours(const road_map *map, size_t a, size_t b);

/* Visits the quads whose boxes touch this one, roughly from the lowest up, until that returns
 * true. Returns whether it did. In a tangle of thousands it gives up, and returns true. */
typedef bool quad_test(void *context, size_t quad);
bool tm_any_quad(const road_map *map, box3 bounds, quad_test *test, void *context);

/* The point of a quad that is nearest in plan. */
trk_vec3 tm_nearest_in_quad(const road_map *map, size_t quad, trk_vec3 point);

/* How far it is in plan to a quad on the ground, or `limit` if that is less. In a tangle
 * it may miss the nearest. */
double tm_distance_to_grounded(const road_map *map, trk_vec3 point, double limit);

/* The part of a line that lies over or under a triangle. */
typedef struct line_overlap {
    interval shares;   /* of the way along the line */
    double heights[2]; /* of the line above the triangle, at those two */
} line_overlap;

bool tm_line_overlaps(trk_vec3 from, trk_vec3 to, const trk_vec3 corners[3], line_overlap *found);

#endif
