/* The built-in models: a function for each, which puts it together from a few solids. They are
 * meant to be seen by the thousand and from a passing car, so most have under 200 triangles. */
#include "track/models/models.h"

#include "base/array.h"
#include "base/vec3.h"
#include "track/models/solids.h"

#define FOOTING (-0.6)    /* how far down the things that stand on the ground reach */
#define FOUNDATION (-3.0) /* and those that are broad */

#define GANTRY_ROAD_WIDTH 12.0

/* For rails that are 1 m apart. */
#define TIE_THICKNESS 0.065
#define SPINE_DEPTH 0.35

enum {
    PAINT = TRK_MODEL_PAINT,
    WHITE,
    RED,
    ORANGE,
    BLUE,
    RUBBER,
    GLASS,
    ZINC,
    IRON,
    PLASTER,
    TILES,
    BARK,
    LEAVES,
    YOUNG_LEAVES,
    NEEDLES
};

static const trk_material materials[] = {
    [PAINT] = {"car_paint", .colour = {0.86, 0.16, 0.13}},
    [WHITE] = {"white_paint", .colour = {0.92, 0.92, 0.9}},
    [RED] = {"red_paint", .colour = {0.78, 0.14, 0.13}},
    [ORANGE] = {"orange_paint", .colour = {0.98, 0.42, 0.08}},
    [BLUE] = {"blue_paint", .colour = {0.14, 0.34, 0.66}},
    [RUBBER] = {"rubber", .colour = {0.11, 0.11, 0.12}},
    [GLASS] = {"glass", .colour = {0.13, 0.19, 0.26}},
    [ZINC] = {"zinc", .colour = {0.62, 0.65, 0.68}},
    [IRON] = {"iron", .colour = {0.25, 0.27, 0.3}},
    [PLASTER] = {"plaster", .colour = {0.86, 0.82, 0.74}},
    [TILES] = {"roof_tiles", .colour = {0.62, 0.29, 0.2}},
    [BARK] = {"bark", .colour = {0.35, 0.26, 0.19}},
    [LEAVES] = {"leaves", .colour = {0.25, 0.42, 0.17}},
    [YOUNG_LEAVES] = {"young_leaves", .colour = {0.36, 0.51, 0.19}},
    [NEEDLES] = {"needles", .colour = {0.15, 0.32, 0.19}},
};

static const trk_vec3 along_x = {1, 0, 0}, along_y = {0, 1, 0}, along_z = {0, 0, 1};

/* ---- Shorthand ------------------------------------------------------------------------------- */

static void box(modeller to, uint8_t material, trk_vec3 low, trk_vec3 high) {
    to.material = material;
    tm_model_box(&to, low, high);
}

static void bar(modeller to, uint8_t material, trk_vec3 start, trk_vec3 end, double thickness) {
    to.material = material;
    tm_model_bar(&to, start, end, thickness, thickness);
}

/* An outline of x and z, drawn out from y = `right` to y = `left`. */
static void prism(modeller to, uint8_t material, const double outline[][2], int count, double right,
                  double left) {
    trk_vec3 rings[2][MAX_RING_POINTS];
    for (int i = 0; i < count; i++) {
        rings[0][i] = (trk_vec3){outline[i][0], right, outline[i][1]};
        rings[1][i] = (trk_vec3){outline[i][0], left, outline[i][1]};
    }
    to.material = material;
    tm_model_loft(&to, rings[0], rings[1], count);
}

static modeller both_sides(modeller to) {
    to.mirrored = true;
    return to;
}

#define TURN(to, lathe, circles) tm_model_turn(&(to), lathe, circles, COUNT_OF(circles))

/* ---- Beside the road ------------------------------------------------------------------------- */

static void make_lamp(modeller to) {
    const trk_vec3 neck = {0, 0, 7.2}, elbow = {0.5, 0, 7.85};
    box(to, IRON, (trk_vec3){-0.15, -0.15, FOOTING}, (trk_vec3){0.15, 0.15, 0.9});
    to.material = ZINC;
    tm_model_bar(&to, (trk_vec3){0, 0, 0.9}, neck, 0.2, 0.12);
    bar(to, ZINC, neck, elbow, 0.11);
    bar(to, ZINC, elbow, (trk_vec3){1.7, 0, 7.95}, 0.1);
    box(to, IRON, (trk_vec3){1.5, -0.19, 7.88}, (trk_vec3){2.4, 0.19, 8});
    box(to, WHITE, (trk_vec3){1.65, -0.14, 7.82}, (trk_vec3){2.33, 0.14, 7.88});
}

static void make_post(modeller to) {
    const model_circle circles[] = {{FOOTING, 0, WHITE}, {FOOTING, 0.07, WHITE}, {0.7, 0.07, RED},
                                    {0.9, 0.07, WHITE},  {1.06, 0.07, WHITE},    {1.1, 0, 0}};
    TURN(to, ((model_lathe){.axis = along_z, .sides = 6}), circles);
}

static void make_cone(modeller to) {
    const model_circle circles[] = {{0.03, 0, ORANGE},    {0.03, 0.14, ORANGE},
                                    {0.22, 0.094, WHITE}, {0.35, 0.062, ORANGE},
                                    {0.5, 0.025, ORANGE}, {0.5, 0, 0}};
    box(to, ORANGE, (trk_vec3){-0.18, -0.18, -0.03}, (trk_vec3){0.18, 0.18, 0.03});
    TURN(to, ((model_lathe){.axis = along_z, .sides = 10}), circles);
}

static void make_tyre_stack(modeller to) {
    const model_circle circles[] = {
        {FOOTING, 0, RUBBER}, {FOOTING, 0.35, RUBBER}, {0.2, 0.35, RUBBER},  {0.28, 0.29, RED},
        {0.35, 0.35, RED},    {0.49, 0.35, RED},       {0.56, 0.29, WHITE},  {0.63, 0.35, WHITE},
        {0.77, 0.35, WHITE},  {0.84, 0.28, WHITE},     {0.84, 0.19, RUBBER}, {0.66, 0, 0}};
    TURN(to, ((model_lathe){.axis = along_z, .sides = 8}), circles);
}

static void add_trunk(modeller to, double height, double thickness) {
    to.material = BARK;
    tm_model_bar(&to, (trk_vec3){0, 0, 2 * FOOTING}, (trk_vec3){0, 0, height}, thickness,
                 0.55 * thickness);
}

static void add_foliage(modeller to, uint8_t material, trk_vec3 centre, double radius) {
    const model_circle circles[] = {{-0.75 * radius, 0, material},
                                    {-0.5 * radius, 0.8 * radius, material},
                                    {0.1 * radius, radius, material},
                                    {0.65 * radius, 0.65 * radius, material},
                                    {0.92 * radius, 0, 0}};
    TURN(to, ((model_lathe){centre, along_z, .sides = 6, .roughness = 0.13}), circles);
}

static void make_tree(modeller to) {
    add_trunk(to, 4.5, 0.62);
    add_foliage(to, LEAVES, (trk_vec3){0, 0.2, 6.6}, 3.1);
    add_foliage(to, YOUNG_LEAVES, (trk_vec3){1.7, -1, 4.7}, 2.2);
    add_foliage(to, LEAVES, (trk_vec3){-1.8, -0.5, 4.4}, 2);
}

static void make_pine(modeller to) {
    const model_circle circles[] = {{2.2, 0, NEEDLES},  {1.9, 2.9, NEEDLES}, {5.3, 1.25, NEEDLES},
                                    {5, 2.25, NEEDLES}, {8.3, 0.8, NEEDLES}, {8, 1.55, NEEDLES},
                                    {12.5, 0, 0}};
    add_trunk(to, 2.6, 0.5);
    TURN(to, ((model_lathe){.axis = along_z, .sides = 7, .roughness = 0.07}), circles);
}

/* ---- On and over the road -------------------------------------------------------------------- */

static void make_gantry(modeller to) {
    enum { SQUARES = 22, LIGHTS = 5 };
    const double half = GANTRY_ROAD_WIDTH / 2 + 1.6, square = 2 * half / SQUARES, under = 5.6;
    const double over = under + 2 * square;
    box(both_sides(to), IRON, (trk_vec3){-0.35, half, FOUNDATION},
        (trk_vec3){0.35, half + 0.55, over + 0.15});
    box(to, IRON, (trk_vec3){-0.35, -half, over}, (trk_vec3){0.35, half, over + 0.15});
    box(to, IRON, (trk_vec3){-0.35, -half, under - 0.15}, (trk_vec3){0.35, half, under});
    for (int column = 0; column < SQUARES; column++)
        for (int row = 0; row < 2; row++) {
            trk_vec3 low = {-0.25, column * square - half, under + row * square};
            box(to, (column + row) % 2 ? WHITE : RUBBER, low,
                v3_add(low, (trk_vec3){0.5, square, square}));
        }
    box(to, RUBBER, (trk_vec3){-0.3, -1.6, under - 0.8}, (trk_vec3){0, 1.6, under - 0.15});
    const model_circle lens[] = {{0, 0, RED}, {0, 0.21, RED}, {0.08, 0, 0}};
    for (int i = 0; i < LIGHTS; i++) {
        trk_vec3 at = {-0.3, 0.6 * (i - (LIGHTS - 1) / 2.0), under - 0.48};
        TURN(to, ((model_lathe){at, v3_scale(along_x, -1), .sides = 8}), lens);
    }
}

/* It has a little thickness, so that it shows over triangles that are not quite the true curve. */
static void make_grid_slot(modeller to) {
    box(to, WHITE, (trk_vec3){2.4, -1.35, -0.03}, (trk_vec3){2.65, 1.35, 0.015});
    box(both_sides(to), WHITE, (trk_vec3){1, 1.15, -0.03}, (trk_vec3){2.4, 1.35, 0.015});
}

static void make_cross_tie(modeller to) {
    const trk_vec3 rail = {0, 0.5, 0};
    bar(to, WHITE, v3_scale(rail, -1), rail, TIE_THICKNESS);
    bar(both_sides(to), WHITE, rail, (trk_vec3){0, 0, -SPINE_DEPTH}, TIE_THICKNESS);
}

/* ---- Buildings ------------------------------------------------------------------------------- */

static void make_garage(modeller to) {
    box(to, WHITE, (trk_vec3){-11, -6, FOUNDATION}, (trk_vec3){0, 6, 4.6});
    box(both_sides(to), IRON, (trk_vec3){0, 0.5, 0}, (trk_vec3){0.08, 5.5, 3.5});
    box(to, RED, (trk_vec3){0, -6, 3.9}, (trk_vec3){0.9, 6, 4.6});
    box(to, GLASS, (trk_vec3){-10, -5.85, 4.6}, (trk_vec3){-1.2, 5.85, 7.2});
    for (int i = 0; i < 2; i++)
        box(both_sides(to), WHITE, (trk_vec3){-10.1, 1.85 + 3.9 * i, 4.6},
            (trk_vec3){-1.1, 2.1 + 3.9 * i, 7.2});
    box(to, ZINC, (trk_vec3){-11, -6, 7.2}, (trk_vec3){0.4, 6, 7.55});
}

static void make_grandstand(modeller to) {
    enum { TIERS = 8 };
    const double tread = 1.3, rise = 0.7, back = -TIERS * tread;
    for (int i = 0; i < TIERS; i++) {
        double front = -i * tread, top = 1.2 + i * rise;
        box(to, PLASTER, (trk_vec3){front - tread, -12, FOUNDATION}, (trk_vec3){front, 12, top});
        box(both_sides(to),
            i % 4 == 3 ? WHITE
            : i < 4    ? RED
                       : BLUE,
            (trk_vec3){front - tread, 0.7, top}, (trk_vec3){front - 0.45, 11.4, top + 0.45});
    }
    const double roof[][2] = {{back - 0.6, 9.6}, {0.5, 11.2}, {0.5, 11.35}, {back - 0.6, 10.1}};
    prism(to, WHITE, roof, COUNT_OF(roof), -12, 12);
    for (int i = 0; i < 2; i++) {
        double y = 3.9 + 7.8 * i;
        bar(both_sides(to), IRON, (trk_vec3){back - 0.2, y, FOUNDATION},
            (trk_vec3){back - 0.2, y, 9.7}, 0.4);
        bar(both_sides(to), IRON, (trk_vec3){back - 0.2, y, 7}, (trk_vec3){-4.5, y, 10.55}, 0.22);
    }
}

static void make_house(modeller to) {
    const double walls[][2] = {{0, FOUNDATION}, {0, 5.6}, {-4, 8.3}, {-8, 5.6}, {-8, FOUNDATION}};
    prism(to, PLASTER, walls, COUNT_OF(walls), -5, 5);
    for (int side = -1; side <= 1; side += 2) {
        double eaves = -4 + 4.6 * side;
        const double roof[][2] = {{eaves, 5.2}, {eaves, 5.45}, {-4, 8.55}, {-4, 8.3}};
        prism(to, TILES, roof, COUNT_OF(roof), -5.4, 5.4);
    }
    box(to, TILES, (trk_vec3){-5.4, 2.4, 7}, (trk_vec3){-4.6, 3.3, 9.3});
    box(to, BLUE, (trk_vec3){0, -0.6, 0}, (trk_vec3){0.08, 0.6, 2.3});
    /* A window runs right through, and so shows in two walls. */
    box(to, GLASS, (trk_vec3){-8.05, -0.6, 3.5}, (trk_vec3){0.05, 0.6, 4.8});
    for (int storey = 0; storey < 2; storey++) {
        double sill = 1 + 2.5 * storey;
        box(both_sides(to), GLASS, (trk_vec3){-8.05, 2.2, sill}, (trk_vec3){0.05, 3.8, sill + 1.3});
        box(to, GLASS, (trk_vec3){-4.7, -5.05, sill}, (trk_vec3){-3.3, 5.05, sill + 1.3});
    }
}

/* ---- The car --------------------------------------------------------------------------------- */

static void add_wheels(modeller to, double x) {
    const model_circle circles[] = {{-0.15, 0, RUBBER},
                                    {-0.15, CAR_WHEEL_RADIUS, RUBBER},
                                    {0.15, CAR_WHEEL_RADIUS, RUBBER},
                                    {0.15, 0.22, ZINC},
                                    {0.11, 0, 0}};
    trk_vec3 hub = {x, CAR_WHEEL_SPREAD / 2, CAR_WHEEL_RADIUS};
    to.mirrored = true;
    TURN(to, ((model_lathe){hub, along_y, .sides = 12}), circles);
}

static void make_car(modeller to) {
    const model_rib body[] = {{-2.15, 0.36, 0.8, 1.6, 1.5},   {-1.75, 0.17, 0.88, 1.84, 1.7},
                              {-0.9, 0.15, 0.86, 1.84, 1.68}, {0.9, 0.15, 0.8, 1.82, 1.66},
                              {1.75, 0.15, 0.68, 1.82, 1.62}, {2.2, 0.17, 0.45, 1.5, 1.3}};
    const model_rib cabin[] = {{-1.65, 0.8, 0.88, 1.4, 1.35},
                               {-0.7, 0.8, 1.22, 1.52, 1.14},
                               {0.15, 0.78, 1.22, 1.52, 1.14},
                               {1, 0.7, 0.79, 1.5, 1.42}};
    to.material = PAINT;
    tm_model_hull(&to, body, COUNT_OF(body));
    to.material = GLASS;
    tm_model_hull(&to, cabin, COUNT_OF(cabin));
    box(to, PAINT, (trk_vec3){-0.76, -0.58, 1.2}, (trk_vec3){0.17, 0.58, 1.25});
    box(to, PAINT, (trk_vec3){-2.2, -0.88, 1.1}, (trk_vec3){-1.85, 0.88, 1.14});
    box(both_sides(to), RUBBER, (trk_vec3){-2.08, 0.48, 0.8}, (trk_vec3){-1.92, 0.53, 1.1});
    box(to, RUBBER, (trk_vec3){-2.17, -0.72, 0.24}, (trk_vec3){-1.8, 0.72, 0.46});
    box(both_sides(to), RED, (trk_vec3){-2.17, 0.35, 0.62}, (trk_vec3){-2.1, 0.73, 0.73});
    box(to, RUBBER, (trk_vec3){1.8, -0.8, 0.12}, (trk_vec3){2.2, 0.8, 0.17});
    const double headlamp[][2] = {{1.9, 0.5}, {2.14, 0.44}, {2.14, 0.5}, {1.9, 0.62}};
    prism(both_sides(to), WHITE, headlamp, COUNT_OF(headlamp), 0.38, 0.66);
    add_wheels(to, CAR_WHEELBASE / 2);
    add_wheels(to, -CAR_WHEELBASE / 2);
}

/* ---- The list -------------------------------------------------------------------------------- */

static const struct {
    const char *name;
    void (*make)(modeller to);
    model_habits habits;
} kinds[TRK_MODEL_KINDS] = {
    [TRK_MODEL_NONE] = {"none", NULL, {0}},
    [TRK_MODEL_LAMP] = {"lamp", make_lamp, {.upright = true, .clearance = 0.5}},
    [TRK_MODEL_POST] = {"post", make_post, {0}},
    [TRK_MODEL_CONE] = {"cone", make_cone, {0}},
    [TRK_MODEL_TYRE_STACK] = {"tyre_stack", make_tyre_stack, {.clearance = 1}},
    [TRK_MODEL_TREE] = {"tree", make_tree, {.upright = true, .grows = true, .clearance = 8}},
    [TRK_MODEL_PINE] = {"pine", make_pine, {.upright = true, .grows = true, .clearance = 8}},
    [TRK_MODEL_GANTRY] = {"gantry", make_gantry, {.road_width = GANTRY_ROAD_WIDTH}},
    [TRK_MODEL_GRID_SLOT] = {"grid_slot", make_grid_slot, {0}},
    [TRK_MODEL_CROSS_TIE] = {"cross_tie", make_cross_tie, {.road_width = 1}},
    [TRK_MODEL_GARAGE] = {"garage", make_garage, {.upright = true, .clearance = 6, .depth = 8}},
    [TRK_MODEL_GRANDSTAND] = {"grandstand",
                              make_grandstand,
                              {.upright = true, .clearance = 12, .depth = 8}},
    [TRK_MODEL_HOUSE] = {"house", make_house, {.upright = true, .clearance = 7, .depth = 6}},
    [TRK_MODEL_CAR] = {"car", make_car, {0}},
};

const char *trk_model_name(trk_model_kind kind) {
    return (size_t)kind < COUNT_OF(kinds) ? kinds[kind].name : NULL;
}

model_habits tm_model_habits(trk_model_kind kind) {
    return kinds[kind].habits;
}

const trk_material *trk_model_material(size_t number) {
    return number < COUNT_OF(materials) ? &materials[number] : NULL;
}

void trk_model_make(trk_model_kind kind, trk_model *model) {
    model->vertex_count = model->triangle_count = 0;
    model->radius = 0;
    if (trk_model_name(kind) && kinds[kind].make)
        kinds[kind].make((modeller){.model = model});
}
