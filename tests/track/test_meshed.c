/* The meshed track: the rule between paths, and following a track's changes. */
#include "base/random.h"
#include "roads.h"

/* Path 0 runs east along y = 0, and path 1 north along x = 0 at `height`. Both are 10 wide. */
static trk_meshed *crossroads(double height) {
    trk_track *track = trk_track_create(NULL, NULL);
    add_road(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 10);
    add_road(track, (trk_vec3){0, -50, height}, (trk_vec3){0, 50, height}, 10);
    return mesh_track(track);
}

static size_t picked_path(const trk_meshed *meshed, double x, double y, double tolerance) {
    trk_hit hit;
    trk_location location;
    trk_meshed_locate_points(meshed, (double[]){x, y}, 1,
                             &(trk_locate_desc){.tolerance = tolerance}, &location);
    require(trk_meshed_pick(meshed, x, y, tolerance, &hit) && location.hit);
    assert_int_equal(location.path, hit.path);
    return hit.path;
}

static void the_higher_path_wins_and_then_the_nearer_centre_line(void **state) {
    (void)state;
    trk_meshed *bridge = crossroads(7);
    assert_int_equal(picked_path(bridge, 4, 1, 0), 1);
    assert_int_equal(picked_path(bridge, 5.5, 1, 2), 0); /* on the lower, and beside the higher */
    assert_int_equal(picked_path(bridge, 6.5, 6, 2), 0); /* 1 from the lower, and 1.5 */
    assert_int_equal(picked_path(bridge, 6, 6.5, 2), 1);
    destroy_with_track(bridge);

    trk_meshed *level = crossroads(0);
    assert_int_equal(picked_path(level, 4, 1, 0), 0);
    assert_int_equal(picked_path(level, 1, 4, 0), 1);
    assert_int_equal(picked_path(level, 0, 0, 0), 0);
    trk_hit hit;
    require(trk_meshed_pick_ray(level, (trk_vec3){1, 4, 9}, (trk_vec3){0, 0, -3}, &hit));
    assert_int_equal(hit.path, 1);
    destroy_with_track(level);
}

static void a_miss_is_located_on_the_nearest_path(void **state) {
    (void)state;
    trk_meshed *meshed = crossroads(7);
    trk_location near = trk_meshed_locate(meshed, -8, 30);
    assert_false(near.hit);
    assert_int_equal(near.path, 1);
    assert_near(near.s, 80, 1e-6);
    assert_near(near.margin, -3, 1e-6);
    assert_vec3_near(trk_meshed_place(meshed, near.path, near.s, near.d), -8, 30, 7, 1e-6);
    assert_true(trk_meshed_locate(meshed, 1e200, 0).margin < 0);
    require(isnan(trk_meshed_locate(meshed, NAN, 0).s));

    trk_point_pick hits[3];
    assert_int_equal(trk_meshed_pick_points(meshed, (double[]){30, 0, 30, 30, 0, 30}, 3, hits), 2);
    assert_int_equal(hits[1].chunk, TRK_NO_CHUNK);
    assert_int_equal(hits[2].path, 1);
    destroy_with_track(meshed);
}

static void a_ray_meets_the_first_path_from_either_side(void **state) {
    (void)state;
    trk_meshed *meshed = crossroads(7);
    trk_hit hit;
    require(trk_meshed_pick_ray(meshed, (trk_vec3){1, 2, -5}, (trk_vec3){0, 0, 1}, &hit));
    assert_int_equal(hit.path, 0);
    require(trk_meshed_pick_ray(meshed, (trk_vec3){1, 2, 1}, (trk_vec3){0, 1, 1}, &hit));
    trk_location location = trk_meshed_locate_hit(meshed, &hit);
    assert_int_equal(location.path, 1);
    assert_near(location.s, 58, 1e-4);
    assert_false(trk_meshed_pick_ray(meshed, (trk_vec3){1, 2, 8}, (trk_vec3){0, 0, 1}, &hit));
    destroy_with_track(meshed);
}

static void a_journey_keeps_to_its_path_until_it_leaves_it(void **state) {
    (void)state;
    trk_meshed *meshed = crossroads(7);
    const double xy[] = {-10, 0, NAN, NAN, 0, 0, 0, 4, 0, 8, 0, 0};
    const size_t paths[] = {0, 0, 0, 0, 1, 1};
    trk_location found[COUNT_OF(paths)];
    trk_meshed_locate_points(meshed, xy, COUNT_OF(paths), &(trk_locate_desc){.follow = true},
                             found);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_int_equal(found[i].path, paths[i]);
        assert_int_equal(found[i].hit, i != 1);
    }
    destroy_with_track(meshed);
}

static void a_point_in_space_is_on_the_nearest_surface(void **state) {
    (void)state;
    trk_meshed *meshed = crossroads(7);
    double height;
    trk_location under = trk_meshed_locate_3d(meshed, (trk_vec3){1, 2, 0.5}, &height);
    assert_true(under.hit && under.path == 0);
    assert_near(under.s, 51, 1e-4);
    assert_near(under.d, 2, 1e-6);
    assert_near(height, 0.5, 1e-6);
    assert_int_equal(trk_meshed_locate_3d(meshed, (trk_vec3){1, 2, 6}, &height).path, 1);
    assert_near(height, -1, 1e-6);
    trk_location beside = trk_meshed_locate_3d(meshed, (trk_vec3){1, 7, 0}, NULL);
    assert_true(!beside.hit && beside.path == 0);
    assert_near(beside.margin, -2, 1e-6);
    require(isnan(trk_meshed_locate_3d(meshed, (trk_vec3){0, 0, NAN}, &height).s) && isnan(height));
    require(isnan(trk_mesh_locate_3d(trk_meshed_mesh(meshed, 0), (trk_vec3){NAN, 0, 0}, NULL).s));
    destroy_with_track(meshed);
}

static void a_rider_is_located_all_round_a_coaster(void **state) {
    (void)state;
    trk_track *track = trk_track_read(SOURCE_DIR "/examples/coaster.track.json", NULL, NULL);
    require(track);
    trk_meshed *meshed = mesh_track(track);
    const trk_mesh *mesh = trk_meshed_mesh(meshed, 0);
    int upside_down = 0;
    for (int i = 1; i < 300; i++) {
        trk_sample at = trk_mesh_sample(mesh, trk_mesh_describe(mesh).length * i / 300);
        double d = at.width_left / 2, height;
        trk_vec3 rider = v3_add_scaled(v3_add_scaled(at.position, at.side, d), at.normal, 0.8);
        trk_location found = trk_meshed_locate_3d(meshed, rider, &height);
        assert_true(found.hit);
        assert_near(found.s, at.s, 1e-3);
        assert_near(found.d, d, 1e-3);
        assert_near(height, 0.8, 1e-3);
        upside_down += at.normal.z < -0.5;
    }
    assert_true(upside_down > 0);
    destroy_with_track(meshed);
}

static void a_junction_gives_the_heights_of_the_joined_surface(void **state) {
    (void)state;
    trk_track *track = trk_track_create_with(&(trk_track_settings){.junctions = true}, NULL, NULL);
    add_road(track, (trk_vec3){0, -80, 0.5}, (trk_vec3){0, 0, 0.5}, 10);
    add_road(track, (trk_vec3){-50, 0, 0}, (trk_vec3){50, 0, 0}, 10);
    trk_meshed *meshed = mesh_track(track);
    assert_int_equal(picked_path(meshed, 0, -3, 0), 1); /* the side road is cut back there */
    trk_hit hit;
    require(trk_meshed_pick(meshed, 1, -5.01, 0, &hit));
    assert_near(hit.point.z, 0, 0.01);
    require(trk_meshed_pick_ray(meshed, (trk_vec3){0, -1, 9}, (trk_vec3){0, 0, -1}, &hit));
    assert_int_equal(hit.path, 1);
    assert_near(trk_meshed_locate(meshed, 1, -5.01).z, 0, 0.01);
    assert_near(trk_meshed_place(meshed, 0, 74.99, 1).z, 0, 0.01);
    assert_near(trk_meshed_locate(meshed, 1, -79).z, 0.5, 1e-6);
    destroy_with_track(meshed);
}

static void a_track_of_no_paths_answers_nothing(void **state) {
    (void)state;
    trk_meshed *meshed = mesh_track(trk_track_create(NULL, NULL));
    trk_hit hit;
    assert_false(trk_meshed_pick(meshed, 0, 0, INFINITY, &hit));
    assert_false(trk_meshed_pick_ray(meshed, (trk_vec3){0, 0, 1}, (trk_vec3){0, 0, -1}, &hit));
    require(isnan(trk_meshed_locate(meshed, 0, 0).s));
    assert_vec3_near(trk_meshed_describe(meshed).min, 0, 0, 0, 0);
    trk_meshed_desc bad = {.mesh.max_error = -1};
    assert_null(trk_meshed_create(trk_meshed_describe(meshed).track, &bad, NULL));
    destroy_with_track(meshed);
}

/* ---- Following changes ----------------------------------------------------------------------- */

static trk_track *grid_of_roads(size_t count, const trk_host *host) {
    trk_track *track = trk_track_create_with(NULL, host, NULL);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / 20;
        trk_vec3 start = {100 * (double)(i % 20), 100 * (double)row, 0};
        add_road(track, start, v3_add(start, (trk_vec3){80, 0, 0}), 6);
    }
    return track;
}

static void an_edit_changes_one_path_alone(void **state) {
    (void)state;
    trk_track *track = grid_of_roads(200, NULL);
    trk_meshed *meshed = mesh_track(track);
    uint64_t since = trk_meshed_describe(meshed).revision;
    uint32_t ids[4], edited = trk_meshed_id(meshed, 150), removed = trk_meshed_id(meshed, 3);
    assert_int_equal(trk_meshed_changes(meshed, 0, ids, 4), 200);
    trk_mesh *untouched = trk_meshed_mesh(meshed, 151);

    trk_knot moved = knot_at((trk_vec3){1090, 700, 0}, 6);
    assert_true(trk_track_splice(track, 150, 1, 1, &moved, 1, NULL, NULL));
    assert_false(trk_meshed_locate(meshed, 1085, 700).hit);
    assert_true(trk_meshed_update(meshed, NULL));
    assert_int_equal(picked_path(meshed, 1085, 700, 0), 150);
    assert_int_equal(trk_meshed_changes(meshed, since, ids, 4), 1);
    assert_int_equal(ids[0], edited);

    since = trk_meshed_describe(meshed).revision;
    trk_track_remove_path(track, 3);
    assert_int_equal(picked_path(meshed, 340, 0, 0), 3);
    assert_true(trk_meshed_update(meshed, NULL));
    trk_meshed_path path;
    assert_int_equal(trk_meshed_changes(meshed, since, ids, 4), 1);
    assert_false(trk_meshed_find(meshed, removed, &path));
    require(trk_meshed_find(meshed, edited, &path));
    assert_int_equal(path.index, 149);
    assert_vec3_near(path.max, 1090, 703, 0, 1e-2);
    assert_ptr_equal(trk_meshed_mesh(meshed, 150), untouched);
    assert_near(trk_meshed_describe(meshed).length, 199 * 80 + 10, 1e-2);
    assert_int_equal(
        trk_meshed_search(meshed, (trk_vec3){50, -1, 0}, (trk_vec3){150, 1, 0}, ids, 4), 2);
    assert_int_equal(
        trk_meshed_search(meshed, (trk_vec3){50, -1, 1}, (trk_vec3){150, 1, 2}, ids, 4), 0);
    destroy_with_track(meshed);
}

static trk_vec3 random_point(uint64_t *seed) {
    double x = random_between(seed, 0, 1000), y = random_between(seed, 0, 1000);
    return (trk_vec3){x, y, random_between(seed, 0, 50)};
}

static void change_at_random(trk_track *track, uint64_t *seed) {
    size_t count = trk_track_describe(track).path_count, choice = random_below(seed, 5);
    trk_vec3 start = random_point(seed);
    if (count == 0 || choice < 3) {
        insert_road(track, random_below(seed, count + 1), start,
                    v3_lerp(start, random_point(seed), 0.2), 20);
    } else if (choice == 3) {
        trk_track_remove_path(track, random_below(seed, count));
    } else {
        trk_knot knots[] = {knot_at(start, 20), knot_at(v3_add(start, (trk_vec3){60, 60, 1}), 20)};
        size_t index = random_below(seed, count);
        size_t old_count = trk_path_describe(trk_track_path(track, index)).knot_count;
        require(
            trk_track_splice(track, index, 0, old_count, knots, random_below(seed, 3), NULL, NULL));
    }
}

/* Asks every path in turn. Heights are random, so there are no ties. */
static void assert_same_as_asking_each(const trk_meshed *meshed, trk_vec3 point) {
    trk_location best = {.margin = -INFINITY, .z = -INFINITY};
    for (size_t i = 0; i < trk_meshed_describe(meshed).path_count; i++) {
        trk_location own = trk_mesh_locate(trk_meshed_mesh(meshed, i), point.x, point.y);
        own.path = i;
        if (own.hit ? !best.hit || own.z > best.z : !best.hit && own.margin > best.margin)
            best = own;
    }
    trk_location found = trk_meshed_locate(meshed, point.x, point.y);
    assert_int_equal(found.hit, best.hit);
    assert_int_equal(found.path, best.path);
    trk_hit hit = {0};
    point.z = 100;
    assert_int_equal(trk_meshed_pick_ray(meshed, point, (trk_vec3){0, 0, -1}, &hit), best.hit);
    assert_int_equal(hit.path, best.hit ? best.path : 0);
}

static void assert_in_step(const trk_meshed *meshed) {
    trk_meshed_info info = trk_meshed_describe(meshed);
    assert_int_equal(info.path_count, trk_track_describe(info.track).path_count);
    double length = 0;
    for (size_t i = 0; i < info.path_count; i++) {
        trk_path_desc path = trk_path_describe(trk_track_path(info.track, i));
        double own =
            path.knot_count == 2 ? v3_distance(path.knots[0].position, path.knots[1].position) : 0;
        assert_near(trk_mesh_describe(trk_meshed_mesh(meshed, i)).length, own, 1e-3);
        length += own;
    }
    assert_near(info.length, length, 0.1);
}

static void after_any_changes_it_answers_as_its_paths_do(void **state) {
    (void)state;
    uint64_t seed = 12;
    trk_track *track = trk_track_create(NULL, NULL);
    trk_meshed *eager = mesh_track(track), *lazy = mesh_track(track);
    for (int step = 1; step <= 120; step++) {
        for (size_t changes = random_below(&seed, 8); changes > 0; changes--)
            change_at_random(track, &seed);
        trk_meshed *meshed = step % 25 ? eager : lazy;
        assert_true(trk_meshed_update(meshed, NULL));
        assert_in_step(meshed);
        for (int i = 0; i < 8; i++)
            assert_same_as_asking_each(meshed, random_point(&seed));
    }
    trk_meshed_destroy(lazy);
    destroy_with_track(eager);
}

/* ---- Limits, cancelling and hosts ------------------------------------------------------------ */

typedef struct watcher {
    double share;
    int reports, patience;
} watcher;

static void note_share(void *context, double share) {
    watcher *watch = context;
    assert_true(share >= watch->share && share <= 1);
    watch->share = share;
    watch->reports++;
}

static bool is_out_of_patience(void *context) {
    return ((watcher *)context)->reports > ((watcher *)context)->patience;
}

static void meshing_reports_progress_and_can_be_cancelled(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = grid_of_roads(100, &host);
    long before = heap.live;
    watcher watch = {.patience = 1};
    trk_meshed_desc desc = {.progress = {note_share, &watch}, .cancelled = is_out_of_patience};
    trk_error error;
    assert_null(trk_meshed_create(track, &desc, &error));
    assert_int_equal(error.status, TRK_ERROR_CANCELLED);
    assert_int_equal(heap.live, before);

    watch = (watcher){.patience = 1000};
    trk_meshed *meshed = trk_meshed_create(track, &desc, NULL);
    require(meshed);
    assert_near(watch.share, 1, 0);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

static void an_update_that_runs_out_of_memory_can_be_tried_again(void **state) {
    (void)state;
    bool failed = true;
    for (long call = 1; failed; call++) {
        counted_heap heap = {0};
        trk_host host = counted_host(&heap);
        trk_track *track = grid_of_roads(3, &host);
        trk_meshed *meshed = mesh_track(track);
        uint64_t seed = 3;
        for (int i = 0; i < 10; i++)
            change_at_random(track, &seed);
        heap.failing_call = heap.calls + call;
        trk_error error = {.status = TRK_ERROR_MEMORY};
        trk_meshed_update(meshed, &error);
        failed = heap.calls >= heap.failing_call;
        heap.failing_call = 0;
        assert_int_equal(error.status, TRK_ERROR_MEMORY);
        assert_same_as_asking_each(meshed, random_point(&seed));
        assert_true(trk_meshed_update(meshed, NULL));
        assert_in_step(meshed);
        destroy_with_track(meshed);
        assert_int_equal(heap.live, 0);
    }
}

static void run_backwards(void *jobs, trk_task *task, void *job, size_t count) {
    ++*(int *)jobs;
    while (count-- > 0)
        task(job, count);
}

static void many_paths_are_meshed_on_the_hosts_tasks(void **state) {
    (void)state;
    int jobs = 0;
    trk_track *track = grid_of_roads(100, &(trk_host){.tasks = {run_backwards, &jobs}});
    trk_meshed *meshed = trk_meshed_create(track, &(trk_meshed_desc){.mesh.threads = 4}, NULL);
    require(meshed);
    assert_int_equal(jobs, 1);
    assert_in_step(meshed);
    destroy_with_track(meshed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_higher_path_wins_and_then_the_nearer_centre_line),
        cmocka_unit_test(a_miss_is_located_on_the_nearest_path),
        cmocka_unit_test(a_ray_meets_the_first_path_from_either_side),
        cmocka_unit_test(a_journey_keeps_to_its_path_until_it_leaves_it),
        cmocka_unit_test(a_point_in_space_is_on_the_nearest_surface),
        cmocka_unit_test(a_rider_is_located_all_round_a_coaster),
        cmocka_unit_test(a_junction_gives_the_heights_of_the_joined_surface),
        cmocka_unit_test(a_track_of_no_paths_answers_nothing),
        cmocka_unit_test(an_edit_changes_one_path_alone),
        cmocka_unit_test(after_any_changes_it_answers_as_its_paths_do),
        cmocka_unit_test(meshing_reports_progress_and_can_be_cancelled),
        cmocka_unit_test(an_update_that_runs_out_of_memory_can_be_tried_again),
        cmocka_unit_test(many_paths_are_meshed_on_the_hosts_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
