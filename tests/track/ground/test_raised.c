/* What does not lie on the land: its supports, and the knots that say so. */
#include "io/tracks.h"
#include "track/ground/gaps.h"

/* 300 m along x, with its middle third raised. */
#define VIADUCT_PATH                                                                               \
    "{\"profile\": \"road\", \"knots\": [{\"position\": [0, 0, 0], \"width\": 10}, "               \
    "{\"position\": [100, 0, 0], \"width\": 10, \"raised\": true}, "                               \
    "{\"position\": [200, 0, 0], \"width\": 10}, {\"position\": [300, 0, 0], \"width\": 10}]}"
#define VIADUCT "{\"ground\": true, \"paths\": [" VIADUCT_PATH "]}"

typedef struct landscape {
    trk_meshed *meshed;
    trk_ground *ground;
    trk_ground_info info;
} landscape;

/* Takes the track, and checks what holds for all. */
static landscape make(trk_track *track) {
    landscape made = {.meshed = mesh_track(track)};
    made.ground = trk_ground_create(made.meshed, NULL, NULL);
    require(made.ground);
    made.info = trk_ground_describe(made.ground);
    assert_true(measure_gaps(made.meshed, made.ground).least > 0);
    assert_int_equal(count_bad_supports(made.meshed, made.ground), 0);
    return made;
}

static void destroy(landscape *made) {
    trk_ground_destroy(made->ground);
    destroy_with_track(made->meshed);
}

static double height_at(const landscape *made, double x, double y) {
    return trk_ground_height(made->ground, x, y, NULL);
}

/* The furthest that a point of a path is from the top of one of its columns. */
static double longest_reach(const landscape *made, size_t path) {
    double length = trk_mesh_describe(trk_meshed_mesh(made->meshed, path)).length, longest = 0;
    for (int i = 0; i <= 500; i++) {
        trk_vec3 point = trk_meshed_place(made->meshed, path, length * i / 500, 0);
        double nearest = INFINITY;
        for (const trk_support *own = made->info.supports;
             own < made->info.supports + made->info.support_count; own++)
            if (own->path == path)
                nearest = lesser(
                    nearest, v3_distance(point, v3_add(own->foot, (trk_vec3){0, 0, own->height})));
        longest = greater(longest, nearest);
    }
    return longest;
}

static void the_upper_road_of_a_crossing_has_piers_on_both_sides(void **state) {
    (void)state;
    for (int degrees = 30; degrees <= 150; degrees += 20) {
        trk_vec3 way = {150 * cos(degrees * DEGREES), 150 * sin(degrees * DEGREES), 0};
        trk_track *track = trk_track_create(NULL, NULL);
        add_road(track, (trk_vec3){-way.x, -way.y, 7}, (trk_vec3){way.x, way.y, 7}, 10);
        add_road(track, (trk_vec3){-150, 0, 0}, (trk_vec3){150, 0, 0}, 10);
        landscape made = make(track);
        int sides = 0;
        for (size_t i = 0; i < made.info.support_count; i++) {
            const trk_support *own = &made.info.supports[i];
            assert_int_equal(own->path, 0);
            assert_true(fabs(own->foot.y) > 5 + own->radius);
            assert_near(own->foot.z + own->height, 7, 0.5);
            sides |= own->foot.y > 0 ? 1 : 2;
        }
        assert_int_equal(sides, 3);
        for (int x = -149; x < 150; x++)
            assert_near(height_at(&made, x, x % 2 ? 5 : -5), -0.1, 0.1);
        assert_near(height_at(&made, way.x / 2, way.y / 2), 6.9, 0.1);
        destroy(&made);
    }
}

static void a_road_right_above_another_stands_astride_it(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    add_road(track, (trk_vec3){0, 0, 0}, (trk_vec3){300, 0, 0}, 14);
    add_road(track, (trk_vec3){0, 0, 8}, (trk_vec3){300, 0, 8}, 10);
    landscape made = make(track);
    assert_true(longest_reach(&made, 1) < 20);
    destroy(&made);
}

static void a_raised_span_is_clear_of_level_land(void **state) {
    (void)state;
    landscape made = make(read_text(VIADUCT, NULL));
    for (int x = 0; x <= 300; x += 2) {
        if (x < 100 || x > 200)
            assert_near(height_at(&made, x, 5), -0.1, 0.1);
        if (x > 115 && x < 185)
            assert_true(height_at(&made, x, 0) < -3);
    }
    assert_in_range(made.info.support_count, 6, 12);
    for (size_t i = 0; i < made.info.support_count; i++)
        assert_near(made.info.supports[i].foot.x, 150, 50);
    assert_true(made.info.piers.index_count > 0 && made.info.steelwork.index_count == 0);
    destroy(&made);
}

static void a_coaster_stands_on_steel_all_the_way_round(void **state) {
    (void)state;
    landscape made = make(read_file(EXAMPLES "coaster.track.json", NULL));
    assert_near(made.info.min.z, 0, 1e-3);
    assert_near(made.info.max.z, 0, 1e-3);
    assert_true(longest_reach(&made, 0) < 8);
    assert_true(made.info.piers.index_count == 0 && made.info.steelwork.index_count > 0);
    destroy(&made);
}

/* Each raised span lies between the two x, and together they cover that. Destroys the track. */
static void assert_raised_between(trk_track *track, double from, double to) {
    trk_path_desc path = path_of(track, 0);
    double length = 0;
    for (size_t i = 0; i + 1 < path.knot_count + path.closed; i++) {
        trk_vec3 start = path.knots[i].position,
                 end = path.knots[(i + 1) % path.knot_count].position;
        if (path.knots[i].flags & TRK_KNOT_RAISED) {
            assert_true(lesser(start.x, end.x) > from - 1e-3 &&
                        greater(start.x, end.x) < to + 1e-3);
            length += fabs(end.x - start.x);
        }
    }
    assert_near(length, to - from, 1e-3);
    trk_track_destroy(track);
}

static trk_track *shaped(const char *text, trk_shape_desc desc) {
    trk_track *track = read_text(text, NULL);
    require(trk_track_shape(track, &desc, NULL));
    return track;
}

static void shape_options_keep_the_same_stretch_raised(void **state) {
    (void)state;
    assert_raised_between(shaped(VIADUCT, (trk_shape_desc){.reverse = true}), 100, 200);
    assert_raised_between(shaped(VIADUCT, (trk_shape_desc){.fit = &(double){0.5}}), 100, 200);
    assert_raised_between(shaped(VIADUCT, (trk_shape_desc){.scale = 2, .flat = true}), 200, 400);
    assert_raised_between(
        shaped(
            "{\"paths\": [{\"closed\": true, \"knots\": [{\"position\": [0, 0], \"raised\": true}, "
            "{\"position\": [100, 0]}, {\"position\": [100, 100]}, {\"position\": [0, 100]}]}]}",
            (trk_shape_desc){.start = 40}),
        0, 100);
    assert_raised_between(
        shaped("{\"paths\": [{\"knots\": [{\"position\": [0, 0]}, {\"position\": [100, 0]}]}, "
               "{\"knots\": [{\"position\": [300, 0]}, {\"position\": [200, 0], \"raised\": true}, "
               "{\"position\": [100, 0]}]}]}",
               (trk_shape_desc){.join = true}),
        100, 200);
}

static void a_track_file_keeps_raised_spans_and_the_choice_of_ground(void **state) {
    (void)state;
    for (trk_ground_choice choice = TRK_GROUND_AUTO; choice <= TRK_GROUND_OFF; choice++) {
        trk_track *track =
            shaped("{\"paths\": [" VIADUCT_PATH "]}", (trk_shape_desc){.ground = choice});
        char *text = written(track, "out.track.json", NULL, NULL);
        trk_track_destroy(track);
        track = shaped(text, (trk_shape_desc){.reverse = true});
        assert_int_equal(trk_track_get_settings(track).ground, choice);
        assert_raised_between(track, 100, 200);
        free(text);
    }
}

static void other_values_of_those_keys_stay_the_users(void **state) {
    (void)state;
    trk_track *track = read_text("{\"ground\": \"sand\", \"paths\": [{\"knots\": [{\"position\": "
                                 "[0, 0], \"raised\": 2.5}, {\"position\": [9, 0]}]}]}",
                                 NULL);
    char *text = written(track, "own.track.json", NULL, NULL);
    assert_true(strstr(text, "\"ground\": \"sand\"") && strstr(text, "\"raised\": 2.5"));
    free(text);
    trk_error error;
    require(trk_track_shape(track, &(trk_shape_desc){.ground = TRK_GROUND_ON}, NULL));
    assert_false(trk_track_write(track, "both.track.json", NULL, &error));
    assert_message(&error, TRK_ERROR_INPUT, "of your own");
    assert_raised_between(track, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_upper_road_of_a_crossing_has_piers_on_both_sides),
        cmocka_unit_test(a_road_right_above_another_stands_astride_it),
        cmocka_unit_test(a_raised_span_is_clear_of_level_land),
        cmocka_unit_test(a_coaster_stands_on_steel_all_the_way_round),
        cmocka_unit_test(shape_options_keep_the_same_stretch_raised),
        cmocka_unit_test(a_track_file_keeps_raised_spans_and_the_choice_of_ground),
        cmocka_unit_test(other_values_of_those_keys_stay_the_users),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
