/* The ground in OBJ and as a height map, read back by other code than wrote it. */
#include <png.h>

#include "io/tracks.h"

/* A road 10 m wide that climbs from (1000, 2000, 50) to the north-east, and a bridge over it. */
#define CROSSING                                                                                   \
    "{\"paths\": [{\"knots\": [{\"position\": [1000, 2000, 50], \"width\": 10}, "                  \
    "{\"position\": [1160, 2120, 70], \"width\": 10}]}, {\"knots\": ["                             \
    "{\"position\": [1020, 2140, 68], \"width\": 10}, {\"position\": [1140, 1980, 68], "           \
    "\"width\": 10}]}]}"

static trk_vec3 on_lower_road(double share, double aside) {
    return (trk_vec3){1000 + 160 * share - 0.6 * aside, 2000 + 120 * share + 0.8 * aside,
                      50 + 20 * share};
}

/* Bilinear, between the four pixels round a point. */
static double terrain_height(const trk_height_map *map, const uint16_t *greys, trk_vec3 point) {
    double step = (map->max.x - map->min.x) / (double)(map->side - 1);
    double x = (point.x - map->min.x) / step, y = (map->max.y - point.y) / step, s = x - floor(x),
           t = y - floor(y);
    const uint16_t *top = greys + (size_t)y * map->side + (size_t)x, *bottom = top + map->side;
    double grey =
        (1 - t) * ((1 - s) * top[0] + s * top[1]) + t * ((1 - s) * bottom[0] + s * bottom[1]);
    return map->min.z + grey / 65535 * (map->max.z - map->min.z);
}

static void a_height_map_lies_just_under_the_road_at_any_step(void **state) {
    (void)state;
    trk_track *track = read_text(CROSSING, NULL);
    for (int step = 0; step <= 12; step += 6) {
        trk_height_map map;
        png_image image = {.version = PNG_IMAGE_VERSION};
        require(trk_track_write(track, "map.png",
                                &(trk_write_desc){.step = step, .height_map = &map}, NULL));
        require(png_image_begin_read_from_file(&image, "map.png"));
        assert_int_equal(image.format, PNG_FORMAT_LINEAR_Y);
        assert_true(image.width == map.side && image.height == map.side &&
                    ((map.side - 1) & (map.side - 2)) == 0);
        if (step > 0)
            assert_near(map.max.y - map.min.y, step * (double)(map.side - 1), 1e-9);
        uint16_t *greys = calloc(map.side * map.side, sizeof *greys);
        require(greys && png_image_finish_read(&image, NULL, greys, 0, NULL));
        for (int i = 0; i <= 2000; i++) {
            trk_vec3 point = on_lower_road(i / 2000.0, i % 11 - 5);
            double gap = point.z - terrain_height(&map, greys, point);
            assert_true(gap > 0 && gap < (step ? 0.4 * step : 0.6));
        }
        free(greys);
    }
    trk_error error;
    assert_false(trk_track_write(track, "map.png", &(trk_write_desc){.step = 0.01}, &error));
    assert_message(&error, TRK_ERROR_LIMIT, "8193 pixels");
    trk_track_destroy(track);
}

static void obj_holds_the_ground_only_if_the_track_says_so(void **state) {
    (void)state;
    trk_track *track = read_text(CROSSING, NULL);
    char *text = written(track, "bare.obj", NULL, NULL);
    assert_null(strstr(text, "o ground"));
    free(text);
    require(trk_track_shape(track, &(trk_shape_desc){.ground = TRK_GROUND_ON}, NULL));
    text = written(track, "whole.obj", &(trk_write_desc){.z_up = true}, NULL);
    const char *ground = strstr(text, "\no ground\n"), *supports = strstr(text, "\no supports\n");
    require(ground && supports > ground && strstr(ground, "usemtl ground") &&
            strstr(supports, "usemtl concrete"));
    size_t before = 0, count = 0, beside = 0, least = SIZE_MAX, most = 0;
    for (char *line = text; line < supports; line = strchr(line + 1, '\n')) {
        char *end = line + 2;
        if (strncmp(line, "\nv ", 3) == 0) {
            trk_vec3 at;
            at.x = strtod(end, &end) - 1000;
            at.y = strtod(end, &end) - 2000;
            at.z = strtod(end, &end);
            double share = (0.8 * at.x + 0.6 * at.y) / 200;
            bool is_beside =
                line > ground && share >= 0 && share <= 1 && fabs(0.8 * at.y - 0.6 * at.x) < 5.5;
            assert_true(!is_beside || fabs(on_lower_road(share, 0).z - 0.1 - at.z) < 0.1);
            beside += is_beside;
            before += line < ground;
            count++;
        }
        for (int i = 0; i < 3 && line > ground && line[1] == 'f'; i++, end += strcspn(end, " \n")) {
            size_t number = strtoul(end, &end, 10);
            least = number < least ? number : least;
            most = number > most ? number : most;
        }
    }
    assert_true(beside >= 40 && least == before + 1 && most == count);
    free(text);
    trk_track_destroy(track);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_height_map_lies_just_under_the_road_at_any_step),
        cmocka_unit_test(obj_holds_the_ground_only_if_the_track_says_so),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
