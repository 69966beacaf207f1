/* The built-in models. */
#include "base/vec3.h"
#include "track/roads.h"

static trk_vec3 corner_of(const trk_model *model, size_t triangle, size_t corner) {
    return v3_of_floats(model->vertices[model->indices[3 * triangle + corner]].position);
}

/* A closed surface's areas cancel as vectors, and one that faces outwards has a positive volume. */
static void every_model_is_closed_and_faces_outwards(void **state) {
    (void)state;
    for (trk_model_kind kind = TRK_MODEL_NONE + 1; kind < TRK_MODEL_KINDS; kind++) {
        trk_model model;
        trk_model_make(kind, &model);
        assert_in_range(model.vertex_count, 4, TRK_MAX_MODEL_VERTICES);
        assert_in_range(model.triangle_count, 4, TRK_MAX_MODEL_TRIANGLES);
        trk_vec3 areas = {0};
        double volume = 0;
        for (size_t i = 0; i < model.triangle_count; i++) {
            trk_vec3 a = corner_of(&model, i, 0), b = corner_of(&model, i, 1);
            trk_vec3 area = v3_cross(v3_sub(b, a), v3_sub(corner_of(&model, i, 2), a));
            areas = v3_add(areas, area);
            volume += v3_dot(a, area);
            for (size_t k = 3 * i; k < 3 * i + 3; k++) {
                const trk_model_vertex *vertex = &model.vertices[model.indices[k]];
                assert_true(v3_dot(v3_unit(area), v3_of_floats(vertex->normal)) > 0.7);
                assert_near(v3_length(v3_of_floats(vertex->normal)), 1, 1e-6);
                assert_true(v3_length(v3_of_floats(vertex->position)) <= model.radius);
                assert_int_equal(vertex->material, model.vertices[model.indices[3 * i]].material);
                assert_non_null(trk_model_material(vertex->material));
            }
        }
        assert_near(v3_length(areas), 0, 1e-4);
        assert_true(volume > 0);
    }
}

static void only_the_car_takes_a_colour_and_its_tyres_touch_the_road(void **state) {
    (void)state;
    for (trk_model_kind kind = 0; kind <= TRK_MODEL_KINDS; kind++) {
        trk_model model;
        trk_model_make(kind, &model);
        bool painted = false;
        double lowest = INFINITY;
        for (size_t i = 0; i < model.vertex_count; i++) {
            painted |= model.vertices[i].material == TRK_MODEL_PAINT;
            lowest = lesser(lowest, model.vertices[i].position[2]);
        }
        assert_int_equal(painted, kind == TRK_MODEL_CAR);
        if (painted)
            assert_near(lowest, 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_is_closed_and_faces_outwards),
        cmocka_unit_test(only_the_car_takes_a_colour_and_its_tyres_touch_the_road),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
