/* How far places are from the roads, on a grid. Each node takes over its neighbours' nearest road
 * points, in two sweeps (Danielsson, 1980). */
#include "geom/plan.h"
#include "track/ground/ground.h"

#define MOST_CELLS 320.0 /* along a side; and none is narrower than a road */

/* The way from a node to its nearest road, in cells. */
typedef struct cell_offset {
    float x, y;
} cell_offset;

static void take_if_nearer(cell_offset *own, float x, float y) {
    if (x * x + y * y < own->x * own->x + own->y * own->y)
        *own = (cell_offset){x, y};
}

static void mark_road(const clearance_grid *grid, cell_offset *offsets, double x, double y) {
    size_t column = (size_t)clamp(x, 0, (double)grid->columns - 2),
           row = (size_t)clamp(y, 0, (double)grid->rows - 2);
    for (size_t j = row; j < row + 2; j++)
        for (size_t i = column; i < column + 2; i++)
            take_if_nearer(&offsets[j * grid->columns + i], (float)(x - (double)i),
                           (float)(y - (double)j));
}

/* `way` is 1 or -1. */
static void sweep_grid(const clearance_grid *grid, cell_offset *offsets, ptrdiff_t way) {
    ptrdiff_t columns = (ptrdiff_t)grid->columns, rows = (ptrdiff_t)grid->rows;
    for (ptrdiff_t j = 1; j < rows; j++) {
        cell_offset *row = offsets + (way > 0 ? j : rows - 1 - j) * columns;
        for (ptrdiff_t i = 0; i < columns; i++)
            take_if_nearer(row + i, row[i - way * columns].x,
                           row[i - way * columns].y - (float)way);
        for (ptrdiff_t i = 1; i < columns; i++)
            take_if_nearer(row + i, row[i - 1].x - 1, row[i - 1].y);
        for (ptrdiff_t i = columns - 1; i-- > 0;)
            take_if_nearer(row + i, row[i + 1].x + 1, row[i + 1].y);
    }
}

bool tm_measure_clearance(trk_ground *ground, const road_map *map) {
    clearance_grid *grid = &ground->clearance;
    grid->cell = greater(2 * greater(map->reach[0], map->reach[1]) / MOST_CELLS, map->width);
    grid->columns = 2 + (size_t)(2 * map->reach[0] / grid->cell);
    grid->rows = 2 + (size_t)(2 * map->reach[1] / grid->cell);
    size_t count = grid->columns * grid->rows;
    cell_offset *offsets = tm_allocate(map->allocator, count, sizeof *offsets);
    if (!offsets ||
        !(grid->distances = tm_allocate(map->allocator, count, sizeof *grid->distances))) {
        tm_release(map->allocator, offsets);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        offsets[i] = (cell_offset){1e9F, 1e9F};
    for (const swath_row *row = map->rows; row < map->rows + map->row_count; row++)
        for (int i = 0; i <= 2; i++) {
            trk_vec3 point =
                v3_sub(v3_lerp(row->feet[LEFT], row->feet[RIGHT], 0.5 * i), ground->bounds.min);
            mark_road(grid, offsets, point.x / grid->cell, point.y / grid->cell);
        }
    sweep_grid(grid, offsets, 1);
    sweep_grid(grid, offsets, -1);
    for (size_t i = 0; i < count; i++)
        grid->distances[i] = sqrtf(offsets[i].x * offsets[i].x + offsets[i].y * offsets[i].y);
    tm_release(map->allocator, offsets);
    return true;
}

/* A blend of four nodes can be too far by half a cell's diagonal, so that is taken off. */
double trk_ground_clearance(const trk_ground *ground, double x, double y) {
    const clearance_grid *grid = &ground->clearance;
    if (!grid->distances)
        return INFINITY;
    trk_vec3 point = {x - ground->origin.x, y - ground->origin.y, 0};
    trk_vec3 within = box_nearest(ground->bounds, point);
    trk_vec3 place = v3_scale(v3_sub(within, ground->bounds.min), 1 / grid->cell);
    size_t column = (size_t)lesser(place.x, (double)grid->columns - 2),
           row = (size_t)lesser(place.y, (double)grid->rows - 2);
    const float *south = grid->distances + row * grid->columns + column,
                *north = south + grid->columns;
    double s = place.x - (double)column, t = place.y - (double)row;
    double cells =
        (1 - t) * ((1 - s) * south[0] + s * south[1]) + t * ((1 - s) * north[0] + s * north[1]);
    return hypot(greater(cells - sqrt(0.5), 0) * grid->cell, plan_distance(point, within));
}
