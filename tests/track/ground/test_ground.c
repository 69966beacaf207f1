/* The land: it meets every road, covers none, and is one whole surface. */
#include "base/random.h"
#include "io/tracks.h"
#include "track/ground/gaps.h"

#define MEETS 0.2 /* metres below a road, at most */

static void add_path(trk_track *track, const trk_knot *knots, size_t count, bool closed,
                     trk_profile_kind profile) {
    trk_path_desc desc = {
        .knots = knots, .knot_count = count, .closed = closed, .curve = TRK_CURVE_SMOOTH};
    require(trk_track_insert_path(track, trk_track_describe(track).path_count, &desc,
                                  &(trk_path_details){.profile.kind = profile}, NULL));
}

/* A loop round `centre` that climbs, banks and changes its width, and never crosses itself. */
static trk_track *hilly_circuit(uint64_t seed, trk_vec3 centre, trk_profile_kind profile) {
    trk_knot knots[14];
    size_t count = COUNT_OF(knots);
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * PI * (double)i / (double)count, radius = random_between(&seed, 130, 190);
        trk_vec3 place = {radius * cos(angle), radius * sin(angle),
                          20 * sin(angle) + random_between(&seed, -3, 3)};
        knots[i] = knot_at(v3_add(centre, place), random_between(&seed, 8, 14));
        knots[i].bank = random_between(&seed, -25, 25) * DEGREES;
    }
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, knots, count, true, profile);
    return track;
}

/* Destroys the track. */
static gaps gaps_of(trk_track *track, const trk_mesh_desc *mesh, bool coarse) {
    trk_meshed *meshed = trk_meshed_create(
        track, &(trk_meshed_desc){.mesh = mesh ? *mesh : (trk_mesh_desc){0}}, NULL);
    require(meshed);
    trk_ground *ground = trk_ground_create(meshed, &(trk_ground_desc){.coarse = coarse}, NULL);
    require(ground);
    gaps found = measure_gaps(meshed, ground);
    assert_true(found.count > 0);
    assert_int_equal(count_bad_supports(meshed, ground), 0);
    trk_ground_destroy(ground);
    destroy_with_track(meshed);
    return found;
}

static void assert_meets(gaps found) {
    if (!(found.least > 0 && found.most <= MEETS))
        fail_msg("the land is from %g to %g m below the road; the latter at (%g, %g)", found.least,
                 found.most, found.worst.x, found.worst.y);
}

static void it_meets_hilly_banked_circuits(void **state) {
    (void)state;
    const trk_profile_kind profiles[] = {TRK_PROFILE_RIBBON, TRK_PROFILE_ROAD, TRK_PROFILE_CIRCUIT};
    for (uint64_t seed = 0; seed < 12; seed++)
        assert_meets(
            gaps_of(hilly_circuit(seed, (trk_vec3){0}, profiles[seed % 3]), NULL, seed % 2));
}

static void it_meets_a_road_in_map_coordinates(void **state) {
    (void)state;
    assert_meets(
        gaps_of(hilly_circuit(1, (trk_vec3){737000, 6297000, 800}, TRK_PROFILE_ROAD), NULL, false));
}

static void it_meets_the_examples_and_buries_a_slab_without_kerbs(void **state) {
    (void)state;
    assert_meets(gaps_of(read_file(EXAMPLES "circuit.track.json", NULL), NULL, false));
    assert_meets(gaps_of(read_file(EXAMPLES "pit-lane.track.json", NULL), NULL, false));
}

static void it_meets_both_of_two_roads_side_by_side(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t own = seed;
        double apart = 10 + random_between(&own, 0.3, 8), angle = random_between(&own, 0, PI),
               step = random_between(&own, 0.5, 15);
        trk_vec3 along = {100 * cos(angle), 100 * sin(angle), 4},
                 aside = {-apart * sin(angle), apart * cos(angle), step};
        trk_track *track = trk_track_create(NULL, NULL);
        add_road(track, (trk_vec3){0}, along, 10);
        add_road(track, v3_add_scaled(aside, along, 0.13), v3_add_scaled(aside, along, 1.2), 10);
        assert_meets(gaps_of(track, NULL, seed % 2));
    }
}

/* Streets on a hill. Each is off by its own height, so the junctions have lifts and ramps. */
static trk_track *town(uint64_t seed, double radius, trk_profile_kind profile) {
    trk_track *track = trk_track_create_with(
        &(trk_track_settings){.junctions = true, .junction_radius = radius}, NULL, NULL);
    for (int street = 0; street < 6; street++) {
        trk_knot knots[5];
        double off = random_between(&seed, -0.5, 0.5), across = 90 * (street % 3);
        for (int i = 0; i < 5; i++) {
            double along = 45 * i + (street % 3 == 1 ? 20 * (i - 2) : 0),
                   x = street < 3 ? along : across, y = street < 3 ? across : along;
            knots[i] = knot_at((trk_vec3){x, y, 0.08 * x + 4 * sin(y / 70) + off}, 8);
        }
        add_path(track, knots, COUNT_OF(knots), false, profile);
    }
    return track;
}

static void it_meets_junctions_on_a_hill(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 6; seed++)
        assert_meets(gaps_of(
            town(seed, 7 * (double)(seed % 3), seed % 2 ? TRK_PROFILE_ROAD : TRK_PROFILE_RIBBON),
            NULL, false));
}

/* Folds, crossings, walls and coarse twisted quads, with and without junctions. */
static void it_covers_no_road_of_a_tangle(void **state) {
    (void)state;
    for (uint64_t number = 70; number < 94; number++) {
        uint64_t seed = number;
        trk_track *track =
            trk_track_create_with(&(trk_track_settings){.junctions = number % 4 == 3}, NULL, NULL);
        trk_knot knots[9];
        for (size_t i = 0; i < COUNT_OF(knots); i++) {
            knots[i] =
                knot_at((trk_vec3){random_between(&seed, 0, 120), random_between(&seed, 0, 120),
                                   random_between(&seed, 0, 15)},
                        random_between(&seed, 4, 12));
            knots[i].bank = random_between(&seed, -20, 20) * DEGREES;
        }
        add_path(track, knots, COUNT_OF(knots), number % 2, TRK_PROFILE_RIBBON);
        gaps found =
            gaps_of(track, &(trk_mesh_desc){.subdivisions = number % 3 == 2 ? 4 : 0}, false);
        if (!(found.least > 0))
            fail_msg("tangle %d is covered by %g m", (int)number, -found.least);
    }
}

static void it_meets_a_log_with_noisy_heights(void **state) {
    (void)state;
    uint64_t seed = 5;
    trk_knot knots[150];
    for (size_t i = 0; i < COUNT_OF(knots); i++)
        knots[i] = knot_at((trk_vec3){8.0 * (double)i, 60 * sin((double)i / 15),
                                      300 + random_between(&seed, -1.5, 1.5)},
                           5);
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, knots, COUNT_OF(knots), false, TRK_PROFILE_RIBBON);
    assert_meets(gaps_of(track, NULL, false));
}

static trk_ground *ground_of(trk_track *track) {
    trk_meshed *meshed = mesh_track(track);
    trk_ground *ground = trk_ground_create(meshed, NULL, NULL);
    require(ground);
    destroy_with_track(meshed);
    return ground;
}

static void it_fills_its_rectangle_once_and_ends_level(void **state) {
    (void)state;
    trk_ground *ground = ground_of(town(1, 6, TRK_PROFILE_ROAD));
    trk_ground_info info = trk_ground_describe(ground);
    double area = 0;
    size_t on_border = 0;
    for (const uint32_t *own = info.land.indices; own < info.land.indices + info.land.index_count;
         own += 3) {
        double twice = plan_turn(v3_of_floats(info.land.vertices[own[0]].position),
                                 v3_of_floats(info.land.vertices[own[1]].position),
                                 v3_of_floats(info.land.vertices[own[2]].position));
        assert_true(twice > 0);
        area += twice / 2;
    }
    assert_near(area, (info.max.x - info.min.x) * (info.max.y - info.min.y), 1e-3);
    for (const trk_vertex *own = info.land.vertices;
         own < info.land.vertices + info.land.vertex_count; own++) {
        trk_vec3 at = v3_add(info.origin, v3_of_floats(own->position));
        assert_near(v3_length(v3_of_floats(own->normal)), 1, 1e-5);
        if (at.x == info.min.x || at.x == info.max.x || at.y == info.min.y || at.y == info.max.y) {
            assert_near(at.z, info.level, 1e-9);
            on_border++;
        }
    }
    /* Euler's formula, for a disc. */
    assert_int_equal(info.land.index_count / 3, 2 * info.land.vertex_count - on_border - 2);
    assert_near(trk_ground_height(ground, 1e7, 0, NULL), info.level, 0);
    trk_ground_destroy(ground);
}

/* A ring that lies in a sloping plane has that plane inside it, roughly, and overshoots by less
 * than a tenth of its range. */
static void it_is_a_smooth_hill_between_roads(void **state) {
    (void)state;
    trk_knot knots[16];
    for (size_t i = 0; i < COUNT_OF(knots); i++) {
        double x = 300 * cos((double)i * PI / 8);
        knots[i] = knot_at((trk_vec3){x, 300 * sin((double)i * PI / 8), 0.1 * x}, 10);
    }
    trk_track *track = trk_track_create(NULL, NULL);
    add_path(track, knots, COUNT_OF(knots), true, TRK_PROFILE_RIBBON);
    trk_ground *ground = ground_of(track);
    for (int x = -280; x <= 280; x += 10) {
        trk_vec3 normal;
        assert_near(trk_ground_height(ground, x, 5, &normal), 0.1 * x, 12);
        assert_true(normal.z > cos(15 * DEGREES));
    }
    assert_near(trk_ground_describe(ground).max.z, 30, 6);
    assert_near(trk_ground_describe(ground).min.z, -30, 6);
    trk_ground_destroy(ground);
}

static void a_ray_meets_the_land_where_its_height_says(void **state) {
    (void)state;
    trk_ground *ground = ground_of(hilly_circuit(3, (trk_vec3){0}, TRK_PROFILE_RIBBON));
    uint64_t seed = 0;
    trk_vec3 eye = {30, -20, 400}, hit;
    for (int i = 0; i < 100; i++) {
        trk_vec3 aim = {random_between(&seed, -250, 250), random_between(&seed, -250, 250), 0};
        aim.z = trk_ground_height(ground, aim.x, aim.y, NULL);
        require(trk_ground_cast(ground, eye, v3_sub(aim, eye), &hit));
        assert_vec3_near(hit, aim.x, aim.y, aim.z, 1e-6);
    }
    assert_false(trk_ground_cast(ground, eye, (trk_vec3){0, 0, 1}, &hit));
    assert_false(trk_ground_cast(ground, eye, (trk_vec3){0, 0, 0}, &hit));
    trk_ground_destroy(ground);
}

static void clearance_is_the_distance_to_a_road_or_a_little_less(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    add_road(track, (trk_vec3){0}, (trk_vec3){400, 300, 20}, 10);
    trk_ground *ground = ground_of(track);
    for (int aside = -200; aside <= 200; aside += 3)
        assert_near(trk_ground_clearance(ground, 200 - 0.6 * aside, 150 + 0.8 * aside),
                    greater(abs(aside) - 5, 0) - 4, 5);
    trk_ground_destroy(ground);
}

static void after_an_edit_it_is_that_of_a_fresh_track(void **state) {
    (void)state;
    trk_track *track = hilly_circuit(2, (trk_vec3){0}, TRK_PROFILE_ROAD);
    trk_meshed *meshed = mesh_track(track);
    trk_knot moved = path_of(track, 0).knots[3];
    moved.position.z += 9;
    trk_error error;
    require(trk_track_splice(track, 0, 3, 1, &moved, 1, NULL, NULL));
    assert_null(trk_footprint_create(meshed, &error));
    assert_message(&error, TRK_ERROR_INPUT, "must be updated");
    require(trk_meshed_update(meshed, NULL));
    trk_footprint *footprint = trk_footprint_create(meshed, NULL);
    require(footprint);
    trk_meshed_destroy(meshed);
    trk_ground *fresh = ground_of(track),
               *edited = trk_ground_from_footprint(footprint, NULL, NULL);
    require(edited);
    trk_footprint_destroy(footprint);
    assert_near(trk_ground_height(edited, moved.position.x, moved.position.y, NULL),
                moved.position.z - MEETS / 2, MEETS / 2);
    for (int x = -300; x <= 300; x += 7)
        assert_near(trk_ground_height(edited, x, 100, NULL), trk_ground_height(fresh, x, 100, NULL),
                    0.01);
    trk_ground_destroy(edited);
    trk_ground_destroy(fresh);
}

static void a_longer_road_gets_fewer_triangles_for_each_metre(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    add_road(track, (trk_vec3){0}, (trk_vec3){4e5, 3e5, 2000}, 40);
    trk_meshed *meshed = mesh_track(track);
    trk_ground *ground = trk_ground_create(meshed, &(trk_ground_desc){.coarse = true}, NULL);
    require(ground);
    assert_in_range(trk_ground_describe(ground).land.index_count / 3, 1, 500000);
    for (int i = 1; i < 1000; i++)
        assert_near(trk_ground_height(ground, 400 * i - 12, 300 * i + 16, NULL), 2 * i - MEETS / 2,
                    MEETS / 2);
    trk_ground_destroy(ground);
    trk_error error;
    add_road(track, (trk_vec3){3e6, 0, 0}, (trk_vec3){3e6, 100, 0}, 10);
    require(trk_meshed_update(meshed, NULL));
    assert_null(trk_ground_create(meshed, NULL, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "2000 km");
    destroy_with_track(meshed);
}

static void a_pile_of_roads_is_refused(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    for (int i = 0; i < 4000; i++)
        add_road(track, (trk_vec3){0, 0, 0.01 * i}, (trk_vec3){20, 0, 0.01 * i}, 10);
    trk_meshed *meshed = mesh_track(track);
    trk_error error;
    assert_null(trk_ground_create(meshed, NULL, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "4000 deep");
    destroy_with_track(meshed);
}

static void a_track_without_roads_has_level_ground(void **state) {
    (void)state;
    trk_ground *ground = ground_of(trk_track_create(NULL, NULL));
    trk_vec3 normal;
    assert_int_equal(trk_ground_describe(ground).land.index_count, 0);
    assert_near(trk_ground_height(ground, 1, 2, &normal), 0, 0);
    assert_vec3_near(normal, 0, 0, 1, 0);
    assert_false(trk_ground_cast(ground, normal, (trk_vec3){0, 0, -1}, &normal));
    trk_ground_destroy(ground);
}

static bool cancel_in_turn(void *context) {
    return --*(int *)context == 0;
}

static void it_can_be_cancelled_or_lack_memory_at_any_point(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = trk_track_create_with(
        &(trk_track_settings){.junctions = true, .junction_radius = 4}, &host, NULL);
    add_road(track, (trk_vec3){-30, 0, 0}, (trk_vec3){30, 0, 2}, 8);
    add_road(track, (trk_vec3){-15, 0, 0.5}, (trk_vec3){-15, 20, 1}, 8);
    add_road(track, (trk_vec3){15, -30, 8}, (trk_vec3){15, 30, 8}, 8);
    trk_meshed *meshed = mesh_track(track);
    long held = heap.live;
    trk_error error;
    trk_ground *ground = NULL;
    for (long call = 1; !ground; call++) {
        heap.failing_call = heap.calls + call;
        ground = trk_ground_create(meshed, NULL, &error);
        assert_true(ground ? call > 20 && heap.calls < heap.failing_call
                           : error.status == TRK_ERROR_MEMORY && heap.live == held);
    }
    heap.failing_call = 0;
    trk_ground_destroy(ground);
    ground = NULL;
    for (int turn = 1, left; !ground; turn++) {
        left = turn;
        ground = trk_ground_create(
            meshed, &(trk_ground_desc){.progress.context = &left, .cancelled = cancel_in_turn},
            &error);
        assert_true(ground ? turn > 3 : error.status == TRK_ERROR_CANCELLED && heap.live == held);
    }
    trk_ground_destroy(ground);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_meets_hilly_banked_circuits),
        cmocka_unit_test(it_meets_a_road_in_map_coordinates),
        cmocka_unit_test(it_meets_the_examples_and_buries_a_slab_without_kerbs),
        cmocka_unit_test(it_meets_both_of_two_roads_side_by_side),
        cmocka_unit_test(it_meets_junctions_on_a_hill),
        cmocka_unit_test(it_covers_no_road_of_a_tangle),
        cmocka_unit_test(it_meets_a_log_with_noisy_heights),
        cmocka_unit_test(it_fills_its_rectangle_once_and_ends_level),
        cmocka_unit_test(it_is_a_smooth_hill_between_roads),
        cmocka_unit_test(a_ray_meets_the_land_where_its_height_says),
        cmocka_unit_test(clearance_is_the_distance_to_a_road_or_a_little_less),
        cmocka_unit_test(after_an_edit_it_is_that_of_a_fresh_track),
        cmocka_unit_test(a_longer_road_gets_fewer_triangles_for_each_metre),
        cmocka_unit_test(a_pile_of_roads_is_refused),
        cmocka_unit_test(a_track_without_roads_has_level_ground),
        cmocka_unit_test(it_can_be_cancelled_or_lack_memory_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
