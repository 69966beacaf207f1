/* The streaming steps of docs/api.md, as they stand on that page. */
#include <string.h>
#include <trackmesh/trackmesh.h>

#include "support/test.h"

#include "stream.h"

static void assert_holds_every_chunk(const trk_mesh *mesh, const trk_target *target) {
    trk_mesh_info info = trk_mesh_describe(mesh);
    const trk_vertex *buffer = target->vertices;
    trk_vertex *expected = calloc(info.slot_vertices, sizeof *expected);
    require(expected && target->slot_count >= info.slot_count);
    trk_chunk chunk;
    for (uint32_t id = info.first_chunk; trk_mesh_chunk(mesh, id, &chunk); id = chunk.next) {
        size_t count = trk_mesh_emit_chunk(mesh, id, TRK_LAYOUT_STANDARD, expected);
        assert_memory_equal(&buffer[id * info.slot_vertices], expected, count * sizeof *expected);
    }
    free(expected);
}

static void every_chunk_arrives_as_the_mesh_outgrows_its_buffer(void **state) {
    (void)state;
    trk_path *path = trk_path_create(&(trk_path_desc){0}, NULL);
    trk_mesh *mesh = trk_mesh_create(path, &(trk_mesh_desc){.subdivisions = 200}, NULL);
    require(mesh);
    trk_target target = {0};
    int enlargements = 0;
    for (size_t i = 0; i < 40; i++) {
        trk_knot knot = {
            .position = {20 * (double)i, 5 * sin((double)i), 0}, .width_left = 2, .width_right = 2};
        size_t slots_before = target.slot_count;
        require(trk_path_splice(path, i, 0, &knot, 1, NULL) && trk_mesh_update(mesh, NULL) &&
                stream(mesh, &target));
        enlargements += target.slot_count > slots_before;
        assert_holds_every_chunk(mesh, &target);
    }
    assert_true(enlargements >= 3);
    free(target.vertices);
    trk_mesh_destroy(mesh);
    trk_path_destroy(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chunk_arrives_as_the_mesh_outgrows_its_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
