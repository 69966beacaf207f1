/* A ground's heights on a square grid, as an engine's terrain has them. */
#ifndef TRACK_GROUND_GRID_H
#define TRACK_GROUND_GRID_H

#include <trackmesh/ground.h>

typedef struct height_grid {
    double x, y; /* of its first point, in the south-west */
    double step;
    size_t side;    /* points in each row, and rows */
    float *heights; /* above the ground's level, by rows */
} height_grid;

/* Fills in the heights, from the ground of this footprint. A cell that a road crosses is lowered
 * until it covers none, whichever diagonal it is drawn with. Errors: MEMORY. */
bool tm_sample_ground(const height_grid *grid, const trk_ground *ground,
                      const trk_footprint *footprint, trk_error *error);

#endif
