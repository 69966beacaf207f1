/* Rows of props along a path. */
#include "base/quaternion.h"
#include "base/random.h"
#include "track/surface/solids.h"

static void a_range_holds_both_its_ends_and_may_pass_the_start_of_a_loop(void **state) {
    (void)state;
    static const struct {
        bool closed;
        double spacing, from, to;
        size_t count;
        double first, last;
    } cases[] = {{false, 50, 0, 0, 7, 0, 300},      {true, 50, 0, 0, 8, 0, 350},
                 {true, 99, 0, 0, 4, 0, 297},       {true, 10, -20, 20, 5, 380, 20},
                 {true, 10, -30, -10, 3, 370, 390}, {false, 40, 250, 900, 2, 250, 290},
                 {false, 0, -1, 0, 1, 299, 299},    {false, 40, -310, 70, 2, 30, 70},
                 {false, 10, 200, 100, 0, 0, 0},    {false, 0, 301, 0, 0, 0, 0}};
    const trk_knot square[] = {knot_at((trk_vec3){0, 0, 0}, 4), knot_at((trk_vec3){100, 0, 0}, 4),
                               knot_at((trk_vec3){100, 100, 0}, 4),
                               knot_at((trk_vec3){0, 100, 0}, 4)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_path *path = trk_path_create(&(trk_path_desc){.knots = square,
                                                          .knot_count = 4,
                                                          .closed = cases[i].closed,
                                                          .curve = TRK_CURVE_POLYLINE},
                                         NULL);
        trk_mesh *mesh = trk_mesh_create(path, NULL, NULL);
        trk_prop_row row = {"post", cases[i].spacing, .from = cases[i].from, .to = cases[i].to};
        trk_prop props[8] = {0};
        size_t count = trk_props_place(mesh, &row, props, COUNT_OF(props));
        assert_int_equal(count, cases[i].count);
        assert_near(props[0].s, cases[i].first, 1e-3);
        assert_near(props[count ? count - 1 : 0].s, cases[i].last, 1e-3);
        row.spacing = 1e-9;
        assert_true(trk_props_place(mesh, &row, NULL, 0) <= TRK_MAX_PROPS + 1);
        trk_mesh_destroy(mesh);
        trk_path_destroy(path);
    }
}

static void a_prop_leans_with_the_bank_unless_it_is_upright(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,width,bank_deg\n0,0,10,30\n100,0,10,30\n", NULL);
    trk_meshed *meshed = mesh_track(track);
    trk_prop_row row = {"lamp", .from = 20, .anchor = TRK_ANCHOR_LEFT, .across = 1, .up = 2};
    const double c = cos(PI / 6);
    trk_prop prop;
    trk_meshed_place_props(meshed, 0, &row, &prop, 1);
    assert_vec3_near(prop.position, 20, 6 * c - 1, 3 + 2 * c, 1e-4);
    assert_vec3_near(prop.up, 0, -0.5, c, 1e-6);
    row.upright = true;
    row.turn = PI / 2;
    trk_meshed_place_props(meshed, 0, &row, &prop, 1);
    assert_vec3_near(prop.position, 20, 6 * c, 5, 1e-4);
    assert_vec3_near(prop.forward, 0, 1, 0, 1e-6);
    assert_vec3_near(prop.left, -1, 0, 0, 1e-6);
    destroy_with_track(meshed);
}

static void a_prop_stands_on_a_road_that_a_junction_lifts(void **state) {
    (void)state;
    trk_track *track = trk_track_create_with(&(trk_track_settings){.junctions = true}, NULL, NULL);
    add_road(track, (trk_vec3){0, -100, 0}, (trk_vec3){0, 0, 0}, 10);
    add_road(track, (trk_vec3){-50, 0, 1}, (trk_vec3){50, 0, 1}, 10);
    trk_meshed *meshed = mesh_track(track);
    trk_prop props[2];
    trk_meshed_place_props(meshed, 0, &(trk_prop_row){"sign", .spacing = 94}, props, 2);
    assert_vec3_near(props[0].position, 0, -100, 0, 1e-3);
    assert_vec3_near(props[1].position, 0, -6, 1, 1e-3);
    destroy_with_track(meshed);
}

static void a_gantry_spans_its_road_from_the_middle(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,width_left,width_right\n0,0,15,3\n100,0,15,3\n", NULL);
    trk_meshed *meshed = mesh_track(track);
    trk_prop prop;
    trk_meshed_place_props(meshed, 0, &(trk_prop_row){"start", .model = TRK_MODEL_GANTRY}, &prop,
                           1);
    trk_model model;
    trk_model_make(TRK_MODEL_GANTRY, &model);
    double left = INFINITY, right = INFINITY; /* the room between each edge and its leg */
    for (size_t i = 0; i < model.vertex_count; i++) {
        trk_vec3 at =
            v3_add_scaled(prop.position, v3_of_floats(model.vertices[i].position), prop.scale);
        left = at.z < 4 && at.y > 0 ? lesser(left, at.y - 15) : left;
        right = at.z < 4 && at.y < 0 ? lesser(right, -3 - at.y) : right;
    }
    assert_true(left > 1 && left < 3);
    assert_near(left, right, 1e-4);
    destroy_with_track(meshed);
}

static void a_wood_is_level_and_keeps_off_a_road_far_below(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,width,bank_deg\n0,0,10,30\n400,0,10,30\n", NULL);
    add_road(track, (trk_vec3){0, 40, -30}, (trk_vec3){400, 40, -30}, 10);
    trk_meshed *meshed = mesh_track(track);
    trk_prop_row row = {
        "wood", 1, .anchor = TRK_ANCHOR_LEFT, .across = 10, .model = TRK_MODEL_TREE, .scatter = 60};
    trk_prop props[401];
    size_t count = trk_meshed_place_props(meshed, 0, &row, props, COUNT_OF(props)), beyond = 0;
    for (const trk_prop *tree = props; tree < props + count; tree++) {
        assert_true(tree->is_off_road);
        assert_true(tree->position.y > 12.9 && tree->position.y < 65);
        assert_true(fabs(tree->position.y - 40) > 5 + 3 * tree->scale);
        assert_near(tree->position.z, 2.5, 1e-3);
        assert_vec3_near(tree->up, 0, 0, 1, 1e-9);
        beyond += tree->position.y > 40;
    }
    assert_in_range(beyond, 50, count - 50);
    destroy_with_track(meshed);
}

static void only_models_beside_a_raised_road_go_down_to_the_ground(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    trk_knot knots[] = {knot_at((trk_vec3){0, 0, 9}, 10), knot_at((trk_vec3){100, 0, 9}, 10)};
    knots[0].flags = TRK_KNOT_RAISED;
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = 2}, ROAD);
    add_road(track, (trk_vec3){0, 30, 0}, (trk_vec3){100, 30, 0}, 10);
    trk_meshed *meshed = mesh_track(track);
    trk_ground *ground = trk_ground_create(meshed, NULL, NULL);
    require(ground);
    static const struct {
        trk_model_kind model;
        double across, z;
    } cases[] = {{TRK_MODEL_LAMP, 0.5, 9}, {TRK_MODEL_LAMP, 16, 0}, {TRK_MODEL_NONE, 16, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trk_prop_row row = {"lamp",
                            .from = 50,
                            .anchor = TRK_ANCHOR_LEFT,
                            .across = cases[i].across,
                            .up = 1,
                            .model = cases[i].model};
        trk_prop prop;
        assert_int_equal(trk_meshed_place_props(meshed, 0, &row, &prop, 1), 1);
        trk_props_settle(ground, &row, &prop, 1);
        assert_near(prop.position.z, cases[i].z + 1, 0.3);
    }
    trk_ground_destroy(ground);
    destroy_with_track(meshed);
}

static trk_vec3 rotated(quaternion q, trk_vec3 v) {
    trk_vec3 axis = {q.x, q.y, q.z};
    return v3_add_scaled(v, v3_cross(axis, v3_add_scaled(v3_cross(axis, v), v, q.w)), 2);
}

static void a_quaternion_turns_the_axes_onto_the_given_ones(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100; i++) {
        trk_vec3 x =
            v3_unit((trk_vec3){random_between(&seed, -1, 1), random_between(&seed, -1, 1), 0.3});
        trk_vec3 y = v3_unit(v3_cross(
            x, (trk_vec3){0.1, random_between(&seed, -1, 1), random_between(&seed, -1, 1)}));
        quaternion q = quaternion_of_axes(x, y, v3_cross(x, y));
        assert_near(v3_distance(rotated(q, (trk_vec3){1, 0, 0}), x), 0, 1e-12);
        assert_near(v3_distance(rotated(q, (trk_vec3){0, 1, 0}), y), 0, 1e-12);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_holds_both_its_ends_and_may_pass_the_start_of_a_loop),
        cmocka_unit_test(a_prop_leans_with_the_bank_unless_it_is_upright),
        cmocka_unit_test(a_prop_stands_on_a_road_that_a_junction_lifts),
        cmocka_unit_test(a_gantry_spans_its_road_from_the_middle),
        cmocka_unit_test(a_wood_is_level_and_keeps_off_a_road_far_below),
        cmocka_unit_test(only_models_beside_a_raised_road_go_down_to_the_ground),
        cmocka_unit_test(a_quaternion_turns_the_axes_onto_the_given_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
