/* A program written against version 1 of libtrackmesh, which calls every public function and pins
 * the layout of every struct. Later versions must run it unchanged: never edit it. */
#include <trackmesh/trackmesh.h>

#include "support/test.h"

#define PINNED(type, size, field, offset)                                                          \
    _Static_assert(sizeof(type) == (size) && offsetof(type, field) == (offset), #type)

PINNED(trk_error, 516, message, 4);
PINNED(trk_knot, 128, flags, 120);
PINNED(trk_path_desc, 64, frame, 24);
PINNED(trk_profile_point, 40, up, 16);
PINNED(trk_outline, 40, closed, 16);
PINNED(trk_profile, 40, outline_count, 16);
PINNED(trk_mesh_desc, 136, isa, 68);
PINNED(trk_mesh_info, 176, isa, 108);
PINNED(trk_measures, 96, max, 40);
PINNED(trk_chunk, 160, first_triangle, 120);
PINNED(trk_vertex, 32, v, 28);
PINNED(trk_packed_vertex, 20, v, 18);
PINNED(trk_target, 80, mapped, 44);
PINNED(trk_column, 64, normal_per_right, 48);
PINNED(trk_hit, 128, point, 88);
PINNED(trk_location, 80, margin, 56);
PINNED(trk_locate_desc, 56, previous, 16);
PINNED(trk_sample, 192, plan_curvature, 152);

/* A straight from (0, 0) to (10, 0), 1 wide on the left and 2 on the right, in two steps. */
static trk_mesh *straight(trk_path **path) {
    const trk_knot knots[] = {{.position = {0, 0, 3}, .width_left = 1, .width_right = 2},
                              {.position = {10, 0, 3}, .width_left = 1, .width_right = 2}};
    *path = trk_path_create(&(trk_path_desc){.knots = knots, .knot_count = 2}, NULL);
    require(*path);
    trk_mesh *mesh = trk_mesh_create(*path, &(trk_mesh_desc){.subdivisions = 2}, NULL);
    require(mesh);
    return mesh;
}

static void paths_and_meshes_work_as_in_version_1(void **state) {
    (void)state;
    assert_true(trk_version()[0] >= '1' && trk_isa_supported(TRK_ISA_BASELINE));
    trk_path *path;
    trk_mesh *mesh = straight(&path);
    uint64_t since = trk_mesh_describe(mesh).revision;
    trk_knot knot = trk_path_describe(path).knots[1];
    knot.position.x = 30;
    assert_true(trk_path_splice(path, 1, 1, &knot, 1, NULL) && trk_mesh_update(mesh, NULL));
    assert_vec3_near(trk_path_resolve_knot(path, 0).out, 10, 0, 0, 1e-9);
    assert_near(trk_mesh_measure(mesh).area, 90, 1e-2);

    uint32_t id;
    trk_chunk chunk;
    require(trk_mesh_changes(mesh, since, &id, 1) == 1 && trk_mesh_chunk(mesh, id, &chunk));
    assert_true(chunk.revision == trk_mesh_revisions(mesh)[id] && chunk.next == TRK_NO_CHUNK);
    assert_near(chunk.length, 30, 1e-9);

    trk_error error;
    knot.width_left = -1;
    assert_false(trk_path_splice(path, 1, 1, &knot, 1, &error));
    assert_int_equal(error.status, TRK_ERROR_INPUT);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

static void emitting_works_as_in_version_1(void **state) {
    (void)state;
    trk_path *path;
    trk_mesh *mesh = straight(&path);
    trk_mesh_info info = trk_mesh_describe(mesh);
    trk_vertex *vertices = calloc(info.slot_count * info.slot_vertices, sizeof *vertices);
    require(vertices);
    trk_target target = {.vertices = vertices, .slot_count = info.slot_count};
    assert_true(trk_mesh_update_and_emit(mesh, &target, NULL));
    assert_near(vertices[info.first_chunk * info.slot_vertices + 3].v, 5, 1e-3);
    assert_int_equal(trk_mesh_emit(mesh, &target), 6);

    trk_packed_vertex packed[6];
    uint16_t indices[12];
    float sections[3 * TRK_RIBBON_SECTION_FLOATS];
    assert_int_equal(trk_mesh_emit_chunk(mesh, info.first_chunk, TRK_LAYOUT_PACKED, packed), 6);
    assert_true(packed[5].u == 16384 && packed[5].v == 65535 && packed[5].normal == 511 << 20);
    assert_int_equal(trk_mesh_emit_indices(mesh, info.first_chunk, 1, indices), 12);
    assert_memory_equal(indices, ((uint16_t[]){0, 1, 2, 1, 3, 2}), 6 * sizeof *indices);
    assert_int_equal(trk_mesh_emit_sections(mesh, info.first_chunk, sections), 30);
    assert_near(sections[20 + TRK_SECTION_V], 10, 1e-3);
    assert_null(trk_mesh_columns(mesh));
    free(vertices);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

static void queries_work_as_in_version_1(void **state) {
    (void)state;
    trk_path *path;
    trk_mesh *mesh = straight(&path);
    trk_hit hit;
    require(trk_mesh_pick(mesh, 9, -1.5, 0, &hit));
    assert_true(hit.triangle == 3 && trk_triangle_contains(hit.corners, 9, -1.5, 0));
    require(trk_mesh_pick_ray(mesh, (trk_vec3){0, 0, 4}, (trk_vec3){2, 0, -1}, &hit));
    assert_near(trk_mesh_locate_hit(mesh, &hit).s, 2, 1e-3);
    assert_near(trk_mesh_locate(mesh, 4, 3).margin, -2, 1e-3);

    const double pair[] = {7, -1};
    trk_location location;
    trk_vec3 point;
    trk_mesh_locate_points(mesh, pair, 1, &(trk_locate_desc){.follow = true}, &location);
    assert_true(location.hit);
    assert_near(location.d, -1, 1e-3);
    trk_mesh_place_points(mesh, pair, 1, &point);
    assert_vec3_near(point, 7, -1, 3, 1e-3);
    assert_vec3_near(trk_mesh_place(mesh, 2, 1), 2, 1, 3, 1e-3);
    assert_vec3_near(trk_mesh_sample(mesh, 2).side, 0, 1, 0, 1e-6);
    assert_near(trk_mesh_sample_span(mesh, 0, 1).s, 10, 1e-3);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_and_meshes_work_as_in_version_1),
        cmocka_unit_test(emitting_works_as_in_version_1),
        cmocka_unit_test(queries_work_as_in_version_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
