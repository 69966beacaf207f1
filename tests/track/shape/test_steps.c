/* The steps of reshaping other than the fit. */
#include "track/shape/shapes.h"

/* The new mesh at s must be the old at start + sense * s. */
static void assert_same_surface(const trk_mesh *old, const trk_mesh *new, double start,
                                double sense, double tolerance) {
    double length = trk_mesh_describe(old).length;
    assert_near(trk_mesh_describe(new).length, length, 1e-5 * length);
    for (int i = 0; i < 200; i++) {
        double s = length * (i + 0.5) / 200;
        trk_sample was = trk_mesh_sample(old, start + sense * s);
        trk_sample is = trk_mesh_sample(new, s);
        trk_vec3 left =
            v3_add_scaled(was.position, was.side, sense > 0 ? was.width_left : -was.width_right);
        assert_near(v3_distance(v3_add_scaled(is.position, is.side, is.width_left), left), 0,
                    tolerance);
        assert_near(v3_distance(is.normal, was.normal), 0, tolerance);
    }
}

static void check_both_ways(trk_track *track, double start, double tolerance) {
    trk_mesh *old = mesh_of(track);
    reshape(track, (trk_shape_desc){.reverse = true, .start = start});
    trk_mesh *new = mesh_of(track);
    assert_same_surface(old, new, trk_mesh_describe(old).length - start, -1, tolerance);
    reshape(track, (trk_shape_desc){.start = 2 * start});
    trk_mesh *last = mesh_of(track);
    assert_same_surface(new, last, 2 * start, 1, tolerance);
    trk_mesh_destroy(last);
    trk_mesh_destroy(new);
    trk_mesh_destroy(old);
    trk_track_destroy(track);
}

static void reversing_and_restarting_keep_the_surface(void **state) {
    (void)state;
    static const double starts[] = {0, 33.3, -500}; /* the last is within the vertical loop */
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        check_both_ways(read_file(EXAMPLES "circuit.track.json", NULL), starts[i], 0.01);
        check_both_ways(read_file(EXAMPLES "coaster.track.json", NULL), starts[i],
                        starts[i] < 0 ? 0.1 : 0.01);
        check_both_ways(read_file(EXAMPLES "circuit.track.json",
                                  &(trk_read_desc){.frame = &(trk_frame){TRK_FRAME_TRANSPORT}}),
                        starts[i], 0.05);
    }
    check_both_ways(
        read_file(EXAMPLES "hairpin.track.json", &(trk_read_desc){.closure = TRK_CLOSURE_OPEN}), 0,
        0.01);
}

static void a_smooth_loop_keeps_its_shape_at_another_start(void **state) {
    (void)state;
    const trk_read_desc desc = {.closure = TRK_CLOSURE_CLOSED};
    for (int start = 0; start < 200; start += 40)
        check_both_ways(read_text("x,y\n0,0\n90,-5\n120,20\n110,60\n70,50\n60,90\n20,120\n-30,110\n"
                                  "-60,130\n-100,100\n-80,60\n-110,20\n-60,-10\n",
                                  &desc),
                        start, 0.01);
}

static void reversing_pins_nothing_on_noisy_heights(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,z\n0,0,0\n3,0,0\n3,0,4\n3.1,0.2,-2\n6,1,3\n6,1,-1\n9,1,0\n"
                                 "9.1,0.8,5\n9,1,-1\n12,3,0\n15,3,1\n",
                                 NULL);
    reshape(track, (trk_shape_desc){.reverse = true});
    trk_path_desc path = path_of(track, 0);
    for (size_t i = 0; i < path.knot_count; i++)
        assert_int_equal(path.knots[i].flags, 0);
    trk_track_destroy(track);
}

static void a_half_loop_stays_upside_down_at_its_top(void **state) {
    (void)state;
    trk_knot knots[9];
    for (int i = 0; i < 9; i++) {
        knots[i] = knot_at(20 * sin(PI * i / 8), 0, 20 - 20 * cos(PI * i / 8));
        knots[i].width_left = 1;
    }
    check_both_ways(track_of(knots, 9, false), 0, 0.01);
}

static void a_start_on_a_knot_adds_none(void **state) {
    (void)state;
    trk_track *track = route_as_track(&circle);
    trk_mesh *mesh = mesh_of(track);
    reshape(track, (trk_shape_desc){.start = trk_mesh_sample_span(mesh, 100, 0).s});
    assert_int_equal(path_of(track, 0).knot_count, 400);
    assert_vec3_near(path_of(track, 0).knots->position, 0, 100, 0, 1e-9);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
}

static trk_track *furnished_road(void) {
    trk_knot knots[] = {knot_at(0, 0, 0), knot_at(100, 0, 0), knot_at(100, 100, 0),
                        knot_at(0, 100, 0)};
    knots[1].absent_parts = 1; /* the left kerb */
    trk_prop_row rows[] = {{"post", .spacing = 30, .from = 20, .to = 200, .anchor = TRK_ANCHOR_LEFT,
                            .across = 1, .turn = 0.5},
                           {"lamp", .spacing = 50},
                           {"sign", .from = -10, .anchor = TRK_ANCHOR_RIGHT}};
    trk_track *track = trk_track_create(NULL, NULL);
    assert_true(trk_track_insert_path(
        track, 0, &(trk_path_desc){.knots = knots, .knot_count = 4, .closed = true},
        &(trk_path_details){.profile = {.kind = TRK_PROFILE_ROAD},
                            .props = rows,
                            .prop_count = 3,
                            .channels = &(trk_channel){TRK_CHANNEL_TIME, (double[]){0, 1, 3, 6}},
                            .channel_count = 1},
        NULL));
    return track;
}

static size_t list_props(const trk_track *track, trk_prop *props) {
    trk_path_details details = trk_track_details(track, 0);
    trk_mesh *mesh = mesh_of(track);
    size_t count = 0;
    for (size_t i = 0; i < details.prop_count; i++)
        count += trk_props_place(mesh, &details.props[i], props + count, 16);
    trk_mesh_destroy(mesh);
    return count;
}

static void props_and_kerbs_stay_where_they_stand(void **state) {
    (void)state;
    for (int trial = 1; trial < 4; trial++) {
        trk_track *track = furnished_road();
        trk_prop old[48];
        trk_prop new[48];
        size_t count = list_props(track, old);
        reshape(track, (trk_shape_desc){.reverse = trial & 1, .start = trial & 2 ? 150 : 0});
        assert_int_equal(list_props(track, new), count);
        for (size_t i = 0; i < count; i++) {
            double least = INFINITY;
            for (size_t k = 0; k < count; k++)
                least = lesser(least, v3_distance(old[i].position, new[k].position) +
                                          v3_distance(old[i].forward, new[k].forward));
            assert_near(least, 0, 0.01);
        }
        trk_mesh *mesh = mesh_of(track);
        const trk_knot *knots = path_of(track, 0).knots;
        assert_int_equal(
            knots[trk_mesh_sample(mesh, trk_mesh_locate(mesh, 105, 10).s).span].absent_parts,
            trial & 1 ? 2 : 1);
        assert_int_equal(
            knots[trk_mesh_sample(mesh, trk_mesh_locate(mesh, 50, -10).s).span].absent_parts, 0);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

static void time_still_runs_forwards_after_reversing(void **state) {
    (void)state;
    trk_track *track = read_text("time,x,y,speed\n10,0,0,1\n11,5,0,2\n14,9,0,3\n", NULL);
    reshape(track, (trk_shape_desc){.reverse = true});
    assert_memory_equal(channel_of(track, 0, "time"), ((double[]){10, 13, 14}), 3 * sizeof(double));
    assert_memory_equal(channel_of(track, 0, "speed"), ((double[]){3, 2, 1}), 3 * sizeof(double));
    trk_track_destroy(track);
}

static void scale_multiplies_only_the_files_own_lengths(void **state) {
    (void)state;
    trk_track *track = read_text("x,y,z,width\n0,0,0,2\n30,40,5,2\n", NULL);
    reshape(track, (trk_shape_desc){.scale = 10});
    assert_vec3_near(path_of(track, 0).knots[1].position, 300, 400, 50, 0);
    assert_near(path_of(track, 0).knots[1].width_left, 10, 0);
    trk_track_destroy(track);

    trk_read_desc read = {.width = 8};
    track = read_text("x,y\n0,0\n30,40\n", &read);
    reshape(track, (trk_shape_desc){.scale = 10, .read = &read});
    assert_near(path_of(track, 0).knots[1].width_left, 4, 0);
    trk_track_destroy(track);

    track = read_text("x,y\n0,0\n15,20\n", NULL);
    trk_track *large = read_text("x,y\n0,0\n1500,2000\n", NULL);
    reshape(track, (trk_shape_desc){.scale = 100});
    assert_near(path_of(track, 0).knots->width_left, path_of(large, 0).knots->width_left, 0);
    assert_string_equal(trk_track_describe(track).notices[0], trk_track_describe(large).notices[0]);
    trk_track_destroy(large);
    trk_track_destroy(track);
}

static void flat_leaves_no_height_or_bank(void **state) {
    (void)state;
    trk_track *track = read_file(EXAMPLES "circuit.track.json", NULL);
    reshape(track, (trk_shape_desc){.flat = true, .fit = &(double){0.1}, .junctions = true});
    trk_mesh *mesh = mesh_of(track);
    assert_near(trk_mesh_measure(mesh).min.z, 0, 0);
    assert_near(trk_mesh_measure(mesh).max.z, 0, 0);
    assert_true(trk_track_get_settings(track).junctions);
    trk_mesh_destroy(mesh);
    trk_track_destroy(track);
}

static void monotone_heights_stay_between_the_knots_even_after_a_fit(void **state) {
    (void)state;
    for (int fit = 0; fit < 2; fit++) {
        trk_track *track = read_text("x,y,z\n0,0,0\n30,0,0\n60,0,6\n90,0,6\n120,0,0\n", NULL);
        reshape(track, (trk_shape_desc){.fit = fit ? &(double){0} : NULL,
                                        .heights = &(trk_heights){TRK_HEIGHTS_MONOTONE}});
        trk_mesh *mesh = mesh_of(track);
        assert_near(trk_mesh_measure(mesh).min.z, 0, 1e-3);
        assert_near(trk_mesh_measure(mesh).max.z, 6, 1e-3);
        trk_mesh_destroy(mesh);
        trk_track_destroy(track);
    }
}

/* ---- Running out of memory ------------------------------------------------------------------- */

typedef struct ration {
    size_t left, held;
} ration;

static void *allocate_rationed(void *context, size_t size, size_t alignment) {
    ration *memory = context;
    if (memory->left-- == 0)
        return NULL;
    memory->held++;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release_rationed(void *context, void *block) {
    ((ration *)context)->held--;
    free(block);
}

static bool use_everything(trk_track *track, trk_error *error) {
    trk_laps *laps = trk_laps_find(&(trk_laps_desc){.logs = (const trk_track *[]){track},
                                                    .log_count = 1,
                                                    .gate = (double[]){100, 0}},
                                   error);
    trk_comparison *table = laps ? trk_laps_compare(laps, (size_t[]){0, 1}, 2, 50, error) : NULL;
    trk_replacement *smooth = table ? trk_track_smooth(track, 0, 5, 20, 100, error) : NULL;
    bool done = smooth != NULL;
    trk_replacement_destroy(smooth);
    trk_comparison_destroy(table);
    trk_laps_destroy(laps);
    return done && trk_track_shape(track,
                                   &(trk_shape_desc){.scale = 2,
                                                     .lap = 1,
                                                     .gate = (double[]){200, 0},
                                                     .fit = &(double){1},
                                                     .reverse = true,
                                                     .start = 7},
                                   error);
}

static void a_lack_of_memory_leaves_the_track_as_it_was(void **state) {
    (void)state;
    trk_track *log = two_laps((logger){.way = &circle, .rate = 1});
    trk_path_desc desc = path_of(log, 0);
    trk_path_details details = trk_track_details(log, 0);
    ration memory = {.left = SIZE_MAX};
    trk_track *track = trk_track_create_with(
        NULL, &(trk_host){.allocator = {allocate_rationed, release_rationed, &memory}}, NULL);
    require(track && trk_track_insert_path(track, 0, &desc, &details, NULL));
    size_t failures = 0;
    for (trk_error error; memory.left = failures, !use_everything(track, &error); failures++) {
        assert_int_equal(error.status, TRK_ERROR_MEMORY);
        assert_int_equal(path_of(track, 0).knot_count, desc.knot_count);
    }
    assert_true(failures > 50 && path_of(track, 0).closed);
    trk_track_destroy(track);
    assert_int_equal(memory.held, 0);
    trk_track_destroy(log);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reversing_and_restarting_keep_the_surface),
        cmocka_unit_test(a_smooth_loop_keeps_its_shape_at_another_start),
        cmocka_unit_test(reversing_pins_nothing_on_noisy_heights),
        cmocka_unit_test(a_half_loop_stays_upside_down_at_its_top),
        cmocka_unit_test(a_start_on_a_knot_adds_none),
        cmocka_unit_test(props_and_kerbs_stay_where_they_stand),
        cmocka_unit_test(time_still_runs_forwards_after_reversing),
        cmocka_unit_test(scale_multiplies_only_the_files_own_lengths),
        cmocka_unit_test(flat_leaves_no_height_or_bank),
        cmocka_unit_test(monotone_heights_stay_between_the_knots_even_after_a_fit),
        cmocka_unit_test(a_lack_of_memory_leaves_the_track_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
