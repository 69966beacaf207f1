/* The triangulation that junctions are made of, on a small grid where most cases are degenerate. */
#include "base/random.h"
#include "geom/triangulation.h"
#include "support/test.h"

enum { REACH = 6, POINTS = 60 };

static grid_point corner_of(const triangulation *mesh, uint32_t edge) {
    return mesh->vertices[mesh->edges[edge].from];
}

static void add_points(triangulation *mesh, uint64_t *seed) {
    require(tm_triangulation_start(mesh, NULL, POINTS, REACH));
    for (int i = 0; i < POINTS; i++) {
        int32_t x = (int32_t)random_below(seed, 2 * REACH + 1) - REACH;
        int32_t y = (int32_t)random_below(seed, 2 * REACH + 1) - REACH;
        grid_point found = mesh->vertices[tm_triangulation_add(mesh, (grid_point){x, y}, 0)];
        assert_true(found.x == x && found.y == y);
    }
}

static uint32_t random_vertex(const triangulation *mesh, uint64_t *seed) {
    return BOX_VERTICES + (uint32_t)random_below(seed, mesh->vertex_count - BOX_VERTICES);
}

static void the_box_is_covered_once_however_constraints_cross(void **state) {
    (void)state;
    triangulation mesh = {0};
    for (uint64_t seed = 0, round = 0; round < 300; round++) {
        add_points(&mesh, &seed);
        for (uint32_t label = 0; label < 20; label++) {
            uint32_t from = random_vertex(&mesh, &seed);
            tm_triangulation_constrain(&mesh, from, random_vertex(&mesh, &seed), label);
        }
        int64_t area = 0;
        for (uint32_t edge = 0; edge < mesh.edge_count; edge++) {
            int64_t turn = grid_turn(corner_of(&mesh, edge), corner_of(&mesh, next_edge(edge)),
                                     corner_of(&mesh, previous_edge(edge)));
            uint32_t twin = mesh.edges[edge].twin;
            assert_true(turn > 0);
            assert_true(twin == NO_EDGE ||
                        mesh.edges[twin].from == mesh.edges[next_edge(edge)].from);
            area += turn;
        }
        assert_int_equal(area, 6 * grid_turn(mesh.vertices[0], mesh.vertices[1], mesh.vertices[2]));
    }
    tm_triangulation_free(&mesh, NULL);
}

static void a_constraint_runs_straight_through_any_vertex_on_its_way(void **state) {
    (void)state;
    triangulation mesh = {0};
    for (uint64_t seed = 0, round = 0; round < 300; round++) {
        add_points(&mesh, &seed);
        uint32_t from = random_vertex(&mesh, &seed), to = random_vertex(&mesh, &seed);
        tm_triangulation_constrain(&mesh, from, to, 7);
        double length = 0; /* of both halves of each edge */
        for (uint32_t edge = 0; edge < mesh.edge_count; edge++) {
            grid_point a = corner_of(&mesh, edge), b = corner_of(&mesh, next_edge(edge));
            length += mesh.edges[edge].label == 7 ? hypot(a.x - b.x, a.y - b.y) : 0;
        }
        grid_point a = mesh.vertices[from], b = mesh.vertices[to];
        assert_near(length, 2 * hypot(a.x - b.x, a.y - b.y), 1e-9);
    }
    tm_triangulation_free(&mesh, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_box_is_covered_once_however_constraints_cross),
        cmocka_unit_test(a_constraint_runs_straight_through_any_vertex_on_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
