#include "track/ground/relief.h"

#include <stdlib.h>
#include <string.h>

#include "geom/hash.h"
#include "geom/plan.h"
#include "platform/memory.h"

/* What a layer's nodes cost, in units of its cell, beside their bending. */
#define TENSION 1.5F   /* keeps slopes from running on */
#define SPRING 0.03F   /* brings a layer to nothing before its tiles end */
#define ROAD_PULL 40.F /* of a cell that a road crosses */

#define FINEST_WIDTHS 0.35   /* no cell is smaller, */
#define MAX_ROAD_CELLS 3e4   /* nor so small that the roads cross more than this */
#define CLEARANCE_WIDTHS 0.4 /* under a raised road, */
#define HOLLOW_SLOPE 0.4     /* but less near one on the ground */
#define MAX_STILT_HEIGHT 30  /* a track that is all raised, and no higher, stands on z = 0 */
#define FADE_START 0.25      /* as a share of the margin */

enum { SOLVER_STEPS = 16, MAX_TILES = 60000, PATCH_SIDE = TILE_SIDE + 4 };

/* ---- Tiles ----------------------------------------------------------------------------------- */

/* Where a tile's number is in the table, or would be. */
static uint32_t *table_entry(const relief_layer *layer, int32_t x, int32_t y) {
    size_t slot = hash_word(0, (uint64_t)(uint32_t)x << 32 | (uint32_t)y);
    for (;; slot++) {
        uint32_t *entry = &layer->table[slot & (layer->table_size - 1)];
        if (!*entry || (layer->tiles[*entry].x == x && layer->tiles[*entry].y == y))
            return entry;
    }
}

static int32_t tile_of(double place, double cell) {
    return (int32_t)floor(place / (cell * TILE_SIDE));
}

static bool add_tile(relief_layer *layer, const trk_allocator *allocator, int32_t x, int32_t y) {
    if (2 * layer->tile_count >= layer->table_size) {
        tm_release(allocator, layer->table);
        layer->table_size = layer->table_size ? 4 * layer->table_size : 256;
        if (!(layer->table =
                  tm_allocate_zeroed(allocator, layer->table_size, sizeof *layer->table)))
            return false;
        for (uint32_t i = 1; i < layer->tile_count; i++)
            *table_entry(layer, layer->tiles[i].x, layer->tiles[i].y) = i;
    }
    if (!RESERVE(allocator, layer->tiles, layer->tile_capacity, layer->tile_count + 1))
        return false;
    uint32_t *entry = table_entry(layer, x, y);
    if (!*entry) {
        *entry = (uint32_t)layer->tile_count++;
        layer->tiles[*entry] = (tile){.x = x, .y = y};
    }
    return true;
}

/* The node at (x, y) from a tile's first. It may lie in a neighbour. */
static size_t node_near(const tile *own, int x, int y) {
    unsigned column = (unsigned)(x + TILE_SIDE), row = (unsigned)(y + TILE_SIDE);
    return (size_t)own->around[row / TILE_SIDE][column / TILE_SIDE] * TILE_NODES +
           row % TILE_SIDE * TILE_SIDE + column % TILE_SIDE;
}

static void free_layer(relief_layer *layer, const trk_allocator *allocator) {
    tm_release(allocator, layer->tiles);
    tm_release(allocator, layer->table);
    tm_release(allocator, layer->values);
}

/* ---- Splines --------------------------------------------------------------------------------- */

/* The nine nodes that reach a point. Each stands in the middle of its cell. */
typedef struct stencil {
    uint32_t nodes[9];
    float weights[9];
} stencil;

static stencil stencil_at(const relief_layer *layer, const tile *own, double x, double y) {
    const double places[2] = {x / layer->cell - own->x * TILE_SIDE,
                              y / layer->cell - own->y * TILE_SIDE};
    float weights[2][3];
    int cells[2];
    for (int axis = 0; axis < 2; axis++) {
        cells[axis] = (int)places[axis];
        float t = (float)(places[axis] - cells[axis]);
        weights[axis][0] = (1 - t) * (1 - t) / 2;
        weights[axis][1] = 0.5F + t * (1 - t);
        weights[axis][2] = t * t / 2;
    }
    stencil made;
    for (int i = 0; i < 9; i++) {
        made.nodes[i] = (uint32_t)node_near(own, cells[0] + i % 3 - 1, cells[1] + i / 3 - 1);
        made.weights[i] = weights[0][i % 3] * weights[1][i / 3];
    }
    return made;
}

static float gather(const stencil *at, const float *values) {
    float sum = 0;
    for (int i = 0; i < 9; i++)
        sum += at->weights[i] * values[at->nodes[i]];
    return sum;
}

static void scatter(const stencil *at, float amount, float *values) {
    for (int i = 0; i < 9; i++)
        values[at->nodes[i]] += at->weights[i] * amount;
}

static uint32_t tile_at(const relief_layer *layer, double x, double y) {
    return *table_entry(layer, tile_of(x, layer->cell), tile_of(y, layer->cell));
}

/* The outermost cells of a layer fade to nothing within its tiles, as their own nodes are 0. */
static float value_in(const relief_layer *layer, uint32_t own, double x, double y) {
    stencil at = stencil_at(layer, &layer->tiles[own], x, y);
    return gather(&at, layer->values);
}

double tm_relief_height(const relief *field, double x, double y) {
    const road_map *map = field->map;
    double sum = 0;
    for (const relief_layer *layer = field->layers; layer < field->layers + field->layer_count;
         layer++) {
        uint32_t own = tile_at(layer, x, y);
        if (!own)
            break;
        sum += value_in(layer, own, x, y);
    }
    trk_vec3 point = {x, y, 0}, nearest = box_nearest(map->bounds, point);
    double t = clamp((1 - plan_distance(point, nearest) / map->margin) / (1 - FADE_START), 0, 1);
    return field->level + sum * t * t * (3 - 2 * t);
}

/* ---- Samples --------------------------------------------------------------------------------- */

typedef struct relief_sample {
    double x, y;
    double miss;   /* its height, less that of the field so far */
    float length;  /* of road that it stands for */
    bool is_limit; /* the field may be lower */
    uint32_t tile; /* in the latest layer */
} relief_sample;

typedef struct sample_set {
    relief_sample *items;
    size_t count;
} sample_set;

static void add_samples(sample_set *samples, const road_map *map, size_t quad) {
    const swath *own = swath_of(map, quad);
    const swath_row *row = &map->rows[quad];
    swath_row middle = row_between(row, row + 1, 0.5);
    double sink = own->drop;
    if (row->is_raised) {
        double full = own->depth + CLEARANCE_WIDTHS * own->width;
        trk_vec3 centre = v3_lerp(middle.feet[LEFT], middle.feet[RIGHT], 0.5);
        sink += HOLLOW_SLOPE * tm_distance_to_grounded(map, centre, full / HOLLOW_SLOPE);
    }
    for (int side = own->kind == SWATH_CORNER; side < 2; side++)
        samples->items[samples->count++] =
            (relief_sample){middle.feet[side].x, middle.feet[side].y, middle.feet[side].z - sink,
                            (float)(row[1].s - row->s), .is_limit = row->is_raised};
}

/* That of the lowest road on the ground, if there is one. */
static double choose_level(const sample_set *samples) {
    double lowest[2] = {INFINITY, INFINITY};
    for (const relief_sample *at = samples->items; at < samples->items + samples->count; at++)
        lowest[at->is_limit] = lesser(lowest[at->is_limit], at->miss);
    if (lowest[0] < INFINITY)
        return lowest[0];
    return lowest[1] >= 0 && lowest[1] <= MAX_STILT_HEIGHT ? 0 : lowest[1];
}

/* Gives a layer the tiles that hold samples, and those round them; or stops, with more than `room`.
 */
static bool lay_tiles(relief_layer *layer, const trk_allocator *allocator, sample_set *samples,
                      size_t room) {
    if (!RESERVE(allocator, layer->tiles, layer->tile_capacity, 1))
        return false;
    layer->tiles[layer->tile_count++] = (tile){0};
    for (relief_sample *at = samples->items; at < samples->items + samples->count; at++) {
        if (!add_tile(layer, allocator, tile_of(at->x, layer->cell), tile_of(at->y, layer->cell)))
            return false;
        at->tile = tile_at(layer, at->x, at->y);
    }
    for (size_t i = 1, held = layer->tile_count; i < held && layer->tile_count <= room; i++)
        for (int k = 0; k < 9; k++)
            if (!add_tile(layer, allocator, layer->tiles[i].x + k % 3 - 1,
                          layer->tiles[i].y + k / 3 - 1))
                return false;
    for (tile *own = layer->tiles + 1; own < layer->tiles + layer->tile_count; own++)
        for (int k = 0; k < 9; k++)
            own->around[k / 3][k % 3] = *table_entry(layer, own->x + k % 3 - 1, own->y + k / 3 - 1);
    return true;
}

/* ---- Fitting a layer ------------------------------------------------------------------------- */

/* The samples of one cell pull as one, so a bank tilts only the cells that are narrower than its
 * road. */
typedef struct cell_pull {
    stencil at;
    float weight;
} cell_pull;

/* Conjugate gradients. Each vector has a value for each node, and 0 for those of tile 0. */
typedef struct layer_fit {
    relief_layer *layer;
    size_t node_count;
    cell_pull *pulls;
    size_t pull_count, pull_capacity;
    float *residual, *direction, *force;
} layer_fit;

typedef struct cell_sum {
    double x, y, miss, length;
} cell_sum;

static void sum_cells(const relief_layer *layer, const sample_set *samples, cell_sum *sums) {
    for (const relief_sample *at = samples->items; at < samples->items + samples->count; at++) {
        if (at->is_limit && at->miss >= 0)
            continue;
        const tile *own = &layer->tiles[at->tile];
        cell_sum *sum = &sums[node_near(own, (int)(at->x / layer->cell - own->x * TILE_SIDE),
                                        (int)(at->y / layer->cell - own->y * TILE_SIDE))];
        sum->x += at->length * at->x;
        sum->y += at->length * at->y;
        sum->miss += at->length * at->miss;
        sum->length += at->length;
    }
}

/* Lists the pulls, and adds them to the residual. */
static bool list_pulls(layer_fit *fit, const trk_allocator *allocator, const sample_set *samples) {
    const relief_layer *layer = fit->layer;
    cell_sum *sums = tm_allocate_zeroed(allocator, fit->node_count, sizeof *sums);
    bool done = sums != NULL;
    if (done)
        sum_cells(layer, samples, sums);
    for (size_t i = TILE_NODES; done && i < fit->node_count; i++) {
        cell_sum sum = sums[i];
        if (!(sum.length > 0) ||
            !(done = RESERVE(allocator, fit->pulls, fit->pull_capacity, fit->pull_count + 1)))
            continue;
        cell_pull *pull = &fit->pulls[fit->pull_count++];
        pull->at = stencil_at(layer, &layer->tiles[i / TILE_NODES], sum.x / sum.length,
                              sum.y / sum.length);
        pull->weight = ROAD_PULL * (float)lesser(sum.length / layer->cell, 1);
        scatter(&pull->at, pull->weight * (float)(sum.miss / sum.length), fit->residual);
    }
    tm_release(allocator, sums);
    return done;
}

/* The plate's own force on the nodes of one tile. */
static void bend_tile(const tile *own, const float *values, float *force) {
    float wide[PATCH_SIDE][3 * TILE_SIDE];
    for (int y = 0; y < PATCH_SIDE; y++)
        for (int x = 0; x < 3 * TILE_SIDE; x += TILE_SIDE)
            memcpy(&wide[y][x], values + node_near(own, x - TILE_SIDE, y - 2),
                   TILE_SIDE * sizeof *values);
    for (int y = 2; y < TILE_SIDE + 2; y++)
        for (int x = TILE_SIDE; x < 2 * TILE_SIDE; x++) {
            float sides = wide[y][x - 1] + wide[y][x + 1] + wide[y - 1][x] + wide[y + 1][x];
            float corners =
                wide[y - 1][x - 1] + wide[y - 1][x + 1] + wide[y + 1][x - 1] + wide[y + 1][x + 1];
            float beyond = wide[y][x - 2] + wide[y][x + 2] + wide[y - 2][x] + wide[y + 2][x];
            *force++ = (20 + 4 * TENSION + SPRING) * wide[y][x] - (8 + TENSION) * sides +
                       2 * corners + beyond;
        }
}

static double inner_product(const float *a, const float *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static void solve(const layer_fit *fit) {
    const relief_layer *layer = fit->layer;
    size_t count = fit->node_count;
    double size = inner_product(fit->residual, fit->residual, count), before = INFINITY;
    for (int step = 0; step < SOLVER_STEPS && size > 1e-12; step++) {
        float kept = (float)(size / before);
        for (size_t i = 0; i < count; i++)
            fit->direction[i] = fit->residual[i] + kept * fit->direction[i];
        for (size_t i = 1; i < layer->tile_count; i++)
            bend_tile(&layer->tiles[i], fit->direction, fit->force + i * TILE_NODES);
        for (const cell_pull *pull = fit->pulls; pull < fit->pulls + fit->pull_count; pull++)
            scatter(&pull->at, pull->weight * gather(&pull->at, fit->direction), fit->force);
        float length = (float)(size / inner_product(fit->direction, fit->force, count));
        for (size_t i = 0; i < count; i++) {
            layer->values[i] += length * fit->direction[i];
            fit->residual[i] -= length * fit->force[i];
        }
        before = size;
        size = inner_product(fit->residual, fit->residual, count);
    }
}

static bool fit_layer(relief_layer *layer, const trk_allocator *allocator, sample_set *samples) {
    size_t count = layer->tile_count * TILE_NODES;
    layer->values = tm_allocate_zeroed(allocator, count, sizeof *layer->values);
    float *vectors = tm_allocate_zeroed(allocator, 3 * count, sizeof *vectors);
    if (!layer->values || !vectors) {
        tm_release(allocator, vectors);
        return false;
    }
    layer_fit fit = {layer, count, .residual = vectors, vectors + count, vectors + 2 * count};
    bool done = list_pulls(&fit, allocator, samples);
    if (done)
        solve(&fit);
    for (relief_sample *at = samples->items; at < samples->items + samples->count; at++)
        at->miss -= value_in(layer, at->tile, at->x, at->y);
    tm_release(allocator, fit.pulls);
    tm_release(allocator, vectors);
    return done;
}

static bool add_layers(relief *field, sample_set *samples) {
    const road_map *map = field->map;
    double finest = greater(FINEST_WIDTHS * map->width, map->length / MAX_ROAD_CELLS);
    double cell = map->top_cell;
    for (size_t room = MAX_TILES;
         field->layer_count < MAX_RELIEF_LAYERS && cell >= lesser(finest, map->top_cell);) {
        relief_layer *layer = &field->layers[field->layer_count];
        layer->cell = cell;
        if (!lay_tiles(layer, map->allocator, samples, room))
            return false;
        if (layer->tile_count > room)
            break;
        if (!fit_layer(layer, map->allocator, samples))
            return false;
        field->layer_count++;
        room -= layer->tile_count;
        cell /= 2;
    }
    return true;
}

bool tm_relief_fit(relief *field, const road_map *map) {
    *field = (relief){.map = map};
    sample_set samples = {
        .items = tm_allocate(map->allocator, 2 * map->row_count, sizeof *samples.items)};
    if (!samples.items)
        return false;
    for (size_t quad = 0; quad < map->row_count; quad++)
        if (starts_quad(map, quad))
            add_samples(&samples, map, quad);
    field->level = choose_level(&samples);
    for (size_t i = 0; i < samples.count; i++)
        samples.items[i].miss -= field->level;
    bool done = add_layers(field, &samples);
    tm_release(map->allocator, samples.items);
    return done;
}

void tm_relief_free(relief *field) {
    for (size_t i = 0; field->map && i < MAX_RELIEF_LAYERS; i++)
        free_layer(&field->layers[i], field->map->allocator);
}

/* ---- Nodes ----------------------------------------------------------------------------------- */

/* Whether the layer of this number, if there is one, has a tile there. */
static bool layer_holds(const relief *field, size_t number, double x, double y) {
    return number < field->layer_count && tile_at(&field->layers[number], x, y);
}

bool tm_visit_nodes(const relief *field, int stride, node_visitor *visit, void *context) {
    const road_map *map = field->map;
    int32_t columns = (int32_t)(map->reach[0] / map->top_cell),
            rows = (int32_t)(map->reach[1] / map->top_cell);
    for (int32_t j = -rows; j <= rows; j++)
        for (int32_t i = -columns; i <= columns; i++) {
            double x = i * map->top_cell, y = j * map->top_cell;
            bool is_border = abs(i) == columns || abs(j) == rows;
            if ((is_border || !layer_holds(field, 1, x, y)) && !visit(context, x, y, map->top_cell))
                return false;
        }
    for (size_t number = 1; number < field->layer_count; number++) {
        const relief_layer *layer = &field->layers[number];
        for (const tile *own = layer->tiles + 1; own < layer->tiles + layer->tile_count; own++)
            for (int j = 0; j < TILE_SIDE; j += stride)
                for (int i = 0; i < TILE_SIDE; i += stride) {
                    double x = (own->x * TILE_SIDE + i) * layer->cell,
                           y = (own->y * TILE_SIDE + j) * layer->cell;
                    if (fabs(x) < map->reach[0] && fabs(y) < map->reach[1] &&
                        !layer_holds(field, number + 1, x, y) &&
                        !visit(context, x, y, stride * layer->cell))
                        return false;
                }
    }
    return true;
}
