/* A smooth height field near the rims of the roads that lie on the ground, and below raised ones.
 *
 * It is a sum of quadratic B-splines on lattices that halve, each fitted to what those before it
 * left over (Lee, Wolberg and Shin, 1997). Here each is fitted by least squares, as a thin plate in
 * tension, so a circuit that climbs makes a hill and not a string of bumps. A lattice has nodes
 * only in tiles near the roads, and is 0 elsewhere. */
#ifndef TRACK_GROUND_RELIEF_H
#define TRACK_GROUND_RELIEF_H

#include "track/ground/road_map.h"

enum { TILE_SIDE = 4, TILE_NODES = TILE_SIDE * TILE_SIDE, MAX_RELIEF_LAYERS = 20 };

typedef struct tile {
    int32_t x, y;
    uint32_t around[3][3]; /* by y and x, with itself in the middle */
} tile;

/* Tile 0 stands for all that are missing. */
typedef struct relief_layer {
    double cell;
    tile *tiles;
    size_t tile_count, tile_capacity;
    uint32_t *table; /* a hash table of tiles */
    size_t table_size;
    float *values; /* TILE_NODES for each tile, by rows */
} relief_layer;

typedef struct relief {
    const road_map *map;
    double level; /* far from the roads */
    relief_layer layers[MAX_RELIEF_LAYERS];
    size_t layer_count;
} relief;

/* Free the result in any case. Returns false if memory runs out. */
bool tm_relief_fit(relief *field, const road_map *map);
void tm_relief_free(relief *field);

double tm_relief_height(const relief *field, double x, double y);

/* Visits each node of the lattices once, with the cell of the finest that has it. With a `stride`
 * of 2 only every other one is a node. Stops, and returns false, if the visitor does. */
typedef bool node_visitor(void *context, double x, double y, double cell);
bool tm_visit_nodes(const relief *field, int stride, node_visitor *visit, void *context);

#endif
