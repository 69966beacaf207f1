/* Writing the ground as a PNG of 16-bit grey, with north at the top. Its side is a power of two and
 * one more, as the terrain of most engines has it. */
#include <png.h>

#include "base/fail.h"
#include "base/vec3.h"
#include "io/write/writing.h"
#include "platform/memory.h"
#include "track/ground/grid.h"

#define STEP_WIDTHS 0.25 /* if no step is given, and the usual number of cells allows it */
#define LEAST_RANGE 1.0  /* metres from black to white; engines divide by it */

enum { LEAST_CELLS = 32, USUAL_CELLS = 2048, MAX_CELLS = 8192, WHITE = 65535 };

static bool choose_grid(const writing *to, const trk_ground_info *ground, height_grid *grid) {
    double size = greater(ground->max.x - ground->min.x, ground->max.y - ground->min.y),
           width = INFINITY;
    for (size_t i = 0; i < to->path_count; i++) {
        trk_mesh_info info = trk_mesh_describe(writing_mesh(to, i));
        width = info.vertex_count > 0 ? lesser(width, info.typical_width) : width;
    }
    double step = to->desc->step;
    if (!(step >= 0 && step <= TRK_MAX_COORDINATE))
        return FAIL(to->error, TRK_ERROR_INPUT, "the step must be above 0, and at most %g m",
                    TRK_MAX_COORDINATE);
    double cells =
        greater(exp2(ceil(log2(size / (step > 0 ? step : STEP_WIDTHS * width)))), LEAST_CELLS);
    if (step == 0) {
        cells = lesser(cells, USUAL_CELLS);
        step = size / cells;
    }
    if (cells > MAX_CELLS)
        return FAIL(to->error, TRK_ERROR_LIMIT,
                    "the height map would be over the limit of %d pixels a side; raise the option "
                    "`step` to %.9g",
                    MAX_CELLS + 1, size / MAX_CELLS);
    *grid = (height_grid){(ground->min.x + ground->max.x - cells * step) / 2,
                          (ground->min.y + ground->max.y - cells * step) / 2, step,
                          .side = (size_t)cells + 1};
    return true;
}

/* The range is in whole millimetres, so that it can be typed in. Greys are rounded down, so that no
 * road is covered. */
static trk_height_map make_greys(const height_grid *grid, double level, uint16_t *greys) {
    size_t count = grid->side * grid->side;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = lesser(low, grid->heights[i]);
        high = greater(high, grid->heights[i]);
    }
    low = floor((level + low) * 1000) / 1000;
    high = greater(ceil((level + high) * 1000) / 1000, low + LEAST_RANGE);
    for (size_t i = 0; i < count; i++)
        greys[i] =
            (uint16_t)clamp((level + grid->heights[i] - low) / (high - low) * WHITE, 0, WHITE);
    double size = grid->step * (double)(grid->side - 1);
    return (trk_height_map){
        {grid->x, grid->y, low}, {grid->x + size, grid->y + size, high}, grid->side};
}

static bool write_grid(const writing *to, const height_grid *grid, uint16_t *greys) {
    if (!tm_sample_ground(grid, to->ground, to->footprint, to->error))
        return false;
    trk_height_map made = make_greys(grid, trk_ground_describe(to->ground).level, greys);
    if (to->desc->height_map)
        *to->desc->height_map = made;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)grid->side,
                       .height = (png_uint_32)grid->side,
                       .format = PNG_FORMAT_LINEAR_Y,
                       .flags = PNG_IMAGE_FLAG_COLORSPACE_NOT_sRGB};
    return !tm_writing_reports(to, (double)to->path_count / 2) ||
           png_image_write_to_stdio(&image, to->stream, 0, greys, -(png_int_32)grid->side, NULL) ||
           ferror(to->stream) || fail_memory(to->error);
}

bool tm_write_heightmap(const writing *to) {
    trk_ground_info ground = trk_ground_describe(to->ground);
    height_grid grid;
    if (!choose_grid(to, &ground, &grid))
        return false;
    grid.heights = tm_allocate(to->allocator, grid.side * grid.side, sizeof *grid.heights);
    uint16_t *greys = tm_allocate(to->allocator, grid.side * grid.side, sizeof *greys);
    bool done = grid.heights && greys ? write_grid(to, &grid, greys) : fail_memory(to->error);
    tm_release(to->allocator, grid.heights);
    tm_release(to->allocator, greys);
    return done;
}
