/* Properties of seeded networks of roads, with slopes, banks, loops, shared ends and absent kerbs.
 */
#include "base/random.h"
#include "track/surface/solids.h"

enum { NETWORKS = 40, PROBES = 300, MAX_KNOTS = 7 };

#define REACH 70.0
#define ERROR_BOUND 0.015 /* of the widest road */

static trk_vec3 random_place(uint64_t *seed, double reach, double height) {
    double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
    return (trk_vec3){x, y, random_between(seed, 0, height)};
}

/* A loop round a place, or a winding road from it. The place may be an end of another road, or on
 * one. Every second network is level, so that edges and heights coincide exactly. */
static void add_random_road(trk_track *track, uint64_t *seed, bool is_level) {
    size_t paths = trk_track_describe(track).path_count, kind = random_below(seed, 5);
    trk_vec3 start = random_place(seed, REACH / 2, !is_level);
    if (kind < 2 && paths > 0) {
        trk_path_desc other = path_of(track, random_below(seed, paths));
        start = other.knots[kind ? 1 : other.knot_count - 1].position;
    }
    double heading =
        is_level ? (double)random_below(seed, 8) * PI / 4 : random_between(seed, 0, 2 * PI);
    double width = is_level ? 10 : random_between(seed, 7, 12),
           radius = random_between(seed, 35, 60);
    trk_knot knots[MAX_KNOTS];
    size_t count = kind == 2 ? MAX_KNOTS : 4;
    for (size_t i = 0; i < count; i++) {
        double angle = heading + (kind == 2  ? 2 * PI * (double)i / MAX_KNOTS
                                  : is_level ? 0
                                             : random_between(seed, -0.2, 0.2));
        double distance = kind == 2 ? radius : 40.0 * (double)i - (kind == 3 ? 60 : 0);
        trk_vec3 at = v3_add(start, (trk_vec3){distance * cos(angle), distance * sin(angle), 0});
        at.z = i == 0 || is_level ? at.z : random_between(seed, 0, 1);
        knots[i] = knot_at(at, width);
        knots[i].bank = is_level ? 0 : random_between(seed, -3, 3) * DEGREES;
        knots[i].absent_parts = (uint32_t)random_below(seed, 12) & 3;
    }
    add_path(track, (trk_path_desc){.knots = knots, .knot_count = count, .closed = kind == 2},
             ROAD);
}

/* A quarter are cut finely, into many chunks. A mesh keeps the typical width that it first saw, so
 * a track that is to be edited states one. */
static trk_meshed *mesh_network(trk_track *track, uint64_t number, double typical_width) {
    trk_meshed_desc desc = {
        .mesh = {.subdivisions = number % 8 < 2 ? 100 : 0, .typical_width = typical_width}};
    trk_meshed *meshed = trk_meshed_create(track, &desc, NULL);
    require(meshed);
    return meshed;
}

/* A third have rounded corners. */
static trk_track *random_network(uint64_t number, uint64_t *seed) {
    *seed = number;
    trk_track *track = joined_track(number % 3 == 0 ? 4 : 0, NULL);
    for (size_t i = 0, count = 2 + random_below(seed, 4); i < count; i++)
        add_random_road(track, seed, number % 2);
    return track;
}

/* On a road, and clear of its edges and ends. */
static trk_vec3 random_point_on(const trk_meshed *meshed, uint64_t *seed, size_t *path,
                                double sd[2]) {
    *path = random_below(seed, trk_meshed_describe(meshed).path_count);
    const trk_mesh *mesh = trk_meshed_mesh(meshed, *path);
    sd[0] = random_between(seed, 0.1, trk_mesh_describe(mesh).length - 0.1);
    sd[1] = random_between(seed, -0.98, 0.98) * trk_mesh_sample(mesh, sd[0]).width_left;
    return trk_mesh_place(mesh, sd[0], sd[1]);
}

static void the_union_of_the_roads_is_covered_once_with_no_kerb_on_it(void **state) {
    (void)state;
    for (uint64_t number = 0, seed; number < NETWORKS; number++) {
        trk_meshed *meshed = mesh_network(random_network(number, &seed), number, 0);
        solid whole = solid_of(meshed), apart = solid_apart(trk_meshed_describe(meshed).track);
        int added = 0;
        for (int i = 0; i < PROBES; i++) {
            size_t path;
            double sd[2], z;
            trk_vec3 on = random_point_on(meshed, &seed, &path, sd),
                     any = random_place(&seed, REACH, 0);
            if (layers_at(&whole, TRK_MATERIAL_ASPHALT, on.x, on.y, &z) != 1 ||
                layers_at(&whole, TRK_MATERIAL_KERB, on.x, on.y, &z) != 0)
                fail_msg("network %d is wrong at %.3f, %.3f", (int)number, on.x, on.y);
            int layers = layers_at(&whole, TRK_MATERIAL_ASPHALT, any.x, any.y, &z);
            assert_true(layers <= 1);
            added += layers > layers_at(&apart, TRK_MATERIAL_ASPHALT, any.x, any.y, &z);
        }
        assert_true(added <= PROBES / 50); /* elbows and corners */
        free(whole.triangles);
        free(apart.triangles);
        destroy_with_track(meshed);
    }
}

static void the_welded_mesh_has_no_crack(void **state) {
    (void)state;
    for (uint64_t number = 0, seed; number < NETWORKS; number++) {
        trk_meshed *meshed = mesh_network(random_network(number, &seed), number, 0);
        solid whole = solid_of(meshed);
        if (!is_watertight(&whole))
            fail_msg("network %d has a crack", (int)number);
        trk_weld_counts counts;
        require(trk_meshed_weld_counts(meshed, NULL, &counts, NULL));
        assert_int_equal(counts.triangle_count, whole.count);
        free(whole.triangles);
        destroy_with_track(meshed);
    }
}

static void every_way_of_asking_gives_one_height(void **state) {
    (void)state;
    for (uint64_t number = 0, seed; number < NETWORKS; number++) {
        trk_meshed *meshed = mesh_network(random_network(number, &seed), number, 0);
        trk_collider *collider = trk_collider_create(meshed, NULL);
        solid whole = solid_of(meshed);
        for (int i = 0; i < PROBES / 3; i++) {
            size_t path;
            double sd[2], z = NAN;
            trk_vec3 at = random_point_on(meshed, &seed, &path, sd), above = {at.x, at.y, 20};
            trk_hit pick, ray;
            trk_contact contact;
            require(layers_at(&whole, TRK_MATERIAL_ASPHALT, at.x, at.y, &z) == 1 &&
                    trk_meshed_pick(meshed, at.x, at.y, 0, &pick) &&
                    trk_meshed_pick_ray(meshed, above, (trk_vec3){0, 0, -1}, &ray) &&
                    trk_collider_cast(collider, above, (trk_vec3){0, 0, -1}, 30, &contact));
            assert_near(contact.point.z, z, 1e-4);
            assert_int_equal(contact.path, pick.path);
            assert_near(pick.point.z, z, 2 * ERROR_BOUND);
            assert_near(ray.point.z, z, 2 * ERROR_BOUND);
            assert_near(trk_meshed_locate(meshed, at.x, at.y).z, z, ERROR_BOUND);
            assert_near(trk_meshed_place(meshed, path, sd[0], sd[1]).z, z, ERROR_BOUND);
            trk_prop prop;
            if (trk_meshed_place_props(meshed, path,
                                       &(trk_prop_row){"cone", .from = sd[0], .across = sd[1]},
                                       &prop, 1))
                assert_near(prop.position.z, z, ERROR_BOUND);
        }
        free(whole.triangles);
        trk_collider_destroy(collider);
        destroy_with_track(meshed);
    }
}

static void edit_at_random(trk_track *track, uint64_t *seed, bool is_level) {
    size_t paths = trk_track_describe(track).path_count, path = random_below(seed, paths);
    size_t count = path_of(track, path).knot_count, index = random_below(seed, count);
    trk_knot knot = path_of(track, path).knots[index];
    size_t kind = random_below(seed, 8);
    if (kind == 0 && paths > 2) {
        trk_track_remove_path(track, path);
    } else if (kind == 1 && paths < 6) {
        add_random_road(track, seed, is_level);
    } else if (kind == 2 && count > 3) {
        require(trk_track_splice(track, path, index, 1, NULL, 0, NULL, NULL));
    } else {
        knot.absent_parts = (uint32_t)random_below(seed, 4);
        if (kind > 3)
            knot.position = v3_add(knot.position, random_place(seed, 6, is_level ? 0 : 0.1));
        require(trk_track_splice(track, path, index, 1, &knot, 1, NULL, NULL));
    }
}

/* The same for the same triangles, in any order. */
static uint64_t fingerprint(const trk_meshed *meshed) {
    solid whole = solid_of(meshed);
    uint64_t sum = 0;
    for (const triangle *own = whole.triangles; own < whole.triangles + whole.count; own++)
        sum += hash_position(
            hash_position(hash_position(own->material, own->corners[0]), own->corners[1]),
            own->corners[2]);
    free(whole.triangles);
    return sum;
}

static void assert_same_contacts(const trk_collider *edited, const trk_meshed *fresh,
                                 uint64_t *seed) {
    trk_collider *built = trk_collider_create(fresh, NULL);
    for (int i = 0; i < PROBES; i++) {
        trk_vec3 from = random_place(seed, REACH, 0), down = {0.1, 0, -1};
        trk_contact a = {0}, b = {0};
        from.z = 3;
        assert_int_equal(trk_collider_cast(edited, from, down, 6, &a),
                         trk_collider_cast(built, from, down, 6, &b));
        assert_near(a.distance, b.distance, 1e-4);
        assert_int_equal(a.path, b.path);
    }
    trk_collider_destroy(built);
}

static void an_edited_track_and_its_collider_equal_fresh_ones(void **state) {
    (void)state;
    for (uint64_t number = 0, seed; number < NETWORKS; number++) {
        trk_meshed *meshed = mesh_network(random_network(number, &seed), number, 10);
        trk_track *track = trk_meshed_describe(meshed).track;
        trk_collider *collider = trk_collider_create(meshed, NULL);
        for (int step = 0; step < 8; step++) {
            for (int i = 0; i <= step % 2; i++)
                edit_at_random(track, &seed, number % 2);
            trk_meshed *fresh = mesh_network(track, number, 10);
            require(trk_meshed_update(meshed, NULL) && trk_collider_update(collider, meshed, NULL));
            if (fingerprint(meshed) != fingerprint(fresh))
                fail_msg("network %d differs after step %d", (int)number, step);
            assert_same_contacts(collider, fresh, &seed);
            trk_meshed_destroy(fresh);
        }
        trk_collider_destroy(collider);
        destroy_with_track(meshed);
    }
}

/* The street has several junctions in one chunk, with ramps and rounded corners. */
static void updates_that_run_out_of_memory_catch_up_when_tried_again(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_track *track = joined_track(3, &host);
    add_straight(track, (trk_vec3){-150, 0, 0}, (trk_vec3){150, 0, 1}, 0);
    for (int i = 0; i < 4; i++)
        add_straight(track, (trk_vec3){60.0 * i - 90, -50, 0}, (trk_vec3){60.0 * i - 90, 0, 0}, 0);
    trk_meshed *meshed = mesh_track(track);
    trk_collider *collider = trk_collider_create(meshed, NULL);
    uint64_t seed = 1;
    bool has_failed = true;
    for (long call = 1; has_failed; call++) {
        trk_knot knot = knot_at((trk_vec3){-30 + (double)(call % 2), 0, 0}, 10);
        require(trk_track_splice(track, 2, 1, 1, &knot, 1, NULL, NULL));
        long failing = heap.failing_call = heap.calls + call;
        trk_error error;
        if (!trk_meshed_update(meshed, &error) || !trk_collider_update(collider, meshed, &error))
            assert_int_equal(error.status, TRK_ERROR_MEMORY);
        has_failed = heap.calls >= failing;
        heap.failing_call = 0;
        require(trk_meshed_update(meshed, NULL) && trk_collider_update(collider, meshed, NULL));
        trk_meshed *fresh = mesh_track(track);
        assert_true(fingerprint(meshed) == fingerprint(fresh));
        assert_same_contacts(collider, fresh, &seed);
        trk_meshed_destroy(fresh);
    }
    trk_collider_destroy(collider);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_union_of_the_roads_is_covered_once_with_no_kerb_on_it),
        cmocka_unit_test(the_welded_mesh_has_no_crack),
        cmocka_unit_test(every_way_of_asking_gives_one_height),
        cmocka_unit_test(an_edited_track_and_its_collider_equal_fresh_ones),
        cmocka_unit_test(updates_that_run_out_of_memory_catch_up_when_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
