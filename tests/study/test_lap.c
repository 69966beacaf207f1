/* Laps laid on a track, and the demo. */
#include "study/lap.h"

#include "render/demo.h"
#include "render/tracks.h"

static lap *lap_from(const char *csv, const sample_track *sample) {
    trk_track *source = trk_track_read_memory(csv, strlen(csv), "lap.csv", NULL, NULL);
    require(source);
    lap *line = lap_create(source, sample->meshed, NULL);
    trk_track_destroy(source);
    require(line);
    return line;
}

static void a_lap_takes_the_height_of_the_track_and_knows_where_it_leaves_it(void **state) {
    (void)state;
    sample_track sample = {0};
    add_straight(&sample, (trk_vec3){0, 50, 0}, (trk_vec3){100, 50, 0}, 4);
    add_straight(&sample, (trk_vec3){0, 0, 7}, (trk_vec3){100, 0, 7}, 4);
    lap *line = lap_from("x,y,rpm,Speed\n10,1,5,30\n20,3,5,10\n30,-0.5,5,20\n", &sample);
    assert_int_equal(line->point_count, 3);
    assert_int_equal(line->outside_count, 1);
    assert_true(line->points[1].outside);
    assert_int_equal(line->points[1].path, 1);
    assert_vec3_near(line->points[0].position, 10, 1, 7, 1e-3);

    const lap_channel *speed = &line->channels[line->default_channel];
    assert_ptr_equal(speed, lap_find_channel(line, "speed"));
    assert_near(speed->range.low, 10, 0);
    assert_near(speed->range.high, 30, 0);
    assert_near(lap_find_channel(line, "margin")->values[1], -1, 1e-3);
    lap_destroy(line);
    free_sample(&sample);
}

static void a_lap_stays_under_a_bridge(void **state) {
    (void)state;
    sample_track sample = {.curve = TRK_CURVE_POLYLINE};
    const trk_vec3 points[] = {{-50, 0, 0}, {50, 0, 0}, {50, 50, 3}, {0, 50, 6}, {0, -50, 6}};
    add_path(&sample, points, COUNT_OF(points), 8);
    lap *line = lap_from("x,y\n-10,1\n-5,1\n0,1\n5,1\n", &sample);
    assert_near(line->points[2].position.z, 0, 1e-3);
    assert_string_equal(line->channels[line->default_channel].name, "margin");
    lap_destroy(line);
    free_sample(&sample);
}

static void the_demo_rebuilds_every_chunk_and_keeps_room_under_its_bridges(void **state) {
    (void)state;
    trk_track *demo = demo_create(NULL, NULL);
    require(demo);
    trk_meshed *meshed = trk_meshed_create(demo, NULL, NULL);
    require(meshed);
    const trk_mesh *mesh = trk_meshed_mesh(meshed, 0);
    for (int second = 1; second < 10; second++) {
        uint64_t before = trk_mesh_describe(mesh).revision;
        require(demo_animate(demo, second, NULL) && trk_meshed_update(meshed, NULL));
        assert_int_equal(trk_mesh_changes(mesh, before, NULL, 0),
                         trk_mesh_describe(mesh).chunk_count);
        trk_report *report = trk_meshed_check(meshed, NULL, NULL);
        require(report);
        assert_int_equal(report->problem_count, 3);
        for (size_t i = 0; i < report->problem_count; i++) {
            assert_int_equal(report->problems[i].kind, TRK_PROBLEM_CROSSING);
            assert_true(report->problems[i].amount > 8);
        }
        trk_report_destroy(report);
    }
    trk_meshed_destroy(meshed);
    trk_track_destroy(demo);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lap_takes_the_height_of_the_track_and_knows_where_it_leaves_it),
        cmocka_unit_test(a_lap_stays_under_a_bridge),
        cmocka_unit_test(the_demo_rebuilds_every_chunk_and_keeps_room_under_its_bridges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
