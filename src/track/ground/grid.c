#include "track/ground/grid.h"

#include "core/chunk/contains.h"
#include "track/ground/ceilings.h"
#include "track/ground/ground.h"

/* The columns and then the rows of a grid, each from the first to before the second. */
typedef struct grid_range {
    size_t x[2], y[2];
} grid_range;

/* The cells that a box may touch. */
static grid_range cells_under(const height_grid *grid, box3 bounds) {
    double last = (double)grid->side - 1;
    return (grid_range){{(size_t)clamp((bounds.min.x - grid->x) / grid->step, 0, last),
                         (size_t)clamp((bounds.max.x - grid->x) / grid->step + 1, 0, last)},
                        {(size_t)clamp((bounds.min.y - grid->y) / grid->step, 0, last),
                         (size_t)clamp((bounds.max.y - grid->y) / grid->step + 1, 0, last)}};
}

static trk_vec3 point_of(const height_grid *grid, size_t x, size_t y) {
    return (trk_vec3){grid->x + (double)x * grid->step, grid->y + (double)y * grid->step,
                      grid->heights[y * grid->side + x]};
}

static void draw_triangle(const height_grid *grid, const trk_vec3 corners[3]) {
    grid_range cells = cells_under(grid, box_of_triangle(corners));
    for (size_t y = cells.y[0]; y <= cells.y[1]; y++)
        for (size_t x = cells.x[0]; x <= cells.x[1]; x++) {
            trk_vec3 point = point_of(grid, x, y);
            struct contact found;
            if (triangle_holds(corners, point.x, point.y, &found))
                grid->heights[y * grid->side + x] = (float)triangle_point(corners, found.weights).z;
        }
}

static void lower_cells(void *context, const ceiling_group *group) {
    const height_grid *grid = context;
    grid_range cells = cells_under(grid, group->reach);
    for (size_t y = cells.y[0]; y < cells.y[1]; y++)
        for (size_t x = cells.x[0]; x < cells.x[1]; x++)
            for (size_t first = 0; first < 4; first++) {
                const size_t xs[] = {x, x + 1, x + 1, x, x, x + 1},
                             ys[] = {y, y, y + 1, y + 1, y, y};
                trk_vec3 corners[3];
                for (size_t i = 0; i < 3; i++)
                    corners[i] = point_of(grid, xs[first + i], ys[first + i]);
                tm_pass_under(corners, (const double[]){1, 1, 1}, group);
                for (size_t i = 0; i < 3; i++)
                    grid->heights[ys[first + i] * grid->side + xs[first + i]] = (float)corners[i].z;
            }
}

bool tm_sample_ground(const height_grid *grid, const trk_ground *ground,
                      const trk_footprint *footprint, trk_error *error) {
    height_grid local = *grid;
    local.x -= ground->origin.x;
    local.y -= ground->origin.y;
    memset(grid->heights, 0, grid->side * grid->side * sizeof *grid->heights);
    for (size_t triangle = 0; triangle < ground->land.index_count / 3; triangle++) {
        trk_vec3 corners[3];
        land_triangle(ground, triangle, corners);
        draw_triangle(&local, corners);
    }
    road_map map;
    bool done = tm_road_map_start(&map, footprint, false, error);
    if (done)
        tm_visit_ceilings(&map, ground->origin.z, lower_cells, &local);
    tm_road_map_free(&map);
    return done;
}
