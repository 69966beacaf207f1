/* Real loggers' files, against lap times that were worked out with NumPy. */
#include <limits.h>

#include "track/laps/logs.h"

#define LOGS TEST_DATA "/logs/"

static const struct {
    const char *file;
    double gate[2]; /* zeros leave it to the log */
    trk_gate_source source;
    double tolerance;
    double times[12]; /* up to a zero */
} known[] = {
    /* Its fixes are a second apart, and its own time is 177.527. */
    {"trackaddict-goodwood.csv", {0}, TRK_GATE_FILE, 0.05, {177.49}},
    {"racechrono-tianma.csv", {0}, TRK_GATE_LAP_NUMBER, 0.01, {76.33}},
    {"aim-franciacorta.csv", {0}, TRK_GATE_NONE, 0, {0}},
    {"racechrono-massa.vbo", {0}, TRK_GATE_FILE, 0.01, {44.974, 44.814, 45.185, 44.958, 44.935}},
    {"okc.nmea",
     {28.412589, -81.3796376},
     TRK_GATE_GIVEN,
     0.005,
     {56.490, 55.580, 56.928, 55.676, 55.390, 56.915, 55.406, 55.135, 55.360, 55.258, 55.388}},
};

static trk_track *read_log(const char *name) {
    char file[PATH_MAX];
    snprintf(file, sizeof file, LOGS "%s", name);
    return read_file(file, NULL);
}

static void lap_times_are_the_known_ones(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        trk_track *log = read_log(known[i].file);
        trk_vec3 gate = {known[i].gate[0], known[i].gate[1], 0};
        trk_laps *laps = laps_of(log, gate.x != 0 ? &gate : NULL);
        trk_laps_info info = trk_laps_describe(laps);
        assert_int_equal(info.gate.source, known[i].source);
        for (size_t lap = 0; lap < info.lap_count; lap++)
            assert_near(info.laps[lap].time, known[i].times[lap], known[i].tolerance);
        assert_near(known[i].times[info.lap_count], 0, 0);
        trk_laps_destroy(laps);
        trk_track_destroy(log);
    }
}

static void the_best_lap_makes_a_circuit_that_times_the_same_laps(void **state) {
    (void)state;
    trk_track *log = read_log("racechrono-massa.vbo");
    trk_track *track = read_log("racechrono-massa.vbo");
    assert_true(trk_track_shape(
        track, &(trk_shape_desc){.lap = TRK_BEST_LAP, .flat = true, .fit = &(double){0.5}}, NULL));
    assert_in_range(path_of(track, 0).knot_count, 10, 60);
    trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
    trk_laps *laps = trk_laps_find(
        &(trk_laps_desc){.logs = (const trk_track *[]){log}, .log_count = 1, .track = mesh}, NULL);
    trk_laps_info info = trk_laps_describe(laps);
    assert_int_equal(info.lap_count, 5);
    assert_near(info.laps[info.best].time, 44.814, 0.01);
    trk_laps_destroy(laps);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
    trk_track_destroy(log);
}

/* Neither car turns within a radius of 5 m. */
static void a_fitted_lap_has_no_ripple(void **state) {
    (void)state;
    static const char *const names[] = {"okc.nmea", "racechrono-tianma.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        trk_track *track = read_log(names[i]);
        assert_true(trk_track_shape(
            track, &(trk_shape_desc){.lap = TRK_BEST_LAP, .flat = true, .fit = &(double){0.5}},
            NULL));
        trk_mesh *mesh = trk_mesh_create(trk_track_path(track, 0), NULL, NULL);
        for (size_t span = 0; span < path_of(track, 0).knot_count; span++)
            assert_near(trk_mesh_sample_span(mesh, span, 0).plan_curvature, 0, 0.2);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

int main(void) {
    if (!*TEST_DATA)
        return skip_for_lack_of_data();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lap_times_are_the_known_ones),
        cmocka_unit_test(the_best_lap_makes_a_circuit_that_times_the_same_laps),
        cmocka_unit_test(a_fitted_lap_has_no_ripple),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
