/* The welded mesh in a caller's arrays, and rays against it. */
#include "base/random.h"
#include "roads.h"

#define DOWN ((trk_vec3){0, 0, -1})

typedef struct game_vertex {
    float position[3];
    uint32_t untouched;
    float normal[3], tangent[4], uv[2];
} game_vertex;

typedef struct game_mesh {
    trk_weld_counts counts;
    game_vertex *vertices;
    uint32_t (*triangles)[3];
    uint32_t *materials, *paths;
} game_mesh;

static trk_weld_arrays arrays_of(const game_mesh *mesh) {
    game_vertex *first = mesh->vertices;
    return (trk_weld_arrays){.room = mesh->counts,
                             .positions = {first->position, sizeof *first},
                             .normals = {first->normal, sizeof *first},
                             .tangents = {first->tangent, sizeof *first},
                             .uvs = {first->uv, sizeof *first},
                             .indices = {mesh->triangles, 0},
                             .materials = {mesh->materials, 0},
                             .paths = {mesh->paths, 0}};
}

static game_mesh weld(const trk_meshed *meshed, const trk_weld_desc *desc) {
    game_mesh mesh;
    require(trk_meshed_weld_counts(meshed, desc, &mesh.counts, NULL));
    mesh.vertices = calloc(mesh.counts.vertex_count, sizeof *mesh.vertices);
    mesh.triangles = calloc(mesh.counts.triangle_count, sizeof *mesh.triangles);
    mesh.materials = calloc(mesh.counts.triangle_count, sizeof *mesh.materials);
    mesh.paths = calloc(mesh.counts.triangle_count, sizeof *mesh.paths);
    require(mesh.vertices && mesh.triangles && mesh.materials && mesh.paths);
    trk_weld_arrays arrays = arrays_of(&mesh);
    require(trk_meshed_weld(meshed, desc, &arrays, NULL));
    return mesh;
}

static void free_mesh(game_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->materials);
    free(mesh->paths);
}

static trk_vec3 vector_of(const float value[3]) {
    return (trk_vec3){value[0], value[1], value[2]};
}

static trk_vec3 corner(const game_mesh *mesh, size_t triangle, size_t i) {
    require(mesh->triangles[triangle][i] < mesh->counts.vertex_count);
    return vector_of(mesh->vertices[mesh->triangles[triangle][i]].position);
}

/* Along the triangle's normal, and as long as its area. */
static trk_vec3 area_of(const game_mesh *mesh, size_t triangle) {
    trk_vec3 first = corner(mesh, triangle, 0);
    return v3_scale(v3_cross(v3_sub(corner(mesh, triangle, 1), first),
                             v3_sub(corner(mesh, triangle, 2), first)),
                    0.5);
}

static void a_ribbon_is_welded_across_its_chunks(void **state) {
    (void)state;
    trk_track *track = trk_track_create(NULL, NULL);
    add_road(track, (trk_vec3){5e6, 0, 3}, (trk_vec3){5e6 + 100, 0, 3}, 10);
    add_road(track, (trk_vec3){5e6, 20, 3}, (trk_vec3){5e6 + 100, 20, 3}, 4);
    trk_meshed *meshed =
        trk_meshed_create(track, &(trk_meshed_desc){.mesh.subdivisions = 600}, NULL);
    game_mesh mesh = weld(meshed, &(trk_weld_desc){.origin = {5e6, 0, 0}, .y_up = true});
    assert_int_equal(mesh.counts.vertex_count, 2 * 2 * 601);
    assert_int_equal(mesh.counts.triangle_count, 2 * 2 * 600);
    double areas[2] = {0, 0};
    for (size_t i = 0; i < mesh.counts.triangle_count; i++)
        areas[mesh.paths[i] != 0] += area_of(&mesh, i).y;
    assert_near(areas[0], 1000, 1e-2);
    assert_near(areas[1], 400, 1e-2);
    for (const game_vertex *v = mesh.vertices; v < mesh.vertices + mesh.counts.vertex_count; v++) {
        assert_int_equal(v->untouched, 0);
        assert_near(v->position[1], 3, 0);
        assert_near(v->uv[1], v->position[0], 1e-2);
        assert_vec3_near(vector_of(v->normal), 0, 1, 0, 1e-6);
        assert_vec3_near(vector_of(v->tangent), 0, 0, 1, 1e-3); /* from left to right */
        trk_vec3 along = v3_cross(vector_of(v->normal), vector_of(v->tangent));
        assert_near(v->tangent[3] * along.x, 1, 1e-3);
    }

    trk_weld_arrays arrays = arrays_of(&mesh);
    trk_error error;
    arrays.room.vertex_count--;
    assert_false(trk_meshed_weld(meshed, &(trk_weld_desc){.origin.x = 5e6}, &arrays, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    arrays = (trk_weld_arrays){.room = mesh.counts, .normals = {mesh.vertices, 8}};
    assert_false(trk_meshed_weld(meshed, NULL, &arrays, NULL));
    free_mesh(&mesh);
    destroy_with_track(meshed);
}

static void the_counts_are_just_enough_for_any_road(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 80; seed++) {
        trk_meshed_desc desc = {.mesh.subdivisions = seed % 8 < 4 ? 0 : 20};
        trk_meshed *meshed = trk_meshed_create(random_road(seed), &desc, NULL);
        require(meshed);
        game_mesh mesh = weld(meshed, NULL);
        for (size_t i = 0; i < mesh.counts.triangle_count; i++) {
            assert_true(v3_length(area_of(&mesh, i)) > 0);
            for (size_t k = 0; k < 3; k++)
                mesh.vertices[mesh.triangles[i][k]].untouched = 1;
        }
        for (size_t i = 0; i < mesh.counts.vertex_count; i++)
            assert_true(mesh.vertices[i].untouched);
        free_mesh(&mesh);
        destroy_with_track(meshed);
    }
}

/* Two roads with kerbs, 10 wide, that cross at the origin: the second `height` above the first. */
static trk_meshed *crossroads(double height, bool junctions, const trk_host *host) {
    trk_track *track =
        trk_track_create_with(&(trk_track_settings){.junctions = junctions}, host, NULL);
    const trk_knot knots[] = {knot_at((trk_vec3){-50, 0, 0}, 10), knot_at((trk_vec3){50, 0, 0}, 10),
                              knot_at((trk_vec3){0, -50, height}, 10),
                              knot_at((trk_vec3){0, 50, height}, 10)};
    for (size_t i = 0; i < 2; i++)
        require(trk_track_insert_path(track, i,
                                      &(trk_path_desc){.knots = &knots[2 * i], .knot_count = 2},
                                      &(trk_path_details){.profile.kind = TRK_PROFILE_ROAD}, NULL));
    return mesh_track(track);
}

static trk_collider *collider_of(trk_meshed *meshed) {
    trk_collider *collider = trk_collider_create(meshed, NULL);
    require(collider);
    destroy_with_track(meshed);
    return collider;
}

static trk_contact contact_of(const trk_collider *collider, trk_vec3 origin, trk_vec3 direction,
                              double max_distance) {
    trk_contact contact;
    require(trk_collider_cast(collider, origin, direction, max_distance, &contact));
    return contact;
}

static void a_ray_gives_the_distance_the_normal_and_the_material(void **state) {
    (void)state;
    trk_collider *collider = collider_of(crossroads(7, false, NULL));
    trk_contact road = contact_of(collider, (trk_vec3){1, 2, 0.4}, (trk_vec3){3, 0, -4}, 0.6);
    assert_near(road.distance, 0.5, 1e-5);
    assert_vec3_near(road.point, 1.3, 2, 0, 1e-5);
    assert_vec3_near(road.normal, 0, 0, 1, 1e-6);
    assert_int_equal(road.material, TRK_MATERIAL_ASPHALT);
    assert_int_equal(road.path, 0);
    assert_false(trk_collider_cast(collider, (trk_vec3){1, 2, 0.4}, DOWN, 0.39, &road));
    assert_int_equal(contact_of(collider, (trk_vec3){20, 5.2, 1}, DOWN, 2).material,
                     TRK_MATERIAL_KERB);

    trk_contact roof = contact_of(collider, (trk_vec3){1, 2, 1}, (trk_vec3){0, 0, 1}, INFINITY);
    assert_int_equal(roof.path, 1);
    assert_int_equal(roof.material, TRK_MATERIAL_CONCRETE);
    assert_vec3_near(roof.normal, 0, 0, -1, 1e-6);
    assert_near(contact_of(collider, (trk_vec3){1, 2, 1e6}, DOWN, INFINITY).point.z, 7, 1e-5);
    assert_false(trk_collider_cast(collider, (trk_vec3){NAN, 0, 1}, DOWN, 2, &road));
    assert_false(trk_collider_cast(collider, (trk_vec3){0, 0, 1}, (trk_vec3){0, 0, 0}, 2, &road));
    assert_false(trk_collider_cast(collider, (trk_vec3){1e300, 0, 1}, DOWN, 2, &road));
    trk_collider_destroy(collider);
}

static void a_wheel_meets_no_kerb_across_a_junction(void **state) {
    (void)state;
    const trk_vec3 over_kerb = {0, 5.2, 1};
    trk_collider *apart = collider_of(crossroads(0, false, NULL));
    trk_collider *joined = collider_of(crossroads(0, true, NULL));
    assert_int_equal(contact_of(apart, over_kerb, DOWN, 2).material, TRK_MATERIAL_KERB);
    assert_int_equal(contact_of(joined, over_kerb, DOWN, 2).material, TRK_MATERIAL_ASPHALT);
    assert_near(contact_of(joined, over_kerb, DOWN, 2).distance, 1, 1e-5);
    trk_collider_destroy(apart);
    trk_collider_destroy(joined);
}

static trk_meshed *example(const char *file, trk_profile_kind kind) {
    trk_track *track =
        trk_track_read(file, &(trk_read_desc){.profile = &(trk_profile){.kind = kind}}, NULL);
    require(track);
    trk_meshed *meshed = trk_meshed_create(track, &(trk_meshed_desc){.mesh.subdivisions = 4}, NULL);
    require(meshed);
    return meshed;
}

/* Möller and Trumbore's test, in doubles, of every triangle. */
static double distance_by_scanning(const game_mesh *mesh, trk_vec3 origin, trk_vec3 direction) {
    double nearest = INFINITY;
    for (size_t i = 0; i < mesh->counts.triangle_count; i++) {
        trk_vec3 first = corner(mesh, i, 0), from = v3_sub(origin, first);
        trk_vec3 e1 = v3_sub(corner(mesh, i, 1), first), e2 = v3_sub(corner(mesh, i, 2), first);
        trk_vec3 p = v3_cross(direction, e2), q = v3_cross(from, e1);
        double u = v3_dot(from, p) / v3_dot(e1, p), v = v3_dot(direction, q) / v3_dot(e1, p);
        double distance = v3_dot(e2, q) / v3_dot(e1, p);
        if (u >= 0 && v >= 0 && u + v <= 1 && distance >= 0)
            nearest = lesser(nearest, distance);
    }
    return nearest;
}

static trk_vec3 random_direction(uint64_t *seed) {
    double x = random_between(seed, -1, 1), y = random_between(seed, -1, 1);
    return v3_unit((trk_vec3){x, y, random_between(seed, -1, 1)});
}

static void rays_of_any_length_agree_with_a_scan_of_every_triangle(void **state) {
    (void)state;
    trk_meshed *meshed = example(SOURCE_DIR "/examples/coaster.track.json", TRK_PROFILE_ROAD);
    game_mesh mesh = weld(meshed, NULL);
    trk_collider *collider = collider_of(meshed);
    uint64_t seed = 5;
    size_t hits = 0;
    for (int i = 0; i < 600; i++) {
        double reach = i % 3 == 0 ? 0.5 : i % 3 == 1 ? 5 : 500;
        trk_vec3 near = corner(&mesh, random_below(&seed, mesh.counts.triangle_count), 0);
        trk_vec3 direction = random_direction(&seed);
        trk_vec3 origin = v3_add_scaled(near, random_direction(&seed), 0.2);
        origin = v3_add_scaled(origin, direction, -0.7 * reach);
        double expected = distance_by_scanning(&mesh, origin, direction);
        trk_contact contact;
        bool hit = trk_collider_cast(collider, origin, direction, reach, &contact);
        assert_int_equal(hit, expected <= reach);
        if (hit)
            assert_near(contact.distance, expected, 1e-3);
        hits += hit;
    }
    assert_true(hits > 100);
    free_mesh(&mesh);
    trk_collider_destroy(collider);
}

static void no_ray_slips_through_an_edge_or_a_vertex(void **state) {
    (void)state;
    trk_meshed *meshed = example(SOURCE_DIR "/examples/circuit.track.json", TRK_PROFILE_TUBE);
    game_mesh mesh = weld(meshed, NULL);
    trk_collider *collider = collider_of(meshed);
    uint64_t seed = 6;
    for (size_t i = 0; i < 4 * mesh.counts.triangle_count; i++) {
        double share = i % 4 ? random_between(&seed, 0, 1) : 0;
        trk_vec3 on_edge =
            v3_lerp(corner(&mesh, i / 4, i % 3), corner(&mesh, i / 4, (i + 1) % 3), share);
        trk_vec3 out =
            v3_unit(v3_add_scaled(v3_unit(area_of(&mesh, i / 4)), random_direction(&seed), 0.3));
        trk_contact contact =
            contact_of(collider, v3_add_scaled(on_edge, out, 0.3), v3_scale(out, -1), 0.6);
        assert_near(contact.distance, 0.3, 1e-3);
    }
    free_mesh(&mesh);
    trk_collider_destroy(collider);
}

static void an_empty_track_has_no_triangles(void **state) {
    (void)state;
    trk_meshed *meshed = mesh_track(trk_track_create(NULL, NULL));
    trk_weld_counts counts = {.vertex_count = 1};
    assert_true(trk_meshed_weld_counts(meshed, NULL, &counts, NULL));
    assert_int_equal(counts.vertex_count, 0);
    trk_collider *collider = collider_of(meshed);
    trk_contact contact;
    assert_false(trk_collider_cast(collider, (trk_vec3){0, 0, 1}, DOWN, INFINITY, &contact));
    trk_collider_destroy(collider);
}

static void a_collider_that_runs_out_of_memory_leaves_nothing_behind(void **state) {
    (void)state;
    counted_heap heap = {0};
    trk_host host = counted_host(&heap);
    trk_meshed *meshed = crossroads(7, false, &host);
    long live = heap.live;
    trk_collider *collider = NULL;
    for (long call = 1; !collider; call++) {
        assert_int_equal(heap.live, live);
        heap.failing_call = heap.calls + call;
        trk_error error = {0};
        collider = trk_collider_create(meshed, &error);
        assert_int_equal(error.status, collider ? TRK_OK : TRK_ERROR_MEMORY);
    }
    trk_collider_destroy(collider);
    destroy_with_track(meshed);
    assert_int_equal(heap.live, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ribbon_is_welded_across_its_chunks),
        cmocka_unit_test(the_counts_are_just_enough_for_any_road),
        cmocka_unit_test(a_ray_gives_the_distance_the_normal_and_the_material),
        cmocka_unit_test(a_wheel_meets_no_kerb_across_a_junction),
        cmocka_unit_test(rays_of_any_length_agree_with_a_scan_of_every_triangle),
        cmocka_unit_test(no_ray_slips_through_an_edge_or_a_vertex),
        cmocka_unit_test(an_empty_track_has_no_triangles),
        cmocka_unit_test(a_collider_that_runs_out_of_memory_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
