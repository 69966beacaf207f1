/* Choosing the plots that have a tree. */
#include "render/ground/woods.h"

#include "geom/hash.h"
#include "render/draw/noise.h"

/* In metres. */
static const double PLOT_SIDE = 9;
static const double WOOD_SIZE = 260, COPSE_SIZE = 60;
static const double WOODS_THIN_FROM = 400, WOODS_END = 1400; /* from the nearest road */

static const double WOODED_ABOVE = 0.06; /* of the noise */
static const double LONE_TREES = 0.004;  /* the chance of one outside a wood */
static const double LEAST_UPRIGHT = 0.8; /* the z of the land's normal */

/* Past either, there are no woods: they would be slow, and half of them would look wrong. */
enum { MOST_BLOCKS = 100000, MOST_TREES = 60000 };

enum { BLOCK_PLOTS = 16 }; /* a side; a block that is far from every road is passed over whole */

enum { NOISE_CELLS = 1 << 20 };

static double chance_of_tree(double x, double y, double clearance) {
    double remoteness = greater(clearance - WOODS_THIN_FROM, 0) / (WOODS_END - WOODS_THIN_FROM);
    double depth = noise_at(x / WOOD_SIZE, y / WOOD_SIZE, NOISE_CELLS) +
                   0.4 * noise_at(x / COPSE_SIZE, y / COPSE_SIZE, NOISE_CELLS) - WOODED_ABOVE -
                   0.5 * remoteness;
    return greater(8 * depth, LONE_TREES * (1 - remoteness));
}

static bool plant(model_list *woods, const trk_ground *ground, double column, double row) {
    uint64_t seed = hash_double(hash_double(0, column), row);
    double x = (column + random_between(&seed, 0, 1)) * PLOT_SIDE;
    double y = (row + random_between(&seed, 0, 1)) * PLOT_SIDE;
    double clearance = trk_ground_clearance(ground, x, y);
    if (clearance < TREE_CLEARANCE || clearance > WOODS_END ||
        random_between(&seed, 0, 1) > chance_of_tree(x, y, clearance))
        return true;
    trk_vec3 normal;
    double z = trk_ground_height(ground, x, y, &normal);
    double turn = random_between(&seed, 0, 2 * PI);
    double pines = noise_at(y / WOOD_SIZE, x / WOOD_SIZE, NOISE_CELLS);
    bool is_pine = pines > random_between(&seed, 0, 0.3);
    placed_model tree = {
        is_pine ? TRK_MODEL_PINE : TRK_MODEL_TREE,          {x, y, z},
        .forward = {(float)cos(turn), (float)sin(turn), 0}, .up = {0, 0, 1},
        .scale = (float)random_between(&seed, 0.9, 1.5),    .clearance = (float)clearance};
    return normal.z < LEAST_UPRIGHT || model_list_add(woods, &tree);
}

static bool plant_block(model_list *woods, const trk_ground *ground, double column, double row) {
    double side = BLOCK_PLOTS * PLOT_SIDE;
    if (trk_ground_clearance(ground, (column + 0.5) * side, (row + 0.5) * side) > WOODS_END + side)
        return true;
    for (int y = 0; y < BLOCK_PLOTS; y++)
        for (int x = 0; x < BLOCK_PLOTS; x++)
            if (!plant(woods, ground, column * BLOCK_PLOTS + x, row * BLOCK_PLOTS + y))
                return false;
    return true;
}

bool woods_plant(model_list *woods, const trk_ground *ground) {
    trk_ground_info info = trk_ground_describe(ground);
    trk_vec3 first = v3_scale(info.min, 1 / (BLOCK_PLOTS * PLOT_SIDE));
    trk_vec3 last = v3_scale(info.max, 1 / (BLOCK_PLOTS * PLOT_SIDE));
    double columns = ceil(last.x) - floor(first.x), rows = ceil(last.y) - floor(first.y);
    if (columns * rows > MOST_BLOCKS)
        return true;
    for (int row = 0; row < rows && woods->count <= MOST_TREES; row++)
        for (int column = 0; column < columns; column++)
            if (!plant_block(woods, ground, floor(first.x) + column, floor(first.y) + row))
                return false;
    if (woods->count > MOST_TREES)
        woods->count = 0;
    return true;
}
