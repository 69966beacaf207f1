/* The simplified land, the woods and the fit of shadow maps. None of it needs OpenGL. */
#include "render/ground/landscape.h"

#include "base/random.h"
#include "render/detail/draw_list.h"
#include "render/detail/sunlight.h"
#include "render/ground/woods.h"
#include "render/tracks.h"

static landscape *make_hill(sample_track *sample) {
    add_hill(sample);
    trk_ground *ground = trk_ground_create(sample->meshed, NULL, NULL);
    landscape *land = ground ? landscape_create(ground, NULL) : NULL;
    require(land);
    return land;
}

static camera random_camera(const sample_track *sample, uint64_t *seed, int number) {
    const trk_mesh *mesh = trk_meshed_mesh(sample->meshed, 0);
    double s = random_between(seed, 0, 1800);
    camera cam = camera_at(number % 3 ? CAMERA_ORBIT : CAMERA_TOP,
                           trk_mesh_sample(mesh, s).position, exp(random_between(seed, 3, 8)));
    cam.yaw = random_between(seed, 0, 2 * PI);
    cam.pitch = random_between(seed, 0.2, 1.5);
    if (number % 3 == 2)
        camera_ride(&cam, mesh, TRK_PROFILE_RIBBON, s);
    return cam;
}

static bool is_in_window(const camera *cam, trk_vec3 point) {
    screen_point at;
    return camera_project(cam, point, &at) && at.x >= 0 && at.y >= 0 && at.x <= WINDOW_WIDTH &&
           at.y <= WINDOW_HEIGHT;
}

/* How many of the listed triangles face up over a point in plan, less those that face down, and the
 * height of the highest. */
static int cover_at(const landscape *land, const index_list *list, trk_vec3 point, double *top) {
    landscape_info info = landscape_describe(land);
    point = v3_sub(point, trk_ground_describe(info.ground).origin);
    int cover = 0;
    *top = -INFINITY;
    for (size_t i = 0; i < list->count; i += 3) {
        trk_vec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = v3_of_floats(info.vertices[list->indices[i + k]].position);
        trk_vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
        if (normal.z == 0 || !trk_triangle_contains(corners, point.x, point.y, 0))
            continue;
        cover += normal.z > 0 ? 1 : -1;
        *top = greater(*top, v3_dot(normal, v3_sub(corners[0], point)) / normal.z);
    }
    return cover;
}

static void simplified_land_has_no_gap_and_keeps_within_a_pixel_or_two(void **state) {
    (void)state;
    sample_track sample = {.shift = UTM};
    landscape *land = make_hill(&sample);
    const trk_ground *ground = landscape_describe(land).ground;
    index_list list = {0};
    uint64_t seed = 1;
    int checked = 0;
    for (int view = 0; view < 18; view++) {
        camera cam = random_camera(&sample, &seed, view);
        frustum sides = frustum_of(&cam, 0);
        require(landscape_list(land, &sides, 1, &list));
        assert_true(list.count < trk_ground_describe(ground).land.index_count / 3);
        for (int i = 0; i < 200; i++) {
            double angle = random_between(&seed, 0, 2 * PI),
                   radius = random_between(&seed, 250, 350);
            trk_vec3 point = {UTM.x + radius * cos(angle), UTM.y + radius * sin(angle), 0};
            point.z = trk_ground_height(ground, point.x, point.y, NULL);
            if (!is_in_window(&cam, point))
                continue;
            double above;
            assert_int_equal(cover_at(land, &list, point, &above), 1);
            assert_near(above / camera_scale_at(&cam, point), 0, 2);
            checked++;
        }
    }
    assert_true(checked > 500);
    free(list.indices);
    landscape_destroy(land);
    free_sample(&sample);
}

static void trees_stand_on_the_land_and_well_clear_of_the_road(void **state) {
    (void)state;
    sample_track sample = {0};
    landscape *land = make_hill(&sample);
    landscape_info info = landscape_describe(land);
    assert_true(info.tree_count > 100);
    for (const placed_model *tree = info.trees; tree < info.trees + info.tree_count; tree++) {
        trk_vec3 at = tree->position;
        assert_true(fabs(hypot(at.x, at.y) - 300) > 6 + 0.75 * TREE_CLEARANCE);
        assert_near(at.z, trk_ground_height(info.ground, at.x, at.y, NULL), 1e-9);
    }
    landscape_destroy(land);
    free_sample(&sample);
}

static void shadow_maps_cover_what_is_in_view_with_texels_of_a_few_pixels(void **state) {
    (void)state;
    enum { TEXELS = 512 }; /* to the window's 320 pixels, as 2048 are to 1280 */
    sample_track sample = {.shift = UTM};
    add_hill(&sample);
    trk_meshed_info track = trk_meshed_describe(sample.meshed);
    sun_axes sun = sun_axes_make();
    uint64_t seed = 2;
    for (int number = 0; number < 60; number++) {
        camera cam = random_camera(&sample, &seed, number);
        camera_view view = camera_resolve(&cam);
        cascade maps[MAX_CASCADES];
        size_t count = cascades_fit(&cam, (box3){track.min, track.max}, TEXELS, MAX_CASCADES, maps);
        for (int s = 0; s < 1880; s += 7) {
            trk_vec3 point = trk_mesh_place(trk_meshed_mesh(sample.meshed, 0), s, 0);
            trk_vec3 place = v3_sub(point, view.eye);
            double depth = v3_dot(place, view.forward);
            if (!is_in_window(&cam, point) || (!view.orthographic && depth < view.near))
                continue;
            const cascade *map = maps;
            while (map < maps + count && depth > map->end)
                map++;
            require(map < maps + count);
            assert_near(v3_dot(place, sun.across), map->centre.x, map->side / 2);
            assert_near(v3_dot(place, sun.upwards), map->centre.y, map->side / 2);
            assert_near(v3_dot(place, sun.back), map->centre.z,
                        CASCADE_DEPTH_SIDES * map->side / 2);
            assert_true(map->side / TEXELS < greater(6 * camera_scale_at(&cam, point), 0.3));
            double texels = (map->centre.x + v3_dot(view.eye, sun.across)) / (map->side / TEXELS);
            assert_near(texels, round(texels), 1e-4);
        }
    }
    free_sample(&sample);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplified_land_has_no_gap_and_keeps_within_a_pixel_or_two),
        cmocka_unit_test(trees_stand_on_the_land_and_well_clear_of_the_road),
        cmocka_unit_test(shadow_maps_cover_what_is_in_view_with_texels_of_a_few_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
